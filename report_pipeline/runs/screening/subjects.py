"""A data set's subjects as two short digests, from which `overlap` compares one week's with another's.

A subject is known by its analysed values alone. No identifier is hashed, and no hash of a single subject is kept.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.schema import Config
from report_pipeline.pipeline import breakdowns, with_subjects
from report_pipeline.records.breakdowns import Groups, Subjects
from report_pipeline.records.dataset import Dataset
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.screening.overlap import MAIN, PRIME, SIGNATURE_BITS

Hashes = NDArray[np.uint64]
# With fewer kinds of subject than this, two sites may well have the same by chance.
FEWEST_KINDS = 10


def subject_sets(dataset: Dataset, config: Config) -> dict[str, Subjects]:
    """The subjects of each analysis, by its name in a sentence. A set that is too small to describe is left out."""
    dataset = with_subjects(dataset, config)
    found, min_count = {}, max(config.privacy.min_count, 1)
    for name, part, columns, needed in _analyses(dataset, config):
        if isinstance(part, Dataset) and set(columns) <= set(part.frame):
            if "id" in dataset.roles and "id" not in part.roles:
                ids = dataset.roles["id"][dataset.frame.index.get_indexer(part.frame.index)]
                part = replace(part, roles={**part.roles, "id": ids})
            subjects, kinds = _subjects(part, columns, needed)
            if len(subjects) >= min_count:
                signature = _signature(subjects) if name == MAIN and kinds >= FEWEST_KINDS else ""
                found[name] = Subjects(len(subjects), _power_sums(subjects, 4 * min_count), signature)
    return found


def group_sets(dataset: Dataset, config: Config) -> tuple[Groups, ...]:
    """The subjects of each group that the report may describe."""
    found, sums = [], 4 * config.privacy.min_count
    for rows in breakdowns(dataset, config) if config.privacy.min_count > 1 else ():
        hashes = row_hashes(rows.dataset, rows.known_by)
        for breakdown, places in rows.groups:
            each = ((name, _numbered(hashes[at], None if rows.ids is None else rows.ids[at])[0]) for name, at in places)
            found.append(Groups(breakdown, {name: Subjects(len(its), _power_sums(its, sums)) for name, its in each}))
    return tuple(found)


def row_hashes(dataset: Dataset, columns: Iterable[str]) -> Hashes:
    """Alike for rows of the same values, whatever the order of the levels or the origin of the dates."""
    hashes = np.zeros(len(dataset.frame), dtype=np.uint64)
    for name in sorted(columns):
        column, variable = dataset.frame[name], dataset.variables[name]
        if variable.levels:
            by_code = np.array([*map(_text_hash, variable.levels), 0], dtype=np.uint64)
            hashes = _mixed(hashes ^ by_code[column.cat.codes.to_numpy()])
        else:
            hashes = _mixed(hashes ^ _bits(column.to_numpy() + ((variable.date_origin or date.min) - date.min).days))
    return hashes


def _analyses(dataset: Dataset, config: Config) -> Iterator[tuple[str, object, tuple[str, ...], tuple[str, ...]]]:
    """Each one's name, its data, its columns, and those in which a row must have a value."""

    def of(model: ModelConfig, *more: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        columns = tuple(dict.fromkeys((*model.columns, *more)))
        return columns, model.required_among(columns)

    yield MAIN, dataset, *of(config.model)
    if config.compare:
        yield "the comparison of models", dataset, *of(config.model, *config.compared_columns)
    for entry in config.secondary_outcomes:
        yield f"the analysis of {entry.column}", dataset, *of(config.secondary_model(entry))
    for name, model in config.sensitivity.items():
        yield f"the analysis '{name}'", dataset.variations.get(name), *of(model)
    yield "the rows described", dataset, tuple(dataset.frame), ()


def _subjects(dataset: Dataset, columns: Iterable[str], needed: Iterable[str]) -> tuple[Hashes, int]:
    hashes, used = row_hashes(dataset, columns), dataset.eligible
    for name in needed:
        used = used & dataset.frame[name].notna().to_numpy()
    for role, values in dataset.roles.items():
        used = used & ~np.isnan(values) if needed and role != "id" else used
    if "weight" in dataset.roles:
        hashes = _mixed(hashes ^ _bits(dataset.roles["weight"]))
    return _numbered(hashes[used], dataset.roles["id"][used] if "id" in dataset.roles else None)


def _numbered(hashes: Hashes, ids: NDArray[np.float64] | None) -> tuple[Hashes, int]:
    """A hash for each subject, with those of the same values numbered apart; and how many kinds there are."""
    if ids is not None:
        subject, distinct = pd.factorize(ids, use_na_sentinel=False)
        rows, hashes = hashes, np.zeros(len(distinct), dtype=np.uint64)
        np.add.at(hashes, subject, rows)
    kinds, counts = np.unique(hashes, return_counts=True)
    earlier_alike = np.arange(len(hashes)) - np.repeat(np.cumsum(counts) - counts, counts)
    return _mixed(np.repeat(kinds, counts) + earlier_alike.astype(np.uint64)), len(kinds)


def _power_sums(subjects: Hashes, count: int) -> tuple[int, ...]:
    values, terms = np.unique((subjects % np.uint64(PRIME - 1)).astype(np.int32) + 1, return_counts=True)
    sums = []
    for _ in range(count):
        terms = terms * values % PRIME
        sums.append(int(terms.sum() % PRIME))
    return tuple(sums)


def _signature(subjects: Hashes) -> str:
    """Charikar's SimHash: each bit is the majority's among the subjects' hashes."""
    votes = []
    for _ in range(SIGNATURE_BITS // 64):
        subjects = _mixed(subjects)
        for shift in range(0, 64, 8):
            votes.append(np.bincount((subjects >> np.uint64(shift)).astype(np.uint8), minlength=256) @ _bits_of_bytes())
    return np.packbits(2 * np.concatenate(votes) > len(subjects)).tobytes().hex()


@cache
def _bits_of_bytes() -> NDArray[np.uint8]:
    return np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)


def _text_hash(text: str) -> int:
    return int(combined(text)[:16], 16)


def _bits(values: NDArray[np.float64]) -> Hashes:
    # Adding zero makes -0 into 0.
    return (np.where(np.isnan(values), np.inf, values) + 0.0).view(np.uint64)


def _mixed(hashes: Hashes) -> Hashes:
    """SplitMix64. It is written out because stored digests must outlast any library's choice of hash."""
    hashes = hashes + np.uint64(0x9E3779B97F4A7C15)
    hashes = (hashes ^ (hashes >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = (hashes ^ (hashes >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return hashes ^ (hashes >> np.uint64(31))
