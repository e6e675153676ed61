"""The default learner against a slow AdaGrad in NumPy, which finds its gradients by listing every labelling.

The constants are written out here, so that a change to one of the learner's is never an accident.
"""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import softmax

from tagger.engine.labels import LabelSet
from tagger.engine.learners import adagrad
from tagger.engine.learners.problem import Problem
from tagger.engine.options import Options
from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.learn.events import Events

LABELS = LabelSet(("B-X", "I-X", "E-X", "S-X", "S-Y", "O"), "bioes")
COUNT, OUTSIDE = len(LABELS), 5
PHRASES = [[5], [3], [4], [0, 2], [0, 1, 2]]
FEATURES, FIRST_CONTEXT, PER_TOKEN, EPOCHS, SEED = 14, 12, 4, 3, 7

# A label's score is its row times the parameters: its own, its type's, and those for opening and closing a span.
TYING = np.array(
    [
        [1, 0, 0, 0, 0, 0, 1.5, 0, 0, 1, 1, 0],
        [0, 1, 0, 0, 0, 0, 1.5, 0, 1, 0, 1, 0],
        [0, 0, 1, 0, 0, 0, 1.5, 0, 1, 0, 0, 1],
        [0, 0, 0, 1, 0, 0, 1.5, 0, 0, 1, 0, 1],
        [0, 0, 0, 0, 1, 0, 0, 1.5, 0, 1, 0, 1],
        [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
    ]
)


def span_problem(valued):
    random = np.random.default_rng(0)
    gold = [[y for i in random.integers(5, size=random.integers(1, 3)) for y in PHRASES[i]] for _ in range(30)]
    labels = np.concatenate(gold).astype(np.int32)
    ids = (labels[:, None] * 2 + random.integers(5, size=(len(labels), PER_TOKEN))) % FIRST_CONTEXT
    ids = np.argsort(np.argsort(-np.bincount(ids.ravel(), minlength=FIRST_CONTEXT)))[ids]  # Most frequent first.
    ids[:, -1] = random.integers(FIRST_CONTEXT, FEATURES, len(labels))
    values = random.uniform(0.5, 2, ids.size * valued).astype(np.float32)
    offsets, sequences = np.arange(len(labels) + 1) * PER_TOKEN, np.cumsum([0, *map(len, gold)])
    counts = np.bincount(ids.ravel(), minlength=FEATURES)
    counts[:FIRST_CONTEXT] = np.sort(counts[:FIRST_CONTEXT])[::-1]
    return Problem(
        Events(offsets, ids.ravel().astype(np.uint32), values, labels, sequences),
        FEATURES,
        LABELS.legal,
        context_features=FEATURES - FIRST_CONTEXT,
        parts=LABELS.parts,
        word_counts=random.integers(1, 30, len(labels)).astype(np.uint16),
        feature_counts=counts,
    )


@cache
def labellings(length):
    paths = [[y] for y in np.flatnonzero(LABELS.legal[START])]
    for _ in range(length - 1):
        paths = [[*path, y] for path in paths for y in np.flatnonzero(LABELS.legal[path[-1]])]
    return np.array([path for path in paths if LABELS.legal[END, path[-1]]])


def gradients(scores, transitions, gold):
    """Expected minus gold counts, of labels at each token and of transitions."""
    paths, tokens = labellings(len(gold)), np.arange(len(gold))
    chances = softmax(scores[tokens, paths].sum(axis=1) + transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1))
    labels, pairs = np.zeros_like(scores), np.zeros_like(transitions)
    for path, chance in [*zip(paths, chances, strict=True), (gold, -1)]:
        labels[tokens, path] += chance
        np.add.at(pairs, (path[:-1], path[1:]), chance)
    return labels, pairs


def uniform_draws(seed):
    """Knuth's MMIX generator."""
    while True:
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        yield seed / 2**64


def after_dropout(problem, start, end, draws):
    """For each token, the features that are shown, with their values scaled to make up for the others."""
    events, stands_alone = problem.events, next(draws) < 0.3
    for token in range(start, end):
        seen, shown = int(problem.word_counts[token]), []
        is_new = next(draws) < 0.4 * 30 / (30 + seen)
        for k in range(events.offsets[token], events.offsets[token + 1]):
            feature = events.features[k]
            is_hidden = stands_alone if feature >= FIRST_CONTEXT else is_new and problem.counts[feature] <= seen
            if next(draws) >= 0.4 and not is_hidden:
                shown.append((feature, (events.values[k] if len(events.values) else 1) / 0.6))
        yield shown


def step(weights, squares, gradient, rate, l1=0, l2=0):
    squares += gradient**2
    rates = rate / np.sqrt(squares + 0.1)
    weights -= rates * gradient
    weights[:] = np.sign(weights) * np.maximum(np.abs(weights) - rates * l1, 0) / (1 + 2 * rates * l2)


def slow_adagrad(problem, l1, l2):
    weights, squares = np.zeros((2, FEATURES, TYING.shape[1]))
    transitions, transition_squares = np.zeros((2, COUNT, COUNT))
    margins = (3 + 1.7 * (np.arange(COUNT) == OUTSIDE)) * (1 - np.eye(COUNT))
    random, sentences = np.random.default_rng(SEED), list(pairwise(problem.events.sequences))
    for epoch in range(EPOCHS):
        order, draws = random.permutation(len(sentences)), uniform_draws(int(random.integers(1 << 63, dtype=np.uint64)))
        rate = 0.22 / 4.5 * (1 - epoch / EPOCHS)
        for start, end in (sentences[i] for i in order):
            gold, tokens = problem.events.labels[start:end], list(after_dropout(problem, start, end, draws))
            scores = margins[gold] + [
                sum((TYING @ weights[f] * v for f, v in each), np.zeros(COUNT)) for each in tokens
            ]
            residuals, pairs = gradients(scores, transitions, gold)
            for shown, residual, label in zip(tokens, residuals, gold, strict=True):
                for feature, value in shown if -residual[label] >= 0.02 else ():
                    part = 1 / problem.counts[feature] / 0.6
                    step(weights[feature], squares[feature], residual @ TYING * value, rate, l1 * part, l2 * part)
            step(transitions, transition_squares, pairs, rate)
    return weights @ TYING.T, transitions


@pytest.mark.parametrize(("valued", "l1", "l2"), [(False, 0, 0), (True, 0, 0), (False, 0.5, 2)])
def test_the_kernel_learns_the_weights_of_a_plain_adagrad(valued, l1, l2):
    problem = span_problem(valued)
    *_, last = adagrad.learn(problem, Options(iterations=EPOCHS, l1=l1, l2=l2, seed=SEED))
    solution, (weights, transitions) = last.solution(), slow_adagrad(problem, l1, l2)
    assert np.abs(weights).max() > 0.3
    np.testing.assert_allclose(solution.weights[:, :COUNT], weights, atol=1e-3)
    np.testing.assert_allclose(solution.transitions, transitions, atol=1e-3)
