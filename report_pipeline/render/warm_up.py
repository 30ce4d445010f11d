"""A token report, made while the statistics are still loading, so that the first real one pays for no first use."""

from collections.abc import Collection

import numpy as np

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.finding import Interval
from report_pipeline.records.plots import Boxes
from report_pipeline.render import pdf
from report_pipeline.render.figures import panels
from report_pipeline.render.figures.forest import Forest, ForestRow, forest
from report_pipeline.render.figures.pictures import for_publication
from report_pipeline.render.html import page, page_one  # noqa: F401
from report_pipeline.render.html.css_values import read_css_values
from report_pipeline.render.html.environment import environment
from report_pipeline.render.html.grid import TEXT_WIDTH

PAGE = '<title>.</title><table><tr><th>0<td>0</table><img src="figure:0" alt="."><img src="figure:1" alt=".">'


def warm_up(style: HouseStyle, formats: Collection[str]) -> None:
    for name in ("blocks", "body", "contents", "page"):
        environment(style).get_template(f"{name}.html.j2")
    accent, css = page.legible(style.config.accent), page.stylesheet(style, "print")
    read_css_values(css)
    panel = panels.boxes(Boxes(("0",), np.arange(5.0)[None]), "0", accent)
    main = forest(Forest([ForestRow("0", Interval(0, -1, 1, ""), "0")], "0"), TEXT_WIDTH, accent, for_publication)
    if "pdf" in formats:
        pdf.write_pdf(PAGE, css, {"figure:0": panel.data, "figure:1": main.printed or b""})
