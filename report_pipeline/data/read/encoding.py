"""A text file's bytes as UTF-8."""

import codecs

from report_pipeline.errors import DataError


def decode(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    text, encoding = (raw, "utf-8") if raw.isascii() and not encoding else _as_utf8(raw, encoding)
    # A few may pad a cell. A disk block of them, or a run at the end, is what an interrupted copy leaves.
    if b"\0" in text and (text.rstrip(b"\r\n").endswith(b"\0\0") or bytes(512) in text):
        raise DataError("the file is incomplete: part of it is NUL bytes, as after an interrupted copy. Copy it again.")
    if text.count(b"\0", 0, 1000) > len(text[:1000]) // 4:
        raise DataError("this is not text in a known encoding. Save it as CSV UTF-8, or set data.encoding.")
    return text, encoding.lower()


def _as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    from bs4.dammit import UnicodeDammit

    if encoding:
        try:
            text = raw.removeprefix(codecs.BOM_UTF8).decode(encoding)
        except UnicodeError:
            raise DataError(
                f"the file is not in the encoding {encoding}. Correct data.encoding, or remove it."
            ) from None
    else:
        decoded = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"])
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    # Programs that append to a file may write a byte-order mark each time.
    return text.replace("\ufeff", "").encode(errors="replace"), encoding
