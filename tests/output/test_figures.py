"""The figures: repeatable, safe with any text, and independent of the caller's use of matplotlib."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import pairwise
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

from report_pipeline.diagnostics.scatter_data import scatter_data
from report_pipeline.narrative.finding import Interval
from report_pipeline.records.plots import Boxes
from report_pipeline.render.figures import panels
from report_pipeline.render.figures.axes import spanning, ticks
from report_pipeline.render.figures.drawing import as_svg
from report_pipeline.render.figures.forest import Forest, ForestRow, forest
from report_pipeline.render.fonts import text_width, wrapped

pytestmark = pytest.mark.filterwarnings("error")
ACCENT = "#14568c"
AWKWARD = ["price_$_per_$", "_hidden", "tab\x0bbed", "血圧", "a -- b --> <c> & \\frac{", ""]


def row(label, estimate=1.0, margin=0.5):
    return ForestRow(label, Interval(estimate, estimate - margin, estimate + margin, ""), "1.0 (0.5 to 1.5)", "12")


def drawn(seed):
    rng = np.random.default_rng(seed)
    cloud = scatter_data(*rng.normal(size=(2, 30 * 4**seed)) * 10**seed, trend=True)
    axes = spanning(*cloud.extent[:2], "Age " * 9 * seed), spanning(*cloud.extent[2:], "Residual")
    plot = Forest([row(f"Site {n}", rng.normal()) for n in range(2 + seed)], "Difference", meaningful=seed % 2)
    return panels.scatter(cloud, *axes, ACCENT).data, forest(plot, 500, ACCENT).data


def inspected(plot, width=500):
    """The limits, the boxes of the texts, the picture's box and the markers of a forest plot."""
    seen = []

    def save(axes):
        texts = [*axes.texts, axes.xaxis.label, *axes.get_xticklabels()]
        boxes = [text.get_window_extent() for text in texts if text.get_text()]
        seen.extend([axes.get_xlim(), boxes, axes.figure.bbox.frozen(), {line.get_marker() for line in axes.lines}])
        return as_svg(axes)

    forest(plot, width, ACCENT, save)
    return seen


def test_a_picture_depends_on_nothing_drawn_before_or_beside_it():
    first = [drawn(seed) for seed in range(5)]
    panels._axis_image.cache_clear()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(drawn, reversed(range(5)))) == first[::-1]


def test_the_callers_settings_are_neither_used_nor_changed():
    script = """
import sys, matplotlib
matplotlib.rcParams.update({"text.usetex": True, "font.size": 30, "axes.facecolor": "red", "savefig.bbox": "tight"})
before = matplotlib.rcParams.copy()
from test_figures import drawn
sys.stdout.buffer.write(b"".join(drawn(1)))
assert all(matplotlib.rcParams[key] == before[key] for key in before if key != "backend")
assert "matplotlib.pyplot" not in sys.modules
"""
    here = f"import sys; sys.path.append({__file__.removesuffix('test_figures.py')!r})"
    done = subprocess.run([sys.executable, "-c", here + script], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout == b"".join(drawn(1))
    assert matplotlib.rcParams["text.parse_math"]


@pytest.mark.parametrize("width", [250, 500])
def test_any_text_gives_valid_svg(width):
    plot = Forest([row(label) for label in AWKWARD], AWKWARD[0], sides=AWKWARD[2:4], headings=AWKWARD[:2])
    svg = ElementTree.fromstring(forest(plot, width, ACCENT).data)
    assert svg.get("width") == f"{width}pt"


@pytest.mark.parametrize("width", [250, 500])
def test_a_forest_plots_texts_stay_inside_and_apart(width):
    rows = [ForestRow("Sex"), row("A long name of a level " * 6), row("x" * 90, 3e6, 1e6), ForestRow("Age"), row("Old")]
    _, boxes, picture, _ = inspected(Forest(rows, "Difference " * 14, 1, ("Better", "Worse"), ("n", "Estimate")), width)
    assert all(picture.contains(*box.min) and picture.contains(*box.max) for box in boxes)
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)


def test_an_interval_far_wider_than_the_rest_gets_arrows():
    rows = [row("A"), row("B", 2), row("C", float("nan")), row("D", 1.5)]
    assert not inspected(Forest(rows, ""))[3] & {"<", ">"}
    (low, high), _, _, markers = inspected(Forest([*rows, row("E", 1, 1000)], ""))
    assert -5 < low < 0 < 2.5 < high < 8
    assert markers >= {"<", ">"}


def test_wrapping_keeps_every_letter():
    name = "Coronary artery bypass graft with_a_very_long_unbroken_qualification, second attempt"
    lines = wrapped(name, 60, 7)
    assert text_width(lines, 7) <= 60
    assert "".join(lines.split()) == "".join(name.split())


def test_a_box_plot_grows_for_long_level_names():
    five = np.tile([-2.0, -1, 0, 1, 2], (6, 1))
    short, long = (panels.boxes(Boxes((name,) * 6, five), "Residual", ACCENT) for name in ("A", "A long name " * 6))
    assert long.height > 1.5 * short.height
    assert Image.open(io.BytesIO(long.data)).height == 3 * long.height


@pytest.mark.parametrize(("low", "high"), [(0, 1), (1990, 2020), (-3e-9, 1e-9), (1e12, 9e12), (5, 5), (1e6, 1e6 + 1)])
def test_ticks_are_distinct_and_fit(low, high):
    axis = spanning(low, high, "")
    values, labels = ticks(axis, 125, True)
    assert len(set(labels)) == len(labels) > 0
    assert all(125 * (b - a) / (axis.high - axis.low) > text_width(labels[-1], 7) for a, b in pairwise(values))


@pytest.mark.parametrize(("days", "label"), [(2, "2020-01-02"), (300, "2020-03"), (3000, "2022"), (2.9e6, "3000")])
def test_dates_are_ticked_on_the_calendar(days, label):
    assert label in ticks(spanning(0, days, "", date(2020, 1, 1)), 450, True)[1]
