"""One pass of AdaGrad over sequences, with feature dropout and a softmax margin."""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.decode.posteriors import Lattice, refresh_factor
from tagger.kernels.jit import inline, kernel
from tagger.kernels.learn.dropout import Dropout, KeptFeatures, drop_features
from tagger.kernels.learn.events import Events, sum_rows, value_at
from tagger.kernels.learn.folding import Runs
from tagger.kernels.learn.residuals import sequence_residuals
from tagger.kernels.learn.supervision import Supervision
from tagger.kernels.learn.tied_weights import expand, gather
from tagger.kernels.rows import row_max
from tagger.kernels.simd import LANES, load, maximum, minimum, prefetch, splat, sqrt, store
from tagger.support.arrays import Array, Floats


class Schedule(NamedTuple):
    rate: float
    damping: float  # Added to each sum of squares: the first steps are then not all the same size.
    settled: float  # A token whose gold label lacks less probability than this is not learned from.
    floor: float
    l1: float
    l2: float


class State(NamedTuple):
    """What AdaGrad reads and updates, for F features and L labels, in rows padded to W."""

    weights: Floats  # [F, W]
    squares: Floats  # [F, W]: the sums of squared gradients.
    fractions: Floats  # [F]: 1 / the feature's count. Each occurrence pays that fraction of the feature's penalty.
    transitions: Floats  # [L + 2, W]
    transition_squares: Floats
    costs: Floats  # [L + sets, W]: added, for each gold label, to the scores, so that it must win by a margin.
    ties: Array


@kernel
def adagrad_epoch(
    events: Events,
    runs: Runs,
    order: Array,
    seed: np.uint64,
    schedule: Schedule,
    dropout: Dropout,
    state: State,
    lattice: Lattice,
    kept: KeptFeatures,
    supervision: Supervision | None,
) -> float:
    """Learn from the sequences in `order`, and return the summed loss."""
    scores, width, loss = lattice.scores, lattice.scores.shape[1], 0.0
    boost = 1 / (1 - dropout.feature)  # So that the expected score is the full one.
    for sequence in order:
        start, end = events.sequences[sequence], events.sequences[sequence + 1]
        gold = events.labels[start:end]
        seed = drop_features(events, runs, start, end, seed, dropout, kept)
        features = kept.features[: kept.offsets[end - start]]
        for t in range(len(gold)):
            sum_rows(state.weights, features, kept.values, kept.offsets[t], kept.offsets[t + 1], scores, t)
        for t in range(len(gold)):
            expand(state.ties, scores, t, len(lattice.pairs))
        for t in range(len(gold)):
            for column in range(0, width, LANES):
                store(scores, t, column, load(scores, t, column) * boost + load(state.costs, gold[t], column))
        loss += sequence_residuals(state.transitions, lattice, gold, schedule.floor, supervision, start)
        for t in range(len(gold)):
            if _is_unsettled(lattice.marginals, t, gold[t], schedule.settled, supervision, start):
                gather(state.ties, lattice.marginals, t)
                for k in range(kept.offsets[t], kept.offsets[t + 1]):
                    for column in range(0, width, LANES):
                        prefetch(state.squares, features[k], column)
        for t in range(len(gold)):
            if _is_unsettled(lattice.marginals, t, gold[t], schedule.settled, supervision, start):
                for k in range(kept.offsets[t], kept.offsets[t + 1]):
                    feature, scale = features[k], value_at(kept.values, k) * boost
                    fraction = state.fractions[feature] * boost if len(state.fractions) else 0.0
                    for column in range(0, width, LANES):
                        gradient = load(lattice.marginals, t, column) * scale
                        _step(state.weights, state.squares, feature, column, gradient, fraction, schedule)
        _step_transitions(state, lattice, schedule)
    return loss


@inline
def _is_unsettled(
    residuals: Floats, t: int, gold: int, settled: float, supervision: Supervision | None, start: int
) -> bool:
    if supervision is not None:
        error = -residuals[t, gold] if gold < len(supervision.spare.pairs) else row_max(residuals, t)
        return bool(error >= settled * supervision.weights[start])
    return bool(-residuals[t, gold] >= settled)


@inline
def _step(
    weights: Floats, squares: Floats, row: Any, column: int, gradient: Any, fraction: float, schedule: Schedule
) -> None:
    """w -= rate g / sqrt(sum of g^2), then the proximal step for fraction (l1 |w| + l2 w^2)."""
    total = load(squares, row, column) + gradient * gradient
    store(squares, row, column, total)
    rate = splat(weights, schedule.rate) / sqrt(total + schedule.damping)
    weight = load(weights, row, column) - rate * gradient
    if fraction:
        shrink = rate * (schedule.l1 * fraction)
        weight = (maximum(weight - shrink, 0) + minimum(weight + shrink, 0)) / (rate * (2 * schedule.l2 * fraction) + 1)
    store(weights, row, column, weight)


@inline
def _step_transitions(state: State, lattice: Lattice, schedule: Schedule) -> None:
    for i in range(len(lattice.touched)):
        if lattice.touched[i]:
            lattice.touched[i] = False
            for column in range(0, lattice.pairs.shape[1], LANES):
                _step(
                    state.transitions,
                    state.transition_squares,
                    i,
                    column,
                    load(lattice.pairs, i, column),
                    0.0,
                    schedule,
                )
                store(lattice.pairs, i, column, 0)
            refresh_factor(state.transitions, lattice.factors, i)
