"""Penalised maximum likelihood by L-BFGS. The objective and the weight set are CRFsuite's."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from tagger.engine.learners.learner import Learner, as_crf_and_maxent
from tagger.engine.learners.likelihood import Likelihood
from tagger.engine.learners.owlqn import minimise
from tagger.engine.learners.problem import Iteration, Problem, Solution
from tagger.engine.options import Options
from tagger.support.arrays import Array, Floats

ITERATIONS, L1, L2 = 100, 0.1, 0.1
PENALTY_GRID = {"l1": (L1, 0.0, 0.5), "l2": (L2, 0.01, 1.0)}
_COMMON = 3


def learn(problem: Problem, options: Options) -> Iterator[Iteration]:
    whole = problem if problem.uncased is None else problem.joined(problem.uncased)
    likelihood = Likelihood(whole, _cells(whole), options.workers)

    def solution(point: Floats) -> Solution:
        both = likelihood.solution(point)
        own, uncased = np.split(both.weights, [problem.feature_count])
        return both._replace(weights=own, uncased=None if problem.uncased is None else Solution(uncased))

    iterations, l1, l2 = with_defaults(options)
    for point, objective in islice(minimise(likelihood, likelihood.size, problem.dtype, l1, l2), iterations):
        yield Iteration(iterations, objective, partial(solution, point))


def _cells(problem: Problem) -> Array:
    """The pairs of feature and label that get a weight.

    A feature cannot speak for a fixed label, so a common one may speak against each of the others instead.
    """
    has_weight = problem.observed() != 0
    if problem.is_fixed.any():
        has_weight[problem.counts >= _COMMON, : problem.label_count] = True
        has_weight[:, np.flatnonzero(problem.is_fixed)] = False
    return np.flatnonzero(has_weight)


def with_defaults(options: Options) -> tuple[int, float, float]:
    l1, l2 = (L1 if options.l1 is None else options.l1), (L2 if options.l2 is None else options.l2)
    return options.iterations or ITERATIONS, float(l1), float(l2)


LEARNERS = as_crf_and_maxent(
    Learner(
        "crf",
        "lbfgs",
        learn,
        grid=PENALTY_GRID,
        takes_supervision=True,
        temperatures=(1.3, 1.0),
        document_grid={"weighting": (None, "tf-idf"), "l2": (None, 0.01, 0.1, 1.0)},
        rank=2,
    ),
    maxent_temperatures=(1.6, 1.1),
)
