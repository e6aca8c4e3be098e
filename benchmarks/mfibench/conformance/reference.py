"""The right answer by brute force, written to be read rather than to be fast."""

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any


def brute_force(
    rows: Sequence[Iterable[Hashable]], min_count: int, most: float = math.inf
) -> dict[frozenset[Any], int]:
    """List every frequent itemset, and keep those that no item extends, with their supports.

    Raises OverflowError if more than `most` itemsets are frequent.
    """
    holders: dict[Hashable, int] = {}  # for each item, a bit for each row that holds it
    for number, row in enumerate(rows):
        for item in row:
            holders[item] = holders.get(item, 0) | 1 << number
    frequent: dict[frozenset[Any], int] = {frozenset(): (1 << len(rows)) - 1}
    for item, has in holders.items():
        for itemset, shared in list(frequent.items()):
            if (shared & has).bit_count() >= min_count:
                frequent[itemset | {item}] = shared & has
        if len(frequent) > most:
            raise OverflowError(f"More than {most} itemsets are frequent.")
    extended = {itemset - {item} for itemset in frequent for item in itemset}
    return {
        itemset: shared.bit_count()
        for itemset, shared in frequent.items()
        if itemset and itemset not in extended
    }


def by_intersection(
    rows: Sequence[Iterable[Hashable]], min_count: int
) -> dict[frozenset[Any], int]:
    """The same for a few rows of any length: a maximal itemset is what `min_count` rows share."""
    sets = [frozenset(row) for row in rows]
    shared = {frozenset.intersection(*some) for some in combinations(sets, min_count)}
    return {
        itemset: sum(itemset <= row for row in sets)
        for itemset in shared
        if itemset and not any(itemset < other for other in shared)
    }
