"""Between a vector of parameters and the dense tables that the gradient is computed in.

A table may lack the last label's column. Only differences between a token's scores matter, so that label's weight is
taken off all the others; and a feature's gradient sums to zero over the labels, which gives the missing one.
"""

from tagger.arrays import Array, Floats
from tagger.kernels.jit import kernel
from tagger.kernels.vectors import LANES, lane_sum, load, splat, store


@kernel
def place(point: Floats, features: Array, labels: Array, first: int, end: int, weights: Floats) -> None:
    """Parameter k is the weight of features[k] for labels[k]. They are in order, and first to end are whole rows."""
    width = weights.shape[1]
    for k in range(first, end):
        row = features[k]
        if labels[k] == width:  # It is the last of its row.
            for column in range(0, width, LANES):
                store(weights, row, column, -point[k])
            other = k - 1
            while other >= first and features[other] == row:
                weights[row, labels[other]] = point[other] - point[k]
                other -= 1
        else:
            weights[row, labels[k]] = point[k]


@kernel
def collect(gradient: Floats, features: Array, labels: Array, out: Floats) -> None:
    """Read the parameters' gradient from the table, and clear the table."""
    width = gradient.shape[1]
    for k in range(len(features)):
        row, label, total = features[k], labels[k], splat(gradient, 0)
        out[k] = gradient[row, min(label, width - 1)]
        if label == width:
            for column in range(0, width, LANES):
                total += load(gradient, row, column)
            out[k] = -lane_sum(total)
        if k + 1 == len(features) or features[k + 1] != row:
            for column in range(0, width, LANES):
                store(gradient, row, column, 0)
