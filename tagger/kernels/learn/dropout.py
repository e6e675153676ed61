"""Hides features at random while training, so that the model also learns to do without them."""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.hashing import ONE
from tagger.kernels.jit import inline
from tagger.kernels.learn.events import Events
from tagger.kernels.learn.folding import Runs
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Floats, Offsets

_ALL = 2.0**64


class Dropout(NamedTuple):
    """Features are numbered from the most frequent down, and those of document context come after all others."""

    feature: float  # The chance that any one feature is hidden.
    context: float  # The chance that a sentence is shown as if it stood alone.
    first_context: int
    word: Floats  # [tokens]: the chance that the word is shown as if it were new,
    first_rare: Array  # [tokens]: which hides the features from this one on: those no more frequent than the word.


class KeptFeatures(NamedTuple):
    """The features of one sequence that were spared."""

    offsets: Offsets
    features: Array
    values: Floats


@inline
def drop_features(
    events: Events, runs: Runs, start: int, end: int, seed: Any, dropout: Dropout, kept: KeptFeatures
) -> Any:
    """Fill `kept` with the features of tokens start to end that are not hidden, and return the next seed."""
    seed = _advance(seed)
    first_context = np.uint32(dropout.first_context)
    context_size = np.uint32(0 if seed < dropout.context * _ALL else ~first_context)
    size, threshold = np.uint64(0), np.uint64(dropout.feature * _ALL)
    for token in range(start, end if runs.folds else start):
        for k in range(events.offsets[token], events.offsets[token] + runs.folds):
            prefetch(runs.features, events.features[k], 0)
    for token in range(start, end):
        seed = _advance(seed)
        limit = dropout.first_rare[token] if seed < dropout.word[token] * _ALL else first_context
        own = np.uint64(events.offsets[token] + runs.folds)
        for k in range(np.uint64(events.offsets[token]), own):
            first = np.uint64(events.features[k]) + ONE
            for place in range(first, first + np.uint64(runs.features[events.features[k]])):
                seed, feature = _advance(seed), runs.features[place]
                kept.features[size] = feature
                size += np.uint64(_is_shown(feature, limit, first_context, context_size) & (seed >= threshold))
        for k in range(own, np.uint64(events.offsets[token + 1])):
            seed, feature = _advance(seed), events.features[k]
            kept.features[size] = feature
            if len(events.values):
                kept.values[size] = events.values[k]
            size += np.uint64(_is_shown(feature, limit, first_context, context_size) & (seed >= threshold))
        kept.offsets[token - start + 1] = size
    return seed


@inline
def _is_shown(feature: Any, limit: Any, first_context: Any, context_size: Any) -> Any:
    return (feature < limit) | (np.uint32(feature - first_context) < context_size)


@inline
def _advance(seed: Any) -> Any:
    """A linear congruential generator. Only its high bits, which are sound, decide anything."""
    return seed * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
