"""Loading transactions and writing itemsets. The checks run outside the clock."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path

import mfimine
from mfibench.measure.exchange import fimi_text

from .common import DENSE, SPARSE, Tracked, check_file, database_of, mine

SEPARATORS = {"fimi": b" ", "basket": b","}


class Loading(Tracked):
    param_names = ("format",)
    params = ("fimi", "basket", "long")

    def setup(self, layout: str) -> None:
        self.path = Path(f"transactions-{layout}.txt")
        if not self.path.exists():
            text = fimi_text(database_of(SPARSE))
            text = _long(text) if layout == "long" else text.replace(b" ", SEPARATORS[layout])
            self.path.write_bytes(text)
        self.time_load(layout)

    def time_load(self, layout: str) -> None:
        self.database = mfimine.load(self.path, layout)

    def teardown(self, _layout: str) -> None:
        mine(SPARSE, self.database)


class Writing(Tracked):
    param_names = ("format",)
    params = ("fimi", "spmf", "csv", "jsonl")
    repeat = (5, 5, 10.0)
    _result: mfimine.Result | None = None

    def setup(self, to: str) -> None:
        if self._result is None:
            self._result = mfimine.mine(database_of(DENSE), min_count=DENSE.min_count)
            self.time_write(to)
            self._checked = self.output.getvalue()
            numbers = Path("itemsets.txt")
            numbers.write_text("\n".join(_numbers(self._checked.decode(), to)))
            check_file(DENSE, numbers, self._result.database)

    def time_write(self, to: str) -> None:
        assert self._result is not None
        self.output = io.BytesIO()  # a disk would add its own noise
        self._result.write(self.output, to)

    def teardown(self, _to: str) -> None:
        assert self.output.getvalue() == self._checked


def _long(fimi: bytes) -> bytes:
    rows = enumerate(fimi.splitlines())
    return b"order,item\n" + b"".join(b"%d,%s\n" % (r, i) for r, row in rows for i in row.split())


def _numbers(text: str, to: str) -> Iterator[str]:
    """Each itemset as its items and then its count."""
    lines = text.splitlines()
    if to == "jsonl":
        return (f"{record['items']} {record['count']}" for record in map(json.loads, lines))
    if to == "csv":
        return (f"{record['items']} {record['count']}" for record in csv.DictReader(lines))
    return iter(lines)
