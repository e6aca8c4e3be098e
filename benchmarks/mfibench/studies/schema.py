"""The keys of a study file. docs/studies.md describes each."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    PlainValidator,
    model_validator,
)

import mfimine
from mfibench.datasets.samples import sample_size
from mfibench.measure.results import Axis, Metric, Point

# What each kind of figure shows, and its title, unless the study says otherwise.
FIGURE_KINDS: dict[str, tuple[Axis, list[Metric], str]] = {
    "itemsets": ("support", ["itemsets"], "Maximal frequent itemsets"),
    "runtime": ("support", ["seconds"], "Runtime"),
    "memory": ("support", ["peak_bytes"], "Peak memory"),
    "scalability": ("size", ["seconds", "peak_bytes"], "Runtime and memory against size"),
    "projections": ("support", ["projections"], "Projected databases"),
    "checks": ("support", ["checks"], "Maximality checks"),
    "ablation": ("cells", ["seconds"], "PADS without each of its parts"),
    "hbmfi": ("support", ["seconds"], "Runtime of HBMFI-LP and MAFIA"),
}


def _support(value: Any) -> int | Decimal:
    """A whole number is a minimum count; a decimal or a percentage is a share of the rows."""
    if type(value) is int and value >= 1:
        return value
    share = Decimal(str(value)) if isinstance(value, float) and 0 < value <= 1 else Decimal(0)
    if isinstance(value, str) and (match := re.fullmatch(r"(\d*\.?\d+) ?%", value)):
        share = Decimal(match[1]) / 100
    if not 0 < share <= 1:
        raise ValueError(f'{value!r} is not a support; write a count (300), 0.05 or "5%"')
    return share


def _name(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError(f"{name!r} is not a name")
    return name


def _figure_name(name: str) -> str:
    if not re.fullmatch(rf"({'|'.join(FIGURE_KINDS)})(-\w+)*", name):
        raise ValueError(
            f"a figure's name is its kind ({', '.join(FIGURE_KINDS)}), then any words after hyphens"
        )
    return name


def _binary_size(size: Any) -> Any:
    """4G, 4GB and 4GiB all mean 4 * 2 ** 30 bytes."""
    return re.sub(r"(?i)([kmgt])b?$", r"\1iB", size) if isinstance(size, str) else size


def _at_least_a_megabyte(size: int) -> int:
    if size < 2**20:
        raise ValueError(f"{size:d} bytes is too little; give a unit, as in 4GB")
    return size


def _listed(words: Any) -> Any:
    return [words] if isinstance(words, str) else words


def _arguments(command: Any) -> Any:
    """A program alone follows the FIMI protocol."""
    if isinstance(command, str) and "{" in command:
        raise ValueError('no shell splits it, so write a list, as in ["./miner", "{data}", ...]')
    command = _listed(command)
    if isinstance(command, list) and not any("{data}" in str(word) for word in command):
        return command and [*command, "{data}", "{min_count}", "{out}"]
    return command


Support = Annotated[int | Decimal, PlainValidator(_support)]
Name = Annotated[str, AfterValidator(_name)]
Size = Annotated[ByteSize, BeforeValidator(_binary_size), AfterValidator(_at_least_a_megabyte)]
PLACEHOLDERS = ("data", "out", "min_count", "min_support", "min_percent")


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Limits(Table):
    timeout: float = Field(default=600, gt=0, le=10**7)
    max_memory: Size = ByteSize(2**32)
    repeats: int = Field(default=3, ge=1, le=1000)


class Quest(Table):
    """The arguments of `mfibench.datasets.quest`."""

    rows: int = Field(ge=1, le=10**8)
    items: int = Field(1000, ge=1, le=10**7)
    mean_length: float = Field(10, ge=1, le=10**4)
    patterns: int = Field(2000, ge=1, le=10**6)
    pattern_length: float = Field(4, ge=1, le=10**3)
    seed: int = Field(0, ge=0)


class Dataset(Table):
    path: str | None = None
    options: dict[str, Any] = {}  # keywords of mfimine.load
    quest: Quest | None = None
    synthetic: bool = False
    credit: str = ""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.path is None) == (self.quest is None):
            raise ValueError("give exactly one of `path` and `quest`")
        return self


class Variant(Table):
    algorithm: str
    options: dict[str, Any] = {}
    whole_process: bool = False


class Program(Table):
    command: Annotated[list[str], BeforeValidator(_arguments), Field(min_length=1)]
    out_optional: bool = False
    original_of: str | None = None
    summary: str = "a native program"

    @model_validator(mode="after")
    def _has_right_placeholders(self) -> Self:
        used = set(re.findall(r"\{(\w+)\}", " ".join(self.command)))
        if unknown := sorted(used - set(PLACEHOLDERS)):
            raise ValueError(f"{{{unknown[0]}}} is not one of {{{'}, {'.join(PLACEHOLDERS)}}}")
        if not any(name.startswith("min_") for name in used):
            raise ValueError("the command needs {min_count}, {min_support} or {min_percent}")
        if self.out_optional and self.command[-1] != "{out}":
            raise ValueError("out_optional needs a command that ends with {out}")
        return self


class Grid(Table):
    """Every algorithm, at every support of every dataset, on every sample."""

    algorithms: list[Name] = []
    add: list[Name] = []
    if_installed: list[Name] = []
    supports: dict[Name, Annotated[list[Support], Field(min_length=1)]] = Field(min_length=1)
    fractions: list[Annotated[float, Field(gt=0, le=1)]] = Field([1.0], min_length=1)

    @model_validator(mode="after")
    def _samples_have_relative_supports(self) -> Self:
        supports = [support for some in self.supports.values() for support in some]
        if min(self.fractions) < 1 and any(isinstance(support, int) for support in supports):
            raise ValueError('samples differ in size, so their supports are shares such as "5%"')
        return self

    def points(self, dataset: str, rows: int) -> Iterator[Point]:
        """What is mined of `dataset`, which has this many rows."""
        for fraction in self.fractions:
            for support in self.supports[dataset]:
                if not isinstance(support, int):
                    support = mfimine.minimum_count(sample_size(rows, fraction), support, None)
                yield Point(dataset, fraction, support)


class Figure(Table):
    grid: Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)]
    title: str | None = None
    source: str = ""
    x: Axis | None = None
    y: Annotated[list[Metric], Field(min_length=1)] | None = None


class Study(Table):
    """Once loaded, every grid lists all of its algorithms, and has a figure."""

    name: str
    title: str = ""
    description: str = ""
    algorithms: list[Name] = []  # of each grid that has no list of its own
    add: list[Name] = []  # to every grid
    if_installed: list[Name] = []  # likewise, and no mistake where they are missing
    limits: Limits = Limits()
    datasets: dict[Name, Dataset] = {}
    variants: dict[Name, Variant] = {}
    programs: dict[Name, Program] = {}
    grids: dict[Name, Grid] = Field(min_length=1)
    figures: dict[Annotated[str, AfterValidator(_figure_name)], Figure] = {}

    def all_algorithms(self) -> list[str]:
        return list(dict.fromkeys(name for grid in self.grids.values() for name in grid.algorithms))

    def all_datasets(self) -> list[str]:
        return list(dict.fromkeys(name for grid in self.grids.values() for name in grid.supports))

    def with_algorithms(self, names: list[str]) -> Self:
        """This study with `names` in every grid."""
        grids = {}
        for key, grid in self.grids.items():
            joined = list(dict.fromkeys([*(grid.algorithms or self.algorithms), *grid.add, *names]))
            grids[key] = grid.model_copy(update={"algorithms": joined})
        return self.model_copy(update={"grids": grids})
