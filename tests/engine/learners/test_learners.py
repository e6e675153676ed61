"""Learners on small random problems, against finite differences, plain implementations and peers."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.naive_bayes import MultinomialNB

from tagger.engine.labels import LabelSet
from tagger.engine.learners import adagrad, gis, naive_bayes
from tagger.engine.learners.likelihood import Likelihood
from tagger.engine.learners.problem import Problem
from tagger.engine.learners.shards import Placement, shard_of
from tagger.engine.options import Options
from tagger.kernels.learn.events import Events

FEATURES, PER_TOKEN = 12, 3
LABELS = LabelSet(("B-X", "I-X", "E-X", "S-X", "O"), "bioes")
PHRASES = [[4], [3], [0, 2], [0, 1, 2]]


def random_problem(sentences=20, valued=False, dtype=np.float64):
    random = np.random.default_rng(0)
    gold = [[y for i in random.integers(4, size=random.integers(1, 4)) for y in PHRASES[i]] for _ in range(sentences)]
    labels = np.concatenate(gold).astype(np.int32)
    ids = ((labels[:, None] * 2 + random.integers(6, size=(len(labels), PER_TOKEN))) % FEATURES).astype(np.uint32)
    values = random.uniform(0.1, 2, ids.size * valued).astype(np.float32)
    sequences = np.cumsum([0, *map(len, gold)])
    events = Events(np.arange(len(labels) + 1) * PER_TOKEN, ids.ravel(), values, labels, sequences)
    return Problem(events, FEATURES, LABELS.legal, dtype=dtype)


def design_matrix(events):
    matrix = np.zeros((len(events.labels), FEATURES))
    tokens = np.arange(len(events.features)) // PER_TOKEN
    np.add.at(matrix, (tokens, events.features), events.values if len(events.values) else 1)
    return matrix


def learned(learner, problem, **settings):
    *_, last = learner.learn(problem, Options(**settings))
    solution = last.solution()
    return solution._replace(weights=solution.weights[:, : len(LABELS)])


def likelihood_of(problem, threads=1):
    cells = (np.arange(FEATURES)[:, None] * problem.width + np.arange(len(LABELS))).ravel()
    likelihood = Likelihood(problem, cells, threads)
    return likelihood, np.random.default_rng(1).normal(size=likelihood.size)


@pytest.mark.parametrize("valued", [False, True])
@pytest.mark.parametrize("is_chain", [False, True])
def test_gradients_are_finite_differences(is_chain, valued):
    problem = random_problem(valued=valued)
    problem = problem if is_chain else problem.token_by_token()
    likelihood, point = likelihood_of(problem)
    loss, gradient = likelihood(point)
    steps = np.eye(len(point)) * 1e-5
    differences = [(likelihood(point + step)[0] - likelihood(point - step)[0]) / 2e-5 for step in steps]
    np.testing.assert_allclose(gradient, differences, atol=1e-6)
    single_loss, single_gradient = likelihood_of(replace(problem, dtype=np.float32))[0](point)
    np.testing.assert_allclose([single_loss, *single_gradient], [loss, *gradient], rtol=1e-4, atol=1e-4)


def test_threads_share_one_likelihood():
    problem = random_problem(sentences=5000)
    (alone, point), (shared, _) = likelihood_of(problem), likelihood_of(problem, threads=3)
    np.testing.assert_allclose(np.hstack(shared(point)), np.hstack(alone(point)), rtol=1e-9)


def test_gis_is_plain_gis():
    problem = random_problem().token_by_token()
    matrix = design_matrix(problem.events)
    observed = matrix.T @ np.eye(len(LABELS))[problem.events.labels]
    weights, seen = np.zeros_like(observed), observed > 0
    for _ in range(10):
        expected = matrix.T @ softmax(matrix @ weights, axis=1)
        weights[seen] += np.log(observed[seen] / expected[seen]) / PER_TOKEN
    np.testing.assert_allclose(learned(gis, problem, iterations=10).weights, weights, atol=1e-9)


@pytest.mark.parametrize("valued", [False, True])
def test_naive_bayes_is_scikit_learns(valued):
    problem = random_problem(valued=valued, dtype=np.float32).token_by_token()
    peer = MultinomialNB(alpha=naive_bayes.SMOOTHING).fit(design_matrix(problem.events), problem.events.labels)
    solution = learned(naive_bayes, problem)
    np.testing.assert_allclose(solution.weights, peer.feature_log_prob_.T, atol=1e-5)
    np.testing.assert_allclose(solution.prior, peer.class_log_prior_, atol=1e-5)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_adagrads_penalties_shrink_the_weights(penalty):
    problem = random_problem(100, dtype=np.float32)
    sizes = [np.abs(learned(adagrad, problem, **{penalty: size}).weights).sum() for size in (0, 10, 100)]
    assert all(smaller < 0.9 * larger for larger, smaller in pairwise(sizes))


def test_adagrads_l1_gives_zeros_and_its_l2_does_not():
    problem = random_problem(100, dtype=np.float32)
    with_l1, with_l2 = (learned(adagrad, problem, **{name: 1000}).weights for name in ("l1", "l2"))
    assert np.count_nonzero(with_l1) < with_l1.size / 2 < np.count_nonzero(with_l2)


@pytest.mark.parametrize("labels", [2, 17, 40])
@pytest.mark.parametrize(("threads", "valued", "is_chain"), list(product([1, 2], [False, True], [False, True])))
def test_shared_sums_and_lone_weights_give_the_plain_gradient(labels, threads, valued, is_chain):
    """With transitions of 0, a chain's tokens are independent too. One of its sequences outgrows 16-bit slots."""
    random, tokens = np.random.default_rng(labels), 10_001
    offsets = np.cumsum([0, *random.integers(25, size=tokens)])
    ids = (random.zipf(1.5, offsets[-1]) % 3000).astype(np.uint32)
    values, gold = random.random(len(ids), np.float32) + 0.5, random.integers(labels, size=tokens, dtype=np.int32)
    sequences = np.union1d(random.integers(5000, size=500), [0, tokens])
    events = Events(offsets, ids, values if valued else values[:0], gold, sequences)
    problem = Problem(events, 3000, np.ones((labels + 2, labels), bool), dtype=np.float64)
    cells = np.flatnonzero(problem.observed())
    likelihood = Likelihood(problem if is_chain else problem.token_by_token(), cells, threads)
    point, table = np.zeros(likelihood.size), problem.new_table()
    table.ravel()[cells] = point[: len(cells)] = random.normal(size=len(cells))
    loss, gradient = likelihood(point)

    matrix = csr_array((values if valued else np.ones(len(ids)), ids, offsets), (tokens, 3000))
    chances = softmax(matrix @ table[:, :labels], axis=1)
    table[:, :labels] = matrix.T @ (chances - np.eye(labels)[gold])
    assert loss == pytest.approx(-np.log(chances[np.arange(tokens), gold]).sum())
    np.testing.assert_allclose(gradient[: len(cells)], table.take(cells), rtol=1e-9, atol=1e-7)


def test_a_rare_feature_keeps_the_precision_of_its_values():
    pair = np.arange(3)
    events = Events(pair, np.zeros(2, np.uint32), np.array([1e8 + 1, 1e8 - 1]), np.arange(2, dtype=np.int32), pair)
    problem = Problem(events, 1, np.ones((4, 2), bool), dtype=np.float64).token_by_token()
    assert Likelihood(problem, problem.all_cells(), 1)(np.zeros(2))[1].tolist() == [-1, 1]


def test_terms_take_memory_in_proportion_to_the_corpus():
    random, offsets = np.random.default_rng(0), np.arange(0, 20_001, 10)
    ids, gold = random.integers(50, size=20_000, dtype=np.uint32), random.integers(20, size=2000, dtype=np.int32)
    events = Events(offsets, ids, np.empty(0, np.float32), gold, np.arange(2001))
    problem = Problem(events, 50, np.ones((402, 400), bool))
    placement = Placement.of(problem, np.flatnonzero(problem.observed()))
    assert len(shard_of(problem, placement, False, (0, 2000)).terms.slots) <= 8 * len(ids)
