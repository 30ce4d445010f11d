"""Which groups are withheld with a small one, lest their total less the rest give it back."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

Group = TypeVar("Group")


def covered(
    hidden: Iterable[Group], others: Iterable[Group], are_few: Callable[[Collection[Group]], bool]
) -> set[Group]:
    """The hidden groups and the first of the others, until they are several and together are not few."""
    hidden = set(hidden)
    for one in others:
        if not hidden or (len(hidden) > 1 and not are_few(hidden)):
            break
        hidden.add(one)
    return hidden
