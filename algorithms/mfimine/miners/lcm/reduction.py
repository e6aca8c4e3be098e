"""Database reduction and occurrence deliver: a child's database from the rows of its parent.

Infrequent items and those in every row are left out, as are rows with no tail item. Rows with the
same tail items are merged, and keep the excluded items' weights for the maximality check.
"""

from mfimine.kernels.bits import at, leading_zeros
from mfimine.kernels.jit import Record, step
from mfimine.miners.lcm.counting import add_row
from mfimine.miners.lcm.state import (
    DROPPED,
    END,
    ENTRIES,
    SIGNATURE,
    SIGNATURE_BITS,
    STRIDE,
    WEIGHT,
    State,
    close_row,
    entry_of,
    item_of,
)

GOLDEN_RATIO = -0x61C8864680B583EB  # of 2**64, for multiplicative hashing


@step
def reduce_database(state: State, node: Record, item: Record, child: Record, size: int) -> None:
    """Build the child's database from the rows that hold `item`, which take `size` cells."""
    n_groups = group_equal_rows(state, node, item, child)
    make_buckets(state, node, child, n_groups)
    dense = node.n_items <= size and child.n_items * n_groups <= 2 * size
    if not dense:
        for number in range(child.n_items):
            state.renumbered[state.items[at(child.items + number)].in_parent] = number
    row = child.rows
    for group in range(1, n_groups + 1):
        first = state.groups[at(group)].first
        weight = add_group(state, node, item, first)
        if dense:
            end, signature = write_by_items(state, child, row)
        else:
            end, signature = write_by_entries(state, node, item, first, child, row)
        row = close_row(state.cells, row, end, weight, signature)
    child.rows_end = row
    if dense:
        for number in range(node.n_items):
            state.weights[at(number)] = 0
    else:
        for number in range(child.n_items):
            state.renumbered[state.items[at(child.items + number)].in_parent] = DROPPED


@step
def row_of(state: State, node: Record, item: Record, member: int) -> int:
    """The first cell of one of the rows that hold `item`."""
    row: int = node.rows + state.occurrences[at(item.occurrences + member)]
    return row


@step
def group_equal_rows(state: State, node: Record, item: Record, child: Record) -> int:
    """Chain the rows that agree on the child's tail, and return the number of groups."""
    n_rows, n_tail = item.occurrences_end - item.occurrences, child.n_tail
    stored, exact, tail_bits = node.n_tail <= SIGNATURE_BITS, n_tail <= SIGNATURE_BITS, 0
    for number in range(n_tail):
        source = item_of(state.tail[at(number)])
        if stored:
            tail_bits |= 1 << source
        else:
            state.tokens[source] = 1 << number if exact else state.hashes[at(number)]
    last_slot = (2 << 64 - leading_zeros(n_rows)) - 1
    for slot in range(last_slot + 1):
        state.table[at(slot)] = 0
    n_groups = 0
    for member in range(n_rows):
        row = row_of(state, node, item, member)
        if stored:
            signature = state.cells[at(row + SIGNATURE)] & tail_bits
        else:
            signature = sum_tokens(state, row)
        if not signature:
            continue
        slot = (signature ^ signature >> 29) * GOLDEN_RATIO >> 32 & last_slot
        while state.table[at(slot)]:
            group = state.groups[state.table[at(slot)]]
            if group.signature == signature and (
                exact or same_tail(state, row, row_of(state, node, item, group.first))
            ):
                state.next_in_group[at(member)] = state.next_in_group[at(group.first)]
                state.next_in_group[at(group.first)] = member
                break
            slot = slot + 1 & last_slot
        else:
            n_groups += 1
            state.table[at(slot)] = n_groups
            group = state.groups[at(n_groups)]
            group.signature, group.first = signature, member
            state.next_in_group[at(member)] = 0
    if not stored:
        for number in range(n_tail):
            state.tokens[item_of(state.tail[at(number)])] = 0
    return n_groups


@step
def sum_tokens(state: State, row: int) -> int:
    """The row's signature for the child's tail, which is zero only if it holds none of it."""
    total, cell = 0, row + ENTRIES
    while True:
        for place in range(STRIDE):
            entry = state.cells[at(cell + place)]
            total += state.tokens[item_of(entry)] * (entry != END)
        cell += STRIDE
        if entry == END:
            return total


@step
def same_tail(state: State, row: int, other: int) -> bool:
    """Whether two rows agree on the child's tail. If not, a second round undoes the marks."""
    for attempt in range(2):
        if not toggle_tail(state, row) + toggle_tail(state, other):
            return attempt == 0
    return False


@step
def toggle_tail(state: State, row: int) -> int:
    """Flip the marks of the row's tail items in `weights`; return the change in their number."""
    change, cell = 0, row + ENTRIES
    while state.cells[at(cell)] != END:
        item = item_of(state.cells[at(cell)])
        was = state.weights[item] != 0
        now = was ^ (state.tokens[item] != 0)
        state.weights[item] = now
        change += now - was
        cell += 1
    return change


@step
def make_buckets(state: State, node: Record, child: Record, n_rows: int) -> None:
    """Give each tail item an empty list of occurrences, with one place to spare."""
    place = node.occurrences_end
    for number in range(child.n_tail):
        item = state.items[at(child.items + number)]
        item.occurrences = item.occurrences_end = place
        place += min(n_rows, state.tail[at(number)] >> 32) + 1
    child.occurrences_end = place


@step
def add_group(state: State, node: Record, item: Record, member: int) -> int:
    """Sum a group's rows into `weights`, and return their weight."""
    weight = 0
    while True:
        row = row_of(state, node, item, member)
        weight += int(state.cells[at(row + WEIGHT)])
        add_row(state, row)
        member = state.next_in_group[at(member)]
        if not member:
            return weight


@step
def deliver(state: State, item: Record, offset: int, holds: bool) -> None:
    """Add a row to the occurrences of a tail item, if the row holds it."""
    end = item.occurrences_end
    state.occurrences[at(end)] = offset
    item.occurrences_end = end + holds


@step
def write_by_items(state: State, child: Record, row: int) -> tuple[int, int]:
    """Write `weights` as a row by trying each of the child's items. Return end and signature."""
    end, signature = row + ENTRIES, 0
    items, n_tail, offset = child.items, child.n_tail, row - child.rows
    for number in range(n_tail):
        item = state.items[at(items + number)]
        holds = move_weight(state, item.in_parent, number, end)
        end += holds
        signature |= holds << number % SIGNATURE_BITS
        deliver(state, item, offset, holds)
    for number in range(n_tail, child.n_items):
        end += move_weight(state, state.items[at(items + number)].in_parent, number, end)
    return end, signature


@step
def move_weight(state: State, source: int, number: int, cell: int) -> bool:
    """Move a sum from `weights` to an entry for item `number`. False if it is zero."""
    weight: int = state.weights[at(source)]
    state.weights[at(source)] = 0
    state.cells[at(cell)] = entry_of(number, weight)
    return weight != 0


@step
def write_by_entries(
    state: State, node: Record, item: Record, member: int, child: Record, row: int
) -> tuple[int, int]:
    """The same for sparse rows, by reading the group again."""
    end, signature = row + ENTRIES, 0
    while True:
        cell = row_of(state, node, item, member) + ENTRIES
        while state.cells[at(cell)] != END:
            source = item_of(state.cells[at(cell)])
            number = state.renumbered[source]
            if move_weight(state, source, number, end) & (number != DROPPED):
                end += 1
                if number < child.n_tail:
                    signature |= 1 << number % SIGNATURE_BITS
                    deliver(state, state.items[at(child.items + number)], row - child.rows, True)
            cell += 1
        member = state.next_in_group[at(member)]
        if not member:
            return end, signature
