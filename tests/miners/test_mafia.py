"""MAFIA's prunings, seen through its counters, and its bitmaps."""

from itertools import combinations

import numpy as np
import pytest

import mfimine

WITHOUT_PEXT = """
import mfimine
from mfibench.datasets import known_answers, load_dataset

answer, _ = mfimine.fingerprint(load_dataset("chess"), min_count=900, algorithm="mafia")
assert answer == known_answers()["chess", 900]
"""


def work(rows, min_count):
    stats = mfimine.mine(rows, min_count=min_count, algorithm="mafia").stats
    return stats.projections, stats.checks


def test_pep_moves_items_to_the_head_without_visiting_them():
    # The first child takes in its whole tail, and so is a leaf.
    assert work([range(10)] * 2 + [[]], 2) == (1, 2)


def test_fhut_ends_the_search_after_the_leftmost_path():
    rows = [range(length) for length in range(1, 11)]
    rows += [[item for item in range(10) if item != absent] for absent in range(10)]
    # Ten nodes, the last with no bitmap, and no check on the way back.
    assert work(rows, 1) == (9, 10)


def test_hutmfi_skips_a_tail_that_an_mfi_contains():
    # The child {1} drops 5 and takes in 2, 3 and 4. The child {5} is a leaf. Each costs a bitmap
    # and two checks. One more check finds the rest of the root's tail within 1234.
    rows = [[1, 2, 3, 4]] * 2 + [[2, 3, 4]] * 2 + [[5]] * 3
    assert work(rows, 2) == (2, 5)


def test_sparse_data_needs_no_bitmap_over_all_rows():
    """50,000 frequent items in 100,000 rows would take 625 MB of them."""
    pairs = np.arange(200_000).reshape(-1, 2) % 50_000
    found = mfimine.count(pairs.tolist(), min_count=4, algorithm="mafia", max_memory=8 * 2**20)
    assert found == 25_000


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("n_empty", [0, 1000], ids=["common items", "rare items"])
def test_masks_long_enough_to_have_keys(paused, n_empty, request):
    if paused:
        request.getfixturevalue("tiny_arenas")
    table = np.random.default_rng(0).random((7, 900)) < 0.5
    rows = [frozenset(np.flatnonzero(row).tolist()) for row in table]
    shared = {a & b & c for a, b, c in combinations(rows, 3)}
    found = mfimine.mine(rows + [[]] * n_empty, min_count=3, algorithm="mafia")
    assert dict(found) == dict.fromkeys(shared, 3)
    assert len(found) == len(shared)


def test_compression_on_a_processor_without_bit_extraction(python):
    python("-c", WITHOUT_PEXT, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
