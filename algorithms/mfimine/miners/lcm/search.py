"""The LCMmax search, as in Figure 2.5 of Zeng's thesis, on an explicit stack.

The figure's P is a node's head, H' its tail and P' its key pattern. An item that is frequent with
the head, but no longer in the tail, is excluded: it cannot be added, yet it denies maximality.
"""

from mfimine.kernels.bits import at
from mfimine.kernels.channel import (
    DONE,
    PAUSED,
    Channel,
    count_check,
    count_projection,
    emit,
    has_room,
    must_pause,
    put,
    spend,
)
from mfimine.kernels.jit import Record, kernel, step
from mfimine.miners.lcm.counting import count_items, list_frequent, sort_entries
from mfimine.miners.lcm.reduction import reduce_database
from mfimine.miners.lcm.state import State, item_of, weight_of


@kernel
def search(state: State, min_count: int, channel: Channel) -> bool:
    """Each turn visits one child of the deepest node, or leaves that node."""
    while not must_pause(channel):
        depth = state.depth[0]
        node = state.nodes[at(depth)]
        if has_next_child(state, node):
            if not visit_child(state, depth, min_count, channel):
                return PAUSED
        elif depth:
            leave(state, state.nodes[at(depth - 1)], node)
            state.depth[0] = depth - 1
        else:
            return DONE
    return PAUSED


@step
def has_next_child(state: State, node: Record) -> bool:
    """Lines 7 and 10. The key pattern's items get no turn, which orders them after all others."""
    while node.child < node.n_tail and state.items[at(node.items + node.child)].in_key_pattern:
        node.child += 1
    return bool(node.child < node.n_tail)


@step
def visit_child(state: State, depth: int, min_count: int, channel: Channel) -> bool:
    """Lines 1 to 6 for the next child. False if an arena has to grow first."""
    node, child = state.nodes[at(depth)], state.nodes[at(depth + 1)]
    item = state.items[at(node.items + node.child)]
    child.support, size = count_items(state, node, item)
    spend(channel, 100 + 4 * size)
    n_frequent = list_frequent(state, node, item, size, min_count)
    closed = split_frequent(state, node, child, n_frequent)
    if closed and child.n_tail:
        child.items = node.items + node.n_items
        child.rows = node.rows_end  # the root overwrites the input, which it never overtakes
        if not has_room_for(state, node, item, child, size, channel):
            return False
        number_items(state, node, child)
        reduce_database(state, node, item, child, size)
        state.depth[0] = depth + 1
    else:
        if closed and not child.n_items:
            output(state, child, channel)
        child.n_tail = 0
        leave(state, node, child)
    count_projection(channel)
    count_check(channel)
    return True


@step
def split_frequent(state: State, node: Record, child: Record, n_frequent: int) -> bool:
    """Sort the frequent items into the child's head, tail and excluded items.

    A tail item in all the rows joins the head. An excluded one in all of them extends every
    itemset below, so none is maximal: the result is then False.
    """
    length, n_tail, n_excluded, closed = node.head_length, 0, 0, True
    items, support = node.items, child.support
    for position in range(n_frequent):
        entry = state.frequent[at(position)]
        place = items + item_of(entry)
        in_tail, in_all = state.items[at(place)].in_tail, weight_of(entry) == support
        state.head[at(length)] = place
        state.tail[at(n_tail)] = state.excluded[at(n_excluded)] = entry
        length += in_tail & in_all
        n_tail += in_tail & (not in_all)
        n_excluded += not in_tail
        closed &= in_tail | (not in_all)
    child.head_length = child.longest = length
    child.n_tail, child.n_items = n_tail, n_tail + n_excluded
    return closed


@step
def has_room_for(
    state: State, node: Record, item: Record, child: Record, size: int, channel: Channel
) -> bool:
    """Whether the child fits. Its database is no larger than the rows it is made from."""
    most_occurrences, n_rows = 0, item.occurrences_end - item.occurrences
    for number in range(child.n_tail):
        most_occurrences += min(n_rows, weight_of(state.tail[at(number)])) + 1
    return (
        has_room(channel, state.items, child.items + child.n_items)
        and has_room(channel, state.cells, child.rows + size)
        and has_room(channel, state.occurrences, node.occurrences_end + most_occurrences)
    )


@step
def number_items(state: State, node: Record, child: Record) -> None:
    """List the child's items: its tail, rarest first, and then the excluded ones."""
    n_tail = child.n_tail
    sort_entries(state.tail, n_tail)
    for number in range(child.n_items):
        in_tail = number < n_tail
        entry = state.tail[at(number)] if in_tail else state.excluded[at(number - n_tail)]
        item = state.items[at(child.items + number)]
        item.in_parent = item_of(entry)
        item.label = state.items[at(node.items + item_of(entry))].label
        item.in_tail, item.in_key_pattern, item.longest_child = in_tail, False, -1
    child.child = 0


@step
def output(state: State, node: Record, channel: Channel) -> None:
    for position in range(node.head_length):
        put(channel, state.items[at(state.head[at(position)])].label)
    emit(channel, node.support)


@step
def leave(state: State, node: Record, child: Record) -> None:
    """Lines 9 and 11: pass the child's longest itemset up, and take its item out of the tail."""
    if child.longest > node.longest:
        node.longest, node.longest_child = child.longest, node.child
        for position in range(node.head_length, child.head_length):
            mark_longest(node, state.items[at(state.head[at(position)])])
        for number in range(child.n_tail):
            item = state.items[at(child.items + number)]
            if item.longest_child == child.longest_child:
                mark_longest(node, state.items[at(node.items + item.in_parent)])
    state.items[at(node.items + node.child)].in_tail = False
    node.child += 1


@step
def mark_longest(node: Record, item: Record) -> None:
    """The longest itemset holds `item`. That of the first child is the key pattern."""
    item.longest_child = node.child
    item.in_key_pattern |= node.child == 0
