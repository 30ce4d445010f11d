"""Users' text without control characters, fit for a log, a mail header or a page."""

import unicodedata


def one_line(text: str) -> str:
    return "".join(c if unicodedata.category(c) not in ("Cc", "Cs", "Zl", "Zp") else " " for c in text)


def plain_lines(text: str) -> str:
    return "\n".join(map(one_line, text.split("\n")))
