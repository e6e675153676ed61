"""Weights, unknown labels and a base model, against enumeration and finite differences."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from tagger.engine.labels import LabelSet
from tagger.engine.learners.likelihood import Likelihood
from tagger.engine.learners.problem import Base, Problem
from tagger.kernels.learn.events import Events

LEGAL = LabelSet(("B-X", "I-X", "E-X", "S-X", "O"), "bioes").legal
SETS = np.array([[1, 1, 1, 1, 1], [1, 0, 0, 1, 0], [0, 1, 1, 0, 0]], bool)
GOLD = [[5], [3], [6, 5, 4], [5, 7, 5, 3], [0, 2, 4], [4, 3], [5, 5], [4, 5, 2]]
WEIGHTS = [1, 2, 1, 0.5, 3, 1, 1, 2.5]
FEATURES, LABELS = 6, 5


def supervised(scale, dtype=np.float64):
    random, lengths = np.random.default_rng(0), list(map(len, GOLD))
    labels = np.concatenate(GOLD).astype(np.int32)
    ids = random.integers(FEATURES, size=2 * len(labels)).astype(np.uint32)
    events = Events(2 * np.arange(len(labels) + 1), ids, np.empty(0, np.float32), labels, np.cumsum([0, *lengths]))
    base = Base(random.normal(size=(len(labels), LABELS)), random.normal(size=(LABELS, LABELS)), np.zeros(LABELS, bool))
    problem = Problem(events, FEATURES, LEGAL, dtype=dtype, weights=np.repeat(WEIGHTS, lengths))
    problem = replace(problem, label_sets=SETS, base=base)
    likelihood = Likelihood(problem, problem.all_cells(), 1)
    return problem, likelihood, scale * random.normal(size=likelihood.size)


@pytest.mark.parametrize("scale", [1, 60])  # The larger needs the pass in logarithms.
def test_the_loss_is_the_enumerated_one(scale):
    problem, likelihood, point = supervised(scale)
    weights, transitions, *_ = likelihood.solution(point)
    scores = weights[problem.events.features, :LABELS].reshape(-1, 2, LABELS).sum(1) + problem.base.scores
    expected = 0
    for gold, weight, first in zip(GOLD, WEIGHTS, problem.events.sequences, strict=False):
        totals = {
            path: sum(scores[first + t, y] for t, y in enumerate(path)) + sum(transitions[p] for p in pairwise(path))
            for path in product(range(LABELS), repeat=len(gold))
            if LEGAL[-2, path[0]] and LEGAL[-1, path[-1]] and all(LEGAL[pair] for pair in pairwise(path))
        }
        agreeing = [total for path, total in totals.items() if problem.allowed[gold, path].all()]
        expected += weight * (logsumexp(list(totals.values())) - logsumexp(agreeing))
    assert likelihood(point)[0] == pytest.approx(expected, rel=1e-6)
    assert supervised(scale, np.float32)[1](point)[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("scale", [1, 60])
def test_the_gradient_is_the_finite_difference(scale):
    _, likelihood, point = supervised(scale)
    steps = np.eye(len(point)) * 1e-4
    differences = [(likelihood(point + step)[0] - likelihood(point - step)[0]) / 2e-4 for step in steps]
    np.testing.assert_allclose(likelihood(point)[1], differences, atol=1e-5)


@pytest.mark.parametrize("count", [16, 17, 33])  # One label past a whole vector has a layout of its own.
def test_a_base_is_added_once(count):
    scores, gold = np.random.default_rng(0).normal(size=(count, count)), np.arange(count, dtype=np.int32)
    events = Events(
        np.arange(count + 1), np.zeros(count, np.uint32), np.empty(0, np.float32), gold, np.array([0, 5, count])
    )
    problem = Problem(
        events, 1, np.ones((count + 2, count), bool), dtype=np.float64, base=Base(scores, None, np.zeros(count, bool))
    )
    likelihood = Likelihood(problem, problem.all_cells(), 1)
    assert likelihood(np.zeros(likelihood.size))[0] == pytest.approx(logsumexp(scores, 1).sum() - scores.trace())
