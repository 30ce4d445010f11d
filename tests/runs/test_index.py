import pytest
from bs4 import BeautifulSoup

from report_pipeline.errors import OutputError
from report_pipeline.house_style import HouseStyle
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.index import Listing, Report, render_index, scale_for

NOW = "2026-01-05T06:00:00+00:00"


def headline(estimate, margin=1.0, label="Slope"):
    return Headline(label, "mmHg", estimate, estimate - margin, estimate + margin, f"{estimate} mmHg")


def summary(main, warnings=(), rows=100):
    return Summary("Title", NOW, 100, rows, "caution" if warnings else "sound", warnings, "Answer", main)


def report(name, main, warnings=(), previous=None):
    return Report(name, name, "written", summary=summary(main, warnings), previous=previous, files=("report.html",))


def page(*reports, style=None):
    return BeautifulSoup(
        render_index([Listing("Title", "job.yaml", NOW, reports)], style or HouseStyle()), "html.parser"
    )


def words(element):
    return " ".join(element.get_text().split())


def test_failures_then_cautions_come_first_with_their_reasons():
    failed = Report("z", "z", "failed", error="too few rows.")
    index = page(report("a", headline(1)), report("m", headline(2), ("It curves.",)), failed)
    first, second = map(words, index.select(".attention li"))
    assert ("No report" in first, "too few rows." in first, "It curves." in second) == (True, True, True)
    assert [link["href"] for link in index.select("tbody a")] == ["m/report.html", "a/report.html"]


def test_marks_stand_where_the_axis_says():
    index = page(report("a", headline(2)), report("b", headline(-2)))
    ticks = {tick.text: tick["x"] for tick in index.select(".axis text")}
    assert [dot["cx"] for dot in index.select("circle")] == [ticks["2"], ticks["−2"]]
    assert index.select_one(".zero")["x1"] == ticks["0"]


def test_a_huge_interval_gets_arrows_and_does_not_squash_the_rest():
    headlines = [headline(4), headline(5), headline(6, margin=900)]
    assert -5 <= scale_for(headlines).low < 0 < scale_for(headlines).high <= 10
    assert len(page(*(report(str(n), each) for n, each in enumerate(headlines))).select(".interval path")) == 2


@pytest.mark.parametrize("size", [0, 1e-12, 0.3, 7e9])
def test_a_scale_holds_zero_and_every_estimate_at_any_size(size):
    scale = scale_for([headline(size, size / 2), headline(3 * size, size / 2)])
    assert scale.low <= 0 <= 3 * size <= scale.high
    assert 2 <= len({text for _, text in scale.ticks}) == len(scale.ticks) <= 6


def test_unlike_estimates_share_no_scale_and_are_not_compared():
    before = summary(headline(9, label="Older"), ("It curves.",), rows=80)
    index = page(report("a", headline(1), previous=before), report("b", headline(2)), report("c", headline(3, 1, "X")))
    assert [len(table.select("circle")) for table in index.select("table")] == [2, 0]
    assert words(index.select_one("small")) == (
        "Since 5 January 2026: no longer a caution; rows used were 80; the last report estimated something else."
    )


def test_users_text_stays_text():
    markup = '"><script>alert(1)</script>'
    index = page(report(markup, headline(1, label=markup), (markup,)), Report("b", markup, "failed", error=markup))
    assert index.select("script") == []
    assert index.select_one("tbody bdi").text == markup


def test_a_broken_override_is_explained():
    with pytest.raises(OutputError, match=r"index\.html\.j2"):
        page(style=HouseStyle(overrides={"index.html.j2": "{{ nonsense }}"}))
