"""The likelihood for many labels against a plain softmax."""

import numpy as np
import pytest
from scipy.special import log_softmax

from tagger.engine.learners.problem import Problem
from tagger.engine.learners.sparse_likelihood import SparseLikelihood, suits
from tagger.kernels.learn.events import Events


@pytest.mark.parametrize("seed", range(3))
def test_the_loss_and_gradient_are_those_of_a_softmax(seed):
    random, tokens, labels, size = np.random.default_rng(seed), 600, 130, 200
    rows = (random.zipf(1.5, (tokens, 4)) % size).astype(np.uint32)  # Features and whole events repeat.
    gold = (random.zipf(1.3, tokens) % labels).astype(np.int32)
    events = Events(np.arange(tokens + 1) * 4, rows.ravel(), np.empty(0, np.float32), gold, np.arange(tokens + 1))
    problem = Problem(events, size, np.ones((labels + 2, labels), bool), is_chain=False, dtype=np.float64)
    counts = problem.observed()
    cells = np.flatnonzero(counts)
    assert suits(problem, cells) and not suits(problem, problem.all_cells())
    likelihood, point = SparseLikelihood(problem, cells, counts.take(cells)), random.normal(size=len(cells))

    logs = log_softmax(likelihood.solution(point).weights[rows, :labels].sum(axis=1), axis=1)
    expected = np.zeros_like(counts)
    np.add.at(expected[:, :labels], rows, np.exp(logs)[:, None])
    loss, gradient = likelihood(point)
    assert loss == pytest.approx(-logs[np.arange(tokens), gold].sum())
    assert gradient == pytest.approx((expected - counts).take(cells))
