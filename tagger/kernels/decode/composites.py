"""Scores labels that are made of parts: score[y] = bias[y] + the sum of the scores of y's parts."""

import numpy as np

from tagger.kernels.jit import kernel
from tagger.support.arrays import Array, Floats, Offsets


@kernel
def sum_parts(by_part: Floats, offsets: Offsets, parts: Array, biases: Floats, scores: Floats) -> None:
    """Both tables have a column for each token, so that the sums run in vectors."""
    for label in range(len(scores)):
        line = scores[label]
        for token in range(np.uint64(len(line))):
            line[token] = biases[label]
        for cell in range(offsets[label], offsets[label + 1]):
            own = by_part[parts[cell]]
            for token in range(np.uint64(len(line))):
                line[token] += own[token]
