"""SPMF files: FIMI's rows, with comments and `@ITEM=number=name` lines."""

import re

from mfimine.database import Database
from mfimine.formats.assembly import assemble, typed
from mfimine.formats.fimi import parse_numbers
from mfimine.formats.source import Text

_NAMING = re.compile(rb"@(?i:ITEM)[ \t]*=[ \t]*(?:(-?[0-9]{1,19})[ \t]*=([^\r\n]*))?")


def read_spmf(text: Text) -> Database:
    starts, codes, numbers = parse_numbers(text, comments=True)
    names = _item_names(text)
    if not names:
        return assemble(starts, codes, numbers, "spmf")
    labels = [names.get(number, str(number)) for number in numbers.tolist()]
    number_of: dict[str, int] = {}
    for number, label in zip(numbers.tolist(), labels, strict=True):
        if number_of.setdefault(label, number) != number:
            raise ValueError(f"Items {number_of[label]} and {number} are both named {label!r}.")
    return assemble(starts, codes, typed(labels), "spmf with item names")


def _item_names(text: Text) -> dict[int, str]:
    names: dict[int, str] = {}
    for naming in _NAMING.finditer(text.data, text.start):
        before = text.data[max(text.start, naming.start() - 80) : naming.start()].rstrip(b" \t")
        if before and not before.endswith((b"\n", b"\r")):
            continue  # inside a comment
        name = (naming[2] or b"").decode().strip()
        if not name or names.setdefault(int(naming[1]), name) != name:
            line = text.line_number(naming.start())
            raise ValueError(f"Line {line}: expected @ITEM=number=name, once for each number.")
    return names
