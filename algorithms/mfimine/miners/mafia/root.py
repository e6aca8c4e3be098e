"""The root of the search, which opens its subtrees one after another.

A bitmap over all rows for each rare item would be mostly zeros, and too large on sparse data. So a
rare item's subtree gets its bitmaps already compressed, straight from the rows that hold the item.
The common items, which come last in the root's tail, then share one subtree with an empty head.
"""

import numpy as np

from mfimine.kernels.bits import at
from mfimine.kernels.channel import Channel, count_projection, has_room, spend
from mfimine.kernels.jit import Array, Record, routine, step
from mfimine.miners.mafia.bitmaps import bit, clear, fill_head, words_for
from mfimine.miners.mafia.focusing import add_item, append_empty
from mfimine.miners.mafia.nodes import admit
from mfimine.miners.mafia.state import NONE, Path, Queues, Root
from mfimine.miners.mafia.vectors import BLOCK


@step
def is_finished(root: Root) -> bool:
    return bool(root.progress[0].subtree == root.progress[0].rare)


@routine
def open_subtree(root: Root, path: Path, channel: Channel) -> bool:
    """Make the next subtree's top node, with its bitmaps and local MFIs, if there is room."""
    progress, place, node = root.progress[0], path.place[0], path.nodes[0]
    subtree = progress.subtree + 1
    is_rare = subtree < progress.rare
    if is_rare and subtree == 0 and root.rows.firsts[0] == NONE:
        for row in range(len(root.rows.links)):
            _enqueue(root, root.rows, row)
    n_items = _count_tail(root, subtree, path) if is_rare else _take_common(root, path)
    node.support = root.supports[subtree] if is_rare else len(root.rows.starts) - 1
    node.words = words_for(node.support)
    node.bitmap = -np.int64(path.bitmaps.ctypes.data // 8) % BLOCK  # on a cache line
    node.columns = node.bitmap + node.words
    node.top = node.columns + n_items * node.words
    place.n_items, place.width = n_items, max(1, (n_items + 63) >> 6)
    fits = (
        has_room(channel, path.bitmaps, node.top + BLOCK)
        and has_room(channel, path.tails, n_items)
        and has_room(channel, path.tail_masks, place.width)
        and has_room(channel, path.mfis, (_length(root.mfis, subtree) + 1) * place.width)
        and has_room_to_store(root, n_items, channel)
    )
    if fits:
        progress.subtree = subtree
        node.head_length = node.next = node.end = node.local = 0
        for number in range(n_items):
            admit(path, node, number, root.counts[path.names[number]])
            root.numbers[path.names[number]] = number + 1
        _load_rows(root, path.bitmaps, node, channel)
        _load_mfis(root, path, channel)
        if is_rare:
            count_projection(channel)
    for number in range(n_items):
        root.counts[path.names[number]] = root.numbers[path.names[number]] = 0
    return fits


@step
def has_room_to_store(root: Root, length: int, channel: Channel) -> bool:
    mfis, stored = root.mfis, root.progress[0].stored
    return (
        has_room(channel, mfis.starts, stored + 2)
        and has_room(channel, mfis.links, stored + 1)
        and has_room(channel, mfis.items, mfis.starts[at(stored)] + length)
    )


@routine
def store(root: Root, path: Path, length: int) -> None:
    """Keep the head, an MFI of this length, for the subtrees to come."""
    mfis, stored = root.mfis, root.progress[0].stored
    start = mfis.starts[stored]
    for position in range(length):
        mfis.items[at(start + position)] = path.names[path.heads[position]]
    mfis.starts[stored + 1] = start + length
    root.progress[0].stored += 1
    _enqueue(root, mfis, stored)


@step
def _take_common(root: Root, path: Path) -> int:
    """Name and count the common items, and return how many there are."""
    rare = root.progress[0].rare
    for rank in range(rare, len(root.frequent)):
        path.names[rank - rare] = root.frequent[rank]
        root.counts[root.frequent[rank]] = root.supports[rank]
    return int(len(root.frequent) - rare)


@step
def _count_tail(root: Root, rank: int, path: Path) -> int:
    """Name and count a rare item and its frequent tail, and return how many items that is."""
    rows, counts, names = root.rows, root.counts, path.names
    seen, row = 0, rows.firsts[rank]
    while row != NONE:
        for position in range(rows.starts[at(row)], rows.starts[at(row + 1)]):
            item = rows.items[at(position)]
            in_tail = root.ranks[item] >= rank
            names[at(seen)] = item
            seen += in_tail & (counts[item] == 0)
            counts[item] += in_tail
        row = rows.links[at(row)]
    kept, min_count = 0, path.place[0].min_count
    for position in range(seen):
        item = names[position]
        frequent = counts[item] >= min_count
        names[at(kept)] = item
        kept += frequent
        counts[item] *= frequent
    return kept


@step
def _load_rows(root: Root, bitmaps: Array, node: Record, channel: Channel) -> None:
    """Build the bitmaps. Items outside the subtree fall on the head's, which is written last."""
    rows, words, is_rare = root.rows, node.words, not is_finished(root)
    clear(bitmaps, node.columns, node.top)
    row = rows.firsts[root.progress[0].subtree] if is_rare else 0
    for number in range(node.support):
        word, row_bit = node.bitmap + (number >> 6), bit(number)
        for position in range(rows.starts[at(row)], rows.starts[at(row + 1)]):
            bitmaps[at(word + root.numbers[rows.items[at(position)]] * words)] |= row_bit
        spend(channel, 100 + 4 * (rows.starts[at(row + 1)] - rows.starts[at(row)]))
        row = _enqueue(root, rows, row) if is_rare else row + 1
    fill_head(bitmaps, node)


@step
def _load_mfis(root: Root, path: Path, channel: Channel) -> None:
    mfis = root.mfis
    path.place[0].mfis = 0
    mfi = mfis.firsts[root.progress[0].subtree]
    while mfi != NONE:
        mask = append_empty(path)
        for position in range(mfis.starts[at(mfi)], mfis.starts[at(mfi + 1)]):
            number = root.numbers[mfis.items[at(position)]]
            if number:
                add_item(path.mfis, mask, number - 1)
        spend(channel, 100 + 2 * (mfis.starts[at(mfi + 1)] - mfis.starts[at(mfi)]))
        mfi = _enqueue(root, mfis, mfi)


@step
def _enqueue(root: Root, queues: Queues, member: int) -> int:
    """Move a set to the next subtree that has an item of it. Return its old queue's next set."""
    done, n_frequent = root.progress[0].subtree, len(root.frequent)
    rank, follower = n_frequent, queues.links[at(member)]
    for position in range(queues.starts[at(member)], queues.starts[at(member + 1)]):
        other = root.ranks[queues.items[at(position)]]
        rank = min(rank, other if other > done else n_frequent)
    if rank < n_frequent:
        subtree = min(rank, root.progress[0].rare)
        queues.links[at(member)] = queues.firsts[at(subtree)]
        queues.firsts[at(subtree)] = member
    return int(follower)


@step
def _length(queues: Queues, subtree: int) -> int:
    length, member = 0, queues.firsts[subtree]
    while member != NONE:
        length, member = length + 1, queues.links[at(member)]
    return length
