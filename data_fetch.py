"""Download the benchmark datasets: `python data_fetch.py [NAME...]` is `mfibench data fetch`."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    python = Path(sys.executable)
    if not find_spec("mfibench"):
        python = Path(__file__).with_name(".venv") / "bin" / "python"  # the one that `make` sets up
    if not python.exists():
        print("Install mfibench first, with `pip install .` or `make report`.", file=sys.stderr)
        sys.exit(2)
    os.execv(python, [python, "-m", "mfibench", "data", "fetch", *sys.argv[1:]])
