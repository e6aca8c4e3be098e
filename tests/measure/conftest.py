import sys
import time
from textwrap import dedent

import psutil
import pytest

from mfibench.datasets import CATALOGUE

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("MFIBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("MFIBENCH_MIRROR", raising=False)
    for name, entry in list(CATALOGUE.items()):
        monkeypatch.setitem(CATALOGUE, name, entry._replace(mirrors=()))


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return write


@pytest.fixture
def wait_for():
    def wait_for(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return found

    return wait_for


@pytest.fixture
def alive():
    def alive(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return alive
