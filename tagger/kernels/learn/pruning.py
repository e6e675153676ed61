"""From a learner's dense table to sparse rows."""

from tagger.kernels.jit import kernel
from tagger.kernels.simd import LANES, lanes_above, load, lowest_bit, maximum
from tagger.support.arrays import Array, Floats, Offsets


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
