"""The prefix tree that an FP-tree and an MFI-tree both are.

A tree numbers its items from 0, nearest the root. A node names the path above it outright, in place
of a pointer to its parent: the first 64 items as the bits of a word, any others as a sorted run in
`wide`. So a walk to the root is one load on dense data, and costs no more than usual on sparse.

A tree grows from its leaves. An inserted path waits at its last item. `make_nodes` unites the paths
that wait at one item into that item's nodes, and sends each on to wait at its parent's item.

All trees of a search share one set of arrays, as a stack.
"""

from typing import NamedTuple

import numpy as np

from mfimine.kernels.bits import at, leading_zeros
from mfimine.kernels.jit import Array, Record, Records, routine, step

NARROW = 64  # items below this number are bits
INDEX = np.int32
PATH = np.dtype(
    [
        ("bits", np.int64),
        ("start", INDEX),  # the items from NARROW on are wide[start:end]
        ("end", INDEX),
        ("count", INDEX),
        ("link", INDEX),  # of a waiting path: the next one. Of a node: the path that it sent on
    ]
)
QUEUE = np.dtype([("first", INDEX), ("size", INDEX)])
TOP = np.dtype([("paths", np.int64), ("wide", np.int64)])
SCATTER = 0x61C8864680B583EB  # 2**64 over the golden ratio, negated


class Forest(NamedTuple):
    top: Records  # one TOP record: how much of `paths` and `wide` is in use
    paths: Records  # waiting paths, and nodes
    wide: Array
    queues: Records  # tree `t` has the paths that end in `item` at t + 1 + item, empty ones at t
    slots: Array  # scratch: a hash table of one item's nodes


@routine
def sort(values: Array, start: int, end: int) -> None:
    """Shell sort, which is insertion sort on the short runs that are the rule."""
    gap = 1
    while gap * 9 < end - start:
        gap = gap * 3 + 1
    while gap:
        for position in range(start + gap, end):
            value, hole = values[at(position)], position
            while hole - gap >= start and values[at(hole - gap)] > value:
                values[at(hole)] = values[at(hole - gap)]
                hole -= gap
            values[at(hole)] = value
        gap //= 3


@step
def write(path: Record, bits: int, start: int, end: int, count: int) -> None:
    path.bits, path.start, path.end, path.count = bits, start, end, count


@step
def extend(wide: Array, bits: int, end: int, item: int) -> tuple[int, int]:
    """Add `item` to a path under way, which starts as `0, top.wide`."""
    if item < NARROW:
        return bits | 1 << item, end
    wide[at(end)] = item
    return bits, end + 1


@step
def push(forest: Forest, bits: int, end: int, count: int) -> int:
    """Finish the path under way, and return its place."""
    top = forest.top[0]
    place, start = top.paths, top.wide
    if end > start + 1:
        sort(forest.wide, start, end)
    write(forest.paths[at(place)], bits, start, end, count)
    top.paths, top.wide = place + 1, end
    return int(place)


@step
def _queue_of(wide: Array, bits: int, start: int, end: int) -> int:
    """Where in its tree's queues a path waits: one past its last item."""
    return int(1 + wide[at(end - 1)] if end > start else NARROW - leading_zeros(bits))


@step
def _enqueue(queue: Record, path: Record, place: int) -> None:
    path.link, queue.first = queue.first, place
    queue.size += 1


@step
def insert(forest: Forest, tree: int, bits: int, end: int, count: int) -> None:
    """Finish the path under way, and add it to `tree`."""
    start = forest.top[0].wide
    place = push(forest, bits, end, count)
    queue = forest.queues[at(tree + _queue_of(forest.wide, bits, start, end))]
    _enqueue(queue, forest.paths[at(place)], place)


@step
def waiting(forest: Forest, tree: int, item: int) -> int:
    """How many paths wait at `item`, which bounds the number of its nodes."""
    return int(forest.queues[at(tree + 1 + item)].size)


@step
def slots_for(paths: int) -> int:
    """The size of the hash table that unites this many paths: a power of two, mostly empty."""
    return 1 << (66 - leading_zeros(paths | 7))


@step
def holds(wide: Array, path: Record, item: int) -> bool:
    if item < NARROW:
        return bool(path.bits >> item & 1)
    low, high = np.int64(path.start), np.int64(path.end)
    while low < high:
        middle = (low + high) >> 1
        if wide[at(middle)] < item:
            low = middle + 1
        else:
            high = middle
    return bool(low < path.end and wide[at(low)] == item)


@step
def keep_holders(forest: Forest, first: int, last: int, item: int, to: int) -> int:
    """Copy those of `paths[first:last]` that hold `item` to `paths[to:]`, and return their end."""
    paths = forest.paths
    for place in range(first, last):
        path = paths[at(place)]
        kept = holds(forest.wide, path, item)
        write(paths[at(to)], path.bits, path.start, path.end, path.count)
        to += kept
    return to


@step
def make_nodes(forest: Forest, tree: int, item: int) -> int:
    """Push the nodes of `item`, once all later items have theirs. Returns the work done."""
    # The constant flag gives each kind of item a loop of its own.
    if item < NARROW:
        return _unite(forest, tree, item, False)
    return _unite(forest, tree, item, True)


@step
def _unite(forest: Forest, tree: int, item: int, is_wide: bool) -> int:
    paths, wide, slots = forest.paths, forest.wide, forest.slots
    queue = forest.queues[at(tree + 1 + item)]
    size = slots_for(queue.size)
    for slot in range(size):
        slots[at(slot)] = 0  # no node has place 0, since its path was pushed before it
    shift = leading_zeros(size) + 1
    top, place, work = forest.top[0].paths, queue.first, 10 * queue.size
    for _ in range(queue.size):
        path = paths[at(place)]
        following, bits, start, end = path.link, path.bits, 0, 0
        if is_wide:
            path.end -= 1
            start, end = path.start, path.end
        else:
            path.bits = bits = bits ^ 1 << item
        hashed = end if queue.size > 1 else start  # else one long row takes quadratic time
        slot = _hash(wide, bits, start, hashed) >> shift & (size - 1)
        work += 2 * (hashed - start)
        twin = slots[at(slot)]
        while (twin != 0) & _differs(wide, paths[at(twin)], path, is_wide):
            slot = (slot + 1) & (size - 1)
            twin = slots[at(slot)]
        if twin:
            node = paths[at(twin)]
            node.count = paths[at(node.link)].count = node.count + path.count
        else:
            write(paths[at(top)], bits, start, end, path.count)
            paths[at(top)].link, slots[at(slot)] = place, top
            _enqueue(forest.queues[at(tree + _queue_of(wide, bits, start, end))], path, place)
            top += 1
        place = following
    forest.top[0].paths = top
    return int(work)


@step
def _hash(wide: Array, bits: int, start: int, end: int) -> int:
    mixed = bits * SCATTER
    for position in range(start, end):
        mixed = (mixed ^ wide[at(position)]) * SCATTER
    return mixed


@step
def _differs(wide: Array, one: Record, other: Record, is_wide: bool) -> bool:
    if is_wide and one.bits == other.bits:
        if one.end - one.start != other.end - other.start:
            return True
        for offset in range(one.end - one.start):
            if wide[at(one.start + offset)] != wide[at(other.start + offset)]:
                return True
    return bool(one.bits != other.bits)
