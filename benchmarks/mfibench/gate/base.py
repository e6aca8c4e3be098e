"""Choosing the base commit, and unpacking its mining library."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from mfibench.datasets.catalogue import cache_folder

LIBRARY = "algorithms"
MAIN_BRANCHES = ("refs/heads/main", "refs/remotes/origin/main")


class NoBaseError(Exception):
    """There is nothing to compare with. The message says why."""


class Base(NamedTuple):
    root: Path
    commit: str
    chosen_as: str

    def __str__(self) -> str:
        return f"{self.commit[:8]} ({self.chosen_as})"

    def read(self, file: Path) -> str:
        """The text of a file in this commit; empty if it has none."""
        return _git(self.root, "show", f"{self.commit}:{file.as_posix()}")

    def library(self) -> Path:
        """A folder with this commit's `mfimine`.

        It is named after its content and never rewritten, because numba reuses machine code only
        for sources of the same path and file time.
        """
        if not _resolve(self.root, f"{self.commit}:{LIBRARY}/mfimine/__init__.py"):
            raise NoBaseError(f"{self} is older than the miners")
        tree = _resolve(self.root, f"{self.commit}:{LIBRARY}")
        folder = cache_folder().absolute() / "gate" / tree
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                archive, unpacked = Path(scratch, "library.zip"), Path(scratch, tree)
                _git(self.root, "archive", f"--output={archive}", tree)
                with ZipFile(archive) as files:
                    files.extractall(unpacked)
                try:
                    unpacked.rename(folder)
                except OSError:
                    if not folder.exists():  # else another gate was first
                        raise
        return folder


def find_base(root: Path, name: str | None) -> Base:
    """The commit `name`; by default the merge base with main, or on main the parent."""
    if not (root / ".git").exists():
        raise NoBaseError("this is not a git clone")
    if not (head := _resolve(root, "HEAD^{commit}")):
        raise ValueError(f"git cannot read the current commit in {root}. Try `git log` there.")
    shallow = _git(root, "rev-parse", "--is-shallow-repository") == "true"
    if name:
        commit, chosen_as = _resolve(root, f"{name}^{{commit}}"), name
        if not commit and not shallow:
            raise ValueError(f"{name!r} is not a commit of this clone.")
    else:
        commit, chosen_as = _default(root, head)
    if not commit:
        raise NoBaseError(f"this {'shallow ' * shallow}clone does not have {chosen_as}")
    return Base(root, commit, chosen_as)


def _default(root: Path, head: str) -> tuple[str, str]:
    branch = _git(root, "branch", "--show-current")
    mains = [name for name in MAIN_BRANCHES if _resolve(root, name)]
    if mains and branch != "main":
        fork = _git(root, "merge-base", head, *mains)
        # A detached, unchanged checkout of one of main's commits counts as being on main.
        if branch or fork != head or _git(root, "status", "--porcelain", "--", LIBRARY):
            return fork, "the merge base with main"
    return _resolve(root, "HEAD^"), "the parent commit"


def _resolve(root: Path, name: str) -> str:
    return _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name)


def _git(root: Path, *arguments: str) -> str:
    """What git prints, or nothing if it fails."""
    done = subprocess.run(["git", "-C", root, *arguments], capture_output=True, encoding="utf-8")
    return "" if done.returncode else done.stdout.strip()
