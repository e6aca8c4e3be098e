"""The papers' grids, and the stored measurements on them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from mfibench.datasets import CATALOGUE
from mfibench.measure.results import Cell, Point
from mfibench.report import text
from mfibench.report.cells import Sheet, Summary
from mfibench.report.claims.verdict import Trial
from mfibench.report.span import Span
from mfibench.studies import load_study

PAPER_STUDIES = ("thesis", "hbmfi", "ablation")


@cache
def grid(study: str, name: str) -> dict[str, list[Point]]:
    """Each dataset's points in a built-in grid, by falling support or rising size."""
    found = load_study(study).grids[name]
    return {
        dataset: sorted(
            found.points(dataset, CATALOGUE[dataset].rows), key=lambda p: (p.fraction, -p.min_count)
        )
        for dataset in found.supports
    }


def points(study: str, name: str) -> list[Point]:
    return [point for some in grid(study, name).values() for point in some]


def each(
    among: Iterable[Point], figure: Callable[[Point], Span | None], band: tuple[float, float]
) -> list[Trial]:
    """One trial at each point."""
    return [Trial(place(point), figure(point), band) for point in among]


def place(point: Point) -> str:
    sample = f" ({text.percent(point.fraction)} sample)" * (point.fraction < 1)
    return f"{point.dataset} {point.min_count}{sample}"


class Evidence:
    """Cells from one CPU model. Where studies share a cell, the paper's own study is believed."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._cells: dict[Cell, Summary] = {}
        for sheet in sorted(sheets, key=lambda sheet: sheet.study.name not in PAPER_STUDIES):
            for cell, summary in sheet.cells.items():
                if summary.status != "skipped":
                    self._cells.setdefault(cell, summary)

    def get(self, column: str, algorithm: str, point: Point) -> Span | None:
        summary = self._cells.get(Cell(point.dataset, point.fraction, algorithm, point.min_count))
        return summary.evidence(column) if summary else None

    def ratio(self, column: str, top: str, bottom: str) -> Callable[[Point], Span | None]:
        return lambda point: over(self.get(column, top, point), self.get(column, bottom, point))

    def itemsets(self, point: Point) -> Span | None:
        """The size of the answer, from every miner whose answer was accepted."""
        spans = [s.spread("itemsets") for cell, s in self._cells.items() if cell.point == point]
        sizes = sorted(span.value for span in spans if span)
        return Span(sizes[0], sizes[0], sizes[-1]) if sizes else None


def over(top: Span | None, bottom: Span | None) -> Span | None:
    return top / bottom if top and bottom else None


def minus(first: Span | None, second: Span | None) -> Span | None:
    return first - second if first and second else None
