"""Describe the rows with missing values."""

from collections.abc import Iterator

from report_pipeline.model import Array
from report_pipeline.model.description.statistics import Members
from report_pipeline.model.design.selection import Selection
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import Population, Statistic


def of_left_out(dataset: Dataset, complete: Selection) -> Iterator[Statistic]:
    """The rows with every value beside those with a gap, in what was recorded for each."""
    sides: dict[Population, Array] = {
        "complete": complete.complete,
        "incomplete": ~complete.complete & dataset.eligible,
    }
    for population, mask in sides.items() if complete.incomplete else ():
        members = Members(dataset, mask, population, as_read=True)
        yield members.size("n", len(members.group.rows))
        yield from members.described(map(dataset.variables.__getitem__, complete.sample.columns), brief=True)
