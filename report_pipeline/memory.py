"""How much memory is free, a quick refusal for work that cannot fit in it, and when freed memory goes back."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

import psutil

from report_pipeline.errors import DataError

# Asking the system costs more than so small a job could ever lose.
ALWAYS_FITS = 20e6
# glibc's names and numbers, from malloc.h.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def require_memory(bytes_needed: float, what: str) -> None:
    if bytes_needed <= ALWAYS_FITS or bytes_needed <= free_bytes():
        return
    # What this process keeps for reuse is free too.
    _call_glibc("malloc_trim", 0)
    if bytes_needed > (free := free_bytes()):
        raise DataError(
            f"{what} needs about {bytes_needed / 1e9:.2f} GB of memory, and {max(free, 0) / 1e9:.2f} GB is free. "
            "Use fewer rows or predictors, split the data with split_by, or run it on a larger machine."
        )


@contextmanager
def releasing_memory(size: float = inf) -> Iterator[None]:
    """Around work on so many bytes. glibc keeps the holes that freed columns leave, which add to the next peak."""
    try:
        yield
    finally:
        if size > ALWAYS_FITS:
            _call_glibc("malloc_trim", 0)


def reuse_freed_memory() -> None:
    """For the rest of this process. Otherwise the system clears fresh pages for each copy of a large design."""
    _call_glibc("mallopt", M_MMAP_MAX, 0)
    _call_glibc("mallopt", M_TRIM_THRESHOLD, 2**30)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def free_bytes() -> float:
    """The least room left under the machine's memory, a ulimit and a container's limit."""
    import proclimits

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    if psutil.LINUX:
        for limit, size in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (cap := process.rlimit(limit)[0]) != psutil.RLIM_INFINITY:
                room.append(cap - size)
    if container := proclimits.get_memory_budget():
        room.append(container.available)
    return float(min(room))
