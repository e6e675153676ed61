"""Small operations on rows of scores, which are padded to a multiple of LANES."""

from typing import Any

from tagger.arrays import Floats
from tagger.kernels.jit import inline
from tagger.kernels.vectors import LANES, lane_max, lanes_above, load, lowest_bit, maximum, splat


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
