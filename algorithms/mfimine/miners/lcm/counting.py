"""Frequency counting: which items are frequent in the rows where a child's item occurs."""

from mfimine.kernels.bits import at
from mfimine.kernels.jit import Array, Record, step
from mfimine.miners.lcm.state import (
    END,
    ENTRIES,
    STRIDE,
    WEIGHT,
    State,
    entry_of,
    item_of,
    weight_of,
)


@step
def add_row(state: State, row: int) -> int:
    """Add a row's entries to `weights`, and return the cell after the row."""
    cell = row + ENTRIES
    while True:
        for place in range(STRIDE):
            entry = state.cells[at(cell + place)]
            state.weights[item_of(entry)] += weight_of(entry)
        cell += STRIDE
        if entry == END:
            return cell


@step
def count_items(state: State, node: Record, item: Record) -> tuple[int, int]:
    """Sum the rows that hold `item` into `weights`. Return their weight and number of cells."""
    support = size = 0
    rows = node.rows
    for occurrence in range(item.occurrences, item.occurrences_end):
        row = rows + state.occurrences[at(occurrence)]
        support += state.cells[at(row + WEIGHT)]
        size += add_row(state, row) - row
    return support, size


@step
def list_frequent(state: State, node: Record, item: Record, size: int, min_count: int) -> int:
    """Move the frequent items from `weights` to `frequent`, and return how many they are.

    Reading the rows again, where they are short, keeps sparse data from costing items squared.
    """
    found = 0
    if node.n_items <= size:
        for other in range(node.n_items):
            found = _take_if_frequent(state, other, min_count, found)
        return found
    for occurrence in range(item.occurrences, item.occurrences_end):
        cell = node.rows + state.occurrences[at(occurrence)] + ENTRIES
        while state.cells[at(cell)] != END:
            entry = state.cells[at(cell)]
            found = _take_if_frequent(state, item_of(entry), min_count, found)
            cell += 1
    return found


@step
def _take_if_frequent(state: State, item: int, min_count: int, found: int) -> int:
    weight: int = state.weights[at(item)]
    state.weights[at(item)] = 0
    state.frequent[at(found)] = entry_of(item, weight)
    return found + (weight >= min_count)


@step
def sort_entries(entries: Array, length: int) -> None:
    """Shell sort, which on the usual handful of entries is one insertion sort."""
    gap = 1
    while gap < length // 9:
        gap = 3 * gap + 1
    while gap:
        for unsorted in range(gap, length):
            entry, place = entries[at(unsorted)], unsorted
            while place >= gap and entries[at(place - gap)] > entry:
                entries[at(place)] = entries[at(place - gap)]
                place -= gap
            entries[at(place)] = entry
        gap //= 3
