"""The figures: repeatable, safe with any text, and independent of the caller's use of matplotlib."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from itertools import pairwise
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from report_pipeline import analyse
from report_pipeline.diagnostics.scatter_data import scatter_data, usual_range
from report_pipeline.model.design.weights import Weights
from report_pipeline.narrative.finding import Interval
from report_pipeline.narrative.report import narrate
from report_pipeline.records.plots import Boxes, Means
from report_pipeline.render.figures import panels
from report_pipeline.render.figures.axes import spanning, ticks
from report_pipeline.render.figures.forest import Forest, ForestRow, forest
from report_pipeline.render.figures.pictures import as_svg
from report_pipeline.render.figures.report_figures import Figures
from report_pipeline.render.fonts import text_width, wrapped
from report_pipeline.render.text.wording import wording

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
ACCENT = "#14568c"
AWKWARD = ["price_$_per_$", "_hidden", "tab\x0bbed", "血圧", "a -- b --> <c> & \\frac{", ""]


def row(label, estimate=1.0, margin=0.5):
    return ForestRow(label, Interval(estimate, estimate - margin, estimate + margin, ""), "1.0 (0.5 to 1.5)", "12")


def drawn(seed):
    rng = np.random.default_rng(seed)
    scatter = scatter_data(*rng.normal(size=(2, 30 * 4**seed)) * 10**seed, np.arange(30 * 4**seed), trend=True)
    axes = spanning(*scatter.extent[:2], "Age " * 9 * seed), spanning(*scatter.extent[2:], "Residual")
    plot = Forest([row(f"Site {n}", rng.normal()) for n in range(2 + seed)], "Difference", meaningful=seed % 2)
    return panels.scatter_plot(scatter, *axes, ACCENT).data, forest(plot, 500, ACCENT).data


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


def figures_of(frame, **settings):
    analysis = analyse(frame, **{"outcome": "y"} | settings)
    return Figures(
        wording(analysis._style), ACCENT, True, results=analysis._results, narrative=narrate(analysis._results)
    )


def words_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def trial():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(
        {"id": np.repeat(range(60), 4), "week": np.tile([0, 2, 4, 8], 60), "x": rng.normal(50, 9, 240)}
    )
    frame["arm"] = np.where(frame.id < 25, "Drug", "Placebo")
    return frame.assign(y=40 - frame.week * (frame.arm == "Drug") + rng.normal(0, 3, 240))


def test_page_one_shows_each_groups_size_and_mean_and_the_better_side(trial):
    figures = figures_of(trial, predictors=["arm"], variables={"y": {"better": "lower"}})
    figure = figures.forest(figures.narrative.lines, 200)
    words = words_in(figures.pictures[figure.url])
    assert (figure.means, figure.height) == (True, 200)
    for _, group in trial.groupby("arm"):
        assert str(len(group)) in words
        assert any(word.startswith(f"{group.y.mean():.1f}") for word in words)
    assert any(word.startswith("←") for word in words)


def test_only_the_lines_that_fit_are_offered(trial):
    figures = figures_of(trial.assign(id="No. " + trial.id.astype(str)), predictors=["id"])
    lines = figures.lines_that_fit(200)
    assert 8 <= len(lines) < 59
    assert figures.forest(lines, 200).height == 200


def test_a_journal_gets_svg_and_png_at_300_dpi(trial):
    figures = figures_of(trial, predictors=["x"])
    for _ in range(2):
        figures.curve(figures.results.curves[0], 216)
    assert set(figures.files) == {f"figures/{stem}.{kind}" for stem in ("curve", "curve-2") for kind in ("svg", "png")}
    png = Image.open(io.BytesIO(figures.files["figures/curve.png"]))
    assert (png.size, round(png.info["dpi"][0])) == ((2083, 900), 300)
    assert png.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert b"<image" not in figures.files["figures/curve.svg"]


def test_a_script_that_needs_shaping_reaches_the_pdf_as_outlines():
    latin, arabic = (forest(Forest([row(label)], ""), 500, ACCENT) for label in ("Age", "العمر"))
    assert "Age" in words_in(latin.printed)
    assert ("العمر" in words_in(arabic.data), words_in(arabic.printed)) == (True, [])


@pytest.mark.parametrize("individuals", ["show", "hide"])
def test_logged_columns_that_span_powers_of_ten_get_log_axes(individuals):
    rng = np.random.default_rng(3)
    x = 10 ** rng.uniform(-2, 4, 200)
    frame = pd.DataFrame({"x": x, "y": 5 * x**0.5 * rng.lognormal(0, 0.1, 200)})
    logged = {name: {"column": name, "transform": "log"} for name in "xy"}
    figures = figures_of(frame, outcome=logged["y"], predictors=[logged["x"]], privacy={"individuals": individuals})
    (curve,) = figures.results.curves
    (band,) = curve.bands
    assert np.exp(band.middle) == pytest.approx(5 * np.exp(band.x) ** 0.5, rel=0.05)
    assert np.exp(band.x[0]) < 0.05 and not curve.scatter.named
    words = set(words_in(figures.pictures[figures.curve(curve).url]))
    assert {"x, on a log scale", "y, on a log scale", "0.1", "1000"} <= words


def test_a_wild_row_is_labelled_and_leaves_the_rest_their_room(trial):
    trial.loc[6, "x"] = 5400
    figures = figures_of(trial, predictors=["x"])
    (curve,) = figures.results.curves
    assert curve.scatter.extent[1] == curve.bands[0].x[-1] == trial.x.drop(6).max()
    assert "Row 7 (5400)" in words_in(figures.pictures[figures.curve(curve).url])


@pytest.mark.parametrize("rows", [7, 30, 500, 50_000])
def test_ordinary_values_are_seldom_wild_and_a_slipped_decimal_point_is(rows):
    samples = np.random.default_rng(rows).normal(100, 10, (100, rows))
    assert sum(usual_range(values) != (values.min(), values.max()) for values in samples) <= (12 if rows < 10 else 2)
    assert all(usual_range(np.append(values, 1000))[1] < 200 for values in samples)


@pytest.mark.parametrize("exposure", ["date", "period"])
@pytest.mark.parametrize("slopes", [[], [{"interaction": ["date", "period"]}]])
def test_a_series_is_fitted_in_segments_that_stop_with_their_rows(exposure, slopes):
    day = np.arange(40.0)
    frame = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=40), "period": np.where(day < 25, "Pre", "Post")})
    frame["y"] = day - 20 * (day >= 25) + np.random.default_rng(0).normal(0, 0.01, 40)
    (curve,) = figures_of(frame, predictors=["date", "period", *slopes], exposure=exposure).results.curves
    before, after = curve.bands
    assert np.array([*before.x[[0, -1]], *after.x[[0, -1]]]) - before.x[0] == pytest.approx([0, 24, 25, 39])
    assert [*before.middle[[0, -1]], *after.middle[[0, -1]]] == pytest.approx([0, 24, 5, 19], abs=0.02)


@pytest.mark.parametrize("kind", ["numeric", "categorical"])
def test_an_arm_is_drawn_along_its_weeks(trial, kind):
    predictors = ["arm", "week", {"interaction": ["arm", "week"]}]
    figures = figures_of(trial, predictors=predictors, exposure="arm", id="id", variables={"week": {"type": kind}})
    (curve,) = figures.results.curves
    shown = [band.means.y if kind == "numeric" else band.middle for band in curve.bands]
    assert np.ravel(shown) == pytest.approx(trial.groupby(["arm", "week"]).y.mean().to_numpy())
    assert "Where arm is Drug" in words_in(figures.pictures[figures.curve(curve).url])


def test_a_weight_counts_like_a_repeated_row():
    rng = np.random.default_rng(5)
    x, y, weights = rng.uniform(size=40_000), rng.uniform(size=40_000), rng.integers(1, 4, 40_000)
    y += 0.3 * weights
    weighted = scatter_data(x, y, np.arange(len(x)), Weights(weights), trend=True)
    repeated = scatter_data(x.repeat(weights), y.repeat(weights), np.arange(weights.sum()), trend=True)
    both = weighted.counts > 0
    assert weighted.counts[both] * weights.mean() == pytest.approx(repeated.counts[both])
    assert weighted.trend[1] == pytest.approx(repeated.trend[1], abs=0.005)


def test_weighted_plots_show_the_rows_as_they_are(trial):
    trial["w"] = 1 + trial.id % 5
    results = figures_of(trial, predictors=["x", "week"], weights="w").results
    design = np.column_stack([np.ones(240), trial.x, trial.week])
    root = np.sqrt(trial.w.to_numpy())
    coefficients = np.linalg.lstsq(design * root[:, None], trial.y * root)[0]
    assert results.residual_plots.fitted.y == pytest.approx((trial.y - design @ coefficients).to_numpy())
    _, scatter = results.residual_plots.added_variable[0]
    assert np.polyfit(scatter.x, scatter.y, 1, w=np.sqrt(scatter.weights))[0] == pytest.approx(coefficients[1])


@pytest.mark.parametrize("kept", [{"counts": np.eye(6, 9) * 5}, {"means": Means(*[np.array([45.0, 40.0])] * 4)}])
def test_a_density_or_binned_means_are_drawn_without_any_point(trial, kept):
    figures = figures_of(trial, predictors=["x"])
    (curve,) = figures.results.curves
    empty = replace(curve.scatter, x=np.empty(0), y=np.empty(0), weights=np.empty(0), named=())
    axes = spanning(*empty.extent[:2], ""), spanning(*empty.extent[2:], "")
    scatters = empty, replace(empty, **kept)
    assert len({panels.scatter_plot(scatter, *axes, ACCENT).data for scatter in scatters}) == 2
    assert len({figures.pictures[figures.curve(replace(curve, scatter=scatter)).url] for scatter in scatters}) == 2
