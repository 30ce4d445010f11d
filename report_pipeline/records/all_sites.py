"""What is known of all the sites together. Values are on the scale of the model, so logged where the outcome is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from report_pipeline.records.estimates import Effect, Inference, TermPart
from report_pipeline.records.procedure import Provenance
from report_pipeline.records.results import Modelled

Absence = Literal["failed", "held", "gone", "small", "perfect", "duplicate", "measured_differently"]
"""Why a site is in no pooled estimate."""
Gap = Literal["no_rows", "endless", "small_group", "other_meaning"]
"""Why a site is left out of one pooled estimate."""
Caution = Literal["sites_left_out", "rests_on_cautions", "rests_on_one_site"]
HETEROGENEITY_ALPHA = 0.05
MANY_SITES = 15


@dataclass(frozen=True)
class Contribution:
    site: str
    estimate: float
    reported: Inference
    """The site's own interval."""
    pooling_std_error: float
    """The standard error that its weight rests on."""
    weight: float


@dataclass(frozen=True)
class Pooled:
    estimate: float
    reported: Inference
    tau_squared: float
    i_squared: float
    """A fraction."""
    q: float
    q_p_value: float
    prediction: tuple[float, float] | None
    """The range for the true value at a further site; None with two sites."""
    contributions: tuple[Contribution, ...]

    @property
    def sites_differ(self) -> bool:
        return self.q_p_value < HETEROGENEITY_ALPHA

    @property
    def dominant(self) -> Contribution | None:
        """The site that holds too much of the weight for the interval.

        Of two sites one always has half. With many, the t multiplier is too small to cover for even a third.
        """
        count, largest = len(self.contributions), max(self.contributions, key=lambda site: site.weight)
        return largest if largest.weight > (3 / 4 if count == 2 else 1 / 2 if count < MANY_SITES else 1 / 3) else None


@dataclass(frozen=True)
class PooledCoefficient:
    parts: tuple[TermPart, ...]
    pooled: Pooled | None
    """None unless it is the same quantity at two sites or more."""
    left_out: Mapping[str, Gap]


@dataclass(frozen=True)
class PooledEffect:
    effect: Effect
    pooled: Pooled
    left_out: Mapping[str, Gap]
    without_cautions: Pooled | None
    """From the sound sites alone, where there are two or more of them and some others."""
    outliers: tuple[str, ...]
    """Where the sites differ, those that stand apart from the rest."""
    without_outliers: Pooled | None


@dataclass(frozen=True)
class IncludedSite:
    label: str
    rows_read: int
    rows_used: int
    subjects: int | None
    warnings: tuple[str, ...]
    """As its own report words them; empty if that is sound."""


@dataclass(frozen=True)
class LeftOutSite:
    label: str
    reason: Absence
    detail: str = ""
    """The site that it repeats, or the label of the column that differs."""


@dataclass(frozen=True)
class AllSites(Modelled):
    title: str | None
    subjects: str | None
    min_count: int
    sites: tuple[IncludedSite, ...]
    left_out: tuple[LeftOutSite, ...]
    files: Mapping[str, str]
    """By a site's label, the path of its own report in the output folder."""
    coefficients: tuple[PooledCoefficient, ...]
    effects: tuple[PooledEffect, ...]
    """The primary one first, if there is one."""
    has_primary: bool
    cautions: tuple[Caution, ...]
    provenance: Provenance

    @property
    def leading(self) -> tuple[PooledEffect, ...]:
        """Those that page one and the verdict speak for."""
        return self.effects[:1] if self.has_primary else self.effects

    @property
    def cautioned(self) -> tuple[str, ...]:
        """The sites whose own reports have a warning."""
        return tuple(site.label for site in self.sites if site.warnings)

    @property
    def awaits_sites(self) -> bool:
        return any(site.reason in ("failed", "held", "measured_differently") for site in self.left_out)

    @property
    def rows_read(self) -> int:
        return sum(site.rows_read for site in self.sites)

    @property
    def rows_used(self) -> int:
        return sum(site.rows_used for site in self.sites)

    @property
    def verdict(self) -> Literal["sound", "caution"]:
        return "caution" if self.cautions else "sound"
