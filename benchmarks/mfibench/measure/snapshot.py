"""A database as plain arrays, which a worker starts from and a checksum names."""

import hashlib
from pathlib import Path

import numpy as np

from mfimine import Database

ARRAYS = ("starts", "items", "item_numbers")


def digest(database: Database) -> str:
    checksum = hashlib.sha256()
    for name in ARRAYS:
        checksum.update(np.ascontiguousarray(getattr(database, name)).data)
    return checksum.hexdigest()[:16]


def save(database: Database, folder: Path) -> None:
    for name in ARRAYS:
        np.save(folder / f"{name}.npy", getattr(database, name))


def restore(folder: Path) -> Database:
    """The saved rows, labelled with their item numbers, so that fingerprints are the same."""
    starts, items, labels = (np.load(folder / f"{name}.npy") for name in ARRAYS)
    return Database(starts, items, labels)


def tiny_databases() -> list[tuple[Database, int]]:
    """A dense and a sparse input with their minimum counts, which any miner finishes at once."""
    inputs = []
    for rows, items, one_in, min_count in ((96, 8, 1.4, 20), (160, 40, 16, 2)):
        place = np.arange(rows * items, dtype=np.uint64).reshape(rows, items)
        present = (place**3 + 7 * place) % 1009 < 1009 / one_in
        present[~present.any(axis=1), 0] = True
        starts = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
        columns = np.nonzero(present)[1].astype(np.uint32)
        inputs.append((Database(starts, columns, np.arange(1, items + 1)), min_count))
    return inputs
