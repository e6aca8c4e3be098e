"""The records that results are made of. `files` reads them, and reports need nothing else.

Stored results must open in every later release: add fields with defaults, and rename none.
"""

from typing import Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 1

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

    model_config = ConfigDict(extra="allow")  # a column that a user or a later release added stays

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
    read_seconds: float | None = None  # a rival's time when there is next to nothing to mine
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
    clock_ghz: float | None = None  # of the core, just after this repeat
    run: str = ""  # when the `mfibench run` that measured it began, in UTC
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
    """Each study has its own rows, also of a cell that it shares with another."""

    name: str
    environment: Environment
    studies: dict[str, StoredStudy]
