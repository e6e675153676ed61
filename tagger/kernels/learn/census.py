"""Adds up the counts of features over the pieces of a corpus, one band of keys at a time, so that tables stay small."""

import numpy as np

from tagger.kernels.features.program import NONE
from tagger.kernels.hashing import EMPTY, find, home
from tagger.kernels.jit import kernel
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Flags, Offsets

TALLY = np.dtype([("key", "u8"), ("count", "u4"), ("needs_documents", "?")])
BANDS = 256
_BAND_SHIFT = np.uint64(56)
_AHEAD = 32


@kernel
def in_bands(places: Array, counts: Array, needs_documents: Flags, bounds: Offsets, tallies: Array) -> None:
    """Write a tally for each feature in the table `places`. Band b of them is from bounds[b] to bounds[b + 1]."""
    for place in places:
        bounds[place.key >> _BAND_SHIFT] += place.key != EMPTY
    for band in range(BANDS):
        bounds[band + 1] += bounds[band]
    for place in places:
        if place.key != EMPTY:
            bounds[place.key >> _BAND_SHIFT] -= 1
            tally = tallies[bounds[place.key >> _BAND_SHIFT]]
            tally.key, tally.count, tally.needs_documents = place.key, counts[place.id], needs_documents[place.id]


@kernel
def add_up(tallies: Array, table: Array, census: Array, size: int) -> int:
    """Add the tallies to the `size` that the census has, and return its new size."""
    for tally in tallies:
        place = table[find(table, tally.key)]
        if place.key == EMPTY:
            place.key, place.id = tally.key, size
            census[size].key, census[size].needs_documents = tally.key, tally.needs_documents
            size += 1
        census[place.id].count += tally.count
    return size


@kernel
def look_up(places: Array, table: Array, new_ids: Array) -> None:
    """For each feature in the table `places`, write its id in the other table, or NONE."""
    for i in range(len(places)):
        prefetch(table, home(len(table), places[min(i + _AHEAD, len(places) - 1)].key), 0)
        if places[i].key != EMPTY:
            found = table[find(table, places[i].key)]
            new_ids[places[i].id] = NONE if found.key == EMPTY else found.id
