"""From the database to the root of the search, as a matrix or as lists."""

from inspect import unwrap
from typing import NamedTuple

import numpy as np

from mfimine.database import ITEM
from mfimine.job import Job
from mfimine.kernels.jit import Array, Records, kernel
from mfimine.miners.pads_simd import lists, matrix
from mfimine.miners.pads_simd.duplicates import weighted_rows
from mfimine.miners.pads_simd.lists import NO_MORE, REACH, Lists
from mfimine.miners.pads_simd.spans import spans
from mfimine.miners.pads_simd.state import FRAME, LISTS, MATRIX, Candidates, Problem
from mfimine.miners.pads_simd.vectors import BLOCK


class Root(NamedTuple):
    """All that a thread or a worker needs to search any part of the tree."""

    problem: Problem
    frame: Records
    candidates: Candidates


def plant_root(job: Job, items: Array, supports: Array) -> Root:
    """The root whose candidates are the frequent `items`, most frequent first. All are branches."""
    database, tail = job.database, len(items)
    rows, cells = len(database), int(supports.sum())
    places = np.full(database.n_items, tail, ITEM)
    places[items] = np.arange(tail)
    candidates = Candidates(*np.zeros((3, tail + 1), ITEM))
    candidates.items[:tail], candidates.misses[:tail] = items, rows - supports
    frame = np.zeros(1, FRAME)
    frame["end"], frame["size"], frame["slack"] = tail, tail, rows - job.min_count
    problem = Problem(
        job.min_count,
        job.lengths[0],
        job.lengths[-1],
        weighted=False,
        cells=np.empty(0, ITEM),
        words=np.empty(0, np.int64),
    )
    if unwrap(lists.prefers_lists)(tail, tail, rows, cells, cells):
        frame["kind"], frame["size"], frame["mark"] = LISTS, tail + 1, tail
        problem = problem._replace(cells=_root_lists(job, places, candidates, cells))
    else:
        columns, exponents = weighted_rows(database, items)
        words, frame["width"], frame["stride"] = _root_matrix(job, places, tail, columns, exponents)
        frame["kind"] = MATRIX
        problem = problem._replace(words=words, weighted=bool(exponents.any()))
    return Root(problem, frame, candidates)


def received(root: Root) -> Root:
    """A root that came over the network, in arrays that are writable and aligned again."""
    problem = root.problem
    words = _aligned(np.zeros(len(problem.words) + BLOCK, np.int64))
    words[: len(problem.words)] = problem.words
    return root._replace(problem=problem._replace(cells=np.array(problem.cells), words=words))


def _aligned(words: Array) -> Array:
    return words[-words.ctypes.data // words.itemsize % BLOCK :]


def _root_lists(job: Job, places: Array, candidates: Candidates, occurrences: int) -> Array:
    length = 2 * occurrences + len(job.database) + len(candidates.items) + REACH
    if length >= NO_MORE:
        raise ValueError(
            f"pads-simd takes sparse data of about 2 billion frequent items in all, not "
            f"{occurrences:,}. Raise the threshold."
        )
    cells, tally = job.memory.zeros(length, ITEM), np.zeros(len(candidates.items), ITEM)
    _fill_lists(job.database.starts, job.database.items, places, candidates, tally, cells)
    return cells


def _root_matrix(
    job: Job, places: Array, size: int, columns: Array, exponents: Array
) -> tuple[Array, int, int]:
    width = len(exponents)
    stride = unwrap(matrix.stride_for)(width, exponents.any())
    words = _aligned(job.memory.zeros(unwrap(matrix.extent)(size, stride) + BLOCK, np.int64))
    held = np.zeros(job.database.n_items, np.int64)
    items = np.argsort(places, kind="stable")[:size]
    _fill_matrix(job.database.starts, job.database.items, columns, items, held, words, stride)
    words[size * stride :][:width] = exponents << 32 | exponents
    return words, width, stride


@kernel
def _fill_lists(
    row_starts: Array,
    row_items: Array,
    item_places: Array,
    root_candidates: Candidates,
    scratch: Array,
    result: Array,
) -> None:
    starts, items, places, candidates, tally, cells = spans(
        (row_starts, row_items, item_places, root_candidates, scratch, result)
    )
    mark, length, rows = len(candidates.items) - 1, 0, len(starts) - 1
    for row in range(rows):
        for k in range(starts[row], starts[row + 1]):
            cells[length] = place = places[items[k]]
            length += place != mark
        cells[length] = mark
        length += 1
    lists.deliver(
        Lists(cells, length, mark + 1, mark), rows, candidates.misses, candidates.fixed, tally
    )


@kernel
def _fill_matrix(
    row_starts: Array,
    row_items: Array,
    column_rows: Array,
    frequent_items: Array,
    scratch: Array,
    result: Array,
    stride: int,
) -> None:
    """Set the misses 64 columns at a time. A column without a row misses nothing."""
    starts, items, columns, frequent, held, words = spans(
        (row_starts, row_items, column_rows, frequent_items, scratch, result)
    )
    for first in range(0, len(columns), 64):
        used = 0
        for column in range(first, min(first + 64, len(columns))):
            row, bit = columns[column], 1 << (column & 63)
            if row >= 0:
                used |= bit
                for k in range(starts[row], starts[row + 1]):
                    held[items[k]] |= bit
        for place in range(len(frequent)):
            words[place * stride + (first >> 6)] = used & ~held[frequent[place]]
            held[frequent[place]] = 0
