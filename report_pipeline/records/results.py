"""Everything known about one analysed data set."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self, get_args

from report_pipeline.config.model import ModelConfig
from report_pipeline.records.checks import Check, Inflation, InfluentialRow, TestResult
from report_pipeline.records.dataset import Variable
from report_pipeline.records.descriptives import (
    Correlation,
    DescribedColumn,
    Description,
    Population,
    Statistic,
    descriptions,
)
from report_pipeline.records.estimates import Coefficient, Effect, JointTest, Relation
from report_pipeline.records.event_names import event_of, with_its_event
from report_pipeline.records.fit import AnovaRow, FitStatistics, LikelihoodFit, WorkedCalculation
from report_pipeline.records.funnel import Benchmark, Funnel
from report_pipeline.records.missing import Imputation
from report_pipeline.records.over_time import OverTime
from report_pipeline.records.plots import Curve, EventPlots, ResidualPlots
from report_pipeline.records.prediction import Equation, ExternalValidation, Prediction, Scores
from report_pipeline.records.privacy import Privacy
from report_pipeline.records.procedure import Procedure, Provenance, Rows
from report_pipeline.records.profile import DataChange
from report_pipeline.records.scale import EffectScale
from report_pipeline.records.survival import Survival, SurvivalPlots
from report_pipeline.records.visits import Attendance

Overturns = Literal["reversed", "lost", "larger"]
Differs = Literal["other_outliers", "appeared", "not_small", "unconfirmed", "weakened", "moved"]
Agrees = Literal["direction", "partly", "held", "open"]
Agreement = Literal[Overturns, Differs, Agrees, "other", "withheld", "failed"]
"""From the furthest from the main answer to the nearest; then those that say nothing of it."""


@dataclass(frozen=True)
class Modelled:
    """All that it takes to put an estimate into words."""

    model: ModelConfig
    variables: Mapping[str, Variable]

    @property
    def outcome(self) -> Variable:
        outcome, own = self.model.outcome, self.variables[self.model.outcome.column]
        if outcome.status:
            return event_of(own, self.variables[outcome.status], outcome.event or "1")
        return with_its_event(own)

    @property
    def interpreted(self) -> tuple[Variable, ...]:
        """The exposure, or else every predictor."""
        return tuple(
            self.variables[name] for name in self.model.predictor_columns if self.model.exposure in (None, name)
        )

    @property
    def scale(self) -> EffectScale:
        return EffectScale.of(self.model.outcome, bool(self.model.predictors))

    def sizes(self, effect: Effect, *values: float) -> list[float]:
        """Of figures that are told, in the outcome's units. A ratio is tried on both of the means that it compares."""
        start, end = effect.start_mean, effect.start_mean + effect.estimate
        return [abs(self.scale.change(*step)) for value in values for step in ((start, value), (end, -value))]

    def is_small(self, effect: Effect) -> bool:
        """Whether the whole interval lies inside the difference that matters."""
        limit = self.outcome.meaningful_difference
        return limit is not None and max(self.sizes(effect, *effect.told[1:])) < limit


@dataclass(frozen=True)
class EstimateSet(Modelled):
    """One model's estimates on one set of rows: the main analysis, a further one, or a subgroup's level."""

    rows: Rows
    procedure: Procedure
    coefficients: tuple[Coefficient, ...]
    relations: tuple[Relation, ...]
    funnels: tuple[Funnel, ...]
    primary: Effect | None
    """The declared contrast, or else the exposure's only effect."""
    statistics: tuple[Statistic, ...]
    """Every descriptive figure, in one long table."""
    fit: FitStatistics | LikelihoodFit
    checks: Mapping[str, Check]
    """Empty for a subgroup's level and a model of `compare`, which are not checked again."""
    imputation: Imputation | None
    """With it the estimates are pooled, and the checks, tests and plotted rows are those of the complete cases."""
    survival: Survival | None = field(default=None, kw_only=True)
    privacy: Privacy = field(default=Privacy(), kw_only=True)

    @property
    def verdict(self) -> Literal["sound", "caution"]:
        return "caution" if any(check.verdict == "warning" for check in self.checks.values()) else "sound"

    def unchecked(self) -> Self:
        """Without the checks, and the account of the complete rows that they were run on."""
        return replace(self, checks={}, imputation=None)

    def described_as(self, population: Population) -> tuple[Description, ...]:
        """That population's groups: the whole first, where it is described, and then the levels of the exposure."""
        return descriptions(self.statistics, population)

    @property
    def primary_groups(self) -> tuple[Description, ...]:
        """The two groups that the primary contrast compares, the end first; empty for a numeric exposure."""
        return self.described_as("compared")

    @property
    def effects(self) -> tuple[Effect, ...]:
        """Those planned for every interpreted predictor. A declared contrast need not be among them."""
        return tuple(effect for relation in self.relations for effect in relation.effects)

    @property
    def every_effect(self) -> tuple[Effect, ...]:
        """The primary one first, which may then stand twice."""
        return (self.primary, *self.effects) if self.primary else self.effects

    def like_primary(self, others: Iterable[Effect]) -> list[Effect]:
        """Those that make the primary comparison, and have a figure to show."""
        same = (one for one in others if self.primary and one.comparison == self.primary.comparison)
        return [one for one in same if one.has_figure and not one.withheld]

    @property
    def answer(self) -> tuple[Effect, ...]:
        """The effects that the reader is asked to believe."""
        return (self.primary,) if self.primary else self.effects

    @property
    def answering_funnel(self) -> Funnel | None:
        """The exposure's, unless a declared contrast is the answer."""
        return None if self.primary else self.funnel_of(self.model.exposure)

    def funnel_of(self, column: str | None) -> Funnel | None:
        return next((funnel for funnel in self.funnels if funnel.predictor.name == column), None)


@dataclass(frozen=True)
class ExtraAnalysis:
    """A secondary outcome, a sensitivity analysis, another model or a subgroup's level; or why it failed."""

    name: str
    results: EstimateSet | None = None
    error: str | None = None
    p_value: float | None = None
    """Of the primary effect, or else of the exposure, or else of the whole model."""
    adjusted_p: float | None = None
    """Holm's, among the secondary outcomes."""
    outcome_sd: float | None = None
    """On the scale of the model, so that outcomes in different units can be drawn together."""
    agreement: Agreement | None = None
    """Of a sensitivity analysis with the main answer."""
    nested: JointTest | None = None
    """For another model, the classical F test against the main one, where one contains the other."""
    nested_reported: JointTest | None = None


@dataclass(frozen=True)
class ModelComparison:
    main: EstimateSet
    """On the rows that every model can use."""
    models: tuple[ExtraAnalysis, ...]
    counts: Mapping[str, int]
    """Those rows at each level of the exposure."""

    @property
    def fitted(self) -> list[tuple[ExtraAnalysis, EstimateSet]]:
        return [(one, one.results) for one in self.models if one.results]


@dataclass(frozen=True)
class Subgroups:
    """The exposure's effects within the levels of one column, or the reason why they failed."""

    variable: Variable
    interaction: JointTest | None = None
    levels: tuple[ExtraAnalysis, ...] = ()
    error: str | None = None
    primary_interaction: JointTest | None = None
    """That the primary contrast is the same in every level; `interaction` covers all of the exposure's comparisons."""
    rows: Mapping[str, Rows] = field(default_factory=dict)
    """Of each level, whether or not it could be estimated."""

    @property
    def p_value(self) -> float | None:
        """For the interaction in what the report shows."""
        test = self.primary_interaction or self.interaction
        return test.p_value if test else None


@dataclass(frozen=True)
class Results(EstimateSet):
    title: str | None
    subjects: str | None
    """The plural noun for those who are counted."""
    described: tuple[DescribedColumn, ...]
    correlations: tuple[Correlation, ...]
    overall: JointTest
    anova: tuple[AnovaRow, ...]
    predictions: tuple[Prediction, ...]
    equation: Equation | None
    """Where the config has `predict`."""
    scores: Scores | None
    scoring_error: str | None
    external_validation: ExternalValidation | None
    compared: ModelComparison | None
    secondary_outcomes: tuple[ExtraAnalysis, ...]
    sensitivity: tuple[ExtraAnalysis, ...]
    subgroups: tuple[Subgroups, ...]
    worked: WorkedCalculation | None
    tests: Mapping[str, TestResult]
    collinearity: tuple[Inflation, ...]
    influential: tuple[InfluentialRow, ...]
    curves: tuple[Curve, ...]
    residual_plots: ResidualPlots | None
    provenance: Provenance
    event_plots: EventPlots | None = None
    attendance: Attendance | None = None
    survival_plots: SurvivalPlots | None = None
    data_changes: tuple[DataChange, ...] = ()
    """How the data differ, beyond chance, from those of the last accepted report."""
    over_time: OverTime | None = None
    benchmark: Benchmark | None = None
    """Added once every site has been read."""
    for_pooling: str = ""
    """Under `pool`, the stored fit that the all-sites report is made from. No file of this report holds it."""

    @property
    def verdict(self) -> Literal["sound", "caution"]:
        return "caution" if self.data_changes or self.overturned else super().verdict

    @property
    def overturned(self) -> bool:
        """Whether a sensitivity analysis leads to another conclusion."""
        return any(extra.agreement in get_args(Overturns) for extra in self.sensitivity)

    @property
    def failed_analyses(self) -> tuple[tuple[str, str], ...]:
        """The config's name for each extra analysis that failed, with a reason that quotes no data."""
        extras = {"secondary_outcomes": self.secondary_outcomes, "sensitivity": self.sensitivity}
        extras["compare"] = self.compared.models if self.compared else ()
        named = [(f"{key}.{extra.name}", extra.error) for key, listed in extras.items() for extra in listed]
        named += [(f"subgroups.{groups.variable.name}", groups.error) for groups in self.subgroups]
        return tuple((name, error) for name, error in (*named, ("predict", self.scoring_error)) if error)
