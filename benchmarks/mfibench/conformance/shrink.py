"""Cutting a failing input down until nothing more can go."""

import time
from collections.abc import Callable, Iterator
from itertools import zip_longest

from mfibench.conformance.cases import Case, Rows

SECONDS = 30


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    """A smallest case that still `fails`, or the smallest found in `SECONDS`."""
    deadline = time.monotonic() + SECONDS
    while True:
        for rows, min_count in _simpler(case.rows, case.min_count):
            if time.monotonic() > deadline:
                return case
            if fails(candidate := Case(case.name, rows, min_count)):
                case = candidate
                break
        else:
            return case


def _simpler(rows: Rows, min_count: int) -> Iterator[tuple[Rows, int]]:
    """Inputs that are strictly simpler, the boldest cuts first."""
    items = sorted({item for row in rows for item in row})
    for row_cut, item_cut in zip_longest(_cuts(len(rows)), _cuts(len(items))):
        if row_cut:
            fewer = rows[: row_cut.start] + rows[row_cut.stop :]
            counts = (min_count, min_count * len(fewer) // len(rows), min_count - len(row_cut))
            for count in dict.fromkeys(max(1, count) for count in counts):
                yield fewer, count
        if item_cut:
            dropped = set(items[item_cut.start : item_cut.stop])
            yield [[item for item in row if item not in dropped] for row in rows], min_count
    if min_count > 1:
        yield rows, min_count - 1
    for r, row in enumerate(rows):
        for k in range(len(row)):
            yield [*rows[:r], row[:k] + row[k + 1 :], *rows[r + 1 :]], min_count
    number = {item: rank for rank, item in enumerate(items, 1)}
    if (tidy := [sorted(number[item] for item in row) for row in rows]) != rows:
        yield tidy, min_count


def _cuts(length: int) -> Iterator[range]:
    """Halves of `range(length)`, then quarters, and so on down to single places."""
    size = length // 2
    while size:
        yield from (range(start, min(start + size, length)) for start in range(0, length, size))
        size //= 2
