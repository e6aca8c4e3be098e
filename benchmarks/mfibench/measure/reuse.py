"""Which stored rows a run may keep, and which it may take from the label's other studies."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from mfibench.measure.plan import Plan
from mfibench.measure.results import Cell, Row
from mfibench.measure.store import Store

REPEAT_UNDER_SECONDS = 10


def worth_repeating(rows: Iterable[Row]) -> bool:
    return all(row.status == "ok" and (row.seconds or 0) < REPEAT_UNDER_SECONDS for row in rows)


def by_cell(rows: Iterable[Row]) -> defaultdict[Cell, list[Row]]:
    cells = defaultdict(list)
    for row in rows:
        cells[row.cell].append(row)
    return cells


def bring_up_to_date(store: Store, plan: Plan, machines: Collection[str]) -> Iterator[str]:
    """Supersede what cannot be reused and borrow what can, saying what was done."""
    name, wanted = plan.study.name, set(plan.cells)

    def obsolete(row: Row) -> str | None:
        return _stale(row, plan, machines) or (_retry(row, plan) if row.cell in wanted else None)

    # A skipped cell was never measured, and whether to skip it is decided afresh.
    store.put(
        name,
        [
            row
            for row in store.rows(name)
            if row.status != "skipped" or not (row.cell in wanted or obsolete(row))
        ],
    )
    reasons = defaultdict(list)
    for row in store.rows(name):
        if reason := obsolete(row):
            reasons[reason].append(row)
    for reason, old in reasons.items():
        yield f"{name}: moved {len(old)} rows to {store.supersede(name, old)}, since {reason}."

    # A short cell is measured again, in turn with the cells that this study compares it with.
    missing = wanted - {row.cell for row in store.rows(name)}
    borrowed: dict[Cell, list[Row]] = {}
    for other in store.studies.values():
        usable = (
            row
            for row in other.rows
            if row.cell in missing and (row.dataset, row.fraction) in plan.samples
            if row.status != "skipped" and not obsolete(row)
        )
        borrowed |= {c: rows for c, rows in by_cell(usable).items() if not worth_repeating(rows)}
    if borrowed:
        store.put(name, store.rows(name) + [row for rows in borrowed.values() for row in rows])
        yield f"{name}: took {len(borrowed)} long or failed cells from this label's other studies."


def _stale(row: Row, plan: Plan, machines: Collection[str]) -> str | None:
    sample = plan.samples.get((row.dataset, row.fraction))
    if row.machine not in machines:
        return "the machine or its compiler is another"
    if row.code != plan.codes.get(row.algorithm, row.code):
        return f"the code of {row.algorithm} has changed"
    if sample and row.data != sample.digest:
        return f"the data of {row.dataset} has changed"
    return None


def _retry(row: Row, plan: Plan) -> str | None:
    if (row.dataset, row.fraction) not in plan.samples:
        return None
    if row.status == "timeout" and (row.timeout or 0) < plan.limits.timeout:
        return "the time limit is now higher"
    if row.status == "out-of-memory" and (row.max_memory or 0) < plan.limits.max_memory:
        return "the memory limit is now higher"
    return "a crash is tried again" if row.status == "crashed" else None
