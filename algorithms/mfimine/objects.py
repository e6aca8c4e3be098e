"""From batches to Python objects: frozensets of the user's labels."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice, repeat
from typing import Any

import numpy as np

from mfimine.itemsets import Batch
from mfimine.kernels.jit import Array

AT_ONCE = 2048  # itemsets; few enough that a loop which keeps none of them stays in the cache


@contextmanager
def collector_paused() -> Iterator[None]:
    """New sets hold no cycles, yet scanning them for some takes four times as long as building."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def frozensets(batch: Batch, labels: Array) -> Iterator[frozenset[Any]]:
    """The batch's itemsets. `labels` is an object array, so that all sets share its objects."""
    itemsets = batch.unpack()
    flat = iter(labels[itemsets.items].tolist())
    return map(frozenset, map(islice, repeat(flat), itemsets.lengths().tolist()))


def pairs(batches: Iterable[Batch], labels: Array) -> Iterator[tuple[frozenset[Any], int]]:
    """Each itemset with its count."""
    return chain.from_iterable(_lists_of_pairs(batches, labels.astype(object, copy=False)))


def _lists_of_pairs(batches: Iterable[Batch], labels: Array) -> Iterator[list[Any]]:
    for batch in batches:
        remaining = zip(frozensets(batch, labels), batch.supports.tolist(), strict=True)
        for _ in range(0, len(batch), AT_ONCE):
            with collector_paused():
                some = list(islice(remaining, AT_ONCE))
            yield some


def frozenset_bytes(batch: Batch) -> int:
    """The memory that the batch's frozensets would take."""
    by_length = np.bincount(batch.lengths()).tolist()
    return sum(number * _bytes_of(length) for length, number in enumerate(by_length) if number)


@cache
def _bytes_of(length: int) -> int:
    return sys.getsizeof(frozenset(range(length)))
