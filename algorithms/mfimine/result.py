"""The answer of `mine`: arrays, with Python objects built on demand."""

from collections.abc import Iterator
from typing import Any

from mfimine.itemsets import Batch
from mfimine.search import Search

TOO_MANY = "Raise the threshold, set `limit`, or use `stream` or `count`, which keep no itemsets."


class Result:
    """The maximal frequent itemsets of a database. Iterating gives `(items, count)` pairs."""

    def __init__(self, search: Search) -> None:
        self.batches: list[Batch] = []
        for batch in search.batches():
            search.memory.charge(batch.nbytes, TOO_MANY)
            self.batches.append(batch)
        self.database = search.database
        self.min_count = search.min_count
        self.stats = search.stats
        self.truncated = search.truncated

    def __len__(self) -> int:
        return sum(map(len, self.batches))

    def __iter__(self) -> Iterator[tuple[frozenset[Any], int]]:
        for batch in self.batches:
            yield from batch.unpack().labelled(self.database.labels)
