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
