"""One pass of the perceptron: over sequences, or over single events."""

from typing import NamedTuple

import numpy as np

from tagger.kernels.decode.viterbi import Chain, viterbi
from tagger.kernels.jit import inline, kernel
from tagger.kernels.learn.events import Events, sum_rows, value_at
from tagger.kernels.rows import best_of_sum
from tagger.kernels.simd import LANES, load, store
from tagger.support.arrays import Array, Floats, Ids


class State(NamedTuple):
    """After n sequences, the mean of all the weights so far is weights - lags / n."""

    weights: Floats  # [F, W]
    lags: Floats  # [F, W]: each change, times the number of sequences before it.
    transition_lags: Floats  # [L, W]
    costs: Floats  # [L, W]: added, for each gold label, to the scores, so that it must win by a margin.


@kernel
def perceptron_epoch(
    events: Events, order: Array, seen: int, step: float, state: State, chain: Chain, scores: Floats, guess: Ids
) -> int:
    """Decode the sequences in `order`, moving weight from each wrong guess to the gold label. Returns the errors."""
    offsets, errors = events.offsets, 0
    for sequence in order:
        start, end = events.sequences[sequence], events.sequences[sequence + 1]
        gold = events.labels[start:end]
        for t in range(len(gold)):
            sum_rows(
                state.weights, events.features, events.values, offsets[start + t], offsets[start + t + 1], scores, t
            )
            for column in range(0, scores.shape[1], LANES):
                store(scores, t, column, load(scores, t, column) + load(state.costs, gold[t], column))
        viterbi(chain, scores[: len(gold)], guess[: len(gold)])
        for t in range(len(gold)):
            if guess[t] != gold[t]:
                errors += 1
                for k in range(offsets[start + t], offsets[start + t + 1]):
                    feature, change = np.int64(events.features[k]), float(step * value_at(events.values, k))
                    _add(state.weights, state.lags, feature, gold[t], change, seen)
                    _add(state.weights, state.lags, feature, guess[t], -change, seen)
            if t and (guess[t] != gold[t] or guess[t - 1] != gold[t - 1]):
                for path, change in ((gold, step), (guess[: len(gold)], -step)):
                    _add(chain.outgoing, state.transition_lags, np.int64(path[t - 1]), path[t], change, seen)
                    chain.incoming[path[t], path[t - 1]] += change
        seen += 1
    return errors


@kernel
def classifier_epoch(events: Events, passes: int, step: float, weights: Floats, lags: Floats, scores: Floats) -> int:
    """Make one perceptron pass over lone events, with lags counted in passes. Row 1 of `scores` is -inf in padding."""
    offsets, errors = events.offsets, 0
    for event in range(len(events.labels)):
        sum_rows(weights, events.features, events.values, offsets[event], offsets[event + 1], scores, 0)
        gold, guess = np.int64(events.labels[event]), best_of_sum(scores, 0, scores, 1)
        if guess != gold:
            errors += 1
            for k in range(offsets[event], offsets[event + 1]):
                feature, change = np.int64(events.features[k]), float(step * value_at(events.values, k))
                _add(weights, lags, feature, int(gold), change, passes)
                _add(weights, lags, feature, guess, -change, passes)
    return errors


@inline
def _add(weights: Floats, lags: Floats, row: np.int64, label: int, change: float, seen: int) -> None:
    weights[row, label] += change
    lags[row, label] += change * seen
