"""One long table of descriptive statistics, and the view of it from which the report's tables are made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from report_pipeline.records.dataset import Variable

Population = Literal["analysed", "randomised", "compared", "complete", "incomplete", "observed", "imputed"]
"""`compared` are the two groups of the primary contrast, the end first. The last two are of one column's values."""
Kind = Literal["size", "summary", "centile", "extreme"]
"""For the privacy rules: a count of who is there, a figure of them all, or one that is a subject's own value."""


@dataclass(frozen=True)
class Group:
    """A population as a whole (level None), or its part at one level of the exposure."""

    population: Population
    level: str | None
    rows: Any = field(default=None, compare=False, repr=False)
    """The numbers of its rows, for the privacy rules, which remove them."""


@dataclass(frozen=True)
class Statistic:
    group: Group
    variable: str | None
    """None for the group's own size. Any other figure is of the values recorded."""
    name: str
    value: float | None
    kind: Kind = "summary"
    level: str | None = None
    """Of the variable."""
    per_subject: bool = False
    """Whether each subject counts once, however many rows they have."""


@dataclass(frozen=True)
class Description:
    """One group's statistics."""

    level: str | None
    statistics: Mapping[tuple[str | None, str, str | None], Statistic]

    def of(self, variable: str | None, name: str, level: str | None = None, default: Any = None) -> Any:
        found = self.statistics.get((variable, name, level))
        return found.value if found else default

    def by_level(self, variable: str, name: str) -> dict[str, Any]:
        return {str(key[2]): one.value for key, one in self.statistics.items() if key[:2] == (variable, name)}

    def variables_with(self, name: str) -> list[str]:
        return list(dict.fromkeys(variable for variable, its, _ in self.statistics if variable and its == name))

    @property
    def per_subject(self) -> list[str]:
        return list(dict.fromkeys(one.variable for one in self.statistics.values() if one.variable and one.per_subject))

    @property
    def n(self) -> Any:
        return self.of(None, "n")

    @property
    def subjects(self) -> Any:
        """None without an `id`."""
        return self.of(None, "subjects")

    @property
    def typical_outcome(self) -> Any:
        """The mean, or the geometric mean of a logged outcome."""
        return next((one.value for one in self.statistics.values() if one.name == "typical_outcome"), None)


def descriptions(statistics: Iterable[Statistic], population: Population) -> tuple[Description, ...]:
    groups: dict[str | None, dict[Any, Statistic]] = {}
    for one in statistics:
        if one.group.population == population:
            groups.setdefault(one.group.level, {})[one.variable, one.name, one.level] = one
    return tuple(Description(level, own) for level, own in groups.items())


@dataclass(frozen=True)
class DescribedColumn:
    """A column that is in the descriptive tables and not in the model."""

    variable: Variable
    missing: int
    """Among the eligible rows, as in `Rows.missing`."""


@dataclass(frozen=True)
class Correlation:
    first: str
    second: str
    r: float
