"""The averaged perceptron (Collins 2002): with a margin, or plain as OpenNLP trains it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Iteration, Problem, Solution, legal_part
from tagger.engine.options import Options
from tagger.engine.weights import Weights, chain_of, transition_matrix
from tagger.kernels.learn.perceptron import State, classifier_epoch, perceptron_epoch
from tagger.kernels.simd import zeros
from tagger.support.arrays import Array
from tagger.text.strings import Strings

EPOCHS = 15
_MARGIN = 8.0
_NEGLIGIBLE = 0.01
_STEADY_PASSES = 3


def learn(problem: Problem, options: Options) -> Iterator[Iteration]:
    events, count = problem.events, problem.label_count
    chain = chain_of(transition_matrix(problem.legal, problem.dtype))
    chain.slack[:, :count] = np.inf  # Transitions change all the time, so no label may be skipped.
    transition_lags = zeros(count + 2, problem.width, problem.dtype)
    state = State(problem.new_table(), problem.new_table(), transition_lags, problem.margins(_MARGIN))
    scores, guess = zeros(problem.longest, problem.width, problem.dtype), np.zeros(problem.longest, np.int32)
    step = 1 / np.sqrt(np.diff(events.offsets).mean())  # Keeps scores, and so the margin, alike across feature sets.
    random, seen = np.random.default_rng(options.seed), 0

    def averaged() -> Solution:
        transitions = legal_part(chain.outgoing - transition_lags / seen, problem)
        return Solution(state.weights - state.lags / seen, transitions, None, _NEGLIGIBLE)

    epochs = options.iterations or EPOCHS
    for _ in range(epochs):
        order = random.permutation(len(events.sequences) - 1)
        errors = perceptron_epoch(events, order, seen, step, state, chain, scores, guess)
        seen += len(order)
        yield Iteration(epochs, errors, averaged)


def in_corpus_order(
    problem: Problem, epochs: int, tolerance: float, shrinking: float, averages: bool, names: Callable[[Array], Strings]
) -> Weights:
    """No margin and no shuffling. The mean is over the weights at the end of each pass, until accuracy is steady."""
    dtype = np.float32 if shrinking == 1 else np.float64  # Whole steps sum exactly in either.
    weights, scores = zeros(problem.feature_count, problem.width, dtype), zeros(2, problem.width, dtype)
    lags, events = zeros(problem.feature_count, problem.width, np.float64), len(problem.events.labels)
    scores[1, problem.label_count :] = -np.inf
    step, accuracies = 1.0, [0.0] * _STEADY_PASSES
    for passes in range(epochs):
        step *= shrinking
        accuracy = (events - classifier_epoch(problem.events, passes, step, weights, lags, scores)) / events
        if all(abs(earlier - accuracy) < tolerance for earlier in accuracies[-_STEADY_PASSES:]):
            break
        accuracies.append(accuracy)
    if not averages:
        return Weights.from_dense(weights, names)
    np.subtract(weights * np.float64(passes + 1), lags, out=lags)
    sums = Weights.from_dense(lags, names)
    return replace(sums, values=sums.values / (passes + 1))


LEARNERS = [
    Learner(
        "perceptron",
        None,
        learn,
        grid={"iterations": (EPOCHS, 5, 30), "cutoff": (1, 2)},
        options=("iterations",),
        learns_chains=True,
        temperatures=(8.0, 3.0),
        document_grid={"weighting": (None, "tf-idf"), "iterations": (None, 5, 30)},
        suited_values="about 1",
        rank=30,
    )
]
