"""The negative log-likelihood of one sequence under a chain, and its derivatives by the sequence's scores."""

import math

import numpy as np

from tagger.kernels.decode.posteriors import Lattice, posteriors
from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.jit import inline
from tagger.kernels.learn.supervision import Supervision, add_base, is_plain, supervised_residuals
from tagger.kernels.rows import row_max
from tagger.kernels.simd import LANES, exp, lane_sum, load, splat, store
from tagger.support.arrays import Floats, Ids


@inline
def sequence_residuals(
    transitions: Floats, lattice: Lattice, gold: Ids, floor: float, supervision: Supervision | None, start: int
) -> float:
    """`residuals` for the sequence that begins at token `start`."""
    if supervision is not None:
        add_base(supervision, start, start + len(gold), lattice.scores)
        if not is_plain(supervision, start, gold):
            return supervised_residuals(transitions, lattice, gold, floor, supervision, supervision.weights[start])
    return residuals(transitions, lattice, gold, floor)


@inline
def residuals(transitions: Floats, lattice: Lattice, gold: Ids, floor: float) -> float:
    """Return log Z minus the gold score. Leave its derivatives, expected minus gold counts, in marginals and pairs."""
    loss = posteriors(transitions, lattice, len(gold), floor) if len(gold) > 1 else _softmax(transitions, lattice)
    for t in range(len(gold)):
        loss -= lattice.scores[t, gold[t]]
        lattice.marginals[t, gold[t]] -= 1
        if t:
            loss -= transitions[gold[t - 1], gold[t]]
            lattice.pairs[gold[t - 1], gold[t]] -= 1
            lattice.touched[gold[t - 1]] = True
    return loss


@inline
def _softmax(transitions: Floats, lattice: Lattice) -> float:
    """`posteriors` for one token, which is all that a maximum-entropy learner ever asks for."""
    marginals, edges = lattice.marginals, len(transitions)
    for column in range(0, marginals.shape[1], LANES):
        legal = load(transitions, edges + START, column) + load(transitions, edges + END, column)
        store(marginals, 0, column, load(lattice.scores, 0, column) + legal)
    top, total = row_max(marginals, 0), splat(marginals, 0)
    for column in range(0, marginals.shape[1], LANES):
        store(marginals, 0, column, exp(load(marginals, 0, column) - top))
        total += load(marginals, 0, column)
    for column in range(0, marginals.shape[1], LANES):
        store(marginals, 0, column, load(marginals, 0, column) / lane_sum(total))
    return float(np.float64(top) + math.log(lane_sum(total)))
