"""A node's head and tail."""

from mfimine.kernels.bits import at
from mfimine.kernels.jit import Array, Record, step
from mfimine.miners.mafia.bitmaps import clear
from mfimine.miners.mafia.focusing import add_item
from mfimine.miners.mafia.state import Path


@step
def item_of(entry: int) -> int:
    return entry & 0xFFFFFFFF


@step
def support_of(entry: int) -> int:
    return entry >> 32


@step
def extend_head(path: Path, node: Record, item: int) -> None:
    path.heads[at(node.head_length)] = item
    node.head_length += 1


@step
def admit(path: Path, node: Record, item: int, support: int) -> None:
    """Give a new node an item that it inherits, which has this support together with the head."""
    if support == node.support:  # PEP: every MFI that contains the head contains the item
        extend_head(path, node, item)
    else:
        frequent = support >= path.place[0].min_count
        path.tails[at(node.end)] = support << 32 | item
        node.end += frequent
        node.is_untrimmed &= frequent


@step
def reorder(tails: Array, node: Record) -> None:
    """Dynamic reordering: sort the tail, which is nearly in order, by increasing support."""
    first = node.next
    for position in range(first + 1, node.end):
        entry = tails[at(position)]
        while position > first and tails[at(position - 1)] > entry:
            tails[at(position)] = tails[at(position - 1)]
            position -= 1
        tails[at(position)] = entry


@step
def push(path: Path, node: Record) -> None:
    """Make a new node, whose tail is complete, the current one."""
    place = path.place[0]
    reorder(path.tails, node)
    mask = place.height * place.width
    clear(path.tail_masks, mask, mask + place.width)
    for position in range(node.next, node.end):
        add_item(path.tail_masks, mask, item_of(path.tails[at(position)]))
    node.is_leftmost = True
    place.height += 1
