"""Forward-backward over a chain: the partition function, and how likely each label and transition is.

T tokens, L labels, rows padded to W. Transitions have the layout of `Chain.outgoing`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.rows import row_max
from tagger.kernels.simd import LANES, exp, lane_sum, lanes_above, load, lowest_bit, minimum, splat, store, zeros
from tagger.support.arrays import Array, Floats

EXACT = -1.0
# The scaled pass drops what is below exp(-80). Within these limits, that changes no result by more than 1e-6.
_LARGEST_TRANSITION = 16.0
_LARGEST_GAIN = 1e22


class Lattice(NamedTuple):
    """One thread's workspace for the forward-backward algorithm."""

    scores: Floats  # [T, W]: the input.
    marginals: Floats  # [T, W]: the output.
    pairs: Floats  # [L, W]: each sentence adds its expected transition counts here,
    touched: Array  # [L]: and marks the rows that it added to.
    factors: Floats  # [L + 2, W]: exp(transitions). Call `refresh_factors` after changing those.
    forward: Floats  # [T, W]
    arriving: Floats  # [T, W]
    gains: Floats  # [T]: 1 / c[t]
    active: Array  # [T, L + 1]: the labels still considered, and in the last place how many.
    logs: Floats  # [2, T, W]


def new_lattice(longest: int, count: int, width: int, dtype: Any) -> Lattice:
    scores, marginals, forward, arriving = (zeros(longest, width, dtype) for _ in range(4))
    pairs, factors = zeros(count, width, dtype), zeros(count + 2, width, dtype)
    active, logs = np.zeros((longest, count + 1), np.uint16), np.zeros((2, longest, width))
    return Lattice(
        scores, marginals, pairs, np.zeros(count, bool), factors, forward, arriving, np.zeros(longest), active, logs
    )


@inline
def refresh_factor(transitions: Floats, factors: Floats, row: int) -> None:
    for column in range(0, factors.shape[1], LANES):
        store(factors, row, column, exp(minimum(load(transitions, row, column), _LARGEST_TRANSITION)))
    if row_max(transitions, row) > _LARGEST_TRANSITION:
        factors[row, 0] = np.nan  # Sends every sentence that uses this row to the slow pass.


@kernel
def refresh_factors(transitions: Floats, factors: Floats) -> None:
    for row in range(len(factors)):
        refresh_factor(transitions, factors, row)


@kernel
def posteriors(transitions: Floats, lattice: Lattice, length: int, floor: float) -> float:
    """Fill the marginals, add to the pairs and return log Z. Drops states below `floor` times the likeliest."""
    log_z = _forward(lattice, length, floor)
    if not (math.isfinite(log_z) and _backward(lattice, length)):
        return _in_logarithms(transitions, lattice, length)
    forward, pairs, active = lattice.forward, lattice.pairs, lattice.active
    for t in range(length):
        for column in range(0, pairs.shape[1], LANES):
            store(lattice.marginals, t, column, load(lattice.marginals, t, column) * load(forward, t, column))
        for k in range(active[t, -1] if t + 1 < length else 0):
            i = active[t, k]
            lattice.touched[i] = True
            for column in range(0, pairs.shape[1], LANES):
                onward = load(lattice.factors, i, column) * load(lattice.arriving, t + 1, column)
                store(pairs, i, column, load(pairs, i, column) + onward * forward[t, i])
    return log_z


@inline
def _forward(lattice: Lattice, length: int, floor: float) -> float:
    """forward[t, j] = exp(scores[t, j]) sum over i of (forward[t - 1, i] factors[i, j]) / c[t], with rows summing to 1.

    Leaves exp(scores[t]) / c[t] in `arriving`, and returns log Z = sum of log c[t].
    """
    scores, factors, forward, arriving, active = (
        lattice.scores,
        lattice.factors,
        lattice.forward,
        lattice.arriving,
        lattice.active,
    )
    count, width = lattice.pairs.shape
    log_z, product, size = 0.0, 1.0, 0
    for t in range(length):
        top, total = row_max(scores, t), splat(scores, 0)
        for column in range(0, width, LANES):
            emitted = exp(load(scores, t, column) - top)
            if t == length - 1:
                emitted *= load(factors, count + 2 + END, column)
            reached = splat(scores, 0) if t else load(factors, count + 2 + START, column)
            for k in range(size):
                i = active[np.uint64(t - 1), k]
                reached += load(factors, i, column) * forward[np.uint64(t - 1), i]
            store(arriving, t, column, emitted)
            store(forward, t, column, reached * emitted)
            total += reached * emitted
        scale, size = lane_sum(total), 0
        if not scale * _LARGEST_GAIN > 1:
            return np.nan
        lattice.gains[t] = gain = 1 / scale
        least = floor * gain * row_max(forward, t)
        for column in range(0, width, LANES):
            store(arriving, t, column, load(arriving, t, column) * gain)
            store(forward, t, column, load(forward, t, column) * gain)
            kept = lanes_above(load(forward, t, column), least) & ((1 << min(max(count - column, 0), LANES)) - 1)
            while kept:
                active[t, np.uint64(size)], size, kept = column + lowest_bit(kept), size + 1, kept & (kept - 1)
        active[t, count] = size
        log_z, product = log_z + top, product * scale
        if not 1e-200 < product < 1e200:  # A logarithm costs more than the rest of a narrow step.
            log_z, product = log_z + math.log(product), 1.0
    return log_z + math.log(product)


@inline
def _backward(lattice: Lattice, length: int) -> bool:
    """backward[t, i] = sum over j of factors[i, j] arriving[t + 1, j], after arriving[t + 1] *= backward[t + 1].

    Leaves backward in `marginals`. Returns whether underflow can have lost nothing of weight.
    """
    backward, arriving, active, width = lattice.marginals, lattice.arriving, lattice.active, lattice.pairs.shape[1]
    is_safe = True
    for column in range(0, width, LANES):
        store(backward, length - 1, column, 1)
    for t in range(length - 2, -1, -1):
        for column in range(0, width, LANES):
            store(arriving, t + 1, column, load(arriving, t + 1, column) * load(backward, t + 1, column))
            store(backward, t, column, 0)
        limit = _LARGEST_GAIN / max(lattice.gains[t], 1.0)
        for k in range(active[t, -1]):
            i, total = active[np.uint64(t), k], splat(backward, 0)
            for column in range(0, width, LANES):
                total += load(lattice.factors, i, column) * load(arriving, t + 1, column)
            backward[np.uint64(t), i] = lane_sum(total)
            is_safe &= lane_sum(total) < limit
    return is_safe


@subroutine
def _in_logarithms(transitions: Floats, lattice: Lattice, length: int) -> float:
    """Run forward-backward in float64 logarithms, which is slow, but right whatever the weights."""
    scores, forward, backward, count = lattice.scores, lattice.logs[0], lattice.logs[1], len(lattice.pairs)
    for t in range(length):
        back = length - 1 - t
        for j in range(count):
            before = -np.inf if t else np.float64(transitions[START, j])
            after = -np.inf if t else np.float64(transitions[END, j])
            for i in range(count if t else 0):
                before = _log_add(before, forward[t - 1, i] + transitions[i, j])
                after = _log_add(after, backward[back + 1, i] + scores[back + 1, i] + transitions[j, i])
            forward[t, j], backward[back, j] = before + scores[t, j], after
    log_z = -np.inf
    for j in range(count):
        log_z = _log_add(log_z, forward[0, j] + backward[0, j])
    for t in range(length):
        for j in range(scores.shape[1]):
            lattice.marginals[t, j] = math.exp(forward[t, j] + backward[t, j] - log_z) if j < count else 0
            for i in range(count if t and j < count else 0):
                path = forward[t - 1, i] + transitions[i, j] + scores[t, j] + backward[t, j]
                lattice.pairs[i, j] += math.exp(path - log_z)
                lattice.touched[i] = True
    return log_z


@inline
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + math.log1p(math.exp(low - high)) if low > high - 40 else high
