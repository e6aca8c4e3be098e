"""From a path or an open file to its bytes, unpacked, and from those to UTF-8 text."""

import codecs
import io
import mmap
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from mfimine.formats.options import Options

Bytes: TypeAlias = bytes | mmap.mmap

MAPPED_BYTES = 1 << 24  # a larger file is mapped into memory, not copied
SAMPLE_BYTES = 1 << 16
SAMPLE_LINES = 30
_COUNTING_BYTES = 1 << 18
_LINE_END = re.compile(rb"\r\n?|\n")
_PACKERS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    "lzma": rb"\xfd7zXZ",
    "zip": rb"PK\x03\x04",
    "zstd": rb"\x28\xb5\x2f\xfd",
}


@dataclass(frozen=True)
class Text:
    """The UTF-8 bytes of a file, of which those before `start` are to be skipped."""

    data: Bytes
    start: int
    suffix: str  # of the file's name, if it has one

    @classmethod
    def of(cls, data: Bytes, suffix: str, options: Options) -> "Text":
        if options.encoding:
            try:
                data = str(data, options.encoding).encode()
            except LookupError:
                raise ValueError(f"Unknown encoding {options.encoding!r}.") from None
        if b"\0" in data[:SAMPLE_BYTES]:
            raise ValueError(
                "This is not UTF-8 text. If it is text, give its --encoding, such as utf-16."
            )
        start = len(codecs.BOM_UTF8) if data[:3] == codecs.BOM_UTF8 else 0
        return cls(data, start, suffix).skip(options.skip_rows)

    @cached_property
    def sample(self) -> list[str]:
        """The first lines that are not blank."""
        end = max(self.line_end(self.start + SAMPLE_BYTES), self.skip(SAMPLE_LINES).start)
        lines = self.data[self.start : end].splitlines()
        return [line.decode(errors="replace") for line in lines if line.strip()]

    def likely_lines(self) -> int:
        """A generous guess at the number of lines, from the first of them."""
        end = min(self.start + SAMPLE_BYTES, len(self.data))
        feeds = self.count(b"\n", self.start, end)
        return (feeds + 1) * (len(self.data) - self.start) * 9 // (8 * max(1, end - self.start))

    def skip(self, lines: int) -> "Text":
        start = self.start
        while lines and start < len(self.data):
            start, lines = self.line_end(start), lines - 1
        return Text(self.data, start, self.suffix)

    def line_end(self, position: int) -> int:
        """Where the line after the one that holds `position` starts."""
        found = _LINE_END.search(self.data, position)
        return found.end() if found else len(self.data)

    def line_number(self, position: int) -> int:
        feeds = self.count(b"\n", 0, position)
        if self.data.find(b"\r", 0, position) < 0:
            return 1 + feeds
        return 1 + feeds + self.count(b"\r", 0, position) - self.count(b"\r\n", 0, position + 1)

    def count(self, marks: bytes, start: int, end: int) -> int:
        """How often a byte, or a pair of different ones, occurs. `bytes.count` is far slower."""
        data, total = np.frombuffer(self.data, np.uint8)[:end], 0
        for first in range(start, end, _COUNTING_BYTES):
            block = data[first : first + _COUNTING_BYTES + len(marks) - 1]
            found = block == marks[0]
            if len(marks) == 2:
                found = found[:-1] & (block[1:] == marks[1])
            total += int(np.count_nonzero(found))
        return total

    def chunks(self, size: int) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, of about `size` bytes, and where each starts."""
        start = self.start
        while start < len(self.data):
            end = self.line_end(start + size)
            yield start, self.data[start:end]
            start = end

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(
            io.TextIOWrapper(io.BytesIO(chunk), "utf-8", newline="")
            for _, chunk in self.chunks(SAMPLE_BYTES)
        )


def is_file(data: Any) -> bool:
    return isinstance(data, str | os.PathLike | io.IOBase) or callable(
        getattr(type(data), "read", None)
    )


def suffix_of(file: Any) -> str:
    """The extension of a file's name, in lower case and without that of its compression."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
    return Path(re.sub(r"\.(gz|bz2|xz|zip|zst)$", "", str(name).lower())).suffix


def read_bytes(file: Any) -> Bytes:
    """All of a file, unpacked if its first bytes show that it is compressed."""
    data = _read_path(Path(file)) if isinstance(file, str | os.PathLike) else file.read()
    if isinstance(data, str):
        return data.encode()
    for packer, signature in _PACKERS.items():
        if re.match(signature, data):
            try:
                return _unpack(packer, data)
            except MemoryError:
                raise
            except Exception as error:  # the five libraries have no error class in common
                raise ValueError(f"This {packer} file cannot be unpacked: {error}.") from error
    return data if isinstance(data, mmap.mmap) else bytes(data)


def _read_path(path: Path) -> Bytes:
    with path.expanduser().open("rb") as file:
        if os.fstat(file.fileno()).st_size < MAPPED_BYTES:
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _unpack(packer: str, data: Bytes) -> bytes:
    if packer == "zstd":
        import pyarrow as pa

        return bytes(pa.input_stream(pa.py_buffer(data), "zstd").read())
    if packer == "zip":
        import zipfile

        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [name for name in archive.namelist() if not re.match(r"__MACOSX/|.*/$", name)]
        if {"[Content_Types].xml", "mimetype"} & set(names):
            raise ValueError("it is a spreadsheet or a document, so save it as CSV")
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files, not one")
        return archive.read(names[0])
    return bytes(import_module(packer).decompress(data))
