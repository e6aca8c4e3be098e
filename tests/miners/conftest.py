import os
import subprocess
import sys

import pytest

import mfimine
from mfibench.datasets import load_dataset

BUILT_IN = [algorithm.name for algorithm in mfimine.algorithms() if algorithm.built_in]


@pytest.fixture(params=BUILT_IN)
def algorithm(request):
    """The name of each built-in miner."""
    return request.param


@pytest.fixture(params=[name for name in BUILT_IN if name != "hbmfi-lp"])
def depth_first(request):
    """The name of each built-in miner that does not visit every frequent itemset."""
    return request.param


@pytest.fixture(scope="session")
def chess():
    return load_dataset("chess")


@pytest.fixture
def python():
    """Run a new interpreter with these arguments and environment variables. It has to succeed."""

    def run(*arguments, **variables):
        process = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process

    return run
