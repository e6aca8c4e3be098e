"""Every miner on real and generated data that is too large for brute force."""

from functools import cache

import pytest

import mfimine
from mfibench.datasets import known_answers, quest

load = cache(mfimine.load)


def assert_known(database, name, min_count, algorithm):
    answer, _ = mfimine.fingerprint(database, min_count=min_count, algorithm=algorithm)
    assert answer == known_answers()[name, min_count]


@pytest.mark.parametrize("min_count", [2877, 2557, 2238])
def test_chess(algorithm, chess, min_count):
    assert_known(chess, "chess", min_count, algorithm)


def test_chess_at_lower_support(depth_first, chess):
    assert_known(chess, "chess", 1598, depth_first)


@pytest.mark.usefixtures("tiny_arenas")
def test_chess_when_paused_at_every_step(depth_first, chess):
    assert_known(chess, "chess", 1918, depth_first)


@pytest.mark.parametrize(
    ("name", "min_count"),
    [("mushroom", 2438), ("connect", 66206), ("pumsb_star", 19619), ("retail", 882)],
)
def test_reference_datasets(algorithm, shared, name, min_count):
    assert_known(load(shared / "data" / f"{name}.dat.gz"), name, min_count, algorithm)


@cache
def baskets():
    return quest(rows=3000, items=500, mean_length=8, patterns=200, pattern_length=4, seed=1)


def test_miners_agree_on_sparse_baskets(algorithm):
    """The witness is the miner that prunes nothing, or another if that one is under test."""
    witness = "lcm" if algorithm == "hbmfi-lp" else "hbmfi-lp"
    answer, _ = mfimine.fingerprint(baskets(), min_count=6, algorithm=algorithm)
    expected, _ = mfimine.fingerprint(baskets(), min_count=6, algorithm=witness)
    assert answer == expected
    assert answer.itemsets > 1000
