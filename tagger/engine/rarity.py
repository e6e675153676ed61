"""Which features are too rare for a model file to spell them out."""

from itertools import pairwise

import numpy as np

from tagger.kernels.learn.events import Events
from tagger.kernels.learn.folding import Runs
from tagger.support.arrays import Array, Flags, Offsets, ranges

COMMON = 5  # The places in the training data that a feature must occur in.
LONG_PASSAGE = 2000  # Rows. No one word reaches further, where rows are gaps between characters or a parser's states.
_MOST_PASSAGES = 128


def rare_features(events: Events, size: int, bounds: Offsets, runs: Runs | None = None) -> Flags:
    """Flag those of the `size` features that occur in few passages. Passages begin at some of the rows `bounds`.

    Plain counts would not do, since windows and links repeat a word that occurs once in many rows.
    """
    cuts = bounds[np.unique(np.linspace(0, len(bounds) - 1, _MOST_PASSAGES + 1).astype(np.int64))]
    passages, seen = np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    for start, end in pairwise(cuts.tolist()):
        seen[:] = 0
        seen[_features_in(events, runs, start, end)] = 1
        passages += seen
    return passages < COMMON


def _features_in(events: Events, runs: Runs | None, start: int, end: int) -> Array:
    """Those of the rows from `start` to `end`, each once or more."""
    row_starts = events.offsets[start : end + 1]
    features = events.features[row_starts[0] : row_starts[-1]]
    if runs is None:
        return features
    places = ((row_starts[:-1] - row_starts[0])[:, None] + np.arange(runs.folds)).ravel()
    used = np.unique(features[places]).astype(np.int64)
    return np.append(np.delete(features, places), runs.features[ranges(used + 1, runs.features[used].astype(np.int64))])


def long_passages(rows: int) -> Offsets:
    """Bounds for `rare_features`, for rows that are not grouped in sentences."""
    return np.append(np.arange(0, rows, LONG_PASSAGE), rows)
