"""A file's bytes, decompressed, within the size limits."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa

from report_pipeline.data.limits import MOST_FILE_BYTES, MOST_UNPACKED_BYTES
from report_pipeline.errors import DataError
from report_pipeline.memory import require_memory

OPENERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
WORKBOOK_MEMBERS = {"[Content_Types].xml", "content.xml"}
BLOCK_BYTES = 16_000_000
# Decoding holds the bytes, the text and its UTF-8 form at once.
COPIES = 3


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if size > MOST_FILE_BYTES:
            raise DataError(
                f"the file is over the limit of {MOST_FILE_BYTES / 1e9:g} GB. Export fewer columns or rows."
            )
        require_memory(COPIES * size, "reading it")
        raw = path.read_bytes()
    except OSError as error:
        raise DataError(f"cannot be read ({error.strerror}). Check the path and its permissions.") from None
    if not raw:
        raise DataError("the file is empty. Export it again.")
    return raw


def unpacked(raw: bytes) -> bytes:
    try:
        if raw.startswith(b"PK\x03\x04"):
            return _only_member(raw)
        opener = next((opener for start, opener in OPENERS.items() if raw.startswith(start)), None)
        content = _read_all(opener(io.BytesIO(raw))) if opener else raw
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError):
        raise DataError("the file is damaged, cut short or locked with a password. Save or copy it again.") from None
    if content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content[:257]:
        raise DataError("this is a tar archive. Unpack it, and name the data file in data.path.")
    return content


def _only_member(raw: bytes) -> bytes:
    """The one file in a zip archive; a workbook, which is also a zip archive, is left whole."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        _require_unpacked_size(sum(member.file_size for member in archive.infolist()))
        if WORKBOOK_MEMBERS & set(archive.namelist()):
            return raw
        names = [name for name in archive.namelist() if not name.endswith("/") and PurePosixPath(name).name[0] != "."]
        if len(names) != 1:
            raise DataError(f"the archive holds {len(names)} files. Unpack it, and name the data file in data.path.")
        member = archive.read(names[0])
    if member.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(member)) as workbook:
            _require_unpacked_size(sum(part.file_size for part in workbook.infolist()))
    return member


def _read_all(stream: Any) -> bytes:
    blocks: list[bytes] = []
    with stream:
        while block := stream.read(BLOCK_BYTES):
            blocks.append(block)
            _require_unpacked_size(sum(map(len, blocks)))
    return b"".join(blocks)


def _require_unpacked_size(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise DataError(
            f"it unpacks to over the limit of {MOST_UNPACKED_BYTES / 1e9:g} GB. Export fewer columns or rows."
        )
    require_memory(COPIES * size, "unpacking it")
