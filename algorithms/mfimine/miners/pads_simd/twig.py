"""A twig: a whole subtree of at most sixteen candidates, each in a lane of its own.

Nearly all nodes are in twigs. The matrix is transposed, so one instruction counts 32 transactions
for every candidate, and the order of the candidates stays as it is. The probe takes the longest
frequent prefix of the tail, and every prefix is counted at once from unions that are made once.
Nodes wait in a queue rather than a stack: neighbours are then independent, so the processor
overlaps them, and a visit has no branch to mispredict.
"""

from typing import NamedTuple

from mfimine.kernels.bits import popcount
from mfimine.kernels.jit import step
from mfimine.miners.pads_simd.matrix import Matrix, row_of
from mfimine.miners.pads_simd.spans import Span, halves
from mfimine.miners.pads_simd.state import Counts
from mfimine.miners.pads_simd.vectors import (
    LANES,
    Vector,
    compress,
    everywhere,
    lane_numbers,
    lane_ones,
    load,
    store,
    sum_of_earlier_lanes,
    transpose,
    union_of_earlier_lanes,
)

# A slot describes a node that has children: its open lanes (the candidates that are not in its
# head), the slack that each child starts with, and its transactions that are alive.
OPEN, SLACKS, ALIVE = 0, 1, 1 + LANES


class Twig(NamedTuple):
    cells: Span  # for each half word of transactions, a vector of misses
    unions: Span  # the same for the prefixes: lane `k` is the union of lanes 0 to `k - 1`
    exponents: Span
    width: int  # in half words
    weighted: bool
    fixed: Vector  # each candidate's misses that have no bit
    fixed_unions: Vector
    tail: int  # the mask of the tail's lanes
    min_count: int


class Progress(NamedTuple):
    queued: int
    slots_end: int
    members: int


@step
def is_worth_it(counts: Counts, width: int) -> bool:
    """Whether a node fits, and has too small a subtree to gain from squeezing its rows again."""
    fits = 1 < counts.tail < LANES and counts.tail + counts.excluded <= LANES
    return fits and width <= min(1024, 4 << max(0, 14 - counts.tail))


@step
def twig_words(width: int) -> int:
    """The 64-bit words that a twig needs for a matrix of this width."""
    return 2 * LANES * (width + 8)


@step
def _weigh(bits: Vector, exponents: Span, weighted: bool, half: int) -> Vector:
    return lane_ones(bits) << exponents[half] if weighted else lane_ones(bits)


@step
def plant(matrix: Matrix, bits: int, misses: Vector, tail: int, min_count: int, room: Span) -> Twig:
    """Make the twig of a squeezed matrix, whose first `tail` rows are the tail."""
    width, exponents = (bits + 31) >> 5, halves(row_of(matrix, matrix.size))
    cells = halves(room)
    unions = cells + LANES * (width + LANES)
    for half in range(0, width, LANES):
        transpose(halves(matrix.words) + half, 2 * matrix.stride, cells + half * LANES)
    fixed = misses
    for half in range(width):
        column = load(cells, half * LANES)
        store(unions, half * LANES, union_of_earlier_lanes(column))
        fixed -= _weigh(column, exponents, matrix.weighted, half)
    return Twig(
        cells,
        unions,
        exponents,
        width,
        matrix.weighted,
        fixed,
        sum_of_earlier_lanes(fixed),
        (1 << tail) - 1,
        min_count,
    )


@step
def _visit(
    twig: Twig,
    open_lanes: int,
    tail: int,
    slack: int,
    misses: Vector,
    prefix_misses: Vector,
    queue: Span,
    slots: Span,
    dropped: Span,
    supports: Span,
    progress: Progress,
) -> Progress:
    """Probe a node whose transactions are in the next slot, output its key, queue its children."""
    slot = slots + progress.slots_end
    perfect = (misses == 0) & open_lanes
    length = popcount((prefix_misses <= slack) & (tail << 1))
    key = ((1 << length) - 1) | (perfect & tail)
    branches = 0 if perfect & ~tail else (misses <= slack) & open_lanes & tail & ~key

    store(slot, SLACKS, prefix_misses)
    left, misses_after = slack - slot[SLACKS + length], twig.fixed
    for half in range(twig.width):
        alive = slot[ALIVE + half] & ~twig.unions[half * LANES + length]
        column = load(twig.cells, half * LANES) & alive
        misses_after += _weigh(column, twig.exponents, twig.weighted, half)
    outside = open_lanes & ~key
    dropped[progress.members] = outside & twig.tail
    supports[progress.members] = twig.min_count + left
    is_maximal = (misses_after <= left) & outside == 0

    slot[OPEN] = open_lanes & ~perfect
    store(slot, SLACKS, everywhere(slack) - misses)
    store(queue, progress.queued, compress(lane_numbers() + progress.slots_end * LANES, branches))
    return Progress(
        progress.queued + popcount(branches),
        progress.slots_end + (ALIVE + twig.width if branches else 0),
        progress.members + is_maximal,
    )


@step
def explore(
    twig: Twig,
    size: int,
    slack: int,
    misses: Vector,
    queue: Span,
    slots: Span,
    dropped: Span,
    supports: Span,
) -> tuple[Progress, bool]:
    """Visit every node, and output the maximal itemsets. False if `queue` or `slots` ran out."""
    if len(queue) < LANES or len(slots) < ALIVE + twig.width:
        return Progress(0, 0, 0), False
    prefix_misses = twig.fixed_unions
    for half in range(twig.width):
        slots[ALIVE + half] = -1
        prefix_misses += _weigh(
            load(twig.unions, half * LANES), twig.exponents, twig.weighted, half
        )
    progress = _visit(
        twig,
        (1 << size) - 1,
        twig.tail,
        slack,
        misses,
        prefix_misses,
        queue,
        slots,
        dropped,
        supports,
        Progress(0, 0, 0),
    )
    visited = 0
    while visited < progress.queued:
        if progress.queued + LANES > len(queue) or progress.slots_end + ALIVE + twig.width > len(
            slots
        ):
            return progress, False
        parent, branch = slots + (queue[visited] >> 4), queue[visited] & 15
        visited += 1
        slot, misses, prefix_misses = slots + progress.slots_end, twig.fixed, twig.fixed_unions
        for half in range(twig.width):
            alive = parent[ALIVE + half] & ~twig.cells[half * LANES + branch]
            slot[ALIVE + half] = alive
            misses += _weigh(
                load(twig.cells, half * LANES) & alive, twig.exponents, twig.weighted, half
            )
            prefix_misses += _weigh(
                load(twig.unions, half * LANES) & alive, twig.exponents, twig.weighted, half
            )
        progress = _visit(
            twig,
            parent[OPEN] & ~(1 << branch),
            (1 << branch) - 1,
            parent[SLACKS + branch],
            misses,
            prefix_misses,
            queue,
            slots,
            dropped,
            supports,
            progress,
        )
    return progress, True
