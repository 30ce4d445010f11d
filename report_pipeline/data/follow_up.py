"""Columns that look like a follow-up time and its status, by their names and by the status's values."""

import re
from collections.abc import Collection

MOST_STATUSES = 6
TIME = re.compile(r"[a-z]?time|t|duration|days|weeks|months|years|yrs")
SURVIVAL = re.compile(r"survival|surv|survt(ime)?|followup|follow|fu|futime|rfstime|lenfol|tstop|tte|ttp|os|[pdre]fs")
ENDING = re.compile(
    r"dead|deaths?|died|deceased|mortality|cens|censor(ed|ing)?|cnsr|fu?stat"
    r"|relapsed?|recur(red|rence)?|progress(ed|ion)"
)
STATUS = re.compile(r"[a-z]?stat(us)?|state|event|delta|fail(ed|ure)?|os|[pdre]fs")
QUALIFIER = re.compile(r"vital|final|last|up|patient|observed|obs|indicator|overall|free|length|in|is|at|of")
EVENT_VALUE = re.compile(r"(?i)(?<![a-z])(dead|death|died|deceased)(?![a-z])")
CENSORED_VALUE = re.compile(r"(?i)(?<![a-z])(alive|living|censored)(?![a-z])")
# Here 1 as a rule marks those without the event, whereas `cens` and `censor` are used either way.
MARKS_CENSORING = re.compile(r"(?i)censored|cnsr|alive|living|survived|(event|disease|relapse)[\W_]?free$")


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower())


def _only(words: list[str], *kinds: re.Pattern[str]) -> bool:
    return all(any(kind.fullmatch(word) for kind in kinds) for word in words)


def names_a_follow_up(name: str) -> bool:
    """`days` and `os_months` do; `age_years`, `reaction_time` and `follow_up_score` do not."""
    words = _words(name)
    timed, survival = (any(map(kind.fullmatch, words)) for kind in (TIME, SURVIVAL))
    if timed and (survival or "to" in words or "until" in words):
        return "age" not in words
    return (timed or survival) and _only(words, TIME, SURVIVAL, ENDING, STATUS, QUALIFIER)


def names_a_status(name: str) -> bool:
    """`died` and `vital_status` do; `smoking_status` does not."""
    words = _words(name)
    if any(ENDING.fullmatch(word) for word in words):
        return True
    return any(STATUS.fullmatch(word) for word in words) and _only(words, STATUS, SURVIVAL, QUALIFIER)


def is_status(name: str, values: Collection[str]) -> bool:
    """`values` are those of the rows that have a time."""
    telling = any(EVENT_VALUE.search(value) or CENSORED_VALUE.search(value) for value in values)
    return 2 <= len(values) <= MOST_STATUSES and (telling or names_a_status(name))


def likely_event(name: str, values: Collection[str]) -> str:
    """For a draft, which says that it is a guess."""
    ordered = sorted(value for value in values if not CENSORED_VALUE.search(value)) or sorted(values)
    return next(filter(EVENT_VALUE.search, ordered), ordered[0 if MARKS_CENSORING.search(name) else -1])
