"""What the index, the mail and the next report need to know about a report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Headline:
    """The main estimate, as the reader sees it."""

    label: str
    unit: str
    estimate: float | None
    """None, like its limits, where it is withheld."""
    low: float | None
    high: float | None
    text: str
    """The estimate with its interval, in digits that follow its precision."""
    key: str = ""
    """Names the comparison whatever the wording; empty in older records."""

    def is_like(self, earlier: "Headline") -> bool:
        """Whether the two estimate the same thing."""
        keyed = bool(self.key and earlier.key)
        same = self.key == earlier.key if keyed else self.label.casefold() == earlier.label.casefold()
        # Older records call an outcome without a unit "units".
        return same and self.unit in (earlier.unit, earlier.unit.removeprefix("units"))


@dataclass(frozen=True)
class Summary:
    title: str
    created: str
    """ISO 8601, in UTC."""
    rows_read: int | None
    rows_used: int | None
    """Both are None for a site that is too small for any figure."""
    verdict: Literal["sound", "caution"]
    warnings: tuple[str, ...]
    """Plain sentences, the worst first."""
    answer: str
    """Page one's first sentence, as plain text."""
    headline: Headline
    failed_analyses: tuple[str, ...] = ()
    """A plain sentence for each extra analysis that failed, with its name and the safe text of its error."""
    further: tuple[str, ...] = ()
    """A plain sentence each on the sensitivity analyses, secondary outcomes and subgroups."""
    for_pooling: str = ""
    """Under `pool`, the site's fit as `model.pooling.site_fit` stores it."""
    signal: str = ""
    """A signal of the control chart in a few words, for a mail's subject."""
    signal_in_full: str = ""
    monitoring: tuple[str, ...] = ()
    """What else there is to say of the outcome over time, and of the site among the others."""
