"""A marked value in one subject and a marked level in one site are found nowhere that they must not be."""

import io
import re
import zipfile

import numpy as np
import pytest

from report_pipeline.records.plots import ScatterData
from report_pipeline.records.privacy import is_withheld
from tests.privacy.studies import AGE, CRP, HIDE, OPEN, RARE, SBP, SHAPES, analysed, leaves, rendered, text_of

# As a page would round them, and as a file of numbers holds them.
PRINTED = re.compile(r"(?<![\d.,])(987\.65|987\.7|988\b(?!\.)|123\.45[67]|0\.01234|0\.0123\b)")


def marked_places(analysis):
    numbers = ((path, value) for path, value in leaves(analysis._results) if isinstance(value, float))
    return {path for path, value in numbers if any(abs(value / mark - 1) < 1e-6 for mark in (SBP, AGE, CRP))}


def texts(files):
    for name, content in files.items():
        if name.endswith(".docx"):
            yield text_of(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))
        elif name.endswith((".html", ".svg")):
            yield text_of(content.replace(b"<svg", b"<picture"))
        elif not name.endswith(".png"):
            yield content.decode()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_marked_values_are_in_no_number_picture_or_text(shape):
    seed = list(SHAPES).index(shape)
    assert marked_places(analysed(shape, OPEN, seed)), "with privacy off, the search must find them"
    analysis = analysed(shape, HIDE, seed)
    assert marked_places(analysis) == set()
    made = rendered(analysis, ("html", "json", "docx") if shape in ("levels", "four") else ("html", "json"))
    assert not [match for text in (*texts(made.files), repr(made.summary)) for match in PRINTED.findall(text)]
    # Nor is a sentence left with a hole in it.
    assert not re.search(r"\bnan\b|(than|by|of|to|about|lies) withheld", text_of(made.files["report.html"]))


@pytest.mark.parametrize("shape", SHAPES)
def test_no_mark_in_a_picture_stands_for_fewer_than_five_subjects(shape):
    results = analysed(shape, HIDE)._results
    scatters = [curve.scatter for curve in results.curves if curve.scatter]
    if plots := results.residual_plots:
        scatters += [plot for plot in vars(plots).values() if isinstance(plot, ScatterData)]
        scatters += [plot for _, plot in (*plots.by_predictor, *plots.added_variable) if isinstance(plot, ScatterData)]
    visits = SHAPES[shape][0].get("visits", 1)
    assert scatters or results.privacy.whole
    for scatter in scatters:
        assert len(scatter.x) == len(scatter.y) == len(scatter.named) == 0
        assert scatter.means.rows.min() > 4 * visits
        if scatter.counts is not None and not results.model.survey:
            assert scatter.counts[scatter.counts > 0].min(initial=np.inf) > 4 * visits


@pytest.mark.parametrize("shape", ["levels", "lone factor", "logged", "small arm", "imputed", "trial", "visits"])
def test_every_report_withholds_the_rare_group_and_keeps_the_estimates(shape):
    shown, everything = (analysed(shape, privacy).to_dict() for privacy in ({}, OPEN))
    for key in ("coefficients", "verdict", "fit", "anova", "tests"):
        assert shown[key] == everything[key]
    assert [[one["reported"] for one in each["effects"]] for each in shown["effects"]] == [
        [one["reported"] for one in each["effects"]] for each in everything["effects"]
    ]
    for group in (*shown["descriptives"], *(arm["baseline"] for arm in shown["arms"])):
        assert group["counts"].get("dx", {}).get(RARE) is None
    assert "privacy.min_count" in shown["descriptives"][0]["withheld"]
    means = [mean for relation in shown["effects"] for mean in relation["means"] if mean["level"] == RARE]
    assert all(mean["estimate"] is mean["reported"]["ci_low"] is None for mean in means)
    assert shown["checks"]["sample_size"]["measures"]["level_rows"] is None


def test_the_rare_coefficient_cannot_be_taken_from_the_means():
    results = analysed("trial", HIDE)._results
    withheld = [one.parts for one in results.coefficients if one.withheld]
    assert [[part.level for part in parts] for parts in withheld] == [[], ["(rare level 1)"]]
    # Each of these is the intercept plus a known share of that coefficient.
    assert all(mean.withheld for mean in results.relations[0].means)
    assert is_withheld(results.primary.start_mean)
    assert is_withheld(results.described_as("analysed")[0].of("sbp", "mean"))
    assert is_withheld(results.procedure.typical_outcome)
    assert results.primary.estimate == pytest.approx(analysed("trial", OPEN)._results.primary.estimate)
