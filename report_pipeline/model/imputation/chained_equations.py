"""Chained equations with predictive mean matching (Little, 1988; Heitjan and Little, 1991).

A gap takes the recorded value of a row like its own, so nothing is assumed of a column's distribution or of the
outcome's family. statsmodels' `MICEData` matches on one predicted mean, which flattens curves and interactions, and it
has no categorical columns.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg, spatial

from report_pipeline.config.design import ImputeConfig
from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Form, as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.matrix import Design, Term, build_design
from report_pipeline.model.design.sample import Sample

# One chain is run, and sampled at intervals once it has forgotten its start.
WARM_UP, SWEEPS_BETWEEN = 12, 3
# The defaults of R's mice. The ridge lets predictors repeat one another.
DONORS, RIDGE = 5, 1e-5
MOST_COEFFICIENTS = 2000
# In residual SDs: a step that matching never takes, and one that only breaks ties.
FAR, NEAR = 1e3, 1e-6


def completed_samples(
    sample: Sample, model: ModelConfig, settings: ImputeConfig, curved: bool = False
) -> Iterator[Sample]:
    """`curved` equations serve only to check the plain ones."""
    (design, equations), random = equations_for(sample, model, curved), np.random.default_rng(settings.seed)
    columns = {**sample.columns, **{name: sample.columns[name].copy() for name in sample.gaps}}
    matrix = design.matrix(sample)
    # A lone incomplete column is predicted from recorded values only, so its draws are independent.
    warm_up, between = (WARM_UP, SWEEPS_BETWEEN) if len(equations) > 1 else (0, 1)
    for sweep in range(1, warm_up + between * settings.times + 1):
        for equation in equations:
            values, gaps = columns[equation.column], sample.gaps[equation.column]
            values[gaps] = values[equation.donors(matrix, columns, random)]
            terms = design.terms_with(equation.column)
            filled = {name: columns[name][gaps] for term in terms for name in term.columns}
            blocks = [block for term in terms for block in term.evaluated(filled)]
            matrix[gaps[:, None], design.positions(terms)] = np.transpose(blocks)
        if sweep > warm_up and (sweep - warm_up) % between == 0:
            yield replace(sample, columns=columns | {name: columns[name].copy() for name in sample.gaps}, gaps={})


def equations_for(sample: Sample, model: ModelConfig, curved: bool = False) -> tuple[Design, list["Equation"]]:
    """The design has the model's terms, and one for each other column of the sample, the outcome among them."""
    outcome = Form(column=model.outcome.column, transform=model.outcome.transform)
    modelled = {*model.predictor_columns, outcome.column}
    others = (outcome, *(Form(column=name) for name in sample.columns if name not in modelled))
    varied = (form for form in others if sample.profile(form.column).distinct > 1)
    design = build_design(sample, (*model.predictors, *varied), True)
    along = outcome.column if curved else None
    return design, [Equation(design, sample, name, along) for name in sample.gaps if name in design.bases]


@dataclass(frozen=True)
class Equation:
    """The regression of one incomplete column on every term that does not hold it.

    A curve or a factor has a predicted mean for each of its columns in the design. Whatever the column interacts with
    multiplies the whole equation and is matched on too, so a grouping's levels are imputed separately.
    """

    design: Design
    sample: Sample
    column: str
    curved_in: str | None = None
    """If given, the equation gains the squares and product of this column and its own predicted mean."""

    def donors(self, matrix: Floats, columns: Mapping[str, Array], random: np.random.Generator) -> Array:
        """For each gap, one of the nearest rows of a bootstrap sample, which carries the equation's uncertainty."""
        recorded = np.flatnonzero(self.sample.recorded(self.column))
        drawn = np.sort(random.choice(recorded, len(recorded)))
        gaps, scores = self.sample.gaps[self.column], self._scores(matrix, columns, drawn)
        offered, wanted = (np.column_stack([scores[at], NEAR * random.random(len(at))]) for at in (drawn, gaps))
        count = min(DONORS, len(drawn))
        nearest = spatial.KDTree(offered, leafsize=64, balanced_tree=False).query(wanted, range(1, count + 1))[1]
        return drawn[nearest[np.arange(len(gaps)), random.integers(count, size=len(gaps))]]

    def gaps_beyond_donors(self, completed: Sample) -> int:
        """How many have a predicted mean outside the range of the recorded rows'."""
        recorded = self.sample.recorded(self.column)
        means = self._scores(self.design.matrix(completed), completed.columns, recorded)[:, 0]
        return int(np.count_nonzero((means < means[recorded].min()) | (means > means[recorded].max())))

    @cached_property
    def partners(self) -> dict[Term, bool]:
        """What multiplies the column in each of its interactions, and whether that only divides rows into groups."""
        interactions, sample = self.design.terms_with(self.column)[1:], self.sample
        terms = (Term(tuple(one for one in term.members if one.column != self.column)) for term in interactions)
        return {
            term: all(sample.variables[name].levels or sample.profile(name).distinct == 2 for name in term.columns)
            for term in terms
        }

    def _scores(self, matrix: Floats, columns: Mapping[str, Array], fitted_to: Array) -> Floats:
        """The predicted means, scaled to give Mahalanobis distances in the residuals' covariance; then the partners."""
        own = self.design.terms_with(self.column)[0]
        partners = [(term, block) for term in self.partners for block in term.evaluated(columns)]
        blocks = [(self._positions_without(term.columns), block[:, None]) for term, block in partners]
        plain = [0, *self._positions_without(())]
        if own.width * (len(plain) + sum(len(positions) for positions, _ in blocks)) > MOST_COEFFICIENTS:
            raise ModelError(
                f"impute: '{self.column}' needs over {MOST_COEFFICIENTS:,} coefficients to predict it. Merge levels, "
                f"or leave its gaps out with `data: {{where: [{{column: {as_typed(self.column)}, present: true}}]}}`."
            )
        predictors = np.hstack([matrix[:, plain], *(matrix[:, positions] * block for positions, block in blocks)])
        y = matrix[:, self.design.positions([own])][fitted_to]
        means = _predicted(predictors, y, fitted_to)
        if self.curved_in and self.curved_in != self.column:
            other = matrix[:, self.design.positions(self.design.terms_with(self.curved_in))]
            bends = np.hstack([means**2, means * other, other**2])
            means = _predicted(np.hstack([predictors, bends, *(bends * block for _, block in blocks)]), y, fitted_to)
        residuals = y - means[fitted_to]
        covariance = residuals.T @ residuals / len(y) + RIDGE * np.eye(own.width)
        # The canonical variates, the strongest first, along which a tree of neighbours splits well.
        axes = linalg.eigh(np.atleast_2d(np.cov(means, rowvar=False)), covariance)[1][:, ::-1]
        return np.column_stack([means @ axes, *(block * (FAR if self.partners[it] else 1) for it, block in partners)])

    def _positions_without(self, columns: Iterable[str]) -> list[int]:
        left_out = {self.column, *columns}
        return self.design.positions([term for term in self.design.terms if term.columns.isdisjoint(left_out)])


def _predicted(predictors: Floats, y: Floats, fitted_to: Array) -> Floats:
    x = predictors[fitted_to]
    return predictors @ np.linalg.solve(x.T @ x + RIDGE * len(y) * np.eye(x.shape[1]), x.T @ y)
