"""Small operations on rows of scores or weights. Those that use vectors need rows padded to a multiple of LANES."""

import math
from typing import Any

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import LANES, exp, lane_max, lane_sum, lanes_above, load, lowest_bit, maximum, splat, store
from tagger.support.arrays import Array, Floats, Offsets


@inline
def row_max(matrix: Floats, row: int) -> Any:
    top = load(matrix, row, 0)
    for column in range(LANES, matrix.shape[1], LANES):
        top = maximum(top, load(matrix, row, column))
    return lane_max(top)


@inline
def best_of_sum(a: Floats, a_row: int, b: Floats, b_row: int) -> int:
    """The first y at which a[a_row, y] + b[b_row, y] is largest."""
    tops = load(a, a_row, 0) + load(b, b_row, 0)
    for column in range(LANES, a.shape[1], LANES):
        tops = maximum(tops, load(a, a_row, column) + load(b, b_row, column))
    top, best = splat(a, lane_max(tops)), 0
    for column in range(a.shape[1] - LANES, -1, -LANES):
        reached = ~lanes_above(top, load(a, a_row, column) + load(b, b_row, column)) & ((1 << LANES) - 1)
        best = column + lowest_bit(reached) if reached else best
    return best


@inline
def normalise(scores: Floats, row: int, count: int, flatten: bool) -> float:
    """Shift the row so that its maximum is 0, and return the logarithm of the sum of its exponentials."""
    divisor = 1.0
    if flatten:
        for label in range(count):
            divisor = max(divisor, abs(scores[row, label]))
    for label in range(count, scores.shape[1]):
        scores[row, label] = -np.inf
    top, total = row_max(scores, row), splat(scores, 0)
    for column in range(0, scores.shape[1], LANES):
        shifted = (load(scores, row, column) - top) / divisor
        store(scores, row, column, shifted)
        total += exp(shifted)
    return math.log(np.float64(lane_sum(total)))


@inline
def copy_row(source: Floats, source_row: int, target: Floats, target_row: int) -> None:
    for column in range(0, source.shape[1], LANES):
        store(target, target_row, column, load(source, source_row, column))


@inline
def copy_rows(source: Floats, target: Floats, count: int) -> None:
    for row in range(count):
        copy_row(source, row, target, row)


@kernel
def highest(scores: Floats, chosen: Array) -> None:
    """Each row of `chosen` gets the columns of that row's highest scores, best first. By insertion."""
    last = chosen.shape[1] - 1
    for row in range(len(scores)):
        line, best, bar = scores[row], chosen[row], scores[row, 0]
        for column in range(len(line)):
            if column <= last or line[column] > bar:
                place = min(column, last)
                while place and line[best[place - 1]] < line[column]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = column
                bar = line[best[min(column, last)]]


@kernel
def keep_above(dense: Floats, threshold: float, offsets: Offsets, labels: Array, weights: Floats) -> None:
    """Write the weights larger in size than `threshold`, as far as they fit, and the offsets of all."""
    size = 0
    for row in range(len(dense)):
        for column in range(0, dense.shape[1], LANES):
            block = load(dense, row, column)
            kept = lanes_above(maximum(block, block * -1), threshold)
            while kept:
                if size < len(labels):
                    labels[size], weights[size] = column + lowest_bit(kept), dense[row, column + lowest_bit(kept)]
                size, kept = size + 1, kept & (kept - 1)
        offsets[row + 1] = size
