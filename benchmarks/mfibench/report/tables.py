"""A table of text, as the page, the Markdown twin and LaTeX show it, and the numbers behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mfibench.report import text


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
        longest = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        words = [r"p{0.25\linewidth}" if n > 40 else "l" for n in longest[: self.text_columns]]
        columns = "".join(words) + "r" * (len(self.header) - self.text_columns)
        head, *body = (
            " & ".join(map(text.latex, row)) + r" \\" for row in (self.header, *self.rows)
        )
        notes = [f"% {text.one_line(note)}" for note in (self.title, self.note) if note]
        return "\n".join([
            *notes, r"% Needs \usepackage{booktabs}.", rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", "",
        ])  # fmt: skip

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
