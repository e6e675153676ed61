"""Maximum entropy over labels that share the weights of their parts. Each token chooses within its own group."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tagger.engine.learners.problem import Iteration, Problem, Solution
from tagger.engine.options import Options
from tagger.kernels.learn.composites import Candidates, Steps, Tables, composite_epoch
from tagger.support.arrays import Array


class Hyperparameters(NamedTuple):
    """The constants of this learner. The first five are those of `adagrad`, where they are explained."""

    rate: float = 0.15
    damping: float = 0.1
    margin: float = 2.0
    settled: float = 0.02
    dropout: float = 0.3
    epochs: int = 10


def learn(
    candidates: Candidates, groups: Array, tuned: Hyperparameters, problem: Problem, options: Options
) -> Iterator[Iteration]:
    """The problem's columns are the parts, and its events' labels count candidates. A solution's prior is by label."""
    events, count = problem.events, len(candidates.offsets) - 1
    biases, row, chances = (np.zeros(shape, np.float32) for shape in ((2, count), problem.width, count))
    kept = np.zeros(np.diff(events.offsets).max() + 1, np.uint32)
    tables = Tables(problem.new_table(), problem.new_table(), biases, row, chances, kept)
    open_tokens = np.flatnonzero(np.diff(candidates.groups)[groups] > 1)
    random, epochs = np.random.default_rng(options.seed), options.iterations or tuned.epochs

    def solution(is_last: bool) -> Solution:
        return Solution(tables.weights if is_last else tables.weights.copy(), prior=biases[0].copy())

    for epoch in range(epochs):
        steps = Steps(tuned.rate * (1 - epoch / epochs), *tuned[1:5])
        order, noise = random.permutation(open_tokens), random.random(1 << 16, np.float32)
        loss = composite_epoch(events, groups, order, noise, candidates, steps, tables)
        yield Iteration(epochs, loss, partial(solution, epoch == epochs - 1))
