"""A quick refusal for work that cannot fit in memory."""

from contextlib import suppress
from pathlib import Path

import psutil

from report_pipeline.errors import DataError

# Asking the system costs more than so small a job could ever lose.
ALWAYS_FITS = 20e6
CONTROL_GROUP = Path("/sys/fs/cgroup")


def require_memory(bytes_needed: float, what: str) -> None:
    if bytes_needed > ALWAYS_FITS and bytes_needed > (free := free_bytes()):
        raise DataError(
            f"{what} needs about {bytes_needed / 1e9:.2f} GB of memory, and {max(free, 0) / 1e9:.2f} GB is free. "
            "Use fewer rows or predictors, split the data with split_by, or run it on a larger machine."
        )


def free_bytes() -> float:
    """The least room left under the machine's memory, a ulimit and a container's limit."""
    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    if psutil.LINUX:
        for limit, size in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (cap := process.rlimit(limit)[0]) != psutil.RLIM_INFINITY:
                room.append(cap - size)
        with suppress(OSError, ValueError):
            room.append(int((CONTROL_GROUP / "memory.max").read_text()) - used.rss)
    return float(min(room))
