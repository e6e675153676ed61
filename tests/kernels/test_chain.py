"""Forward-backward and Viterbi against enumeration, and against float64 recurrences where that is too large."""

from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from tagger.engine.labels import LabelSet
from tagger.engine.weights import chain_of, transition_matrix
from tagger.kernels.decode.posteriors import EXACT, new_lattice, posteriors, refresh_factors
from tagger.kernels.decode.viterbi import decode_chain
from tagger.kernels.simd import padded, zeros

DTYPES = [np.float32, np.float64]


def random_chain(count, length, constrained, dtype, seed, score_scale=2, transition_scale=2):
    """Scores, transitions and what is legal. A constrained chain has BIOES labels, so `count` is 4 n + 1."""
    random = np.random.default_rng(seed)
    bioes = LabelSet((*(f"{role}-{kind}" for kind in range(count // 4) for role in "BIES"), "O"), "bioes")
    legal = bioes.legal if constrained else np.ones((count + 2, count), bool)
    scores = random.normal(0, score_scale, (length, count)).astype(dtype)
    return scores, random.normal(0, transition_scale, (count, count)).astype(dtype), legal


def our_posteriors(scores, transitions, legal, floor=EXACT):
    length, count = scores.shape
    matrix = transition_matrix(legal, scores.dtype, transitions)
    lattice = new_lattice(length, count, padded(count), scores.dtype)
    lattice.scores[:, :count] = scores
    refresh_factors(matrix, lattice.factors)
    log_z = posteriors(matrix, lattice, length, floor)
    assert not lattice.marginals[:, count:].any(), "padding must get no probability"
    return log_z, lattice.marginals[:, :count], lattice.pairs[:, :count]


def our_path(scores, transitions, legal, bounds=None):
    length, count = scores.shape
    table, labels = zeros(length, padded(count), scores.dtype), np.zeros(length, np.int32)
    table[:, :count] = scores
    chain = chain_of(transition_matrix(legal, scores.dtype, transitions))
    decode_chain(chain, table, np.array(bounds or [0, length]), labels)
    return labels


def masked(transitions, legal):
    mask = np.where(legal, 0.0, -np.inf)
    return transitions + mask[:-2], mask[-2], mask[-1]


def path_scores(paths, scores, transitions, legal):
    steps, opening, closing = masked(transitions, legal)
    emitted = scores.astype(float)[np.arange(len(scores)), paths].sum(1)
    return emitted + steps[paths[:, :-1], paths[:, 1:]].sum(1) + opening[paths[:, 0]] + closing[paths[:, -1]]


def by_enumeration(scores, transitions, legal):
    """log Z, marginals, expected transition counts and the best path's score."""
    length, count = scores.shape
    paths = np.indices([count] * length).reshape(length, -1).T
    totals = path_scores(paths, scores, transitions, legal)
    shares = np.exp(totals - (log_z := logsumexp(totals)))
    marginals = np.array([np.bincount(labels, shares, count) for labels in paths.T])
    pairs = np.zeros(count * count)
    for t in range(1, length):
        pairs += np.bincount(paths[:, t - 1] * count + paths[:, t], shares, count * count)
    return log_z, marginals, pairs.reshape(count, count), totals.max()


def by_recurrence(scores, transitions, legal):
    steps, opening, closing = masked(transitions, legal)
    forward, backward, best = [opening + scores[0]], [closing], opening + scores[0]
    for row, back_row in zip(scores[1:], scores[:0:-1], strict=True):
        forward.append(np.logaddexp.reduce(forward[-1][:, None] + steps, 0) + row)
        backward.append(np.logaddexp.reduce(steps + (back_row + backward[-1]), 1))
        best = (best[:, None] + steps).max(0) + row
    forward, backward = np.array(forward), np.array(backward[::-1])
    log_z = logsumexp(forward[-1] + closing)
    pairs = np.exp(forward[:-1, :, None] + steps + (scores + backward)[1:, None] - log_z).sum(0)
    return log_z, np.exp(forward + backward - log_z), pairs, (best + closing).max()


def assert_agrees(oracle, chain):
    tolerance = 1e-4 if chain[0].dtype == np.float32 else 1e-6
    log_z, marginals, pairs, best = oracle(*chain)
    our_log_z, our_marginals, our_pairs = our_posteriors(*chain)
    assert our_log_z == pytest.approx(log_z, rel=tolerance / 100, abs=tolerance)
    np.testing.assert_allclose(our_marginals, marginals, atol=tolerance)
    np.testing.assert_allclose(our_pairs, pairs, atol=tolerance, rtol=tolerance)
    assert path_scores(our_path(*chain)[None], *chain)[0] == pytest.approx(best, abs=tolerance)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize(("count", "length"), [(1, 3), (5, 1), (5, 2), (5, 6), (17, 3), (69, 2), (69, 3)])
def test_against_enumeration(count, length, constrained, dtype):
    assert_agrees(by_enumeration, random_chain(count, length, constrained, dtype, seed=length))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("constrained", [False, True])
def test_weights_of_any_size(constrained, dtype):
    """From where the scaled pass nears its limits to where only logarithms can cope."""
    for seed, scales in enumerate(product([1, 15, 40, 100, 3000], [1, 8, 15, 60, 3000], range(6))):
        assert_agrees(by_enumeration, random_chain(5, 5, constrained, dtype, seed, *scales[:2]))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize("count", [16, 64, 65, 129])
@pytest.mark.parametrize("scale", [2, 30])
def test_many_labels(scale, count, constrained, dtype):
    count += constrained and count % 4 == 0
    assert_agrees(by_recurrence, random_chain(count, 25, constrained, dtype, count, score_scale=scale))


@pytest.mark.parametrize("scale", [3, 200])
def test_float32_holds_over_ten_thousand_tokens(scale):
    assert_agrees(by_recurrence, random_chain(9, 10_000, True, np.float32, 0, score_scale=scale))


def test_a_floor_changes_marginals_little():
    chain = random_chain(17, 40, True, np.float32, 0, score_scale=5, transition_scale=1)
    np.testing.assert_allclose(our_posteriors(*chain, floor=1e-9)[1], by_recurrence(*chain)[1], atol=1e-3)


@pytest.mark.parametrize("count", [9, 69])
def test_sentences_are_decoded_apart(count):
    scores, *rest = random_chain(count, 12, True, np.float32, 0)
    apart = [our_path(part, *rest) for part in np.split(scores, [1, 7])]
    assert our_path(scores, *rest, bounds=[0, 0, 1, 7, 7, 12]).tolist() == np.concatenate(apart).tolist()
