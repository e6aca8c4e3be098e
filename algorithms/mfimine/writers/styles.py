"""How each format spells a line: `opening`, the labels with `separator` between, then `ending`."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Style(NamedTuple):
    label: Callable[[bool, Any], str]  # of whether some labels are not strings, and a label
    separator: str
    ending: str  # a template of {count} and {support}
    opening: str = ""
    header: str = ""


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.number | np.bool_) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # that JSON leaves
_BARE_WORD = re.compile(r'[^\s"(#][^\s"]*')
# Where lists are parted by semicolons, a spreadsheet starts a cell after one, even inside quotes.
_BEFORE_FORMULA = re.compile(r";(?=\s*[-=+@])")


def _as_json(_mixed: bool, label: Any) -> str:
    text = _encode(label)
    return text if text.isprintable() else text.translate(_LINE_BREAKS)


def _as_word(mixed: bool, label: Any) -> str:
    """The label as it is, or as JSON where it could be taken for something else."""
    if not mixed and _BARE_WORD.fullmatch(label) and label.isprintable():
        return str(label)
    return _as_json(mixed, label)


def _in_csv_field(mixed: bool, label: Any) -> str:
    text = _as_json(mixed, label).replace('"', '""')
    return _BEFORE_FORMULA.sub(r"\\u003b", text) if ";" in text else text


# The items are one JSON array. It starts with "[", so no spreadsheet takes it for a formula.
_CSV = Style(_in_csv_field, ", ", ']",{count},{support}\n', '"[', "items,count,support\n")
STYLES = {
    "fimi": Style(_as_word, " ", " ({count})\n"),
    "spmf": Style(_as_word, " ", " #SUP: {count}\n"),
    "csv": _CSV,
    "excel": _CSV._replace(header="\N{BYTE ORDER MARK}" + _CSV.header),
    "jsonl": Style(_as_json, ", ", '], "count": {count}, "support": {support}}}\n', '{"items": ['),
}
