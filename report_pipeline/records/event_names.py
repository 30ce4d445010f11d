"""The name under which the report speaks of an event: that of a yes-or-no outcome, or one that ends a follow-up."""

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
PLAIN_EVENTS = ("1", "true", "yes", "y")
NO_NAME = re.compile(r"(?i)[\d.-]+|true|false|yes|no|y|n|event|uncensored")
GENERAL = re.compile(
    r"(?i)(.*\b)?(status|state|event|delta|outcome|cens|censor(ed|ing)?|cnsr|fu?stat|indicator)(\b.*)?"
)
OPPOSITE: dict[str, Literal["lower", "higher"]] = {"lower": "higher", "higher": "lower"}


def event_of(time: Variable, status: Variable, event: str) -> Variable:
    """The outcome as sentences have it. A longer time is a lower hazard, and no difference in time is one in hazard."""
    better = status.better or OPPOSITE.get(time.better or "")
    return replace(time, label=_name(status, event), has_label=True, unit="", meaningful_difference=None, better=better)


def with_its_event(outcome: Variable) -> Variable:
    """A column's bare name does not say which of its values is counted, and "survived" may even mean the other."""
    if not outcome.event or outcome.has_label or outcome.event.casefold() in PLAIN_EVENTS:
        return outcome
    noun = NOUNS.get(outcome.event.casefold())
    return replace(outcome, label=noun or f"{outcome.label} being {outcome.event}", has_label=bool(noun))


def as_noun(value: str) -> str:
    return NOUNS.get(value.casefold(), value if value.islower() and value.isalpha() else f"“{value}”")


def _name(status: Variable, event: str) -> str:
    if not NO_NAME.fullmatch(event):
        return as_noun(event)
    if GENERAL.fullmatch(status.label) or event.casefold() in ("0", "false", "no", "n"):
        return "the event"
    return status.label if status.has_label else NOUNS.get(status.label.casefold(), f"“{status.label}”")
