"""The search: PADS's probing and reordering (thesis, Figure 4.3), checked as in Bron-Kerbosch.

Each step takes one branch of the top frame, and either finishes that child or pushes it. A step
that lacks room asks for it and gives up, having changed nothing that matters.
"""

from mfimine.kernels.jit import Record, kernel, routine, step
from mfimine.miners.pads_simd import lists, matrix, twig
from mfimine.miners.pads_simd.child import line_up
from mfimine.miners.pads_simd.families import close_family, emit, family_items
from mfimine.miners.pads_simd.lists import REACH, Lists
from mfimine.miners.pads_simd.matrix import Matrix, extent, stride_for
from mfimine.miners.pads_simd.spans import spans, to_boundary
from mfimine.miners.pads_simd.state import (
    LISTS,
    MATRIX,
    Candidates,
    Counts,
    Problem,
    Workspace,
    spend,
)
from mfimine.miners.pads_simd.vectors import BLOCK, LANES, load, store

BATCH_MEMBERS = 1 << 15
BATCH_FAMILY_ITEMS = 1 << 17
TWIG_MEMBERS = 6435 + 1  # the largest antichain of subsets of 15 items, and one being written


@kernel
def search(problem_arrays: Problem, workspace_arrays: Workspace) -> None:
    """Go on until the stack is empty, an arena is too small, or it is time for a pause."""
    problem, work = spans((problem_arrays, workspace_arrays))
    control = work.control[0]
    while control.depth >= 0:
        frame = work.frames[control.depth]
        if frame.next == frame.end:
            control.depth -= 1
            continue
        if _must_pause(work, control) or not _has_room_for_child(work, control, frame):
            return
        if frame.kind == MATRIX:
            finished = _branch_in_matrix(problem, work, control, frame)
        else:
            finished = _branch_in_lists(problem, work, control, frame)
        if not finished:
            return
        frame.next += 1


@step
def _must_pause(work: Workspace, control: Record) -> bool:
    return bool(
        control.allowance <= 0
        or control.room < 0
        or control.members > BATCH_MEMBERS
        or work.output.item_starts[control.families] > BATCH_FAMILY_ITEMS
    )


@step
def _has_room_for_child(work: Workspace, control: Record, frame: Record) -> bool:
    control.frames = control.depth + 2
    control.candidates = frame.first + 2 * frame.size + LANES
    return bool(
        control.frames <= len(work.frames) and control.candidates <= len(work.candidates.items)
    )


@step
def _has_words(work: Workspace, control: Record, length: int) -> bool:
    control.words = length
    return length <= len(work.words)


@step
def _candidates_from(work: Workspace, first: int) -> Candidates:
    items, misses, fixed = work.candidates
    return Candidates(items + first, misses + first, fixed + first)


@step
def _is_settled(
    problem: Problem, work: Workspace, control: Record, counts: Counts, support: int
) -> bool:
    """Finish a child that needs no probe: it is pruned, has no tail, or has no wanted length."""
    if counts.tail == 0 and counts.excluded == 0:
        emit(work.output, control, 0, work.child.head, counts.head, support)
    settled = (
        counts.tail <= 0
        or counts.head >= problem.longest
        or counts.head + counts.tail < problem.shortest
    )
    control.checks += settled
    return bool(settled)


@step
def _push(work: Workspace, control: Record, parent: Record, size: int, slack: int) -> Record:
    """Push the child, with the items and misses of its candidates."""
    control.depth += 1
    frame = work.frames[control.depth]
    frame.first, frame.size, frame.slack = parent.first + parent.size, size, slack
    frame.cells_end, frame.words_end = parent.cells_end, parent.words_end
    old, new = _candidates_from(work, parent.first), _candidates_from(work, frame.first)
    for k in range(size):
        new.items[k], new.misses[k] = old.items[work.child.places[k]], work.child.misses[k]
    return frame


@step
def _hold_matrix(frame: Record, start: int, held: Matrix) -> None:
    frame.kind, frame.data, frame.width, frame.stride = MATRIX, start, held.width, held.stride
    frame.words_end = start + (held.size + 1) * held.stride


@step
def _branch_in_matrix(problem: Problem, work: Workspace, control: Record, frame: Record) -> bool:
    words = problem.words if control.depth == 0 else work.words + frame.data
    parent = Matrix(words, frame.size, frame.width, frame.stride, problem.weighted)
    candidates, child, branch = _candidates_from(work, frame.first), work.child, frame.next
    bitmap = max(BLOCK, frame.stride)
    scratch = frame.words_end + to_boundary(work.words + frame.words_end)
    alive, keep, start = work.words + scratch, work.words + scratch + bitmap, scratch + 2 * bitmap
    if not _has_words(work, control, start):
        return False
    spend(control, 40 + (frame.size * frame.stride >> 2))

    slack = frame.slack - candidates.misses[branch]
    child.head[frame.head] = candidates.items[branch]
    matrix.survivors(parent, branch, alive)
    counts = Counts(frame.head + 1, 0, 0)
    counts = matrix.count_candidates(parent, candidates, branch, alive, slack, child, counts)
    if _is_settled(problem, work, control, counts, problem.min_count + slack):
        control.projections += 1
        return True
    line_up(child, counts)

    size = counts.tail + counts.excluded
    bits = matrix.contested(parent, child.places, counts, alive, keep) if counts.tail > 1 else 0
    width = (bits + 63) >> 6
    squeezed = Matrix(
        work.words + start, size, width, stride_for(width, parent.weighted), parent.weighted
    )
    end = start + extent(size, squeezed.stride)
    if twig.is_worth_it(counts, width):
        if not _has_words(work, control, end + twig.twig_words(width)):
            return False
        matrix.squeeze(parent, child.places, keep, squeezed)
        misses = load(child.misses, 0)
        planted = twig.plant(
            squeezed, bits, misses, counts.tail, problem.min_count, work.words + end
        )
        return _finish_twig(work, control, planted, candidates, counts, slack)
    if not _has_words(work, control, end):
        return False

    key, left = matrix.probe(parent, candidates.fixed, child, counts.tail, alive, slack)
    control.projections += 1
    control.checks += 1
    excluded = child.places + counts.tail
    if not matrix.any_fits(parent, candidates.fixed, excluded, counts.excluded, alive, left):
        items = family_items(work.output, control)
        for k in range(key):
            items[k] = candidates.items[child.places[k]]
        emit(work.output, control, key, child.head, counts.head, problem.min_count + left)
    if key < counts.tail:  # Theorem 3: only the items outside the key pattern are branched on
        matrix.squeeze(parent, child.places, keep, squeezed)
        pushed = _push(work, control, frame, size, slack)
        pushed.next, pushed.end, pushed.head = key, counts.tail, counts.head
        _hold_matrix(pushed, start, squeezed)
        matrix.set_fixed(squeezed, _candidates_from(work, pushed.first), alive)
    return True


@step
def _finish_twig(
    work: Workspace,
    control: Record,
    planted: twig.Twig,
    candidates: Candidates,
    counts: Counts,
    slack: int,
) -> bool:
    """Search a twig, and output its itemsets as one family."""
    child, output = work.child, work.output
    progress, finished = twig.explore(
        planted,
        counts.tail + counts.excluded,
        slack,
        load(child.misses, 0),
        work.queue,
        work.slots,
        output.dropped + control.members,
        output.supports + control.members,
    )
    if not finished:
        control.queue = progress.queued + LANES
        control.slots = progress.slots_end + twig.ALIVE + planted.width
        return False
    items = family_items(output, control)
    for k in range(counts.tail):
        items[k] = candidates.items[child.places[k]]
    close_family(output, control, counts.tail, child.head, counts.head, progress.members)
    nodes = progress.queued + 1
    control.projections += nodes
    control.checks += nodes
    spend(control, nodes * (8 + planted.width))
    return True


@routine
def _branch_in_lists(problem: Problem, work: Workspace, control: Record, frame: Record) -> bool:
    cells = problem.cells if control.depth == 0 else work.cells + frame.data
    candidates, child, branch = _candidates_from(work, frame.first), work.child, frame.next
    length = lists.gather(cells, frame.mark, cells + candidates.fixed[branch], work.gathered)
    control.gathered = length + REACH
    if control.gathered > len(work.gathered):
        return False
    spend(control, 40 + 2 * length)

    support = problem.min_count + frame.slack - candidates.misses[branch]
    child.head[frame.head] = candidates.items[branch]
    rows_of = Lists(work.gathered, length, frame.size, frame.mark)
    counts = Counts(frame.head + 1, 0, 0)
    counts = lists.count_candidates(
        rows_of, candidates.items, branch, problem.min_count, work.tally, child, counts
    )
    if _is_settled(problem, work, control, counts, support):
        control.projections += 1
        return True
    child.spare_places[counts.tail], child.spare_misses[counts.tail] = frame.mark, support
    line_up(child, Counts(counts.head, counts.tail + 1, counts.excluded))  # the mark sorts last

    tail, size = counts.tail, counts.tail + 1 + counts.excluded
    rows_of, rows = lists.renumber(rows_of, child.places, size, tail, work.tally)
    tail_cells = 0
    for k in range(size):
        tail_cells += support - child.misses[k] if k < tail else 0
        child.misses[k] -= support - rows
    child.misses[tail] = 0
    as_lists = lists.prefers_lists(size, tail, rows, rows_of.length, tail_cells)
    width = (rows + 63) >> 6
    start = frame.words_end + to_boundary(work.words + frame.words_end)
    held = Matrix(work.words + start, size, width, stride_for(width, False), False)
    if as_lists:
        control.cells = frame.cells_end + rows_of.length + tail_cells + tail + REACH
        if control.cells > len(work.cells):
            return False
    elif not _has_words(work, control, start + extent(size, held.stride)):
        return False

    control.projections += 1
    pushed = _push(work, control, frame, size, rows - problem.min_count)
    new = _candidates_from(work, pushed.first)
    if as_lists:
        pushed.kind, pushed.data, pushed.mark = LISTS, frame.cells_end, tail
        pushed.next, pushed.end, pushed.head = 0, tail, counts.head
        kept = Lists(work.cells + pushed.data, rows_of.length, size, tail)
        for k in range(0, kept.length, LANES):
            store(kept.cells, k, load(rows_of.cells, k))
        pushed.cells_end += lists.deliver(kept, rows, new.misses, new.fixed, work.tally)
    else:  # The one branch is the mark, standing for the head's last item: it is this child again.
        pushed.next, pushed.end, pushed.head = tail, tail + 1, counts.head - 1
        new.items[tail] = child.head[counts.head - 1]
        _hold_matrix(pushed, start, held)
        lists.to_matrix(rows_of, rows, held)
        for k in range(size):
            new.fixed[k] = 0
    return True
