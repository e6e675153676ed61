"""Forward-backward in time linear in the labels, for chains in which most transitions have no weight.

T tokens, L labels, rows padded to W. Any label that may close a sentence may be followed by any that may open one, so
one sum stands for all those transitions, and only the exceptions are listed.
"""

import math
from typing import NamedTuple

import numpy as np

from tagger.kernels.decode.posteriors import Lattice
from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.jit import subroutine
from tagger.kernels.rows import row_max
from tagger.kernels.simd import LANES, exp, load, store
from tagger.support.arrays import Array, Floats, Offsets

# Between two spans that touch, a weight this small counts as 0. No probability changes by a factor of more than
# exp(2 T NEGLIGIBLE), and it comes near that only if every token is a span.
NEGLIGIBLE = 2e-4
_LARGEST_TRANSITION, _LARGEST_GAIN = 16.0, 1e22
_FEWEST_LABELS, _LARGEST_SHARE = 256, 1 / 16  # Otherwise vectors over all transitions are quick enough.


class SparseChain(NamedTuple):
    """exp(transitions[i, j]) = closes[i] opens[j] + excess[k], if labels[k] is j for a k in row i of `offsets`."""

    opens: Floats
    closes: Floats
    offsets: Offsets
    labels: Array
    excess: Floats


def sparse_chain(transitions: Floats, outside: int) -> SparseChain | None:
    """None if there are no spans, too many transitions have a weight, or one is so large that rounding would show."""
    count = len(transitions) - 2
    if count < _FEWEST_LABELS or outside < 0:
        return None
    opens, closes = np.exp(transitions[[START, END], :count].astype(float))
    opens_span = (opens > 0) & (np.arange(count) != outside)
    offsets, labels, excess = [0], [], []
    for label, (row, closing) in enumerate(zip(transitions[:count, :count], closes, strict=True)):
        touches = opens_span & (closing > 0 and label != outside)
        listed = np.flatnonzero(np.where(touches, np.abs(row) > NEGLIGIBLE, (row > -np.inf) | (closing * opens > 0)))
        weights = row[listed].astype(float)
        offsets.append(offsets[-1] + len(listed))
        if offsets[-1] > _LARGEST_SHARE * count**2 or np.abs(weights).max(initial=0) > _LARGEST_TRANSITION:
            return None
        labels.append(listed.astype(np.uint16))
        excess.append(np.exp(weights) - closing * opens[listed])
    return SparseChain(opens, closes, np.array(offsets, np.uint64), np.concatenate(labels), np.concatenate(excess))


@subroutine
def sparse_posteriors(chain: SparseChain, lattice: Lattice, length: int) -> float:
    """Fill the marginals and return log Z, or NaN if underflow may have lost something of weight.

    Scales as `posteriors` does. Leaves in logs[1, t, j] the sum of forward[t - 1, i] exp(transitions[i, j]).
    """
    forward, arriving, marginals, count = lattice.forward, lattice.arriving, lattice.marginals, len(chain.opens)
    log_z, closed = 0.0, 1.0
    for t in range(length):
        reached, top, total = lattice.logs[1, t], row_max(lattice.scores, t), 0.0
        for column in range(0, arriving.shape[1], LANES):
            store(arriving, t, column, exp(load(lattice.scores, t, column) - top))
        for j in range(count):
            reached[j] = closed * chain.opens[j]
        for i in range(count if t else 0):
            before = np.float64(forward[t - 1, i])
            for k in range(chain.offsets[i], chain.offsets[i + 1]):
                reached[chain.labels[k]] += before * chain.excess[k]
        for j in range(count if t == length - 1 else 0):
            arriving[t, j] *= chain.closes[j]
        for j in range(count):
            total += reached[j] * arriving[t, j]
        if not total * _LARGEST_GAIN > 1:
            return np.nan
        lattice.gains[t], log_z, closed = 1 / total, log_z + top + math.log(total), 0.0
        for j in range(count):
            arriving[t, j] *= 1 / total
            forward[t, j] = reached[j] * arriving[t, j]
            closed += forward[t, j] * chain.closes[j]
    onward = lattice.logs[1, 0]  # arriving[t + 1] backward[t + 1]
    for j in range(count):
        marginals[length - 1, j], onward[j] = forward[length - 1, j], arriving[length - 1, j]
    for t in range(length - 2, -1, -1):
        opened, limit = 0.0, _LARGEST_GAIN / max(lattice.gains[t], 1.0)
        for j in range(count):
            opened += onward[j] * chain.opens[j]
        for i in range(count):
            backward = opened * chain.closes[i]
            for k in range(chain.offsets[i], chain.offsets[i + 1]):
                backward += onward[chain.labels[k]] * chain.excess[k]
            if not backward < limit:
                return np.nan
            marginals[t, i] = backward
        for j in range(count):
            onward[j] = np.float64(marginals[t, j]) * arriving[t, j]
            marginals[t, j] *= forward[t, j]
    return log_z
