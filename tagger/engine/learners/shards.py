"""Decides which features get a row of weights, and lays a stretch of the corpus out as a `Shard`."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tagger.engine.learners.problem import Problem, with_features
from tagger.kernels.learn.events import Events
from tagger.kernels.learn.shards import Prefixes, Shard, Terms, list_prefixes, list_terms
from tagger.kernels.simd import LANES, row_width, zeros
from tagger.support.arrays import Array, Flags, Offsets, offsets_of

_BLOCK_SCORES = 2048  # They stay in the nearest cache.
_BYTES_PER_TERM = 64  # A weight added alone costs as much as this much of a row,
_RARE, _RARE_COST = 100, 4  # and a row costs more if its feature is too rare to keep it in the cache.
_MOST_TERMS = 8  # For the average occurrence of a feature. More would multiply the memory that the corpus takes.
_SORTED_BY = 16  # Features of each event.


class Placement(NamedTuple):
    has_row: Flags  # [F]
    starts: Offsets  # [F + 1]: each feature's parameters.
    features: Array  # Of each parameter.
    labels: Array

    @classmethod
    def of(cls, problem: Problem, cells: Array) -> "Placement":
        features, labels = (part.astype(np.uint32) for part in np.divmod(cells, problem.width))
        sizes = np.bincount(features, minlength=problem.feature_count)
        row_bytes = row_width(problem.label_count) * np.dtype(problem.dtype).itemsize
        has_row = sizes * _BYTES_PER_TERM > row_bytes * np.where(problem.counts < _RARE, _RARE_COST, 1)
        if (sizes * problem.counts)[~has_row].sum() > _MOST_TERMS * len(problem.events.features):
            has_row |= (sizes > _MOST_TERMS) & (problem.counts >= _RARE)
        return cls(has_row, offsets_of(sizes), features, labels)

    @property
    def rows(self) -> Array:
        """[F]: each feature's row, or -1."""
        return np.where(self.has_row, np.cumsum(self.has_row) - 1, -1)


def shard_of(problem: Problem, placement: Placement, may_sort: bool, sequences: tuple[int, int]) -> Shard:
    """Make the shard for a half-open range of sequences. Only events that stand alone may be sorted."""
    events = _stretch(problem.events, *sequences)
    tokens, width, dtype = len(events.labels), problem.width, problem.dtype
    in_rows = with_features(events, placement.rows)
    in_terms = with_features(events, np.where(placement.has_row, -1, np.arange(problem.feature_count)))
    order = _sort(in_rows) if may_sort and not len(events.values) else np.arange(tokens)
    wanted_cuts = np.append(np.arange(0, tokens, max(1, _BLOCK_SCORES // width)), tokens)
    blocks = np.unique(np.searchsorted(events.sequences, wanted_cuts))
    cuts = events.sequences[blocks]
    scores, blank = zeros(np.diff(cuts).max(initial=0), width, dtype), zeros(1, width, dtype)
    blank[:, problem.label_count :] = -np.inf

    rows, values = np.empty_like(in_rows.features), np.empty_like(in_rows.values)
    prefixes = Prefixes(np.zeros(tokens, np.int32), np.zeros_like(events.offsets), rows, values)
    list_prefixes(in_rows, order, cuts, prefixes)

    count = int(np.diff(placement.starts).take(in_terms.features).sum())
    slots = np.empty(count, np.uint16 if scores.size <= 1 << 16 else np.uint32)
    values = np.empty(count if len(events.values) else 0, events.values.dtype)
    terms = Terms(np.zeros_like(cuts), np.empty(count, np.uint32), slots, values)
    list_terms(in_terms, order, cuts, placement.starts, placement.labels, width, terms)

    sums, owed = (zeros(np.diff(events.offsets).max(initial=0) + 1, LANES, dtype) for _ in range(2))
    return Shard(
        first=int(problem.events.sequences[sequences[0]]),
        labels=events.labels[order],
        sequences=events.sequences,
        blocks=blocks,
        prefixes=prefixes,
        terms=terms,
        scores=scores,
        slots=scores.ravel(),
        blank=blank,
        sums=sums,
        owed=owed,
    )


def _stretch(events: Events, first: int, end: int) -> Events:
    sequences = events.sequences[first : end + 1]
    offsets = events.offsets[sequences[0] : sequences[-1] + 1]
    features, tokens = slice(offsets[0], offsets[-1]), slice(sequences[0], sequences[-1])
    return Events(
        offsets - offsets[0],
        events.features[features],
        events.values[features],
        events.labels[tokens],
        sequences - sequences[0],
    )


def _sort(events: Events) -> Array:
    """Put each event's features in order, frequent ones first. Returns the events' order by how they then begin."""
    sizes = np.diff(events.offsets)
    keys = np.repeat(np.arange(len(sizes), dtype=np.uint64) << np.uint64(32), sizes)
    keys |= events.features
    keys.sort()
    events.features[:] = keys
    # A short event's key runs on into the next event, which does no harm: any order gives the right sums.
    padded = np.append(events.features, np.zeros(_SORTED_BY, np.uint32)).astype(">u2")
    return np.argsort(
        sliding_window_view(padded, _SORTED_BY)[events.offsets[:-1]].view(f"S{2 * _SORTED_BY}").ravel(), kind="stable"
    )
