"""Importing a plug-in, and saying in one line why it failed."""

import hashlib
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any


class PluginError(ValueError):
    """A plug-in could not be loaded, failed, or answered in the wrong form."""


@contextmanager
def blamed(what_happened: str) -> Iterator[None]:
    """Turn a failure of foreign code into a PluginError that names its line."""
    try:
        yield
    except (PluginError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(
            f"{what_happened}: {type(error).__name__}: {error}{_place_of(error)}"
        ) from error


def _place_of(error: BaseException) -> str:
    ours = (str(Path(__file__).parent), pkgutil.__file__, "<")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    if not theirs or isinstance(error, SyntaxError | ImportError):
        return ""
    return f" ({theirs[-1].filename}, line {theirs[-1].lineno})"


def file_of(target: str) -> Path | None:
    """The file that `path/to/file.py:Name` names, or None if `target` has another form."""
    place = target.rpartition(":")[0]
    return Path(place).expanduser() if place.endswith(".py") else None


def resolve(name: str, target: str) -> Any:
    """The object that `module:Name` or `path/to/file.py:Name` names."""
    file, attribute = file_of(target), target.rpartition(":")[2]
    if file and not file.is_file():
        raise PluginError(f"{name} cannot be loaded: there is no file {file}.")
    with blamed(f"{name} cannot be loaded"):
        if file is None:
            return pkgutil.resolve_name(target)
        module = _import_file(file.resolve())
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        defined = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "") == module.__name__
        ]
        raise PluginError(
            f"{file} defines no {attribute!r}. It defines: {', '.join(defined) or 'nothing'}."
        ) from None


def _import_file(file: Path) -> ModuleType:
    """Import `file` once for each version of its text, so that an edit needs no restart."""
    source = file.read_bytes()
    name = f"{file.stem.replace('.', '_')}_{hashlib.sha256(bytes(file) + source).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None  # the file's name ends in .py
        if str(file.parent) not in sys.path:
            sys.path.append(str(file.parent))  # it may import its neighbours, as a script can
        module = sys.modules[name] = module_from_spec(spec)  # where numba's cache looks for it
        try:
            exec(compile(source, file, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
