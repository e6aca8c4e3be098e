"""Every miner on the papers' worked examples, and on inputs that trip other miners up."""

import json
from collections import Counter

import pytest

import mfimine
from mfibench.conformance.cases import EDGE_CASES, WORKED_EXAMPLES
from mfibench.conformance.reference import brute_force

TWO_SIZES = [[1, 2, 3]] * 2 + [[4, 5]] * 2
HUGE, LARGE = 2**62, 4_000_000_000

# name: rows, options, answer
CASES = {
    "a share that floats round up": (
        [[1, 2]] * 7 + [[3]] * 93,
        {"min_support": 0.07},
        [([1, 2], 7), ([3], 93)],
    ),
    "a share of one half": ([[1], [1], [2], [2]], {"min_support": 0.5}, [([1], 2), ([2], 2)]),
    "a share of one": ([[1], [2]], {"min_support": 1.0}, []),
    "empty rows count in a share": ([[1], [1], [], []], {"min_support": 0.6}, []),
    "only empty rows": ([[], []], {"min_count": 1}, []),
    "a repeat in a row counts once": ([[1, 1], [2], [2]], {"min_count": 2}, [([2], 2)]),
    "huge item numbers": (
        [[7, LARGE, HUGE], [7, HUGE], [LARGE]],
        {"min_count": 2},
        [([7, HUGE], 2), ([LARGE], 2)],
    ),
    "max_length never shortens": (TWO_SIZES, {"min_count": 2, "max_length": 2}, [([4, 5], 2)]),
    "min_length": (TWO_SIZES, {"min_count": 2, "min_length": 3}, [([1, 2, 3], 2)]),
    "containing": (
        [[1, 2, 3], [3, 4], [5]] * 2,
        {"min_count": 2, "containing": [3]},
        [([1, 2, 3], 2), ([3, 4], 2)],
    ),
    "containing an unknown label": (TWO_SIZES, {"min_count": 1, "containing": [9]}, []),
}


def assert_gives(answer, rows, **options):
    expected = Counter((frozenset(items), count) for items, count in answer)
    assert Counter(mfimine.mine(rows, **options)) == expected
    assert Counter(mfimine.stream(rows, **options)) == expected
    assert mfimine.count(rows, **options) == len(expected)


@pytest.mark.parametrize("case", WORKED_EXAMPLES + EDGE_CASES, ids=lambda case: case.name)
def test_small_inputs(algorithm, case):
    answer = case.answer or brute_force(case.rows, case.min_count)
    rows = mfimine.load(case.rows)
    assert_gives(answer.items(), rows, min_count=case.min_count, algorithm=algorithm)


@pytest.mark.parametrize("name", CASES)
def test_thresholds_labels_and_filters(algorithm, name):
    rows, options, answer = CASES[name]
    assert_gives(answer, rows, algorithm=algorithm, **options)


def test_reference_cases(algorithm, shared):
    cases = json.loads((shared / "cases" / "mining.json").read_text())
    assert cases
    for case in cases:
        assert_gives(case["expect"], case["rows"], algorithm=algorithm, **case["options"])


@pytest.mark.parametrize("length", [30, 300, 1500])
def test_two_equal_long_rows(depth_first, length):
    row = list(range(length))
    assert_gives([(row, 2)], [row, row], min_count=2, algorithm=depth_first)


@pytest.mark.parametrize("short_rows", [0, 100], ids=["dense", "sparse"])
def test_overlapping_rows_of_1500_items(depth_first, short_rows):
    first, second = list(range(1500)), list(range(700, 2200))
    rows = [first, second] * 2 + [[0]] * short_rows
    assert_gives([(first, 2), (second, 2)], rows, min_count=2, algorithm=depth_first)


def test_nested_rows_of_up_to_1500_items(depth_first):
    """No two items have the same support, so none can be merged with another."""
    rows = mfimine.load([list(range(length)) for length in range(1, 1501)])
    assert_gives([(range(1499), 2)], rows, min_count=2, algorithm=depth_first)


@pytest.mark.parametrize(
    ("threshold", "error", "message"),
    [
        ({"min_support": 5}, ValueError, "use min_count"),
        ({"min_support": 0}, ValueError, "above 0"),
        ({"min_support": -1}, ValueError, "above 0"),
        ({"min_support": float("nan")}, ValueError, "not nan"),
        ({"min_support": "0.5"}, TypeError, "must be a number"),
        ({"min_count": 0}, ValueError, "at least 1"),
        ({"min_count": 0.5}, TypeError, "whole number"),
        ({"min_support": 0.5, "min_count": 2}, ValueError, "exactly one"),
        ({}, ValueError, "exactly one"),
    ],
)
@pytest.mark.parametrize("call", [mfimine.mine, mfimine.count, mfimine.stream])
def test_bad_thresholds(call, threshold, error, message):
    with pytest.raises(error, match=message):
        call(TWO_SIZES, **threshold)
