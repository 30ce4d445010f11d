"""How far two sets of subjects differ, judged from their digests alone."""

from collections.abc import Mapping, Sequence

from report_pipeline.records.breakdowns import Subjects
from report_pipeline.records.profile import DataProfile

MAIN = "the main analysis"
PRIME = 65521
SIGNATURE_BITS = 256
# Sets with nothing in common have a likeness of 0.5, give or take 0.03. Two that share two thirds have 0.73.
MOSTLY_THE_SAME = 0.7
CLEARLY_MORE_ALIKE = 0.15


def too_close(before: Mapping[str, Subjects], after: Mapping[str, Subjects], min_count: int) -> str:
    """The first analysis whose subjects differ, but by fewer than `min_count`; empty if there is none."""
    pairs = ((name, differing(before[name], now)) for name, now in after.items() if name in before)
    return next((name for name, count in pairs if count is not None and 0 < count < min_count), "")


def differing(before: Subjects, after: Subjects) -> int | None:
    """The subjects who came or those who went, whichever are more; None if there are too many to count.

    Subjects in both sets cancel from the power sums. What is left obeys a linear recurrence with one term for each
    subject who is in one set alone, as in set reconciliation by BCH codes. One whose values changed both went and came.
    """
    left = [(new - old) % PRIME for old, new in zip(before.sums, after.sums, strict=False)]
    in_one_alone = _shortest_recurrence(left)
    return None if 2 * in_one_alone >= len(left) else (in_one_alone + abs(after.count - before.count) + 1) // 2


def signature(profile: DataProfile | None) -> int | None:
    main = profile.subjects.get(MAIN) if profile else None
    return int(main.signature, 16) if main and main.signature else None


def likeness(first: int | None, second: int | None) -> float:
    """The share of bits in which two signatures agree; 0 if either is unknown."""
    return 0 if first is None or second is None else 1 - (first ^ second).bit_count() / SIGNATURE_BITS


def is_nearer(to_other: float, to_own: float) -> bool:
    """Whether data are so much more like another site's than like this site's last that they must be the other's."""
    return to_other - to_own >= max(CLEARLY_MORE_ALIKE, (1 - to_own) / 2)


def _shortest_recurrence(terms: Sequence[int]) -> int:
    """Its length modulo the prime, by the algorithm of Berlekamp and Massey."""
    rule, last_rule = [1] + [0] * len(terms), [1]
    length, last_miss, last_place = 0, 1, -1
    for place in range(len(terms)):
        if miss := sum(rule[lag] * terms[place - lag] for lag in range(length + 1)) % PRIME:
            factor, earlier = miss * pow(last_miss, -1, PRIME), rule[: length + 1]
            for lag, weight in enumerate(last_rule, start=place - last_place):
                rule[lag] = (rule[lag] - factor * weight) % PRIME
            if 2 * length <= place:
                length, last_rule, last_miss, last_place = place + 1 - length, earlier, miss, place
    return length
