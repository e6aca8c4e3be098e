"""Reading transactions and writing itemsets."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np

from mfimine.database import ITEM, Database
from mfimine.kernels.csr import starts_of


def load(data: Any) -> Database:
    """Read a FIMI file or rows of integers."""
    if isinstance(data, Database):
        return data
    if isinstance(data, str | Path):
        with (gzip.open if str(data).endswith(".gz") else open)(data, "rt") as lines:
            data = [list(map(int, line.split())) for line in lines if line.strip()]
    rows = [list(dict.fromkeys(row)) for row in data]
    flat = np.array([item for row in rows for item in row], np.int64)
    labels, items = np.unique(flat, return_inverse=True)
    return Database(starts_of(np.array(list(map(len, rows)), np.int64)), items.astype(ITEM), labels)
