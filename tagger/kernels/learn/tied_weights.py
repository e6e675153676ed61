"""Weights that several labels share, kept in spare columns after the labels' own.

A word seen only as E-PER then also speaks for S-PER: score[y] = own[y] + TYPE_SCALE type[y] + opens[y] + closes[y].
"""

import numpy as np

from tagger.kernels.features.program import record
from tagger.kernels.jit import inline, kernel
from tagger.support.arrays import Array, Floats

TIE = record(label="u4", type="u4", opens="u4", closes="u4")  # A label, and the three columns that it shares.
TYPE_SCALE = np.float32(1.5)


@inline
def expand(ties: Array, scores: Floats, row: int, count: int) -> None:
    """Move the shared columns' scores onto the `count` labels."""
    line = scores[row]
    for tie in ties:
        line[tie.label] += TYPE_SCALE * line[tie.type] + line[tie.opens] + line[tie.closes]
    for column in range(count, len(line) if len(ties) else 0):
        line[np.uint64(column)] = 0


@inline
def gather(ties: Array, gradients: Floats, row: int) -> None:
    """The transpose of `expand`: the shared columns' gradient from the labels'."""
    line = gradients[row]
    for tie in ties:
        line[tie.type] += TYPE_SCALE * line[tie.label]
        line[tie.opens] += line[tie.label]
        line[tie.closes] += line[tie.label]


@kernel
def untie(ties: Array, weights: Floats, count: int) -> None:
    for row in range(len(weights)):
        expand(ties, weights, row, count)
