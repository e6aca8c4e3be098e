"""Progressive focusing on the MFIs found so far, each a mask of `width` words.

The MFIs that contain a node's head, its local MFIs, are always the last ones in the list. So a new
MFI is local to every node on the path, and a child's are found by partitioning its parent's.
"""

import numpy as np

from mfimine.kernels.bits import at
from mfimine.kernels.jit import Array, routine, step
from mfimine.miners.mafia.bitmaps import bit, clear
from mfimine.miners.mafia.state import Path

STRIDE = 64  # MFIs tested between early exits


@step
def append_empty(path: Path) -> int:
    """Add an MFI with no items, and return where its mask starts."""
    place = path.place[0]
    start = place.mfis * place.width
    clear(path.mfis, start, start + place.width)
    place.mfis += 1
    return int(start)


@step
def add_item(masks: Array, start: int, item: int) -> None:
    masks[at(start + (item >> 6))] |= bit(item)


@step
def remove_item(masks: Array, start: int, item: int) -> None:
    masks[at(start + (item >> 6))] &= ~bit(item)


@routine
def any_contains(mfis: Array, first: int, end: int, width: int, masks: Array, mask: int) -> bool:
    """Whether one of the MFIs from `first` to `end` contains the items at `masks[mask]`."""
    if width == 1:  # a constant width lets the compiler vectorise the loop
        return _any_contains(mfis, first, end, 1, masks, mask)
    if width == 2:
        return _any_contains(mfis, first, end, 2, masks, mask)
    if width == 3:
        return _any_contains(mfis, first, end, 3, masks, mask)
    for mfi in range(end - 1, first - 1, -1):
        word = 0
        while not masks[at(mask + word)] & ~mfis[at(mfi * width + word)]:
            word += 1
            if word == width:
                return True
    return False


@step
def _any_contains(mfis: Array, first: int, end: int, width: int, masks: Array, mask: int) -> bool:
    while end > first:
        start, found = max(first, end - STRIDE), False
        for mfi in range(start, end):
            missing = np.uint64(0)
            for word in range(width):
                missing |= masks[at(mask + word)] & ~mfis[at(mfi * width + word)]
            found |= missing == 0
        if found:
            return True
        end = start
    return False


@routine
def focus(mfis: Array, first: int, end: int, width: int, item: int) -> int:
    """Move the MFIs that contain `item` behind the others, and return the first of them."""
    if width == 1:
        return _focus(mfis, first, end, 1, item)
    if width == 2:
        return _focus(mfis, first, end, 2, item)
    if width == 3:
        return _focus(mfis, first, end, 3, item)
    return _focus(mfis, first, end, width, item)


@step
def _focus(mfis: Array, first: int, end: int, width: int, item: int) -> int:
    boundary, item_word, item_bit = end, item >> 6, bit(item)
    for mfi in range(end - 1, first - 1, -1):
        contains = mfis[at(mfi * width + item_word)] & item_bit != 0
        if width <= 3 or contains:  # a needless short swap costs less than a mispredicted branch
            for word in range(width):
                here, there = at(mfi * width + word), at((boundary - 1) * width + word)
                mfis[here], mfis[there] = mfis[there], mfis[here]
        boundary -= contains
    return boundary
