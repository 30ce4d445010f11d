"""The name under which the report speaks of the event that ends a follow-up time."""

import re
from dataclasses import replace
from typing import Literal

from report_pipeline.records.dataset import Variable

NOUNS = {
    **dict.fromkeys(("dead", "death", "died", "deceased"), "death"),
    **dict.fromkeys(("relapse", "relapsed"), "relapse"),
    **dict.fromkeys(("recur", "recurred", "recurrence"), "recurrence"),
    **dict.fromkeys(("progressed", "progression"), "progression"),
}
NO_NAME = re.compile(r"(?i)[\d.-]+|true|false|yes|no|y|n|event|uncensored")
GENERAL = re.compile(
    r"(?i)(.*\b)?(status|state|event|delta|outcome|cens|censor(ed|ing)?|cnsr|fu?stat|indicator)(\b.*)?"
)
OPPOSITE: dict[str, Literal["lower", "higher"]] = {"lower": "higher", "higher": "lower"}


def event_of(time: Variable, status: Variable, event: str) -> Variable:
    """The outcome as sentences have it. A longer time is a lower hazard, and no difference in time is one in hazard."""
    better = status.better or OPPOSITE.get(time.better or "")
    return replace(time, label=_name(status, event), has_label=True, unit="", meaningful_difference=None, better=better)


def as_noun(value: str) -> str:
    return NOUNS.get(value.casefold(), value if value.islower() and value.isalpha() else f"“{value}”")


def _name(status: Variable, event: str) -> str:
    if not NO_NAME.fullmatch(event):
        return as_noun(event)
    if GENERAL.fullmatch(status.label) or event.casefold() in ("0", "false", "no", "n"):
        return "the event"
    return status.label if status.has_label else NOUNS.get(status.label.casefold(), f"“{status.label}”")
