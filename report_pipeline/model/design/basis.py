"""One column's part of the design: well-conditioned working columns, and what they are in raw terms."""

from dataclasses import dataclass
from math import comb

import numpy as np

from report_pipeline.config.terms import Form, ModelColumn, Outcome
from report_pipeline.errors import ModelError, private
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.sample import Sample
from report_pipeline.records.estimates import OVERALL, TermPart, Value

FURTHEST_VALUE = 1e15

RawPiece = tuple[str, str, int]
"""A raw column's identity: its data column, the kind of piece, and which one."""
Expansion = list[tuple[RawPiece | None, float]]
"""A working column as a weighted sum of raw ones; None is the constant."""


@dataclass(frozen=True)
class Numeric:
    column: str
    log: bool
    centre: float
    scale: float
    mean: float
    typical: float
    """The mean, or the geometric mean of a logged column, whose mean would lie far out among its rows."""
    degree: int = 1
    knots: tuple[float, ...] = ()

    @property
    def curved(self) -> bool:
        return self.degree > 1 or bool(self.knots)

    def parts(self) -> list[TermPart]:
        if self.knots:
            return [TermPart(self.column, self.log, spline_piece=piece) for piece in range(1, len(self.knots))]
        return [TermPart(self.column, self.log, power=power) for power in range(1, self.degree + 1)]

    def pieces(self) -> list[RawPiece]:
        powers = [(self.column, "power", power) for power in range(1, self.degree + 1)]
        return powers + [(self.column, "knot", knot) for knot in range(len(self.knots) - 2)]

    def is_in_reach(self, values: Floats | float) -> Array:
        """Whether values are near enough to the data for the model to be evaluated at them. NaN is not."""
        return np.asarray(np.abs(values - self.typical) <= FURTHEST_VALUE * (1 if self.log else self.scale))

    def standardised(self, values: Floats) -> Floats:
        return ((np.log(values) if self.log else values) - self.centre) / self.scale

    def columns(self, values: Floats) -> list[Floats]:
        z = self.standardised(values)
        if self.knots:
            return [z, *spline_bends(z, (np.array(self.knots) - self.centre) / self.scale)]
        return [z, *(z**power for power in range(2, self.degree + 1))]

    def columns_at(self, values: list[Value | None]) -> list[Floats]:
        return self.columns(np.array([self.typical if value is None else value for value in values], dtype=float))

    def powers_about(self, origin: float) -> list[list[float]]:
        """Each working power as multiples of the powers of the value less `origin`, from the zeroth up."""
        shift = origin - self.centre
        return [
            [comb(power, lower) * shift ** (power - lower) / self.scale**power for lower in range(power + 1)]
            for power in range(1, self.degree + 1)
        ]

    def expansions(self) -> list[Expansion]:
        pieces = self.pieces()
        powers: list[RawPiece | None] = [None, *pieces[: self.degree]]
        binomials = [list(zip(powers, shares, strict=False)) for shares in self.powers_about(0.0)]
        bends: list[Expansion] = [[(piece, 1 / self.scale)] for piece in pieces[self.degree :]]
        return binomials + bends


@dataclass(frozen=True)
class Categorical:
    column: str
    levels: tuple[str, ...]
    coded: tuple[int, ...]
    """The levels that get a column: all but the reference, as a rule."""
    shares: tuple[float, ...] = ()
    """Of the rows at each level, where levels are compared with the mean of all."""

    @property
    def codes_every_level(self) -> bool:
        """Whether its columns stand in for the intercept."""
        return len(self.coded) == len(self.levels)

    def parts(self) -> list[TermPart]:
        return [TermPart(self.column, level=self.levels[code]) for code in self.coded]

    def pieces(self) -> list[RawPiece]:
        return [(self.column, "level", code) for code in self.coded]

    def columns(self, codes: Array) -> list[Array]:
        return [codes == code for code in self.coded]

    def columns_at(self, values: list[Value | None]) -> list[Floats]:
        """Where no level is given, all levels weigh the same, as in R's emmeans."""
        overall = np.array([bool(self.shares) and value == OVERALL for value in values])
        unset = np.array([value is None for value in values]) / len(self.levels)
        given = zip(values, overall, strict=True)
        codes = np.array([-1 if value is None or is_all else self.levels.index(str(value)) for value, is_all in given])
        shares = self.shares or [0.0] * len(self.levels)
        return [(codes == code) + unset + overall * shares[code] for code in self.coded]

    def expansions(self) -> list[Expansion]:
        return [[(piece, 1.0)] for piece in self.pieces()]


Basis = Numeric | Categorical


def spline_bends(z: Floats, knots: Floats) -> list[Floats]:
    """The non-linear columns of a natural cubic spline, in Harrell's restricted form."""

    def cubed_past(knot: float) -> Floats:
        past = np.maximum(z - knot, 0.0)
        past *= past * past
        return past

    penultimate, last = knots[-2:]
    tail, end = cubed_past(penultimate), cubed_past(last)
    tail -= end
    tail /= last - penultimate
    return [(cubed_past(knot) - (last - knot) * tail - end) / (last - knots[0]) ** 2 for knot in knots[:-2]]


def transformed(sample: Sample, form: ModelColumn) -> Floats:
    values = sample.columns[form.column]
    if form.transform is None:
        return values
    if (bad := np.flatnonzero(values <= 0)).size:
        value = private(f"{values[bad[0]]:g}", "its value")
        raise ModelError(
            f"column '{form.column}', {sample.row_name(bad[0])}: cannot take the log of {value} "
            f"(values of zero or less: {bad.size:,}). Remove `transform: log`, or, if the value means missing, "
            f"list it under variables.{form.column}.missing."
        )
    return np.log(values)


def outcome_values(sample: Sample, outcome: Outcome) -> Floats:
    """On the scale of the model. A constant outcome is refused."""
    values = transformed(sample, outcome)
    if values.min() == values.max():
        value = private(f"{sample.columns[outcome.column][0]:g}", "the same")
        raise ModelError(
            f"the outcome '{outcome.column}' is constant: it is {value} "
            "in every row used, so there is nothing to explain. Check the column and data.where."
        )
    return values


def basis_for(sample: Sample, form: Form, centred: bool) -> Basis:
    variable = sample.variables[form.column]
    if not variable.levels:
        return _numeric(sample, form, centred)
    if form != Form(column=form.column):
        raise ModelError(
            f"'{form.column}' is categorical, so it takes no log, degree or spline. "
            f"Remove that, or set variables.{form.column}.type to numeric."
        )
    if len(variable.levels) == 1:
        raise _constant(form.column, f"'{variable.levels[0]}'", sample)
    coded = tuple(code for code, level in enumerate(variable.levels) if level != variable.reference)
    shares = sample.level_shares(form.column).tolist() if variable.against_overall else ()
    return Categorical(form.column, variable.levels, coded, tuple(shares))


def _numeric(sample: Sample, form: Form, centred: bool) -> Numeric:
    profile = sample.profile(form.column)
    if profile.distinct == 1:
        raise _constant(form.column, f"{profile.mean:g}", sample)
    if profile.distinct <= (width := form.spline or form.degree):
        raise ModelError(
            f"'{form.column}' has only {profile.distinct} different values, and this curve needs {width + 1}. "
            f"Use a simpler curve, or set variables.{form.column}.type to categorical."
        )
    values = transformed(sample, form)
    mean, sd = sample.mean_and_sd(values) if form.transform else (profile.mean, profile.sd)
    centre, scale = (mean, sd) if centred else (0.0, float(np.hypot(mean, sd)))
    knots = _knots(values, form.spline) if form.spline else ()
    typical = float(np.exp(mean)) if form.transform else mean
    return Numeric(form.column, form.transform == "log", centre, scale, profile.mean, typical, form.degree, knots)


def _knots(values: Floats, df: int) -> tuple[float, ...]:
    """Evenly spaced quantiles, as in R's ns(); of the distinct values where ties would merge two knots."""
    shares = np.linspace(0, 1, df + 1)
    knots = np.quantile(values, shares)
    if np.any(np.diff(knots) == 0):
        knots = np.quantile(np.unique(values), shares)
    return tuple(knots.tolist())


def _constant(column: str, value: str, sample: Sample) -> ModelError:
    return ModelError(
        f"the predictor '{column}' is constant: it is {private(value, 'the same')} in every row used "
        f"({len(sample):,}). Remove it from the predictors."
    )
