"""A node's transactions as lists of candidates, for sparse data, where a matrix is mostly misses.

A transaction is its candidates' places and then the *mark*: the place of a stand-in candidate,
between the tail and the excluded, that every transaction holds. Each tail candidate has the starts
of the transactions that hold it (occurrence deliver), and then `NO_MORE`. Loops run over all of a
child's transactions at once, so that their various lengths cost no mispredicted branches.
"""

from typing import NamedTuple

from mfimine.kernels.bits import trailing_zeros
from mfimine.kernels.jit import routine, step
from mfimine.miners.pads_simd.child import PRUNED, admit, first_lanes
from mfimine.miners.pads_simd.matrix import Matrix, row_of
from mfimine.miners.pads_simd.spans import Span
from mfimine.miners.pads_simd.state import Child, Counts
from mfimine.miners.pads_simd.vectors import BLOCK, LANES, everywhere, load, store

NO_MORE = 2**32 - 1
REACH = 2 * LANES  # cells copied at a time, and so the padding that lists need


class Lists(NamedTuple):
    cells: Span
    length: int
    size: int  # candidates, with the mark
    mark: int


@step
def prefers_lists(size: int, tail: int, rows: int, cells: int, tail_cells: int) -> bool:
    """Whether lists are the cheaper form for `rows` transactions that hold `cells` candidates."""
    width = (rows + 63) >> 6
    by_lists = 4.0 * tail_cells * (cells / rows + 4) + 150 * tail + 4 * cells
    by_matrix = size * (width + tail * (0.5 + width / 6))
    return size > 4 * LANES and (by_lists < by_matrix or size * width > 4 * cells)


@routine
def gather(cells: Span, mark: int, occurrences: Span, gathered: Span) -> int:
    """Copy the given transactions end to end. The result is their length, even if it overflows."""
    filled, k, last = 0, 0, len(gathered) - REACH
    while occurrences[k] != NO_MORE:
        row, ends = occurrences[k], 0
        k += 1
        while not ends:
            low, high = load(cells, row), load(cells, row + LANES)
            store(gathered, min(filled, last), low)
            store(gathered, min(filled, last) + LANES, high)
            ends = (low == mark) | (high == mark) << LANES
            filled += min(trailing_zeros(ends) + 1, REACH)
            row += REACH
    return filled


@routine
def count_candidates(
    lists: Lists,
    items: Span,
    branch: int,
    min_count: int,
    tally: Span,
    child: Child,
    counts: Counts,
) -> Counts:
    """Admit every candidate that is in at least `min_count` of the transactions."""
    found, frequent = child.places, 0
    for k in range(lists.length):
        place = lists.cells[k]
        seen = tally[place] + 1
        tally[place], found[frequent] = seen, place
        frequent += seen == min_count
    found_items, misses = child.misses, child.misses + frequent
    for k in range(frequent):
        found_items[k], misses[k] = items[found[k]], tally[lists.mark] - tally[found[k]]
    for k in range(0, frequent, LANES):
        places = load(found, k)
        real = first_lanes(frequent - k) & ~(places == lists.mark)
        counts = admit(child, counts, branch, places, load(found_items, k), load(misses, k), real)
        if counts.tail == PRUNED.tail:
            break
    if lists.size < 8 * lists.length:
        for place in range(0, lists.size, LANES):
            store(tally, place, everywhere(0))
    else:
        for k in range(lists.length):
            tally[lists.cells[k]] = 0
    return counts


@routine
def renumber(lists: Lists, places: Span, size: int, mark: int, tally: Span) -> tuple[Lists, int]:
    """Keep the candidates in `places`, numbered by their order there, and the rows that hold any.

    The other rows support no itemset with a tail item. The second result is the number of rows.
    """
    cells, kept = lists.cells, 0
    for k in range(size):
        tally[places[k]] = k + 1
    for k in range(lists.length):
        number = tally[cells[k]]
        cells[kept] = number - 1
        kept += number != 0
    for k in range(size):
        tally[places[k]] = 0
    length, rows, previous = 0, 0, mark
    for k in range(kept):
        place = cells[k]
        cells[length] = place
        length += (place != mark) | (previous != mark)
        rows += (place == mark) & (previous != mark)
        previous = place
    return Lists(cells, length, size, mark), rows


@routine
def deliver(lists: Lists, rows: int, misses: Span, starts: Span, tally: Span) -> int:
    """Append the tail's occurrences to the cells, and note their `starts`. Gives the new length."""
    cells, tail, end = lists.cells, lists.mark, lists.length
    for place in range(tail):
        starts[place] = tally[place] = end
        end += rows - misses[place] + 1
        cells[end - 1] = NO_MORE
    tally[tail], row = end, 0  # what is not in the tail is written to one spare cell
    for k in range(lists.length):
        place = min(cells[k], tail)
        row, cells[tally[place]] = k + 1 if cells[k] == tail else row, row
        tally[place] += place < tail
    for place in range(tail + 1):
        tally[place] = 0
    return end


@routine
def to_matrix(lists: Lists, rows: int, matrix: Matrix) -> None:
    for word in range(0, matrix.size * matrix.stride, BLOCK):
        store(matrix.words, word, everywhere(-1))
    if rows & 63:
        for place in range(matrix.size):
            row_of(matrix, place)[rows >> 6] = (1 << (rows & 63)) - 1
    column = 0
    for k in range(lists.length):
        place = lists.cells[k]
        row_of(matrix, place)[column >> 6] ^= 1 << (column & 63)
        column += place == lists.mark
