"""Forward-backward over listed transitions, against that over all of them."""

import numpy as np
import pytest

from tagger.engine.labels import LabelSet
from tagger.engine.weights import transition_matrix
from tagger.kernels.decode.confidence import span_confidences
from tagger.kernels.decode.posteriors import new_lattice, refresh_factors
from tagger.kernels.decode.sparse_chain import NEGLIGIBLE, sparse_chain
from tagger.kernels.simd import zeros
from tests.kernels.test_chain import our_path

LENGTH, SENTENCES = 12, np.array([0, 1, 3, 12])


def chain(scheme, noise, seed=0):
    roles = "BIES" if scheme == "bioes" else "BI"
    labels = LabelSet(("O", *(f"{role}-{kind}" for kind in range(280 // len(roles)) for role in roles)), scheme)
    random, shape = np.random.default_rng(seed), (len(labels), len(labels))
    weights = np.where(random.random(shape) < 0.02, random.normal(0, 3, shape), random.uniform(-noise, noise, shape))
    return labels, weights, transition_matrix(labels.legal, np.float32, weights)


@pytest.mark.parametrize("scheme", ["bioes", "iob2"])
@pytest.mark.parametrize("spread", [1, 6, 60])  # The last underflows, and so takes the slow pass.
@pytest.mark.parametrize("noise", [0, NEGLIGIBLE])
def test_probabilities_stay_within_the_bound(scheme, spread, noise):
    labels, weights, transitions = chain(scheme, noise)
    count, width = len(labels), transitions.shape[1]
    scores = zeros(LENGTH, width, np.float32)
    scores[:, :count] = np.random.default_rng(1).normal(0, spread, (LENGTH, count))
    path = our_path(scores[:, :count], weights, labels.legal, SENTENCES.tolist())
    sparse = sparse_chain(transitions, labels.outside)
    assert sparse is not None

    def found(listed):
        lattice = new_lattice(LENGTH, count, width, np.float32)
        refresh_factors(transitions, lattice.factors)
        spans, marginals = np.zeros(LENGTH), zeros(LENGTH, width, np.float32)
        log_z = span_confidences(transitions, lattice, listed, scores, 1.0, SENTENCES, path, 0, spans, marginals)
        return spans, marginals, log_z

    for ours, exact in zip(found(sparse), found(None), strict=True):
        np.testing.assert_allclose(ours, exact, rtol=1e-4 + np.expm1(2 * LENGTH * noise), atol=1e-6)


def test_a_chain_with_many_weights_is_not_listed():
    labels, _, transitions = chain("bioes", noise=0.1)
    assert sparse_chain(transitions, labels.outside) is None
