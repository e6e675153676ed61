"""What every learner takes: a sparse row of feature ids per token, in sequences."""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import LANES, load, prefetch, splat, store
from tagger.support.arrays import Array, Floats, Ids, Offsets

AHEAD = 128  # How many rows ahead to ask the memory for.


class Events(NamedTuple):
    offsets: Offsets  # [tokens + 1], into features.
    features: Array  # uint32
    values: Floats  # One per feature, or empty if all are 1.
    labels: Ids  # [tokens]
    sequences: Offsets  # Into tokens; none is empty. A learner that sees tokens one by one gets sequences of one.


@inline
def value_at(values: Floats, k: int) -> Any:
    return values[np.uint64(k)] if len(values) else np.float32(1)


@inline
def sum_rows(weights: Floats, features: Array, values: Floats, start: int, end: int, out: Floats, row: int) -> None:
    """out[row] = sum of weights[features[k]] values[k] for k from start to end."""
    ahead = np.uint64(min(AHEAD, len(features) - end))
    for column in range(0, weights.shape[1], LANES):
        total = splat(out, 0)
        for k in range(np.uint64(start), np.uint64(end)):
            prefetch(weights, features[k + ahead], column)
            total += load(weights, features[k], column) * value_at(values, k)
        store(out, row, column, total)


@kernel
def count_labels(events: Events, counts: Floats) -> None:
    """counts[f, y] += the values of feature f on tokens labelled y."""
    for token in range(len(events.labels)):
        for k in range(events.offsets[token], events.offsets[token + 1]):
            counts[events.features[k], events.labels[token]] += value_at(events.values, k)
