"""Dense codes for 64-bit integers, at a cost that does not depend on how large they are."""

import numpy as np

from mfimine.database import ITEM
from mfimine.formats.prefetch import AHEAD, CACHED, prefetch
from mfimine.kernels.bits import at, leading_zeros
from mfimine.kernels.jit import Array, kernel, step

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing keeps runs of numbers apart
_SLOTS_PER_NUMBER = 4


class Numbering:
    """Gives each distinct number the next code, from 0.

    Items and IDs mostly lie close together, so the numbers around the first one index a plain
    array. The others go into a hash table. Both hold a code plus one, and 0 where they are free.
    """

    def __init__(self, capacity: int = 1 << 10) -> None:
        self._count = 0
        self._allocate(capacity)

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
                self._allocate(len(known) * (8 if len(known) < CACHED else 2))
                self.encode(known)
            done, self._count = _encode(
                numbers, codes, done, self._near, self._slots, self._numbers, self._count
            )
        return codes

    def _allocate(self, capacity: int) -> None:
        self._numbers = np.empty(capacity, np.int64)
        self._near, self._slots = np.zeros((2, capacity * _SLOTS_PER_NUMBER), ITEM)


@step
def _home(number: int, mask: int) -> np.int64:
    return np.int64(np.uint64(number) * _GOLDEN >> np.uint64(leading_zeros(np.uint64(mask))))


@kernel
def _encode(
    numbers: Array, codes: Array, start: int, near: Array, slots: Array, known: Array, count: int
) -> tuple[int, int]:
    """Encode from `start` until `known` overflows. Return where it stopped, and the new count."""
    mask = len(slots) - 1
    lowest = np.uint64(known[0] if count else numbers[start]) - np.uint64(len(near) // 2)
    for k in range(start, len(numbers)):
        number = numbers[at(k)]
        far_ahead = numbers[at(min(k + 2 * AHEAD, len(numbers) - 1))]
        table, slot = near, np.int64(np.uint64(number) - lowest)
        if 0 <= slot < len(near):
            prefetch(near, np.int64(np.uint64(far_ahead) - lowest))
        else:
            if count > CACHED:
                ahead = numbers[at(min(k + AHEAD, len(numbers) - 1))]
                prefetch(slots, _home(far_ahead, mask))
                prefetch(known, slots[at(_home(ahead, mask))] - 1)
            table, slot = slots, _home(number, mask)
            while slots[at(slot)] and known[at(slots[at(slot)] - 1)] != number:
                slot = (slot + 1) & mask
        if not table[at(slot)]:
            if count == len(known):
                return k, count
            known[at(count)] = number
            table[at(slot)] = count = count + 1
        codes[at(k)] = table[at(slot)] - 1
    return len(numbers), count
