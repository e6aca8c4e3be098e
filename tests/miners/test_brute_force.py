"""Every miner against a twin that anyone can read."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mfimine

MINERS = [a.name for a in mfimine.algorithms() if a.target.startswith("mfimine.miners.")]


def brute_force(rows, min_count):
    holders = {}
    for number, row in enumerate(rows):
        for item in row:
            holders[item] = holders.get(item, 0) | 1 << number
    frequent = {frozenset(): (1 << len(rows)) - 1}
    for item, has in holders.items():
        for itemset, shared in list(frequent.items()):
            if (shared & has).bit_count() >= min_count:
                frequent[itemset | {item}] = shared & has
    return {
        itemset: shared.bit_count()
        for itemset, shared in frequent.items()
        if itemset and not any(itemset | {item} in frequent for item in holders.keys() - itemset)
    }


@st.composite
def problems(draw):
    """Small hand-sized inputs, and seeded ones that are tall, wide, skewed or repetitive."""
    if draw(st.booleans()):
        rows = draw(st.lists(st.sets(st.integers(0, 8)), max_size=14))
        return [sorted(row) for row in rows], draw(st.integers(1, 5))
    rng = random.Random(draw(st.integers(0, 10**6)))
    n_rows = rng.choice([20, 70, 200, 700, 2500])
    if rng.random() < 0.6:
        odds = [rng.choice([0.1, 0.5, 0.8, 0.95, 1]) for _ in range(rng.randint(3, 12))]
        rows = [[i for i, p in enumerate(odds) if rng.random() < p] for _ in range(n_rows)]
        min_count = rng.randint(1, n_rows // 2)
    else:
        items = range(rng.choice([20, 80, 300]))
        odds = [1 / (1 + item) ** rng.choice([0, 1]) for item in items]
        rows = [rng.choices(items, odds, k=rng.randint(0, 7)) for _ in range(min(n_rows, 200))]
        min_count = rng.randint(1, 4)
    return rows + rng.choices(rows, k=rng.choice([0, len(rows)])), min_count


def assert_right(algorithm, rows, min_count):
    found = list(mfimine.mine(rows, min_count=min_count, algorithm=algorithm))
    expected = brute_force(rows, min_count)
    assert dict(found) == expected
    assert len(found) == len(expected)


@pytest.mark.parametrize("algorithm", MINERS)
@settings(max_examples=100)
@given(problems())
def test_agrees_with_brute_force(algorithm, problem):
    assert_right(algorithm, *problem)


@pytest.mark.parametrize("algorithm", MINERS)
@pytest.mark.usefixtures("tiny_arenas")
@settings(max_examples=50)
@given(problems())
def test_agrees_when_paused_at_every_step(algorithm, problem):
    assert_right(algorithm, *problem)
