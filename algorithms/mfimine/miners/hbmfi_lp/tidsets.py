"""Intersection of sorted tidsets.

One tidset meets many others in turn. So it is marked once, and each of the others is filtered
through the marks, which unlike a merge has no branch to mispredict.
"""

from typing import NamedTuple

import numpy as np

from mfimine.kernels.bits import at
from mfimine.kernels.jit import Array, step

SLACK = 1  # tids that an intersection may write past its result
STRIDE = 128  # tids between tests of whether the result can still be frequent


class Marks(NamedTuple):
    stamps: Array  # by tid; the tid is marked if this equals the current stamp
    current: Array  # one stamp


def new_marks(n_rows: int) -> Marks:
    return Marks(np.zeros(n_rows, np.uint8), np.zeros(1, np.uint8))


@step
def mark(marks: Marks, tids: Array) -> None:
    """Mark these tids and no others."""
    if marks.current[0] == 255:
        marks.current[0] = 0
        for tid in range(len(marks.stamps)):
            marks.stamps[tid] = 0
    marks.current[0] += 1
    stamp = marks.current[0]
    for position in range(len(tids)):
        marks.stamps[at(tids[position])] = stamp


@step
def intersect(marks: Marks, tids: Array, result: Array, min_count: int) -> int:
    """Write the marked ones of `tids` and return their number, or 0 once it is sure to be low."""
    count, stamp = 0, marks.current[0]
    for start in range(0, len(tids), STRIDE):
        if count + len(tids) - start < min_count:
            return 0
        for position in range(start, min(start + STRIDE, len(tids))):
            tid = tids[at(position)]
            result[at(count)] = tid
            count += marks.stamps[at(tid)] == stamp
    return count
