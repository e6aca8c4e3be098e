"""From a sheet's Arrow strings to columns of codes."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mfimine.formats.columns import Column
from mfimine.formats.numbering import Numbering
from mfimine.formats.sheet import Sheet
from mfimine.kernels.jit import Array

_PROBE = 1 << 12
_MOST_DIGITS = 17  # so that a number and its length fit in 63 bits


def read_columns(sheet: Sheet, wanted: Sequence[int], header: bool) -> list[Column]:
    """The wanted columns. Without a header, their names are their numbers from 1."""
    names = sheet.head[0] if header else range(1, len(sheet.head[0]) + 1)
    return [
        _column(names[position], strings[int(header) :], sheet.missing)
        for position, strings in zip(wanted, sheet.strings(wanted), strict=True)
    ]


def _column(name: Hashable, strings: Any, missing: frozenset[str]) -> Column:
    codes, raw = _factorize(strings)
    clean = pc.utf8_trim_whitespace(raw)
    absent = pc.is_in(clean, pa.array(missing, pa.string()))
    if clean.equals(raw) and not absent.true_count:
        return Column(name, codes, raw)
    merged = pc.if_else(absent, None, clean).dictionary_encode()
    return Column(name, merged.indices.fill_null(-1).to_numpy()[codes], merged.dictionary)


def _factorize(strings: Any) -> tuple[Array, Any]:
    """Codes and distinct values. Hashing millions of distinct strings is slow, so it is avoided."""
    probe = strings[:_PROBE]
    if len(probe) == _PROBE and pc.sum(pc.equal(probe[1:], probe[:-1])).as_py() > _PROBE // 2:
        changes = pc.not_equal(strings[1:], strings[:-1]).combine_chunks()
        firsts = pa.concat_arrays([pa.array([True]), changes])
        codes, values = _hash(strings.filter(firsts))
        starts = pc.indices_nonzero(firsts).to_numpy().view(np.int64)
        return np.repeat(codes, np.diff(starts, append=len(strings))), values
    return _hash(strings)


def _hash(strings: Any) -> tuple[Array, Any]:
    if (
        len(strings) >= _PROBE
        and _are_short_numbers(strings[:_PROBE])
        and _are_short_numbers(strings)
    ):
        return _hash_digits(strings)
    encoded = strings.dictionary_encode().combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary


def _are_short_numbers(strings: Any) -> bool:
    digits = pc.all(pc.ascii_is_decimal(strings)).as_py()
    return bool(digits and pc.max(pc.binary_length(strings)).as_py() <= _MOST_DIGITS)


def _hash_digits(strings: Any) -> tuple[Array, Any]:
    numbering, codes, firsts = Numbering(), [], []
    for chunk in strings.chunks:
        known = len(numbering.numbers)
        keys = (
            chunk.cast(pa.int64()).to_numpy() << 5 | pc.binary_length(chunk).to_numpy()
        )  # 007 is not 7
        codes.append(numbering.encode(keys).view(np.int32))
        highest = np.maximum.accumulate(np.maximum(codes[-1], known - 1))
        firsts.append(chunk.filter(np.diff(highest, prepend=known - 1) > 0))
    return np.concatenate(codes), pa.concat_arrays(firsts)
