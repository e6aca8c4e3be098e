"""Every miner against a twin that anyone can read."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mfimine
from mfibench.conformance.reference import brute_force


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


@settings(max_examples=100)
@given(problems())
def test_agrees_with_brute_force(algorithm, problem):
    assert_right(algorithm, *problem)


@pytest.mark.usefixtures("tiny_arenas")
@settings(max_examples=50)
@given(problems())
def test_agrees_when_paused_at_every_step(algorithm, problem):
    assert_right(algorithm, *problem)


@settings(max_examples=60)
@given(
    problems(),
    st.integers(1, 4),
    st.none() | st.integers(0, 3),
    st.sets(st.integers(0, 5), max_size=2),
    st.none() | st.integers(0, 6),
)
def test_filters_and_limit_select_from_the_whole_answer(
    algorithm, problem, min_length, span, containing, limit
):
    rows, min_count = problem
    max_length = None if span is None else min_length + span
    wanted = {
        items: count
        for items, count in brute_force(rows, min_count).items()
        if min_length <= len(items) <= (max_length or len(items)) and containing <= items
    }
    result = mfimine.mine(
        rows,
        min_count=min_count,
        algorithm=algorithm,
        min_length=min_length,
        max_length=max_length,
        containing=containing,
        limit=limit,
    )
    kept = len(wanted) if limit is None else min(limit, len(wanted))
    assert dict(result).items() <= wanted.items()
    assert len(result) == len(dict(result)) == kept
    assert result.truncated == (kept < len(wanted))
