"""Maximal frequent itemset mining.

>>> import mfimine
>>> list(mfimine.mine([[1, 2], [1, 2, 3], [2, 4]], min_count=2))
[(frozenset({1, 2}), 2)]
"""

from mfimine.api import count, fingerprint, mine, stream
from mfimine.database import Database
from mfimine.fingerprints import Fingerprint
from mfimine.formats import load
from mfimine.itemsets import Batch, Itemsets
from mfimine.job import Job, Stats
from mfimine.miners.registry import DEFAULT_ALGORITHM, Algorithm, algorithms, find_algorithm
from mfimine.result import Result
from mfimine.search import Search
from mfimine.threshold import minimum_count
from mfimine.writers import output_format, write

__all__ = [
    "DEFAULT_ALGORITHM",
    "Algorithm",
    "Batch",
    "Database",
    "Fingerprint",
    "Itemsets",
    "Job",
    "Result",
    "Search",
    "Stats",
    "algorithms",
    "count",
    "find_algorithm",
    "fingerprint",
    "load",
    "mine",
    "minimum_count",
    "output_format",
    "stream",
    "write",
]
