"""Maximum entropy by generalised iterative scaling, as OpenNLP trains it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tagger.engine.learners.learner import Learner
from tagger.engine.learners.likelihood import Likelihood
from tagger.engine.learners.problem import Iteration, Problem
from tagger.engine.learners.sparse_likelihood import SparseLikelihood, suits
from tagger.engine.options import Options
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Floats

ITERATIONS = 100
_NEWTON_ROUNDS, _NEWTON_TOLERANCE = 50, 1e-6


def learn(
    problem: Problem, options: Options, least_gain: float = 1e-4, unseen: float = 0.0, variance: float | None = None
) -> Iterator[Iteration]:
    """w += log(observed / expected) / C for each pair of feature and label seen, C being the longest row.

    To smooth, count every other pair as seen `unseen` times, or give the weights a Gaussian prior of some `variance`.
    """
    counts = problem.observed()
    cells = problem.all_cells() if unseen else np.flatnonzero(counts != 0)
    observed, longest_row = counts.take(cells), _longest_row(problem.events)
    wanted = np.where(observed != 0, observed, unseen)
    likelihood = (
        SparseLikelihood(problem, cells, observed)
        if suits(problem, cells)
        else Likelihood(problem, cells, options.workers)
    )
    point, previous = np.zeros_like(observed), np.inf
    iterations = options.iterations or ITERATIONS
    for _ in range(iterations):
        loss, surplus = likelihood(point)  # The gradient is expected minus observed.
        expected = np.maximum(observed + surplus, 1e-6 * wanted)
        if variance is None:
            point = point + np.log(wanted / expected) / longest_row
        else:
            point = point + _gaussian_step(point, expected, wanted, longest_row, variance)
        yield Iteration(iterations, loss, partial(likelihood.solution, point))
        if previous - loss < least_gain:
            return
        previous = loss


def _longest_row(events: Events) -> float:
    """Return the largest sum of feature values that any one event has."""
    totals = (
        np.append(0, np.cumsum(events.values, dtype=float))[events.offsets] if len(events.values) else events.offsets
    )
    longest: float = np.diff(totals).max().item()
    return longest


def _gaussian_step(point: Floats, expected: Floats, observed: Floats, longest_row: float, variance: float) -> Floats:
    """Solves expected exp(C d) + (w + d) / variance = observed for d, by Newton's method."""
    step, is_moving = np.zeros_like(point), np.ones(len(point), bool)
    for _ in range(_NEWTON_ROUNDS):
        scaled = expected * np.exp(longest_row * step)
        change = is_moving * (scaled + (point + step) / variance - observed) / (scaled * longest_row + 1 / variance)
        step -= change
        if not (is_moving := np.abs(change) >= _NEWTON_TOLERANCE).any():
            break
    return step


LEARNERS = [
    Learner(
        "maxent",
        "gis",
        learn,
        grid={"iterations": (ITERATIONS, 300), "cutoff": (1, 2, 5)},
        options=("iterations",),
        temperatures=(1.0, 0.6),
        suited_values="counts",
        rank=20,
    )
]
