"""Dense codes for 64-bit integers, at a cost that does not depend on how large they are."""

import numpy as np

from mfimine.database import ITEM
from mfimine.kernels.bits import at, leading_zeros
from mfimine.kernels.jit import Array, kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing keeps runs of numbers apart
_SLOTS_PER_NUMBER = 4
FIRST_CAPACITY = 1 << 10


class Numbering:
    """A hash table that gives each distinct number the next code, from 0."""

    def __init__(self) -> None:
        self._count = 0
        self._allocate(FIRST_CAPACITY)

    @property
    def numbers(self) -> Array:
        """The number behind each code."""
        return self._numbers[: self._count]

    def encode(self, numbers: Array) -> Array:
        """The codes of some contiguous int64 numbers."""
        codes, done = np.empty(len(numbers), ITEM), 0
        while done < len(numbers):
            if self._count == len(self._numbers):
                known, self._count = self._numbers, 0
                self._allocate(2 * len(known))
                self.encode(known)
            done, self._count = _encode(
                numbers, codes, done, self._slots, self._numbers, self._count
            )
        return codes

    def _allocate(self, capacity: int) -> None:
        self._numbers = np.empty(capacity, np.int64)
        self._slots = np.full(capacity * _SLOTS_PER_NUMBER, -1, np.int32)


@kernel
def _encode(
    numbers: Array, codes: Array, start: int, slots: Array, known: Array, count: int
) -> tuple[int, int]:
    """Encode from `start` until `known` overflows. Return where it stopped, and the new count."""
    mask = len(slots) - 1
    shift = np.uint64(leading_zeros(np.uint64(mask)))
    for k in range(start, len(numbers)):
        number = numbers[at(k)]
        slot = np.int64(np.uint64(number) * _GOLDEN >> shift)
        while slots[at(slot)] >= 0 and known[at(slots[at(slot)])] != number:
            slot = (slot + 1) & mask
        if slots[at(slot)] < 0:
            if count == len(known):
                return k, count
            slots[at(slot)], known[at(count)] = count, number
            count += 1
        codes[at(k)] = slots[at(slot)]
    return len(numbers), count
