from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from report_pipeline.errors import OutputError
from report_pipeline.house_style import HouseStyle
from report_pipeline.records.listing import Listing, Report
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.figures import forest
from report_pipeline.render.index import forest_plots, render_index

NOW = "2026-01-05T06:00:00+00:00"


def headline(estimate, margin=1.0, label="Slope"):
    return Headline(label, "mmHg", estimate, estimate - margin, estimate + margin, f"{estimate} mmHg", key=label)


def summary(main, warnings=(), rows=100):
    return Summary("Title", NOW, 100, rows, "caution" if warnings else "sound", warnings, "Answer", main)


def report(name, main, warnings=(), previous=None):
    return Report(name, name, "written", summary=summary(main, warnings), previous=previous, files=("report.html",))


def page(*reports, style=None):
    listing = Listing("Title", "job.yaml", NOW, reports, plots=forest_plots(reports, HouseStyle(), {}))
    return BeautifulSoup(render_index([listing], style or HouseStyle()), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


def test_failures_then_cautions_come_first_with_their_reasons():
    failed = Report("z", "z", "failed", error="too few rows.")
    index = page(report("a", headline(1)), report("m", headline(2), ("It curves.",)), failed)
    first, second = map(words, index.select(".attention li"))
    assert ("No report" in first, "too few rows." in first, "It curves." in second) == (True, True, True)
    assert [link["href"] for link in index.select("tbody th a")] == ["m/report.html", "a/report.html"]


def test_the_plot_gets_each_estimate_with_its_verdict_and_is_drawn_again_only_on_a_change(monkeypatch):
    plotted, draw = [], forest.forest
    monkeypatch.setattr(forest, "forest", lambda *given: plotted.append(given[0].rows) or draw(*given))
    reports = [report("a", headline(2)), report("b", headline(-2), ("It curves.",))]
    drawn = forest_plots(reports, HouseStyle(), {})
    assert [(row.label, row.interval.estimate, row.hollow) for row in plotted[0]] == [("b", -2, True), ("a", 2, False)]
    plotted.clear()
    assert (forest_plots(reports, HouseStyle(), drawn), plotted) == (drawn, [])
    assert forest_plots([report("a", headline(3)), reports[1]], HouseStyle(), drawn).keys() != drawn.keys()


def test_unlike_estimates_share_no_scale_and_are_not_compared():
    before = summary(headline(9, label="Older"), ("It curves.",), rows=80)
    index = page(report("a", headline(1), previous=before), report("b", headline(2)), report("c", headline(3, 1, "X")))
    assert [len(index.select(tag)) for tag in ("table", "picture")] == [2, 1]
    assert words(index.select_one("small")) == (
        "Since 5 January 2026: Rows used were 80. The last report estimated something else. No longer a caution."
    )


def test_sites_are_in_natural_order_under_the_reports_own_word():
    index = page(*(report(name, headline(1)) for name in ("Site 10", "site 2", "Site 1b", "Abbey")))
    assert [words(cell) for cell in index.select("tbody th")] == ["Abbey", "Site 1b", "site 2", "Site 10"]
    assert words(index.select_one("td.verdict")) == "✓Sound"


def test_files_and_history_are_linked_but_rows_of_subjects_are_not():
    files = ("report.pdf", "results.json", "tables/fit.csv", "figures/forest.svg", "scored.csv")
    index = page(replace(report("a", headline(1)), files=files, history=("2026-01-05T060000Z/report.pdf",)))
    assert {link["href"] for link in index.select("a")} == {
        *(f"a/{name}" for name in files[:-1]),
        "a/history/",
        "a/history/2026-01-05T060000Z/report.pdf",
    }
    assert "scored" not in str(index)


def test_users_text_stays_text():
    markup = '"><script>alert(1)</script>'
    index = page(report(markup, headline(1, label=markup), (markup,)), Report("b", markup, "failed", error=markup))
    assert index.select("script") == []
    assert index.select_one("tbody bdi").text == markup


def test_a_broken_override_is_explained():
    with pytest.raises(OutputError, match=r"index\.html\.j2"):
        page(style=HouseStyle(overrides={"index.html.j2": "{{ nonsense }}"}))
