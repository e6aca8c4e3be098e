"""Inputs that make a miner compile or load its code before the clock starts."""

import numpy as np

from mfimine import Database


def tiny_databases() -> list[tuple[Database, int]]:
    """A dense and a sparse input with their minimum counts, which any miner finishes at once."""
    return [(_made_up(96, 8, length=6), 20), (_made_up(160, 40, length=3), 2)]


def small_databases() -> list[tuple[Database, int]]:
    """Inputs that reach the built-in miners' kernels for repeated rows and for very sparse data."""
    repeated = _made_up(64, 32, length=4, copies=160)
    return [(repeated, 320), (_made_up(8192, 600, length=2), 2)]


def _made_up(rows: int, items: int, length: int, copies: int = 1) -> Database:
    """Rows of one to `length` items."""
    picks = np.random.PCG64(0).random_raw((rows, length)) % items
    picks = np.tile(np.sort(picks).astype(np.uint32), (copies, 1))
    distinct = np.diff(picks, prepend=-1) != 0
    starts = np.concatenate([[0], np.cumsum(distinct.sum(axis=1))])
    return Database(starts, picks[distinct], np.arange(1, items + 1))
