"""Delimited files: settle the layout and the header, then hand the rows or columns to a reader."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from mfimine.database import Database
from mfimine.formats import inference, long, onehot, table
from mfimine.formats.assembly import typed
from mfimine.formats.basket import read_basket
from mfimine.formats.columns import Column, kept_positions, names_identifier
from mfimine.formats.evidence import Rows, heads
from mfimine.formats.options import Options
from mfimine.formats.rows import read_rows, unite_spellings
from mfimine.formats.sheet import Sheet, unpadded
from mfimine.formats.source import Text

MOST_TITLE_ROWS = 10


def read_delimited(text: Text, options: Options) -> Database:
    sheet = Sheet.of(text, options)
    if not sheet.head:
        return read_rows([], options)
    note = ""
    if options.format != "basket" and (line := _line_below_title(sheet, options)):
        sheet, note = sheet.from_line(line), f", from line {line}"
    database = unite_spellings(_READERS[options.format or _infer(sheet, options)](sheet, options))
    return replace(database, layout=sheet.describe(database.layout) + note)


def _line_below_title(sheet: Sheet, options: Options) -> int | None:
    """Where a header stands below shorter rows, if that is clearly what the file has."""
    widths = [len(unpadded(row)) for row in sheet.head[: MOST_TITLE_ROWS + 1]]
    titles = widths.index(max(widths))
    if not titles and len(widths) > 1 and "" in sheet.head[0]:  # a row of merged cells
        titles = int(list(map(long.names_long_form, sheet.head[:2])) == [False, True])
    first, *body = sheet.head[titles:]
    if not titles or not body or any(len(row) != len(first) for row in body):
        return None
    line = next(islice(sheet.filled_rows(), titles, None))[0]
    named = not any(field.lower() in onehot.PLAIN_FLAGS for field in first[2:])
    if long.names_long_form(first) or str(options.item_column) in first:
        return line
    if max(widths[:titles]) == 1 and named and len(first) > 2 and inference.is_onehot(body):
        return line
    if len(sheet.head[0]) == len(first) and widths[0] == 1 and len(body) > 2:
        filled = Counter(len(unpadded(row)) for row in body)
        if (
            options.header is None
            and len(first) > 1
            and filled[1] == 0
            and (options.format or filled[widths[titles]] == len(body))
        ):
            raise ValueError(
                f"The first row has one field, like a title. Skip it with --skip-rows {line - 1}, "
                "or keep it with --no-header."
            )
    return None


def _infer(sheet: Sheet, options: Options) -> str:
    first, *body = sheet.head
    ragged = len(set(map(len, sheet.head))) > 1 and not _only_ends_differ(sheet.head)
    if options.header is not False and long.names_long_form(first):
        listed = ragged and len(first) == 2 and len({row[0] for row in body}) == len(body)
        return "basket" if listed else "long"
    if options.item_separator:
        return "basket"
    if not ragged:
        try:
            return _grid_format(sheet, options)
        except ValueError:
            if not _ragged_below_head(sheet):
                raise
    inference.check_ragged(sheet.head)
    return "basket"


def _only_ends_differ(rows: Rows) -> bool:
    """Whether rows are equally long, but for a separator at the end of some."""
    width = len(unpadded(rows[0]))
    return all(len(row) - (not row[-1]) == width for row in rows[1:])


def _grid_format(sheet: Sheet, options: Options) -> str:
    width = len(sheet.head[0])
    first, *body = [(row + [""] * width)[:width] for row in sheet.head]
    named = bool(body) and heads(first, body) if options.header is None else options.header
    kept = kept_positions(first, options)
    if named and len(kept) > 2 and names_identifier(first[kept[0]]):
        kept = kept[1:]
    rows = [[row[k] for k in kept] for row in [first, *body]]
    if body and kept and inference.is_onehot(rows[1:]):
        return "onehot"
    if not kept:
        raise ValueError("Every column is ignored, so there are no items.")
    try:
        return inference.grid_format(rows[named and bool(body) :], named)
    except ValueError:
        if named and options.header is None and inference.grid_format(rows, False) == "basket":
            return "basket"
        raise


def _ragged_below_head(sheet: Sheet) -> bool:
    width = len(unpadded(sheet.head[0]))
    return any(len(row) < width or any(row[len(sheet.head[0]) :]) for _, row in sheet.filled_rows())


def _columns(sheet: Sheet, wanted: list[int], header: bool) -> list[Column]:
    from mfimine.formats.arrow import read_columns

    if not wanted:
        raise ValueError("Every column is ignored, so there are no items.")
    return read_columns(sheet, wanted, header)


def _kept(sheet: Sheet, options: Options) -> list[int]:
    return kept_positions(sheet.head[0], options)


def _filled(columns: list[Column]) -> list[Column]:
    """Without the rows that have nothing but separators."""
    filled = np.logical_or.reduce([column.codes >= 0 for column in columns])
    return columns if filled.all() else [c._replace(codes=c.codes[filled]) for c in columns]


def _read_long(sheet: Sheet, options: Options) -> Database:
    positions = long.long_positions(sheet.head[0], options)
    header = options.header
    if header is None:
        header = long.has_header(sheet.head, positions, options)
    transactions, items = _columns(sheet, list(positions), header)
    return long.read_long(transactions, items, typed(items.values.tolist()), options)


def _read_onehot(sheet: Sheet, options: Options) -> Database:
    header = onehot.has_header(sheet.head) if options.header is None else options.header
    columns = _columns(sheet, _kept(sheet, options), header)
    marks = [
        column for k, column in enumerate(_filled(columns)) if onehot.identifies_rows(column, k)
    ]
    if marks or any(False in onehot.truth_of(column) for column in columns if column.name != ""):
        columns = _filled(columns)
    columns = [column for column in columns if column.name != "" or len(column.values)] or columns
    names = typed([column.name or None for column in columns])
    columns = [
        c._replace(name="" if name is None else name)
        for c, name in zip(columns, names, strict=True)
    ]
    return onehot.read_onehot(columns, len(columns[0].codes), options)


def _read_table(sheet: Sheet, options: Options) -> Database:
    kept = _kept(sheet, options)
    header = options.header
    if header is None and any(not str(column).isdecimal() for column in options.ignore_columns):
        header = True
    columns = _columns(sheet, kept, bool(header))
    if header is None and table.first_row_is_header(_filled(columns)):
        header, columns = (
            True,
            list(map(table.below_header, columns, (sheet.head[0][k] for k in kept))),
        )
    columns = _filled(columns)
    if options.format is None:
        inference.check_table(columns)
    database = table.read_table(columns, len(columns[0].codes))
    return replace(
        database, layout=database.layout + (", with a header" if header else ", no header")
    )


_READERS = {"basket": read_basket, "long": _read_long, "onehot": _read_onehot, "table": _read_table}
