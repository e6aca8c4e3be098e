"""Merging equal transactions, so that tall data costs little more than its distinct rows."""

import numpy as np

from mfimine.database import Database
from mfimine.kernels.csr import row_sums
from mfimine.kernels.jit import Array, kernel
from mfimine.miners.pads_simd.spans import spans

FEWEST_ROWS = 8192  # below this a matrix row is short anyway
ITEMS = range(24, 513)  # with fewer the search is quicker than merging; with more, keys are long
TWINS = 6  # how many equals a typical row must have


def weighted_rows(database: Database, items: Array) -> tuple[Array, Array]:
    """The row in each column of the root's matrix, or -1; and each word's exponent of weight.

    A row that occurs 10 times has one column among those of weight 2 and one among those of 8.
    """
    if len(database) < FEWEST_ROWS or len(items) not in ITEMS or not _repeats(database, items):
        return np.arange(len(database)), np.zeros(-(-len(database) // 64), np.int64)
    weights = _weights(database, items)
    distinct = np.flatnonzero(weights)
    weights = weights[distinct]
    planes = [distinct[weights >> bit & 1 == 1] for bit in range(int(weights.max()).bit_length())]
    planes = [np.append(plane, np.full(-len(plane) % 64, -1)) for plane in planes]
    widths = [len(plane) // 64 for plane in planes]
    return np.concatenate(planes), np.repeat(np.arange(len(planes)), widths)


def _repeats(database: Database, items: Array) -> bool:
    """Estimate, from the pairs of equal rows in a sample, whether merging will pay."""
    rows = len(database)
    size = 8 * int(rows**0.5)
    sample = np.unique(np.arange(size) ** 2 * 2654435761 % 4294967291 % rows)
    weights = _weights(database.take(sample), items)
    return bool(
        np.count_nonzero(weights == 2) * 2 * rows >= TWINS * size**2
        or np.count_nonzero(weights) * 2 < len(sample)
    )


def _weights(database: Database, items: Array) -> Array:
    """How many rows hold the same `items` as each row, or 0 if an earlier one does."""
    keys = np.empty((len(database), -(-len(items) // 64)), np.int64)
    for word in range(keys.shape[1]):
        bits = np.zeros(database.n_items, np.int64)
        some = items[64 * word :][:64]
        bits[some] = 1 << np.arange(len(some))
        keys[:, word] = row_sums(database.starts, database.items, bits)
    weights = np.zeros(len(database), np.int64)
    table = np.zeros(2 << len(database).bit_length(), np.uint32)
    _count_equals(keys.reshape(-1), keys.shape[1], table, weights)
    return weights


@kernel
def _count_equals(all_keys: Array, words: int, slots: Array, result: Array) -> None:
    keys, table, weights = spans((all_keys, slots, result))
    for row in range(len(weights)):
        key, slot = keys + row * words, 0
        for word in range(words):
            slot = (slot ^ key[word]) * 0x2545F4914F6CDD1D
            slot = (slot ^ slot >> 32) * 0x2545F4914F6CDD1D >> 24
        while True:
            slot = (slot + 1) & (len(table) - 1)
            if table[slot] == 0:
                table[slot] = row + 1
            first, differences = table[slot] - 1, 0
            for word in range(words):
                differences |= key[word] ^ keys[first * words + word]
            if not differences:
                weights[first] += 1
                break
