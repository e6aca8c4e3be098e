"""Reading a study file, and filling in what it leaves unsaid."""

import logging
import re
import tomllib
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import mfimine
from mfibench.studies.mistakes import check_names, describe, existing_algorithm, under_key
from mfibench.studies.names import resolved
from mfibench.studies.schema import Figure, Study

BUILT_IN = Path(__file__).parent


def built_in_studies() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def load_study(name: str) -> Study:
    """A built-in study by its name, or a TOML file by its path."""
    path = _find(name, Path())
    table = {"name": path.stem, **_read(path, ())}
    try:
        study = Study.model_validate(table)
        if not re.fullmatch(r"\w[\w .+-]*", study.name):
            raise ValueError(f"name: {study.name!r} cannot name a file of results")
        study = _with_figures(_with_all_algorithms(_anchored(study, path.parent.absolute())))
        check_names(study)
    except ValidationError as error:
        raise ValueError(f"{path}: {describe(error)}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return study


def _find(name: str, folder: Path) -> Path:
    if name in built_in_studies():
        return BUILT_IN / f"{name}.toml"
    if not (folder / name).is_file():
        choices = ", ".join(built_in_studies())
        hint = f" Did you mean {name}.toml?" * (folder / f"{name}.toml").is_file()
        raise FileNotFoundError(
            f"The study {name!r} is neither a file nor one of: {choices}.{hint}"
        )
    return folder / name


def _read(path: Path, extenders: tuple[Path, ...]) -> dict[str, Any]:
    """The file's tables, laid over those of the study that it extends."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
    if "extends" not in table:
        return table
    with under_key(f"{path}: extends"):
        base = _find(str(table.pop("extends")), path.parent)
        if base.resolve() in extenders:
            raise ValueError("a study cannot extend itself")
        if base.parent.resolve() not in (BUILT_IN.resolve(), path.parent.resolve()):
            raise ValueError("name a built-in study, or a file in the same folder")
    inherited = _read(base, (*extenders, base.resolve()))
    inherited.pop("name", None)
    return dict(_merged(inherited, table))


def _merged(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merged(base.get(key), value) for key, value in over.items()}


def _anchored(study: Study, folder: Path) -> Study:
    """The study with its relative paths taken from `folder`."""

    algorithm = partial(resolved, folder=folder)

    def argument(word: str) -> str:
        path = folder / (Path(word).expanduser() if word.startswith("~/") else word)
        return str(path) if len(word) < 256 and path.is_file() else word

    study = study.model_copy(deep=True)
    for names in _name_lists(study).values():
        names[:] = map(algorithm, names)
    for key, variant in study.variants.items():
        study.variants[key] = variant.model_copy(update={"algorithm": algorithm(variant.algorithm)})
    for program in study.programs.values():
        program.command[:] = map(argument, program.command)
    for key, dataset in study.datasets.items():
        if dataset.path is not None:
            path = folder / Path(dataset.path).expanduser()
            study.datasets[key] = dataset.model_copy(update={"path": str(path)})
    return study


def _name_lists(study: Study) -> dict[str, list[str]]:
    """Every list of algorithms that must exist, by its key."""
    lists = {"algorithms": study.algorithms, "add": study.add}
    for key, grid in study.grids.items():
        lists |= {f"grids.{key}.algorithms": grid.algorithms, f"grids.{key}.add": grid.add}
    return lists


def _with_all_algorithms(study: Study) -> Study:
    """A variant or program that no list names runs in every grid."""
    lists = _name_lists(study)
    own = [*study.variants, *study.programs]
    for key, names in lists.items():
        for name in names:
            if name not in own:
                with under_key(key):
                    existing_algorithm(name)
    works = cache(_works)
    for grid in study.grids.values():
        grid.add.extend(filter(works, [*study.if_installed, *grid.if_installed]))
    unlisted = [name for name in own if not any(name in names for names in lists.values())]
    return study.with_algorithms([*study.add, *unlisted])


def _works(name: str) -> bool:
    if all(algorithm.name != name for algorithm in mfimine.algorithms()):
        return False
    try:
        mfimine.find_algorithm(name).miner({})
    except ValueError as error:
        logging.getLogger("mfibench").warning("Leaving out %s: %s", name, error)
        return False
    return True


def _with_figures(study: Study) -> Study:
    """A grid that no figure shows gets the usual ones."""
    figures = dict(study.figures)
    for key, grid in study.grids.items():
        if all(key not in figure.grid for figure in study.figures.values()):
            suffix = "" if len(study.grids) == 1 else "-" + re.sub(r"\W", "_", key)
            sampled = len(grid.fractions) > 1
            for kind in ["scalability"] if sampled else ["itemsets", "runtime", "memory"]:
                figures.setdefault(kind + suffix, Figure(grid=[key]))
    return study.model_copy(update={"figures": figures})
