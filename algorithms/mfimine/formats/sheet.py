"""Delimited text, as rows that may be ragged (by the csv module) or as columns (by Arrow)."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from mfimine.formats.options import SEPARATORS, Options
from mfimine.formats.source import Text

HEAD_ROWS, HEAD_FIELDS = 1000, 50_000
_DECLARATION = re.compile(rb'"?sep=([^\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)  # Excel's
_BLOCK_BYTES, _COLUMN_BYTES, _MOST_BLOCK_BYTES = 1 << 20, 1 << 14, 1 << 26


@dataclass(frozen=True)
class Sheet:
    text: Text
    separator: str
    missing: frozenset[str]

    @classmethod
    def of(cls, text: Text, options: Options) -> "Sheet":
        separator = options.separator
        if declared := _DECLARATION.match(text.data, text.start):
            separator, text = separator or declared[1].decode(), text.skip(1)
        separator = separator or find_separator(text) or _lone_separator(text)
        return cls(text, separator, frozenset(["", *options.missing]))

    def describe(self, layout: str) -> str:
        names = {separator: name for name, separator in SEPARATORS.items()}
        return f"{names.get(self.separator, repr(self.separator))}-separated {layout}"

    def clean(self, field: str) -> str:
        """A field without the spaces around it, or "" if it is missing."""
        return "" if field.strip() in self.missing else field.strip()

    def rows(self) -> Iterator[list[str]]:
        """Every row as it stands, blank ones too."""
        count = 0
        for count, (_, row) in enumerate(self._numbered(), 1):  # noqa: B007
            yield row
        self._check_quotes(count)

    def filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line number and the clean fields of each row that is not blank."""
        for line, row in self._numbered():
            if "".join(row).strip():
                fields = list(map(str.strip, row))
                plain = len(self.missing) == 1 or self.missing.isdisjoint(fields)
                yield line, fields if plain else list(map(self.clean, fields))

    @cached_property
    def head(self) -> list[list[str]]:
        """The first of the filled rows."""
        rows, fields = [], 0
        for _, row in self.filled_rows():
            rows.append(row)
            fields += len(row)
            if len(rows) == HEAD_ROWS or (fields > HEAD_FIELDS and len(rows) > 20):
                break
        return rows

    def from_line(self, line: int) -> "Sheet":
        lines = line - self.text.line_number(self.text.start)
        return Sheet(self.text.skip(lines), self.separator, self.missing) if lines else self

    def blocks(self, wanted: Sequence[int]) -> Iterator[list[Any]]:
        """The wanted columns as Arrow strings, some rows at a time, from the first filled row on.

        The caller checks that they are UTF-8.

        Raises:
            ArrowInvalid: The file is not regular, and needs `blocks_by_row`.
        """
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        sheet = self._from_first_row()
        data, names = sheet.text.data, [str(k) for k in range(len(self.head[0]))]
        # Arrow does not see a quote that comes after a space.
        spaced = (
            self._has_quotes
            and self.text.count(b' "', 0, len(data))
            and re.search(b'%b +"' % re.escape(self.separator).encode(), data)
        )
        if spaced or self.separator == " ":
            raise pa.ArrowInvalid
        block_bytes = min(_BLOCK_BYTES + _COLUMN_BYTES * len(names), _MOST_BLOCK_BYTES)
        rows = 0
        for block in arrow_csv.open_csv(
            pa.py_buffer(data).slice(sheet.text.start),
            arrow_csv.ReadOptions(
                column_names=names, block_size=block_bytes, use_threads=pa.cpu_count() > 1
            ),
            arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=self._has_quotes),
            arrow_csv.ConvertOptions(
                include_columns=[names[k] for k in wanted],
                column_types=dict.fromkeys(names, pa.large_string()),
                check_utf8=False,  # it is quicker to check only the distinct values
            ),
        ):
            rows += len(block)
            yield block.columns
        sheet._check_quotes(rows)

    def blocks_by_row(self, wanted: Sequence[int]) -> Iterator[list[Any]]:
        """The slow way, which forgives blank fields at a row's end and can name a bad line."""
        import pyarrow as pa

        rows = self._from_first_row()._even_rows()
        while block := list(islice(rows, HEAD_ROWS)):
            columns = list(zip(*block, strict=False))
            yield [pa.array(columns[k], pa.large_string()) for k in wanted]

    def _from_first_row(self) -> "Sheet":
        return self.from_line(next(self.filled_rows())[0])

    def _even_rows(self) -> Iterator[list[str]]:
        width = len(self.head[0])
        least = len(unpadded(self.head[0]))
        self._check_quotes(-1)
        for line, row in self._numbered():
            if len(row) == width:
                yield row
            elif least <= len(row) and not "".join(row[width:]).strip():
                yield row + [""] * (width - len(row))
            elif "".join(row).strip():
                raise ValueError(
                    f"Line {line} has {len(row)} fields, but the first row has {width}. Mend it, "
                    "skip a title with --skip-rows, or read rows of items with --format basket."
                )

    def _numbered(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        line = first = self.text.line_number(self.text.start)
        reader = csv.reader(
            self.text.lines(), delimiter=self.separator, skipinitialspace=True, strict=strict
        )
        try:
            for row in reader:
                yield line, row
                line = first + reader.line_num
        except csv.Error as error:
            raise ValueError(
                f"Line {line} has a quote that is not closed, or too long a field ({error})."
            ) from None

    @cached_property
    def _has_quotes(self) -> bool:
        return self.text.data.find(b'"', self.text.start) >= 0

    def _check_quotes(self, rows: int) -> None:
        """Refuse a stray quote, which swallows lines. Only a wrong count calls for the check."""
        if self._has_quotes:
            text = self.text
            lines = text.line_number(len(text.data) - 1) - text.line_number(text.start) + 1
            if rows != lines or text.count(b'"', text.start, len(text.data)) % 2:
                deque(self._numbered(strict=True), maxlen=0)


def unpadded(row: list[str]) -> list[str]:
    """A clean row without the empty fields at its end."""
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def find_separator(text: Text) -> str | None:
    """The one of tab, semicolon, comma and pipe that splits the most lines, outside quotes."""
    lines = re.sub(r'(?m)(^|[\t;,|]) *"[^"]*"', r"\1_", "\n".join(text.sample)).split("\n")
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;,|"}
    reach = {mark: len(lines) - each.count(0) for mark, each in counts.items()}
    best = max(reach, key=reach.__getitem__)
    if not reach[best]:
        return None
    rivals = [mark for mark in reach if reach[mark] > reach[best] / 2]
    regular = [mark for mark in rivals if len(set(counts[mark])) == 1]
    if best == "\t" or len(rivals) == 1:
        return best
    if len(regular) == 1:
        return regular[0]
    raise ValueError(
        f"Either {rivals[0]!r} or {rivals[1]!r} could separate the fields. Give --separator."
    )


def _lone_separator(text: Text) -> str:
    """The separator of a file whose first lines hold none of the usual ones."""
    if any(" " in re.sub('"[^"]*"', "", line) for line in text.sample) and text.suffix != ".csv":
        return " "
    later = [mark for mark in "\t;,|" if mark not in "".join(text.sample)]
    return next((mark for mark in later if text.data.find(mark.encode(), text.start) >= 0), ",")
