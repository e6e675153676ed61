"""The averaged perceptron (Collins 2002), with a margin."""

from collections.abc import Iterator

import numpy as np

from tagger.engine.weights import chain_of, transition_matrix
from tagger.kernels.perceptron import State, perceptron_epoch
from tagger.kernels.vectors import zeros
from tagger.learners.problem import Iteration, Problem, Settings, Solution, legal_part

EPOCHS = 15
_MARGIN = 8.0
_NEGLIGIBLE = 0.01


def learn(problem: Problem, settings: Settings) -> Iterator[Iteration]:
    events, count = problem.events, problem.label_count
    chain = chain_of(transition_matrix(problem.legal, problem.dtype))
    chain.slack[:, :count] = np.inf  # Transitions change all the time, so no label may be skipped.
    transition_lags = zeros(count + 2, problem.width, problem.dtype)
    state = State(problem.new_table(), problem.new_table(), transition_lags, problem.margins(_MARGIN))
    scores, guess = zeros(problem.longest, problem.width, problem.dtype), np.zeros(problem.longest, np.int32)
    step = 1 / np.sqrt(np.diff(events.offsets).mean())  # Keeps scores, and so the margin, alike across feature sets.
    random, visits = np.random.default_rng(settings.seed), 0

    def averaged() -> Solution:
        transitions = legal_part(chain.outgoing - transition_lags / visits, problem)
        return Solution(state.weights - state.lags / visits, transitions, None, _NEGLIGIBLE)

    epochs = settings.iterations or EPOCHS
    for _ in range(epochs):
        order = random.permutation(len(events.sequences) - 1)
        errors = perceptron_epoch(events, order, visits, step, state, chain, scores, guess)
        visits += len(order)
        yield Iteration(epochs, errors, averaged)
