"""Running a study: the order of its cells, repeats, skipping, and storing each row as it ends."""

import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mfibench.measure.judge import judged
from mfibench.measure.plan import Plan
from mfibench.measure.results import Cell, Row
from mfibench.measure.reuse import bring_up_to_date, by_cell, worth_repeating
from mfibench.measure.runners import Runner, Task
from mfibench.measure.store import Store


@dataclass
class Driver:
    """What to do next follows from the stored rows alone, so resuming is no special case."""

    plan: Plan
    store: Store
    runner: Runner
    commit: str
    started: str

    @property
    def rows(self) -> list[Row]:
        return self.store.rows(self.plan.study.name)

    def prepare(self) -> Iterator[str]:
        """Store the study's definition and sort out its earlier rows, saying what was done."""
        if self.store.environment is None:
            self.store.record_machine(*next(iter(self.runner.machines.items())), self.commit)
        self.store.define(self.plan.definition(self.store.studies.get(self.plan.study.name)))
        yield from bring_up_to_date(self.store, self.plan, self.runner.machines)
        self._store([])

    def run(self, on_finished: Callable[[list[Row], int], None]) -> None:
        """Measure what is missing. `on_finished` gets each cell's rows, and the cells left."""
        results: queue.SimpleQueue[Row | Exception] = queue.SimpleQueue()
        busy: set[tuple[str, float, str]] = set()
        pending = self.pending()
        while True:
            # A miner's supports run one after another, since a time-out skips the lower ones.
            for cell, repeat in pending.items():
                if len(busy) < self.runner.slots and cell[:3] not in busy:
                    busy.add(cell[:3])
                    arguments = (cell, repeat, results)
                    threading.Thread(target=self._measure, args=arguments, daemon=True).start()
            if not busy:
                return
            if isinstance(row := results.get(), Exception):
                raise row
            busy.remove(row.cell[:3])
            self.store.record_machine(row.machine, self.runner.machines[row.machine], self.commit)
            self._store([row])
            if row.cell not in (pending := self.pending()):
                on_finished(by_cell(self.rows)[row.cell], len(pending))

    def pending(self) -> dict[Cell, int]:
        """Unfinished cells with their next repeats, in the order to run them.

        A group's cells take turns, and every second round runs backwards, so that neither a drift
        in the machine's speed nor a place in the round favours one.
        """
        stored, waiting = by_cell(self.rows), []
        for place, (cell, group) in enumerate(self.plan.cells.items()):
            rows = stored[cell]
            wanted = len(rows) < self.plan.limits.repeats and worth_repeating(rows)
            if wanted and cell[:2] in self.plan.samples:
                repeat = 1 + max((row.repeat for row in rows), default=0)
                waiting.append((group, repeat, place if repeat % 2 else -place, cell))
        return {cell: repeat for _, repeat, _, cell in sorted(waiting)}

    def _measure(self, cell: Cell, repeat: int, results: queue.SimpleQueue[Any]) -> None:
        plan, sample = self.plan, self.plan.samples[cell[:2]]
        contender, code = plan.contenders[cell.algorithm], plan.codes[cell.algorithm]
        peaks = [
            row.peak_bytes or 0
            for row in self.rows
            if row.min_count >= cell.min_count and row.cell[:3] == cell[:3]
        ]
        task = Task(cell, contender, plan.limits, code, sample.digest, max(peaks, default=0))
        try:
            row = self.runner.measure(task, sample.database)
        except Exception as error:
            results.put(error)
        else:
            stamp = {"repeat": repeat, "run": self.started, **self._provenance(cell)}
            results.put(row.model_copy(update=stamp))

    def _provenance(self, cell: Cell) -> dict[str, Any]:
        sample = self.plan.samples.get(cell[:2])
        code, data = self.plan.codes[cell.algorithm], sample.digest if sample else ""
        return {"commit": self.commit, "code": code, "data": data}

    def _store(self, new: list[Row]) -> None:
        name = self.plan.study.name
        algorithms = self.store.studies[name].algorithms
        trusted = [key for key, record in algorithms.items() if not record.rival]
        rows = self.rows + new
        counts = {row.min_count for row in new or rows}  # a new answer bears only on its own point
        places = [k for k, row in enumerate(rows) if row.min_count in counts]
        for k, row in zip(places, judged([rows[k] for k in places], trusted), strict=True):
            rows[k] = row
        self.store.put(name, rows + list(self._skipped(rows)))

    def _skipped(self, rows: list[Row]) -> Iterator[Row]:
        """Rows for the unmeasured cells that have no data, or that lie past a time-out."""
        measured = {row.cell for row in rows}
        timeouts = [
            row
            for row in rows
            if row.status == "timeout" and (row.timeout or 0) >= self.plan.limits.timeout
        ]
        for cell in self.plan.cells:
            if cell in measured:
                continue
            above = [r for r in timeouts if r.cell[:3] == cell[:3] and r.min_count > cell.min_count]
            if above:
                why: dict[str, Any] = above[0].model_dump(include={"machine", "timeout", "rows"})
                why["note"] = f"after a time-out at {above[0].min_count}"
            elif cell[:2] not in self.plan.samples:
                why = {"machine": next(iter(self.runner.machines))}
                why["note"] = "the dataset could not be had"
            else:
                continue
            yield Row(**cell._asdict(), status="skipped", **why, **self._provenance(cell))
