"""Finding a study's mistakes, and naming the key of each."""

import difflib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

import mfimine
from mfibench.datasets import CATALOGUE
from mfibench.studies.names import plugin_file
from mfibench.studies.schema import Study


def describe(error: ValidationError) -> str:
    """Each mistake, after its key."""
    mistakes = []
    for mistake in error.errors():
        key = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}"
            for part in mistake["loc"]
            if part != "[key]"
        )
        unknown = mistake["type"] == "extra_forbidden"
        reason = "unknown key" if unknown else mistake["msg"].removeprefix("Value error, ")
        mistakes.append(f"{key[1:]}: {reason}")
    return "; ".join(mistakes)


def existing_algorithm(name: str) -> mfimine.Algorithm:
    """It is not imported yet, so that a broken plug-in stops only a run that needs it."""
    if (file := plugin_file(name)) and not file.is_file():
        raise ValueError(f"there is no file {file}")
    return mfimine.find_algorithm(name)


def check_names(study: Study) -> None:
    for key, grid in study.grids.items():
        if not grid.algorithms:
            raise ValueError(f"algorithms: the grid {key!r} has none")
        for name in grid.supports:
            _one_of(f"grids.{key}.supports.{name}", name, [*study.datasets, *CATALOGUE])
    for key, figure in study.figures.items():
        for name in figure.grid:
            _one_of(f"figures.{key}.grid", name, list(study.grids))
    for key, dataset in study.datasets.items():
        if key in CATALOGUE:
            raise ValueError(f"datasets.{key}: the catalogue has that name; choose another")
        if dataset.path is not None and not Path(dataset.path).is_file():
            raise ValueError(f"datasets.{key}.path: there is no file {dataset.path}")
    for key, variant in study.variants.items():
        with under_key(f"variants.{key}.algorithm"):
            algorithm = existing_algorithm(variant.algorithm)
        with under_key(f"variants.{key}.options"):
            if variant.options and variant.whole_process:
                raise ValueError("`mfibench mine` takes none, so neither does whole_process")
            if variant.options:
                algorithm.miner(variant.options)
    for key, program in study.programs.items():
        if not shutil.which(program.command[0]):
            raise ValueError(f"programs.{key}.command: {program.command[0]} is not an executable")
        if program.original_of is not None:
            with under_key(f"programs.{key}.original_of"):
                mfimine.find_algorithm(program.original_of)
    # A study's own name hides a plug-in's, so that installing a package breaks no study.
    taken = [algorithm.name for algorithm in mfimine.algorithms() if algorithm.built_in]
    for table, names in (("variants", study.variants), ("programs", study.programs)):
        for name in names:
            if name in taken:
                raise ValueError(f"{table}.{name}: another algorithm has that name")
            taken.append(name)


def _one_of(key: str, name: str, choices: list[str]) -> None:
    if name not in choices:
        close = difflib.get_close_matches(name, choices, n=1)
        advice = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"
        raise ValueError(f"{key}: {name!r} is not defined; {advice}")


@contextmanager
def under_key(key: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, OSError) as error:
        raise ValueError(f"{key}: {error}") from None
