"""Coordinate ascent on the dual of maximum entropy with an L2 penalty. N events, F features, L labels."""

import math
from typing import NamedTuple

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Array, Floats

_NEWTON_STEPS, _SETTLED = 30, 0.1
_LEAST = 1e-30


class Dual(NamedTuple):
    """weights[f, y] = rates[f, y] times the sum over events of value[f] ((y is the gold label) - beliefs[event, y])."""

    weights: Floats  # [F, L]
    rates: Floats  # [F, L]: 1 / (2 l2), or 0 for a pair that gets no weight.
    beliefs: Floats  # [N, L]: at the optimum, the model's own probabilities.
    stiffness: Floats  # [N, L]: how far an event's score falls as its belief rises by 1.
    work: Floats  # [4, L]


@kernel
def prepare_dual(events: Events, rate: float, dual: Dual) -> None:
    """Give a weight to each feature and label that occur together, and start with all weights at 0."""
    for event in range(len(events.labels)):
        for k in range(np.uint64(events.offsets[event]), np.uint64(events.offsets[event + 1])):
            dual.rates[events.features[k], np.uint64(events.labels[event])] = rate
    for event in range(len(events.labels)):
        dual.beliefs[event, events.labels[event]] = 1
        for k in range(np.uint64(events.offsets[event]), np.uint64(events.offsets[event + 1])):
            feature, square = events.features[k], events.values[k] ** 2
            for label in range(dual.rates.shape[1]):
                dual.stiffness[event, label] += dual.rates[feature, label] * square


@kernel
def dual_epoch(events: Events, order: Array, dual: Dual) -> tuple[float, float]:
    """Solve for each event in turn. Returns the loss and the duality gap, each event's as it was met."""
    weights, rates, count, loss, gap = dual.weights, dual.rates, dual.weights.shape[1], 0.0, 0.0
    scores, changes = dual.work[0], dual.work[1]
    for event in order:
        start, end = np.uint64(events.offsets[event]), np.uint64(events.offsets[event + 1])
        for label in range(count):
            scores[label] = 0
        for k in range(start, end):
            feature, value = events.features[k], events.values[k]
            for label in range(count):
                scores[label] += weights[feature, label] * value
        top, total = scores[0], 0.0
        for label in range(count):
            top = max(top, scores[label])
        for label in range(count):
            total += math.exp(scores[label] - top)
        log_z = top + math.log(total)
        loss += log_z - scores[events.labels[event]]
        gap += _solve(dual, event, log_z)
        for k in range(start, end):
            feature, value = events.features[k], events.values[k]
            for label in range(count):
                weights[feature, label] += rates[feature, label] * changes[label] * value
    return loss, gap


@inline
def _solve(dual: Dual, event: int, log_z: float) -> float:
    """Newton's method for beliefs = softmax(scores + stiffness (old beliefs - beliefs)).

    Leaves old beliefs - beliefs in work[1]. Returns how far the old ones diverged from the model's probabilities.
    """
    work, beliefs, stiffness, count, gap = dual.work, dual.beliefs, dual.stiffness, dual.beliefs.shape[1], 0.0
    for label in range(count):
        work[1, label] = 0
    for step in range(_NEWTON_STEPS):
        pull, slack = 0.0, 0.0
        for label in range(count):
            belief = max(beliefs[event, label], _LEAST)
            lack = work[0, label] - log_z + stiffness[event, label] * work[1, label] - math.log(belief)
            give = 1 / (1 + stiffness[event, label] * belief)
            work[2, label], work[3, label] = lack, give
            pull, slack = pull + belief * give * lack, slack + belief * give
            gap -= 0.0 if step else belief * lack
        total, largest = 0.0, 0.0
        for label in range(count):
            move = (work[2, label] - pull / slack) * work[3, label]
            belief = max(beliefs[event, label], _LEAST)
            # Neither form overshoots in its own direction. A belief too small to move its score may leap.
            leap = min(belief * math.exp(min(move, 70.0)), 1 / (1 + stiffness[event, label]))
            work[2, label] = max(belief * (1 + move), leap) if move > 0 else belief * math.exp(move)
            total, largest = total + work[2, label], max(largest, abs(move))
        for label in range(count):
            work[1, label] += beliefs[event, label] - work[2, label] / total
            beliefs[event, label] = work[2, label] / total
        if largest < _SETTLED:
            break
    return gap
