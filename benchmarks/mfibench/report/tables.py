"""A table of text, as the page, the Markdown twin and LaTeX show it, and the numbers behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mfibench.report import text

# Sizes on a LaTeX page, in characters; the least width of a wrapped column is a share of the line.
_PAGE_CHARACTERS, _LINE_CHARACTERS, _WRAP_AFTER, _GAP = 2000, 72, 24, 2.5
_LEAST_WIDTH = 0.15


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1  # the leading columns that hold words; the rest are set flush right
    data: pd.DataFrame | None = None  # for the CSV, where that differs from what is shown

    def latex(self) -> str:
        head, *body = (
            " & ".join(map(text.latex, row)) + r" \\" for row in (self.header, *self.rows)
        )
        tall = sum(map(len, body)) > _PAGE_CHARACTERS
        kind, packages = ("longtable", "booktabs,longtable") if tall else ("tabular", "booktabs")
        notes = [f"% {text.one_line(note)}" for note in (self.title, self.note) if note]
        return "\n".join([
            *notes, rf"% Needs \usepackage{{{packages}}}.",
            rf"\begin{{{kind}}}{{{self._latex_columns()}}}", r"\toprule", head, r"\midrule",
            *[r"\endhead"] * tall, *body, r"\bottomrule", rf"\end{{{kind}}}", "",
        ])  # fmt: skip

    def _latex_columns(self) -> str:
        """Columns of long text wrap, and share the width that the others leave."""
        longest = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        columns = ["l" if k < self.text_columns else "r" for k in range(len(longest))]
        weights = {k: n**0.5 for k, n in enumerate(longest[: self.text_columns]) if n > _WRAP_AFTER}
        taken = sum(_GAP + n * (k not in weights) for k, n in enumerate(longest))
        left = max(1 - taken / _LINE_CHARACTERS, _LEAST_WIDTH * len(weights))
        for k, weight in weights.items():
            columns[k] = rf"p{{{left * weight / sum(weights.values()):.2f}\linewidth}}"
        return "".join(columns)

    def save(self, folder: Path) -> None:
        write_text(folder / f"{self.name}.tex", self.latex())
        shown = pd.DataFrame(self.rows, columns=list(self.header))
        write_csv(folder / f"{self.name}.csv", shown if self.data is None else self.data)


def write_text(path: Path, content: str) -> None:
    path.write_text(content, encoding="utf-8", newline="\n")


def write_csv(path: Path, data: pd.DataFrame) -> None:
    safe = data.rename(columns=text.spreadsheet)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(text.spreadsheet)
    safe.to_csv(path, index=False, float_format="%.6g", lineterminator="\n")
