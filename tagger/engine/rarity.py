"""Which features are too rare for a model file to spell them out."""

from itertools import pairwise

import numpy as np

from tagger.kernels.learn.events import Events
from tagger.support.arrays import Flags, Offsets

COMMON = 5  # The places in the training data that a feature must occur in.
LONG_PASSAGE = 2000  # Rows. No one word reaches further, where rows are gaps between characters or a parser's states.
_MOST_PASSAGES = 128


def rare_features(events: Events, size: int, bounds: Offsets) -> Flags:
    """Flag those of the `size` features that occur in few passages. Passages begin at some of the rows `bounds`.

    Plain counts would not do, since windows and links repeat a word that occurs once in many rows.
    """
    cuts = bounds[np.unique(np.linspace(0, len(bounds) - 1, _MOST_PASSAGES + 1).astype(np.int64))]
    passages, seen = np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    for start, end in pairwise(events.offsets[cuts].tolist()):
        seen[:] = 0
        seen[events.features[start:end]] = 1
        passages += seen
    return passages < COMMON


def long_passages(rows: int) -> Offsets:
    """Bounds for `rare_features`, for rows that are not grouped in sentences."""
    return np.append(np.arange(0, rows, LONG_PASSAGE), rows)
