"""Deciding which answers are wrong."""

from collections import defaultdict
from collections.abc import Collection

from mfibench.datasets import known_answers
from mfibench.measure.results import Point, Row

Answer = tuple[int | None, ...]


def judged(rows: list[Row], trusted: Collection[str]) -> list[Row]:
    """The rows, with each answer checked against the known one, or else against the others.

    Among miners, the answer of most `trusted` ones is right, and then that of most of all. A tie
    leaves none right.
    """
    voters: dict[Point, dict[Answer, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        if row.itemsets is not None:
            voters[row.cell.point][row.answer].add(row.algorithm)
    return [
        row if row.itemsets is None else _judged(row, voters[row.cell.point], trusted)
        for row in rows
    ]


def _judged(row: Row, voters: dict[Answer, set[str]], trusted: Collection[str]) -> Row:
    known = known_answers().get((row.dataset, row.min_count)) if row.fraction == 1 else None
    checked: str | None
    if known:
        checked, right = "known", row.answer == known
        note = f"differs from the known answer, which has {known.itemsets} itemsets"
    else:
        votes = {key: (len(some.intersection(trusted)), len(some)) for key, some in voters.items()}
        own = votes.pop(row.answer)
        checked = "miners" if votes or own[1] > 1 else None
        right = all(own > other for other in votes.values())
        others = sorted({name for key in votes for name in voters[key]})
        note = f"differs from the answer of {', '.join(others)}"
    verdict = {"status": "ok", "note": row.note * (row.status == "ok")}
    verdict = verdict if right else {"status": "wrong", "note": note}
    return row.model_copy(update={**verdict, "checked": checked})
