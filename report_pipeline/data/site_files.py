"""Files whose names hold a site and a date, as `exports/{site}_*.csv` describes them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

SITE = "{site}"
YEAR_FIRST = r"20\d\d[-_.]?(?:w[0-5]\d|(?:0[1-9]|1[0-2])(?:[-_.]?[0-3]\d(?:T?\d{4,6})?)?)(?!\d)"
DATE = re.compile(rf"(?<!\d)(?:{YEAR_FIRST}|[0-3]\d[-_.]?[0-3]\d[-_.]?20\d\d(?!\d))|week[-_ ]?\d+", re.IGNORECASE)
WILDCARDS = {"**/": "(?:.*/)??", "*": "[^/]*?", "?": "[^/]"}


def newest_by_site(pattern: Path, paths: Sequence[Path]) -> dict[str, Path]:
    """Each site's newest file, of the absolute paths that match the pattern. Case does not tell two sites apart."""
    matcher, fixed = _matcher(pattern), len(re.split(r"[{*?]", pattern.absolute().as_posix())[0])
    files: dict[str, dict[Path, str]] = {}
    for path in paths:
        # No part of a date is taken for the site. A pattern may also spell out part of one, as in {site}_2027-*.
        masked = path.as_posix()[:fixed] + DATE.sub("\0", path.as_posix()[fixed:])
        if match := matcher.fullmatch(masked) or matcher.fullmatch(path.as_posix()):
            files.setdefault(match["site"].casefold(), {})[path] = match["site"]
    # The first spelling is kept, so that one file saved as NORTH does not rename the site.
    return {its[_in_order(list(its))[0]]: _in_order(list(its))[-1] for its in files.values()}


def without_dates(path: str) -> str:
    """What is the same in each week's path, and in the pattern that matches them all."""
    return DATE.sub("", path).replace("*", "")


def _in_order(paths: Sequence[Path]) -> list[Path]:
    """Oldest first: by the date in the path if each has one with the year first, and then by the time of saving."""
    found = (DATE.findall(os.path.relpath(path, os.path.commonpath(paths))) for path in paths)
    days = [[re.sub(r"\D", "", day) for day in its if re.fullmatch(YEAR_FIRST, day, re.IGNORECASE)] for its in found]
    keys = [(day if all(days) else [], path.stat().st_mtime, path) for day, path in zip(days, paths, strict=True)]
    return [path for *_, path in sorted(keys)]


def _matcher(pattern: Path) -> re.Pattern[str]:
    """The site's part is as long as it can be without taking in a date, so that st_marys stays whole."""
    site = rf"(?P<site>(?:(?!{DATE.pattern})[^/\0])+)"
    expression = ""
    for piece in re.split(r"(\{site\}|\*\*/|[*?])", pattern.absolute().as_posix()):
        if piece == SITE:
            expression += "(?P=site)" if site in expression else site
        else:
            expression += WILDCARDS.get(piece) or re.escape(piece)
    return re.compile(expression, re.IGNORECASE)
