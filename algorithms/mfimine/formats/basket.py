"""Baskets: each row of a delimited file lists one transaction's items."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from mfimine.database import ITEM, Database
from mfimine.formats.assembly import assemble, typed
from mfimine.formats.columns import listing, names_identifier, names_item, position_of, without
from mfimine.formats.evidence import is_numbered, padding_word
from mfimine.formats.options import Options
from mfimine.formats.rows import encode_rows
from mfimine.formats.sheet import Sheet, unpadded


def read_basket(sheet: Sheet, options: Options) -> Database:
    header = _has_header(sheet, options) if options.header is None else options.header
    first, body = sheet.head[0], sheet.head[header:]
    names = [
        *(first if header else []),
        *range(header * len(first) + 1, max(map(len, sheet.head)) + 1),
    ]
    ignored = {position_of(column, names) for column in options.ignore_columns}
    identifiers = []
    if 0 not in ignored and header and names_identifier(first[0]) and _starts_differ(body):
        ignored, identifiers = ignored | {0}, first[:1]
    elif 0 not in ignored and options.format is None:
        _check_first_fields(body)
    if options.format is None and first[0].startswith(("# ", "```")):
        raise ValueError(
            f"The first row, {listing(first)}, looks like a comment. Skip it with --skip-rows, or "
            "keep it with --format basket."
        )
    if word := padding_word(body):
        raise ValueError(
            f"{word!r} fills the ends of the rows, like padding. If it is, give --missing {word}."
        )
    rows = islice((row for row in sheet.rows() if "".join(row).strip()), header, None)
    starts, codes, fields = encode_rows(_without_fields(rows, ignored) if ignored else rows)
    code_of: dict[str | None, int] = {}
    merged = [code_of.setdefault(sheet.clean(field) or None, len(code_of)) for field in fields]
    layout = "basket" + " with a header" * header + without(identifiers)
    return assemble(starts, np.array(merged, ITEM)[codes], typed(list(code_of)), layout)


def _without_fields(rows: Iterable[list[str]], ignored: set[int]) -> Iterator[list[str]]:
    return ([field for k, field in enumerate(row) if k not in ignored] for row in rows)


def _has_header(sheet: Sheet, options: Options) -> bool:
    """A header's names never recur as items, and it looks like one or spans every column."""
    first, body = unpadded(sheet.head[0]), sheet.head[1:]
    if any(not str(column).isdecimal() for column in options.ignore_columns):
        return True
    names = [name for name in first if name]
    words = {field for row in body for field in row if field}
    widest = len(first) >= max((len(unpadded(row)) for row in body), default=0)
    if not body or not names:
        return False
    labelled = [name for name in names if names_item(name) or names_identifier(name)]
    others = [name for name in names if name not in labelled]
    if words.intersection(others or names):
        return False
    if not others or (widest and is_numbered(others, words)):
        return True
    if labelled or (widest and len(first) > 1 and len(body) >= 10 and len(words) < len(body)):
        below = islice(sheet.filled_rows(), 1, None)
        if all(set(names).isdisjoint(row) for _, row in below):
            raise ValueError(
                f"The first row, {listing(names)}, could be a header: none of its items recurs. "
                "Give --header or --no-header."
            )
    return False


def _starts_differ(rows: Sequence[list[str]]) -> bool:
    return len({row[0] for row in rows}) == len(rows)


def _check_first_fields(rows: Sequence[list[str]]) -> None:
    """Refuse rows that seem to start with an ID, a date or a count."""
    firsts = [row[0] for row in rows]
    others = {field for row in rows for field in row[1:] if field}
    shapes = {re.sub(r"\d+", "0", field) for field in firsts}
    coded = len(shapes) == 1 and "0" in min(shapes)
    unlike = coded and shapes.isdisjoint(re.sub(r"\d+", "0", field) for field in others)
    lone = _starts_differ(rows) and others.isdisjoint(firsts)
    counting = is_numbered(firsts, set())
    if others and ((unlike and len(rows) >= 3) or ((lone or counting) and len(rows) >= 10)):
        raise ValueError(
            f"The rows start with {listing(firsts, 3)}, which do not look like items. Leave them "
            "out with --ignore-column 1, or keep them with --format basket."
        )
