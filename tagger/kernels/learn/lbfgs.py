"""The passes over all parameters that L-BFGS makes. Vectors are rows of matrices, padded to a multiple of LANES."""

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import LANES, lane_sum, load, splat, store
from tagger.support.arrays import Floats

_STRETCH = 1024  # float32 sums run this far before they are added to a float64 total.


@kernel
def add_then_dot(target: Floats, scale: float, added: Floats, other: Floats) -> float:
    """target += scale * added, and return target . other: one step of the two-loop recursion, in one pass."""
    total = 0.0
    for first in range(0, target.shape[1], _STRETCH):
        partial = splat(target, 0)
        for column in range(first, min(first + _STRETCH, target.shape[1]), LANES):
            updated = load(target, 0, column) + load(added, 0, column) * scale
            store(target, 0, column, updated)
            partial += updated * load(other, 0, column)
        total += lane_sum(partial)
    return total


@kernel
def steepest_descent(point: Floats, gradient: Floats, l1: float, out: Floats) -> None:
    """Minus the subgradient of least size of f + l1 |x|."""
    for i in range(point.shape[1]):
        right, left = gradient[0, i] + l1, gradient[0, i] - l1
        at_zero = min(right, 0.0) + max(left, 0.0)
        out[0, i] = -(right if point[0, i] > 0 else left if point[0, i] < 0 else at_zero)


@kernel
def step_in_orthant(point: Floats, direction: Floats, descent: Floats, step: float, out: Floats) -> None:
    """out = point + step * direction, but moving only downhill, and stopping at zero rather than crossing it."""
    for i in range(point.shape[1]):
        moved = point[0, i] + step * _unless_opposed(direction[0, i], descent[0, i])
        out[0, i] = _unless_opposed(moved, point[0, i]) if point[0, i] else moved


@inline
def _unless_opposed(value: float, sign: float) -> float:
    return np.float64(value) if np.float64(value) * sign > 0 else 0.0
