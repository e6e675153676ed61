"""Maximum entropy by generalised iterative scaling, as OpenNLP trains it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tagger.learners.likelihood import Likelihood
from tagger.learners.problem import Iteration, Problem, Settings

ITERATIONS = 100
_LEAST_GAIN = 1e-4


def learn(problem: Problem, settings: Settings) -> Iterator[Iteration]:
    """w += log(observed / expected) / C for each pair of feature and label seen, C being the longest row."""
    counts = problem.observed()
    cells = np.flatnonzero(counts != 0)
    observed, longest_row = counts.take(cells), int(np.diff(problem.events.offsets).max())
    likelihood = Likelihood(problem, cells, settings.threads)
    point, previous = np.zeros_like(observed), np.inf
    iterations = settings.iterations or ITERATIONS
    for _ in range(iterations):
        loss, surplus = likelihood(point)  # The gradient is expected minus observed.
        point = point - np.log1p(np.maximum(surplus / observed, -1 + 1e-6)) / longest_row
        yield Iteration(iterations, loss, partial(likelihood.solution, point))
        if previous - loss < _LEAST_GAIN:
            return
        previous = loss
