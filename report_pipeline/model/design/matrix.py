"""The frozen design: it builds the model matrix for the data and for any other values."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate, product
from math import prod
from typing import TypeVar

import numpy as np

from report_pipeline.config.terms import Form, Interaction, Predictor, forms_of
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import Basis, Categorical, Numeric, basis_for
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.row_blocks import for_blocks
from report_pipeline.records.estimates import Comparison, TermPart, Value

T = TypeVar("T")


@dataclass(frozen=True)
class Term:
    members: tuple[Basis, ...]

    @cached_property
    def columns(self) -> frozenset[str]:
        return frozenset(member.column for member in self.members)

    @cached_property
    def width(self) -> int:
        return prod(len(member.pieces()) for member in self.members)

    def evaluated(self, columns: Mapping[str, Array]) -> Iterator[Array]:
        """Its columns of the design, in the shape of the values given."""
        return _products([member.columns(columns[member.column]) for member in self.members])

    @property
    def parts(self) -> tuple[TermPart, ...]:
        return tuple(TermPart(member.column, isinstance(member, Numeric) and member.log) for member in self.members)


def _crossed(per_member: Sequence[Sequence[T]]) -> list[tuple[T, ...]]:
    """Every choice of one item a member, the first member varying fastest as in R."""
    return [choice[::-1] for choice in product(*reversed(per_member))]


@dataclass(frozen=True)
class Design:
    terms: tuple[Term, ...]
    intercept: bool

    @cached_property
    def slices(self) -> tuple[slice, ...]:
        ends = accumulate((term.width for term in self.terms), initial=int(self.intercept))
        return tuple(slice(start, start + term.width) for start, term in zip(ends, self.terms, strict=False))

    @cached_property
    def _spans(self) -> dict[frozenset[str], slice]:
        return {term.columns: span for term, span in zip(self.terms, self.slices, strict=True)}

    @cached_property
    def width(self) -> int:
        return self.intercept + sum(term.width for term in self.terms)

    @cached_property
    def bases(self) -> dict[str, Basis]:
        return {term.members[0].column: term.members[0] for term in self.terms if len(term.members) == 1}

    @cached_property
    def parts(self) -> list[tuple[TermPart, ...]]:
        crossed = (_crossed([member.parts() for member in term.members]) for term in self.terms)
        slopes = [parts for term in crossed for parts in term]
        return [(), *slopes] if self.intercept else slopes

    def positions(self, terms: Sequence[Term]) -> list[int]:
        spans = (self._spans[term.columns] for term in terms)
        return [position for span in spans for position in range(span.start, span.stop)]

    def selection(self, terms: Sequence[Term]) -> Floats:
        """The combinations that pick out these terms' coefficients."""
        return np.eye(self.width)[self.positions(terms)]

    def terms_with(self, column: str) -> list[Term]:
        """Its main effect, then its interactions."""
        return [term for term in self.terms if column in term.columns]

    def moderators(self, column: str) -> tuple[str, ...]:
        partners = (member.column for term in self.terms_with(column) for member in term.members)
        return tuple(name for name in dict.fromkeys(partners) if name != column)

    def matrix(self, sample: Sample) -> Floats:
        matrix = self._empty(len(sample))

        def fill(block: slice) -> None:
            columns = {name: sample.columns[name][block] for name in self.bases}
            for term, span in zip(self.terms, self.slices, strict=True):
                _fill(matrix[block, span], term.evaluated(columns))

        for_blocks(fill, *matrix.shape)
        return matrix

    def rows_at(self, points: Sequence[Mapping[str, Value]]) -> Floats:
        """Design rows for given values; a predictor that a point leaves out is averaged over."""
        matrix, named = np.tile(self._typical_row, (len(points), 1)), {column for point in points for column in point}
        return self._fill_at(matrix, points, named)

    @cached_property
    def _typical_row(self) -> Floats:
        return self._fill_at(self._empty(1), [{}], self.bases.keys())

    def _fill_at(self, matrix: Floats, points: Sequence[Mapping[str, Value]], columns: Collection[str]) -> Floats:
        for term, span in zip(self.terms, self.slices, strict=True):
            if not term.columns.isdisjoint(columns):
                given = [member.columns_at([point.get(member.column) for point in points]) for member in term.members]
                _fill(matrix[:, span], _products(given))
        return matrix

    def contrast_rows(self, comparisons: Sequence[Comparison]) -> Floats:
        return np.subtract(*self.compared_rows(comparisons))

    def compared_rows(self, comparisons: Sequence[Comparison]) -> tuple[Floats, Floats]:
        """Design rows for the comparisons' ends, and for their starts. A change starts from its counterfactual."""
        ends = [{**dict(item.at), item.predictor: item.end} for item in comparisons]
        starts = [{**dict(item.at), item.predictor: item.start} for item in comparisons]
        end_rows, start_rows = np.split(self.rows_at(ends + starts), 2)
        for row, item in zip(start_rows, comparisons, strict=True):
            if item.baseline:
                row += self.contrast_rows([replace(item, at=item.baseline, baseline=())])[0]
            elif item.kind == "mean":
                row[:] = 0
        return end_rows, start_rows

    def to_raw(self) -> Floats:
        """The matrix that turns working coefficients into those of raw columns and raw powers."""
        keys = [frozenset(choice) for term in self.terms for choice in _crossed([m.pieces() for m in term.members])]
        position = {key: index for index, key in enumerate([frozenset(), *keys] if self.intercept else keys)}
        mapping = np.zeros((self.width, self.width))
        mapping[0, 0] = self.intercept
        working = (choice for term in self.terms for choice in _crossed([m.expansions() for m in term.members]))
        for column, expansions in enumerate(working, start=self.intercept):
            for summands in product(*expansions):
                if weight := prod(weight for _, weight in summands):
                    mapping[position[frozenset(piece for piece, _ in summands if piece)], column] += weight
        return mapping

    def _empty(self, rows: int) -> Floats:
        matrix = np.empty((rows, self.width), order="F")
        matrix[:, : self.intercept] = 1.0
        return matrix


def _products(per_member: Sequence[Sequence[Array]]) -> Iterator[Array]:
    return (reduce(np.multiply, factors) for factors in _crossed(per_member))


def _fill(block: Floats, columns: Iterator[Array]) -> None:
    for position, column in enumerate(columns):
        block[:, position] = column


def build_design(sample: Sample, predictors: Sequence[Predictor], intercept: bool) -> Design:
    bases = {form.column: basis_for(sample, form, centred=intercept) for form in forms_of(predictors)}
    mains = dict(bases)
    factor = next((basis for basis in bases.values() if isinstance(basis, Categorical)), None)
    if factor and not intercept:
        # As in R, the first factor stands in for the intercept with a column for every level.
        mains[factor.column] = replace(factor, coded=tuple(range(len(factor.levels))))
    products = [
        Term(tuple(_member(bases[form.column], form) for form in entry.interaction))
        for entry in predictors
        if isinstance(entry, Interaction)
    ]
    terms = (*(Term((basis,)) for basis in mains.values()), *sorted(products, key=lambda term: len(term.members)))
    if not terms and not intercept:
        raise ModelError("a model with no intercept needs a predictor. Name at least one.")
    return Design(terms, intercept)


def _member(basis: Basis, form: Form) -> Basis:
    """In an interaction a curved column gives its straight part, unless the entry asks for the curve."""
    if isinstance(basis, Categorical):
        return basis
    return replace(basis, degree=form.degree, knots=basis.knots if form.spline else ())
