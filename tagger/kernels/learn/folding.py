"""Folded rows: the features that one word gives are held once, as a run, and a token's row points to its runs."""

from typing import NamedTuple

import numpy as np

from tagger.kernels.features.program import NONE
from tagger.kernels.hashing import EMPTY, extended, find, key_of
from tagger.kernels.jit import kernel
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Array, Hashes, Offsets


class Runs(NamedTuple):
    folds: int  # Each row begins with this many places in `features`. Its own features follow.
    features: Array  # uint32: each run's length, then its features.


@kernel
def fold_rows(
    events: Events,
    new_ids: Array,
    fold_of: Array,
    hashes: Hashes,
    table: Array,
    runs: Runs,
    used: int,
    known: int,
    offsets: Offsets,
    rows: Array,
) -> tuple[int, int]:
    """Write the events to `rows` from offsets[0] on. Feature f becomes new_ids[f], in the run fold_of[f].

    NONE drops it, or keeps it in the row. Returns how much of `runs` is now `used`, and how many runs `table` knows.
    """
    for token in range(len(events.labels)):
        first, end, size = events.offsets[token], events.offsets[token + 1], offsets[token] + runs.folds
        for fold in range(runs.folds):
            hashes[fold] = EMPTY
        for k in range(first, end):
            feature, fold = new_ids[events.features[k]], fold_of[events.features[k]]
            if fold == NONE:
                rows[size] = feature
                size += feature != NONE
            elif feature != NONE:
                hashes[fold] = key_of(extended(hashes[fold], np.uint32(feature)))
        for fold in range(runs.folds):
            place = table[find(table, key_of(hashes[fold]))]
            if place.key == EMPTY:
                place.key, place.id, start = key_of(hashes[fold]), used, used
                used, known = used + 1, known + 1
                for k in range(first, end):
                    if fold_of[events.features[k]] == fold and new_ids[events.features[k]] != NONE:
                        runs.features[used] = new_ids[events.features[k]]
                        used += 1
                runs.features[start] = used - start - 1
            rows[offsets[token] + fold] = place.id
        offsets[token + 1] = size
    return used, known
