"""From a sheet's Arrow strings to columns of codes."""

from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mfimine.formats.assembly import check_size
from mfimine.formats.columns import Column
from mfimine.formats.sheet import Sheet
from mfimine.formats.vocabulary import Vocabulary, with_room
from mfimine.kernels.jit import Array


def read_columns(sheet: Sheet, wanted: Sequence[int], header: bool) -> list[Column]:
    """The wanted columns. Without a header, their names are their numbers from 1."""
    names = sheet.head[0] if header else range(1, len(sheet.head[0]) + 1)
    likely_rows = min(sheet.text.likely_lines(), len(sheet.text.data) // len(names))
    try:
        encoded = _encode(sheet.blocks(wanted), len(wanted), header, likely_rows)
    except pa.ArrowInvalid:
        encoded = _encode(sheet.blocks_by_row(wanted), len(wanted), header, 0)
    missing = [pa.scalar(text, pa.large_string()) for text in sheet.missing]
    return [_column(names[k], *each, missing) for k, each in zip(wanted, encoded, strict=True)]


def _encode(
    blocks: Iterable[list[Any]], width: int, header: bool, likely_rows: int
) -> list[tuple[Array, Any]]:
    """The codes and the distinct strings of each column."""
    vocabularies = [Vocabulary() for _ in range(width)]
    codes, rows = [np.empty(likely_rows, np.int32) for _ in range(width)], -int(header)
    for block in blocks:
        first, end = max(rows, 0), max(rows + len(block[0]), 0)
        check_size(end, "rows")
        for k, strings in enumerate(block):
            codes[k] = with_room(codes[k], end)
            codes[k][first:end] = vocabularies[k].encode(strings[1:] if rows < 0 else strings)
        rows += len(block[0])
    distinct = [vocabulary.strings for vocabulary in vocabularies]
    for strings in distinct:
        strings.validate(full=True)
    return [(each[: max(rows, 0)], strings) for each, strings in zip(codes, distinct, strict=True)]


def _column(name: Hashable, codes: Array, raw: Any, missing: Any) -> Column:
    clean = pc.utf8_trim_whitespace(raw)
    absent = reduce(pc.or_, (pc.equal(clean, text) for text in missing))
    if clean.equals(raw) and not absent.true_count:
        return Column(name, codes, raw)
    merged = pc.if_else(absent, None, clean).dictionary_encode()
    return Column(name, merged.indices.fill_null(-1).to_numpy()[codes], merged.dictionary)
