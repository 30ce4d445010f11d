"""Levels that may be no answer at all."""

import re
from collections.abc import Iterable

import numpy as np

from report_pipeline.data.parse.cells import NO_ANSWER
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.values import Fault, Rules, Values, faults_at
from report_pipeline.data.table import Mask

ANSWERS = "yes/no y/n true/false positive/negative pos/neg ja/nein oui/non sí/no si/no"
YES_AND_NO = [set(pair.split("/")) for pair in ANSWERS.split()]
# In the middle of a scale some of these are answers, but a test has no middle.
UNSURE = re.compile(
    rf"{NO_ANSWER.pattern}|^(u|\W*\?+)$|\b(dk|unkn?o?wn)\b|skipped|equivocal|indetermin|inconclusive|no (record|info)"
    r"|\b(not |un)(sure|certain|clear|specified|documented|collected|determined|disclosed|evalua|given|provided|availa)"
    r"|\b(unable to|can ?not|can.t|do ?n.?t) (answer|recall|remember|say|tell|assess)|rather not"
    r"|^n[./]? ?[dkr]\.?$|withheld|\bblank$|invalid|uncoded|no value"
    r"|wei(ß|ss) nicht|nicht erhoben|rifiut|non so\b|não sabe"
)


def unanswered(values: Values, named: Iterable[str], rules: Rules) -> tuple[Fault, ...]:
    """The levels such as Refused that a test would take for a plain no. `named` are those that it allows for."""
    if values.kind != "categorical":
        return ()
    words = [level.casefold() for level in values.levels]
    pair = next((pair for pair in YES_AND_NO if pair <= set(words)), None)
    doubted = np.array([word not in pair if pair else bool(UNSURE.search(word)) for word in words], dtype=bool)
    why = "may be no answer at all, but the test would count it as one"
    return doubted_levels(doubted, why, values, rules, named)


def doubted_levels(
    doubted: Mask, why: str, values: Values, rules: Rules, named: Iterable[str] = ()
) -> tuple[Fault, ...]:
    """The question about these levels, unless `valid` or `named` lists them."""
    if not doubted.any():
        return ()
    lookup = level_lookup(values.levels, values.codes)
    real = {find_level(text, lookup) for text in (*rules.declared.valid, *named)}
    flagged = np.append(doubted & [level not in real for level in values.levels], False)
    return faults_at(flagged, values.data, rules.doubting(why))
