import sys
from types import SimpleNamespace

import pytest

from mfibench.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Run `mfibench` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mfibench", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(status=exit.value.code, out=out, err=err)

    return run
