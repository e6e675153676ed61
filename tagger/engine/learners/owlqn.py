"""L-BFGS with an L1 term (OWL-QN, Andrew and Gao 2007), which SciPy's lacks."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.learn.lbfgs import add_then_dot, steepest_descent, step_in_orthant
from tagger.kernels.simd import padded
from tagger.support.arrays import Floats

_MEMORY = 6
_ARMIJO = 1e-4


class Stopping(NamedTuple):
    period: int = 10  # Stop once this many steps (0: never)
    delta: float = 1e-5  # gain less than this fraction of the objective,
    epsilon: float = 0.0  # or the gradient is no longer than this fraction of the position,
    max_linesearch: int = 20  # or this many trials find no step.


_STOPPING = Stopping()


class _Point(NamedTuple):
    """Vectors are [1, padded size], the shape that kernels take."""

    position: Floats
    objective: float
    gradient: Floats  # Of all but the L1 term.


def minimise(
    loss: Callable[[Floats], tuple[float, Floats]],
    size: int,
    dtype: Any,
    l1: float,
    l2: float,
    memory: int = _MEMORY,
    stopping: Stopping = _STOPPING,
) -> Iterator[tuple[Floats, float]]:
    """Minimise loss(x) + l1 |x| + l2 |x|^2 from zero. Yields x and the objective after each step, and once at least."""

    def evaluate(position: Floats) -> _Point:
        value, partial = loss(position[0, :size])
        gradient = position * (2 * l2)
        gradient[0, :size] += partial
        return _Point(
            position, value + l2 * _dot(position, position) + l1 * float(np.abs(position).sum() if l1 else 0), gradient
        )

    point = evaluate(np.zeros((1, padded(size)), dtype))
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=memory)
    objectives = [point.objective]
    while following := _line_search(point, history, evaluate, l1, stopping):
        step, change = following.position - point.position, following.gradient - point.gradient
        if (curvature := _dot(step, change)) > 0:
            history.append((step, change, curvature))
        point = following
        objectives.append(point.objective)
        yield point.position[0, :size], point.objective
        period = stopping.period
        if (
            0 < period < len(objectives)
            and objectives[-1 - period] - point.objective < stopping.delta * point.objective
        ):
            return
    if len(objectives) == 1:
        yield point.position[0, :size], point.objective


def _line_search(
    point: _Point,
    history: deque[tuple[Floats, Floats, float]],
    evaluate: Callable[[Floats], _Point],
    l1: float,
    stopping: Stopping,
) -> _Point | None:
    """Halve the step until the objective falls enough. None if it never does: that is the minimum, to our precision."""
    descent = -point.gradient
    if l1:
        steepest_descent(point.position, point.gradient, l1, descent)
    least = stopping.epsilon and stopping.epsilon * max(1, math.sqrt(_dot(point.position, point.position)))
    if (length := math.sqrt(_dot(descent, descent))) <= least:
        return None
    direction = _quasi_newton(descent, history) if history else descent / length
    for halvings in range(stopping.max_linesearch):
        if l1:
            step_in_orthant(point.position, direction, descent, 0.5**halvings, position := np.empty_like(direction))
        else:
            position = point.position + direction * 0.5**halvings
        trial = evaluate(position)
        if trial.objective < point.objective - _ARMIJO * max(0, _dot(position - point.position, descent)):
            return trial
    return None


def _quasi_newton(descent: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    """The two-loop recursion. Each addition waits to share a pass with the next dot product."""
    direction, alphas = descent.copy(), []
    scale, added = 0.0, descent
    for step, change, curvature in reversed(history):
        alphas.append(add_then_dot(direction, scale, added, step) / curvature)
        scale, added = -alphas[-1], change
    _, newest_change, newest_curvature = history[-1]
    stretch = newest_curvature / _dot(newest_change, newest_change)
    direction *= stretch
    scale *= stretch
    for (step, change, curvature), alpha in zip(history, reversed(alphas), strict=True):
        scale, added = alpha - add_then_dot(direction, scale, added, change) / curvature, step
    add_then_dot(direction, scale, added, added)
    return direction


def _dot(a: Floats, b: Floats) -> float:
    """Return the dot product. NumPy's would do, but its BLAS sums differently from one thread count to another."""
    return add_then_dot(a, 0.0, a, b)
