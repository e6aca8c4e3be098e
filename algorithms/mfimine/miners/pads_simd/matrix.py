"""A node's transactions as a bit matrix: one row of misses for each candidate.

Rows are read a vector at a time, past their ends if they are short, so each read is masked with a
bitmap of the transactions that are *alive*, which is zero past the end. If the matrix is weighted,
one more row says for each half word that its bits stand for `2 ** exponent` transactions each.
"""

from typing import NamedTuple

from mfimine.kernels.bits import extract_bits, popcount
from mfimine.kernels.jit import step
from mfimine.miners.pads_simd.child import PRUNED, admit, first_lanes
from mfimine.miners.pads_simd.spans import Span
from mfimine.miners.pads_simd.state import Candidates, Child, Counts
from mfimine.miners.pads_simd.vectors import (
    BLOCK,
    LANES,
    Vector,
    everywhere,
    fold,
    lane_numbers,
    load,
    only,
    repeat_four_words,
    repeat_two_words,
    store,
    total,
    word_ones,
)


class Matrix(NamedTuple):
    words: Span
    size: int  # rows, without the exponents
    width: int  # words in use in a row
    stride: int  # words from row to row
    weighted: bool


@step
def stride_for(width: int, weighted: bool) -> int:
    """Whole vectors, or a half or a quarter of one."""
    if weighted or width > 4:
        return max(BLOCK, (width + BLOCK - 1) & -BLOCK)
    return 4 if width > 2 else 2


@step
def extent(size: int, stride: int) -> int:
    """The words to set aside for a matrix. Rows are read sixteen at a time, even past the last."""
    return (size + LANES) * stride + 2 * BLOCK


@step
def row_of(matrix: Matrix, place: int) -> Span:
    return matrix.words + place * matrix.stride


@step
def weigh(matrix: Matrix, bits: Vector, word: int) -> Vector:
    """The transactions that `bits` stand for, word by word, if they start at `word` of a row."""
    ones = word_ones(bits)
    return ones << load(row_of(matrix, matrix.size), word) if matrix.weighted else ones


@step
def survivors(matrix: Matrix, branch: int, alive: Span) -> None:
    """Set `alive` to the transactions that hold the candidate `branch`."""
    for word in range(0, matrix.width, BLOCK):
        in_use = first_lanes(2 * (matrix.width - word))
        store(alive, word, only(~load(row_of(matrix, branch), word), in_use))


@step
def count_row(matrix: Matrix, place: int, alive: Span) -> int:
    """The misses in one row among the transactions that are alive."""
    row, ones = row_of(matrix, place), everywhere(0)
    for word in range(0, matrix.width, BLOCK):
        ones += weigh(matrix, load(row, word) & load(alive, word), word)
    return int(total(ones))


@step
def count_rows(matrix: Matrix, first: int, alive: Span) -> Vector:
    """`count_row` for the sixteen rows from `first`, with one shared reduction."""
    rows = row_of(matrix, first)
    if matrix.stride == 2:
        return _count_four_vectors(rows, repeat_two_words(load(alive, 0)))
    if matrix.stride == 4:
        mask = repeat_four_words(load(alive, 0))
        return fold(_count_four_vectors(rows, mask), _count_four_vectors(rows + 4 * BLOCK, mask))
    earlier = later = before_last = last = everywhere(0)
    for place in range(first, first + LANES, 4):
        earlier, later, before_last, last = later, before_last, last, everywhere(0)
        if place < matrix.size:
            last = _count_four_rows(matrix, place, alive)
    return fold(fold(earlier, later), fold(before_last, last))


@step
def _count_four_vectors(words: Span, mask: Vector) -> Vector:
    a, b = word_ones(load(words, 0) & mask), word_ones(load(words, BLOCK) & mask)
    c, d = word_ones(load(words, 2 * BLOCK) & mask), word_ones(load(words, 3 * BLOCK) & mask)
    return fold(fold(a, b), fold(c, d))


@step
def _count_four_rows(matrix: Matrix, first: int, alive: Span) -> Vector:
    rows, stride = row_of(matrix, first), matrix.stride
    a = b = c = d = everywhere(0)
    for word in range(0, matrix.width, BLOCK):
        mask = load(alive, word)
        a += weigh(matrix, load(rows, word) & mask, word)
        b += weigh(matrix, load(rows, word + stride) & mask, word)
        c += weigh(matrix, load(rows, word + 2 * stride) & mask, word)
        d += weigh(matrix, load(rows, word + 3 * stride) & mask, word)
    return fold(fold(a, b), fold(c, d))


@step
def count_candidates(
    matrix: Matrix,
    candidates: Candidates,
    branch: int,
    alive: Span,
    slack: int,
    child: Child,
    counts: Counts,
) -> Counts:
    """Admit every candidate that is frequent with `branch`, first those that may prune."""
    first = branch & -LANES
    for _ in range(0, matrix.size, LANES):
        misses = load(candidates.fixed, first) + count_rows(matrix, first, alive)
        frequent = (misses <= slack) & first_lanes(matrix.size - first)
        places, items = lane_numbers() + first, load(candidates.items, first)
        counts = admit(child, counts, branch, places, items, misses, frequent)
        if counts.tail == PRUNED.tail:
            break
        first = first + LANES if first + LANES < matrix.size else 0
    return counts


@step
def contested(matrix: Matrix, places: Span, counts: Counts, alive: Span, keep: Span) -> int:
    """Mark in `keep` the transactions that the child needs bits for, and give the bits needed.

    Only taking a tail item can lose a transaction, and that changes other counts only if another
    candidate misses it too. Each remaining miss is a constant of its candidate.
    """
    kept = everywhere(0)
    for word in range(0, matrix.width, BLOCK):
        by_tail = by_two = everywhere(0)
        for k in range(counts.tail):
            row = load(row_of(matrix, places[k]), word)
            by_two |= by_tail & row
            by_tail |= row
        for k in range(counts.tail, counts.tail + counts.excluded):
            by_two |= by_tail & load(row_of(matrix, places[k]), word)
        by_two &= load(alive, word)
        store(keep, word, by_two)
        kept += word_ones(by_two)
    if not matrix.weighted:
        return int(total(kept))
    exponents, bits = row_of(matrix, matrix.size), 0
    for word in range(matrix.width):
        bits = _next_bit(exponents, word, bits) + popcount(keep[word])
    return bits


@step
def _next_bit(exponents: Span, word: int, bits: int) -> int:
    """Where the kept bits of `word` go. Those of different weights never share a word."""
    return (bits + 63) & -64 if word and exponents[word] != exponents[word - 1] else bits


@step
def squeeze(matrix: Matrix, places: Span, keep: Span, to: Matrix) -> None:
    """Copy the given rows, with only the transactions in `keep`."""
    for word in range(0, (to.size + 1) * to.stride, BLOCK):
        store(to.words, word, everywhere(0))
    exponents, new_exponents, bits = row_of(matrix, matrix.size), row_of(to, to.size), 0
    for word in range(matrix.width):
        if matrix.weighted:
            bits = _next_bit(exponents, word, bits)
        mask = keep[word]
        if mask == 0:
            continue
        source, target, shift = matrix.words + word, to.words + (bits >> 6), bits & 63
        if shift + popcount(mask) <= 64:
            for k in range(to.size):
                target[k * to.stride] |= (
                    extract_bits(source[places[k] * matrix.stride], mask) << shift
                )
        else:
            for k in range(to.size):
                kept = extract_bits(source[places[k] * matrix.stride], mask)
                target[k * to.stride] |= kept << shift
                target[k * to.stride + 1] = kept >> (64 - shift) & ((1 << shift) - 1)
        if matrix.weighted:
            new_exponents[bits >> 6] = exponents[word]
            new_exponents[(bits + popcount(mask) - 1) >> 6] = exponents[word]
        bits += popcount(mask)


@step
def probe(
    matrix: Matrix, fixed: Span, child: Child, tail: int, alive: Span, slack: int
) -> tuple[int, int]:
    """Find a key pattern: take each tail item, fewest misses first, that still fits the slack.

    This is Figure 3.3 of the thesis. The key pattern moves to the front of the tail (3.4), and
    `alive` shrinks to its transactions. The result is its length and the slack that it leaves.
    """
    key = rest = 0
    for k in range(tail):
        place, misses = child.places[k], child.misses[k]
        lost = fixed[place] + count_row(matrix, place, alive) if k else misses
        if lost <= slack:
            for word in range(0, matrix.width, BLOCK):
                store(alive, word, load(alive, word) & ~load(row_of(matrix, place), word))
            slack -= lost
            child.places[key], child.misses[key] = place, misses
            key += 1
        else:
            child.spare_places[rest], child.spare_misses[rest] = place, misses
            rest += 1
    for k in range(rest):
        child.places[key + k], child.misses[key + k] = child.spare_places[k], child.spare_misses[k]
    return key, slack


@step
def any_fits(
    matrix: Matrix, fixed: Span, places: Span, count: int, alive: Span, slack: int
) -> bool:
    """Whether one of these candidates is frequent among the transactions that are alive."""
    for k in range(count):
        if fixed[places[k]] + count_row(matrix, places[k], alive) <= slack:
            return True
    return False


@step
def set_fixed(matrix: Matrix, candidates: Candidates, scratch: Span) -> None:
    """Work out how many of each candidate's misses have no bit in the matrix."""
    for word in range(0, matrix.stride, BLOCK):
        store(scratch, word, everywhere(-1))
    for first in range(0, matrix.size, LANES):
        with_bits = count_rows(matrix, first, scratch)
        store(candidates.fixed, first, load(candidates.misses, first) - with_bits)
