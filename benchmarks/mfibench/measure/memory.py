"""The exact peak of this process's resident memory over a stretch of code, on Linux."""

import ctypes
import gc
import re
from pathlib import Path
from typing import Self


class PeakMemory:
    """After `with PeakMemory() as memory`, `memory.bytes` is the peak above the level at entry.

    The kernel keeps the high-water mark, so even a peak of a millisecond counts.
    """

    def __enter__(self) -> Self:
        gc.collect()
        # Freed heap that stays resident would be reused unseen. Only glibc can give it back.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        self.baseline = status_bytes("VmRSS")
        return self

    def __exit__(self, *_: object) -> None:
        self.bytes = max(0, status_bytes("VmHWM") - self.baseline)


def status_bytes(field: str, process: int | str = "self") -> int:
    """A size from the kernel's account of a process. One that has exited has none."""
    match = re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text("latin-1"))
    return int(match[1]) * 1024 if match else 0
