"""One step of the search, from a frame that holds a matrix."""

from mfimine.kernels.jit import Record, step
from mfimine.miners.pads_simd import matrix, merging, projection, twig
from mfimine.miners.pads_simd.child import line_up, settle
from mfimine.miners.pads_simd.families import close_family, emit, family_items
from mfimine.miners.pads_simd.matrix import Matrix
from mfimine.miners.pads_simd.probe import any_excluded_fits, probe
from mfimine.miners.pads_simd.spans import Span, to_boundary
from mfimine.miners.pads_simd.stack import candidates_of, free_words, has_words, hold_matrix, push
from mfimine.miners.pads_simd.state import Counts, Problem, Workspace, spend
from mfimine.miners.pads_simd.vectors import BLOCK, LANES, load, store


@step
def branch_in_matrix(problem: Problem, work: Workspace, control: Record, frame: Record) -> bool:
    """Make the next child of `frame`. False if there is no room for it yet."""
    words = problem.words if control.depth == 0 else work.words + frame.data
    parent = Matrix(words, frame.size, frame.width, frame.stride, frame.weighted != 0)
    candidates, child, branch = candidates_of(work, frame), work.child, frame.next
    alive_at = free_words(work, frame)
    plan_at = alive_at + max(BLOCK, frame.stride)
    start = plan_at + projection.words_needed(parent)
    if not has_words(work, control, start):
        return False
    spend(control, 40 + (frame.size * frame.stride >> 2))

    # Count the candidates among the transactions that hold the branch item.
    alive, slack = work.words + alive_at, frame.slack - candidates.misses[branch]
    child.head[frame.head] = candidates.items[branch]
    matrix.survivors(parent, branch, alive)
    counts = Counts(frame.head + 1, 0, 0)
    counts = matrix.count_candidates(parent, candidates, branch, alive, slack, child, counts)
    if settle(problem, work, control, counts, slack):
        return True
    line_up(child, counts)

    # Project the matrix. A small subtree is then searched at once, as a twig.
    size, support = counts.tail + counts.excluded, problem.min_count + slack
    copies = projection.copying_pays(parent, child.misses, counts.tail, support, problem.min_count)
    if copies:
        own = Matrix(work.words + start, size, parent.width, parent.stride, parent.weighted)
        end = start + matrix.extent(size, own.stride)
        if not has_words(work, control, end):
            return False
        projection.copy(parent, child.places, alive, own)
    else:
        plan = projection.plan(parent, child.places, counts, alive, work.words + plan_at)
        own = projection.shape_after(plan, work.words + start, size, parent.weighted)
        # Widths differ between CPUs, so another machine's frame might have become a twig here.
        is_twig = twig.pays(own, counts.tail) and not control.retracing
        end = start + matrix.extent(size, own.stride)
        scratch = merging.words_needed(own) if merging.pays(own, counts.tail) else 0
        if not has_words(work, control, end + (twig.words_needed(own) if is_twig else scratch)):
            return False
        projection.squeeze(parent, child.places, plan, own)
        if is_twig:
            planted = twig.plant(own, plan.length, child.misses, work.words + end)
            return _search_twig(problem, work, control, planted, candidates.items, counts, slack)

    pushed = push(work, control, frame, size, slack)
    pushed.head, pushed.end = counts.head, counts.tail
    _probe_and_reorder(problem, work, control, pushed, own, alive)
    if not copies and merging.pays(own, pushed.end - pushed.next):
        spend(control, own.width * (100 + size))
        own = merging.merge(own, 2 + own.width // 16, work.words + end)
    hold_matrix(pushed, start, own)
    return True


@step
def _probe_and_reorder(
    problem: Problem, work: Workspace, control: Record, frame: Record, own: Matrix, alive: Span
) -> None:
    """Output the key pattern if it is maximal, and branch only outside it (Theorem 3)."""
    candidates, tail = candidates_of(work, frame), frame.end
    matrix.set_fixed(own, candidates, alive)
    frame.next, slack = probe(own, candidates, tail, alive, frame.slack)
    control.checks += 1
    if not any_excluded_fits(own, candidates.fixed, tail, alive, slack):
        items, key = family_items(work.output, control), frame.next
        for k in range(0, key, LANES):
            store(items, k, load(candidates.items, k))
        emit(work.output, control, key, work.child.head, frame.head, problem.min_count + slack)


@step
def _search_twig(
    problem: Problem,
    work: Workspace,
    control: Record,
    planted: twig.Twig,
    parent_items: Span,
    counts: Counts,
    slack: int,
) -> bool:
    """Search the child's whole subtree, and output its itemsets as one family."""
    child, output, records = work.child, work.output, work.records + to_boundary(work.records)
    nodes = twig.grow(planted, counts.tail, slack, work.queue, records)
    if not twig.has_room(planted, nodes, work.queue, records):
        control.queue, control.records = nodes + LANES, (nodes + 1) * planted.record + LANES
        return False
    members = twig.keep_maximal(planted, nodes, work.queue, records)
    for k in range(members):
        dropped, slack = twig.key_pattern(planted, records, work.queue[k], counts.tail)
        output.dropped[control.members + k] = dropped
        output.supports[control.members + k] = problem.min_count + slack
    items = family_items(output, control)
    for k in range(counts.tail):
        items[k] = parent_items[child.places[k]]
    close_family(output, control, counts.tail, child.head, counts.head, members)
    control.projections += nodes - 1
    control.checks += nodes
    spend(control, nodes * (8 + planted.width))
    return True
