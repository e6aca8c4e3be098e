"""The stored form of results, and reading it. Reports need nothing else.

Stored results must open in every later release: add fields with defaults, and rename none.
"""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, Field, ValidationError

FORMAT_VERSION = 1
ENVIRONMENT_FILE = "environment.json"
DEFINITION_SUFFIX = ".study.json"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")

Status: TypeAlias = Literal["ok", "timeout", "out-of-memory", "crashed", "wrong", "skipped"]
Axis: TypeAlias = Literal["support", "size", "cells"]
Metric: TypeAlias = Literal["itemsets", "seconds", "peak_bytes", "projections", "checks"]


class Point(NamedTuple):
    """What is mined: a sample of a dataset, at a minimum count."""

    dataset: str
    fraction: float
    min_count: int

    def cell(self, algorithm: str) -> "Cell":
        return Cell(self.dataset, self.fraction, algorithm, self.min_count)


class Cell(NamedTuple):
    dataset: str
    fraction: float
    algorithm: str
    min_count: int

    @property
    def point(self) -> Point:
        return Point(self.dataset, self.fraction, self.min_count)

    def __str__(self) -> str:
        sample = f" ({self.fraction:.0%} sample)" if self.fraction < 1 else ""
        return f"{self.algorithm} on {self.dataset}{sample} at {self.min_count}"


class Row(BaseModel):
    """One repeat of a cell. Only the figures of a row that is `ok` are results."""

    dataset: str
    fraction: float = 1
    algorithm: str
    min_count: int
    repeat: int = 1
    status: Status
    seconds: float | None = None  # wall time: of mining, or of a program's whole process
    cpu_seconds: float | None = None
    disturbed: bool = False  # CPU time was well under wall time
    peak_bytes: int | None = None  # above the baseline, or all of a program's
    process_seconds: float | None = None  # the whole process, from start to exit
    read_seconds: float | None = None  # a program's whole process when nothing is frequent
    count_seconds: float | None = None  # a program's whole process when it writes no itemsets
    itemsets: int | None = None
    total_items: int | None = None
    total_support: int | None = None
    checksum: int | None = None
    checked: Literal["known", "miners"] | None = None  # what the answer was compared with
    projections: int | None = None
    checks: int | None = None
    probes: int | None = None
    probe_wins: int | None = None
    rows: int | None = None  # transactions in the sample
    timeout: float | None = None  # the limits that applied
    max_memory: int | None = None
    note: str = ""  # why the status is not `ok`
    machine: str = ""  # a key of Environment.machines
    commit: str = ""
    code: str = ""  # hashes of the miner and of the sample
    data: str = ""
    blocked_seconds: float = Field(default=0, exclude=True)  # asleep, not waiting for the core
    printed: str = Field(default="", exclude=True)  # a failed run's last words; never stored

    @property
    def cell(self) -> Cell:
        return Cell(self.dataset, self.fraction, self.algorithm, self.min_count)

    @property
    def answer(self) -> tuple[int | None, ...]:
        """Equal to the answer's `mfimine.Fingerprint`."""
        return (self.itemsets, self.total_items, self.total_support, self.checksum)


class Machine(BaseModel):
    cpu: str
    microarchitecture: str = ""  # LLVM's name, which tells apart a cloud's CPUs of one name
    clock_ghz: float | None = None  # measured
    cores: int | None = None
    memory_bytes: int | None = None
    os: str = ""
    versions: dict[str, str] = {}


class Environment(Machine):
    """The machine and commit of the latest measurement, and every machine that a row names."""

    format_version: int = FORMAT_VERSION
    commit: str = ""  # ends in "-dirty" if the code had uncommitted changes
    machines: dict[str, Machine] = {}


class DatasetRecord(BaseModel):
    rows: int
    items: int | None = None  # None, like mean_length, while the dataset cannot be had
    mean_length: float | None = None
    dense: bool | None = None
    synthetic: bool = False
    credit: str = ""


class AlgorithmRecord(BaseModel):
    kind: Literal["built-in", "plug-in", "program"]  # a program's time covers its whole process
    summary: str = ""
    original_of: str | None = None  # the built-in miner that implements this program's algorithm
    rival: bool = False  # not this project's code
    added: bool = False  # by `--algorithm`, not by the study's file


class FigureRecord(BaseModel):
    """`y` against `x` for each of `algorithms` at each of `points`.

    With x "support" or "size" a dataset is a panel of lines; with "cells" a point is a bar group.
    """

    name: str  # starts with the kind, and is unique under its label
    kind: str
    title: str
    source: str = ""  # the figure of a paper that this one redraws
    x: Axis
    y: list[Metric]
    algorithms: list[str]
    points: list[Point]
    left_out: list[Cell] = []  # where the figure joins grids that differ in their algorithms


class Definition(BaseModel):
    """All that a report needs to know of a study."""

    format_version: int = FORMAT_VERSION
    name: str
    title: str = ""
    description: str = ""
    datasets: dict[str, DatasetRecord] = {}
    algorithms: dict[str, AlgorithmRecord] = {}
    figures: list[FigureRecord] = []


class StoredStudy(Definition):
    """A study and its rows. A cell that is not yet measured has none."""

    rows: list[Row] = []


class Label(NamedTuple):
    """A cell that several studies share was measured once, and its rows stand in each."""

    name: str
    environment: Environment
    studies: dict[str, StoredStudy]


def label_folder(out: Path, label: str) -> Path:
    if label == "asv":
        raise ValueError("The label 'asv' is reserved for asv's own results. Choose another.")
    if not label or label.startswith(".") or "/" in label or "\\" in label:
        raise ValueError(f"A label is a plain folder name such as 'local', not {label!r}.")
    return out / "results" / label


def read_label(out: Path, label: str) -> Label:
    """Everything that is stored under `out/results/label`."""
    folder = label_folder(out, label)
    environment, studies = read_environment(folder), read_studies(folder)
    if environment is None or not studies:
        raise FileNotFoundError(f"There are no results in {folder}. `mfibench run` makes them.")
    return Label(label, environment, studies)


def read_environment(folder: Path) -> Environment | None:
    path = folder / ENVIRONMENT_FILE
    return Environment(**_read_json(path, Environment)) if path.exists() else None


def read_studies(folder: Path) -> dict[str, StoredStudy]:
    studies = {}
    for path in sorted(folder.glob("*" + DEFINITION_SUFFIX)):
        name = path.name.removesuffix(DEFINITION_SUFFIX)
        rows = read_rows(folder / f"{name}.csv")
        studies[name] = StoredStudy(**_read_json(path, Definition), rows=rows)
    return studies


def read_rows(path: Path) -> list[Row]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as lines:
        records = csv.DictReader(lines)
        try:
            return [
                Row.model_validate(
                    {key: text.removeprefix("'") for key, text in record.items() if key and text}
                )
                for record in records
            ]
        except ValidationError as error:
            raise _damaged(f"{path}, line {records.line_num},", error) from None


def rows_as_csv(rows: Iterable[Row]) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(name for name, field in Row.model_fields.items() if not field.exclude)
    writer.writerows(map(_as_field, row.model_dump().values()) for row in rows)
    return text.getvalue()


def _as_field(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return "'" + value
    return int(value) if isinstance(value, float) and value.is_integer() else value


class _Versioned(BaseModel):
    format_version: int


def _read_json(path: Path, model: type[BaseModel]) -> dict[str, Any]:
    text = path.read_bytes()
    try:
        if (version := _Versioned.model_validate_json(text).format_version) > FORMAT_VERSION:
            raise ValueError(
                f"{path} has format version {version}, and this mfibench reads up to "
                f"{FORMAT_VERSION}. Upgrade mfibench."
            )
        return dict(model.model_validate_json(text))
    except ValidationError as error:
        raise _damaged(str(path), error) from None


def _damaged(place: str, error: ValidationError) -> ValueError:
    first = error.errors()[0]
    return ValueError(": ".join([f"{place} is damaged", *map(str, first["loc"]), first["msg"]]))
