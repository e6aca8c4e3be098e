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
def enqueue(forest: Forest, tree: int, place: int) -> None:
    """Make the path at `place` wait at its last item."""
    path = forest.paths[at(place)]
    if path.end > path.start:
        queue = forest.queues[at(tree + 1 + forest.wide[at(path.end - 1)])]
    else:
        queue = forest.queues[at(tree + NARROW - leading_zeros(path.bits))]
    path.link, queue.first = queue.first, place
    queue.size += 1


@step
def insert(forest: Forest, tree: int, bits: int, end: int, count: int) -> None:
    """Finish the path under way, and add it to `tree`."""
    enqueue(forest, tree, push(forest, bits, end, count))


@step
def waiting(forest: Forest, tree: int, item: int) -> int:
    """How many paths wait at `item`, which bounds the number of its nodes."""
    return int(forest.queues[at(tree + 1 + item)].size)


@step
def slots_for(paths: int) -> int:
    """The size of the hash table that unites this many paths: a power of two, half empty."""
    return 1 << (65 - leading_zeros(paths | 7))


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
        paths[at(to)] = path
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
        following = path.link
        if is_wide:
            path.end -= 1
            work += 2 * (path.end - path.start)
        else:
            path.bits ^= 1 << item
        slot = _hash(wide, path, is_wide) >> shift & (size - 1)
        while slots[at(slot)] and not _same(wide, paths[at(slots[at(slot)])], path, is_wide):
            slot = (slot + 1) & (size - 1)
        if slots[at(slot)]:
            node = paths[at(slots[at(slot)])]
            node.count += path.count
            paths[at(node.link)].count = node.count
        else:
            node = paths[at(top)]
            write(node, path.bits, path.start, path.end, path.count)
            node.link, slots[at(slot)] = place, top
            top += 1
            enqueue(forest, tree, place)
        place = following
    forest.top[0].paths = top
    return int(work)


@step
def _hash(wide: Array, path: Record, is_wide: bool) -> int:
    mixed = path.bits * SCATTER
    if is_wide:
        for position in range(path.start, path.end):
            mixed = (mixed ^ wide[at(position)]) * SCATTER
    return int(mixed)


@step
def _same(wide: Array, one: Record, other: Record, is_wide: bool) -> bool:
    if one.bits != other.bits:
        return False
    if is_wide:
        if one.end - one.start != other.end - other.start:
            return False
        for offset in range(one.end - one.start):
            if wide[at(one.start + offset)] != wide[at(other.start + offset)]:
                return False
    return True
