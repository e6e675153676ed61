"""Between a vector of parameters and the tables of rows that the gradient is computed in.

Parameter numbers[k] is the weight in rows[k] for labels[k], and they are in order of row, then label.

A table may lack the last label's column. Only differences between a token's scores matter, so that label's weight is
taken off all the others; and a feature's gradient sums to zero over the labels, which gives the missing one.
"""

from tagger.kernels.jit import kernel
from tagger.kernels.simd import LANES, lane_sum, load, splat, store
from tagger.support.arrays import Array, Floats


@kernel
def place(point: Floats, numbers: Array, rows: Array, labels: Array, table: Floats) -> None:
    width = table.shape[1]
    for k in range(len(numbers)):
        row, weight = rows[k], point[numbers[k]]
        if labels[k] == width:
            for column in range(0, width, LANES):
                store(table, row, column, -weight)
            other = k - 1
            while other >= 0 and rows[other] == row:
                table[row, labels[other]] = point[numbers[other]] - weight
                other -= 1
        else:
            table[row, labels[k]] = weight


@kernel
def collect(table: Floats, numbers: Array, rows: Array, labels: Array, gradient: Floats) -> None:
    """Read the parameters' gradient from the table, and clear the table."""
    width = table.shape[1]
    for k in range(len(numbers)):
        row, label, total = rows[k], labels[k], splat(table, 0)
        gradient[numbers[k]] = table[row, min(label, width - 1)]
        if label == width:
            for column in range(0, width, LANES):
                total += load(table, row, column)
            gradient[numbers[k]] = -lane_sum(total)
        if k + 1 == len(rows) or rows[k + 1] != row:
            for column in range(0, width, LANES):
                store(table, row, column, 0)
