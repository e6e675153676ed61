"""OpenNLP's `Training-Eventhash`: one digest of every outcome and feature that a trainer saw."""

import hashlib
from collections.abc import Sequence

import numpy as np

from tagger.engine.indexing import FeatureIndex
from tagger.kernels.learn.events import Events
from tagger.text.strings import Strings, code_points

_EVENTS_AT_ONCE = 1 << 12


def event_hash(index: FeatureIndex, outcomes: Sequence[str]) -> str:
    """OpenNLP's hash of the training events. No cutoff may yet have thinned the index's features."""
    return hash_of_events(index.events, index.names(np.arange(len(index))), outcomes)


def hash_of_events(events: Events, names: Strings, outcomes: Sequence[str]) -> str:
    """The MD5 of `outcome [feature feature ...]` for each event in turn."""
    offsets, features, _, gold, _ = events
    pieces = _pieces(names, outcomes)
    digest = hashlib.md5(usedforsecurity=False)
    for first in range(0, len(gold), _EVENTS_AT_ONCE):
        bounds = offsets[first : first + _EVENTS_AT_ONCE + 1]
        labels, row_starts = gold[first : first + _EVENTS_AT_ONCE], bounds[:-1] - bounds[0]
        text = pieces.take(np.insert(features[bounds[0] : bounds[-1]], row_starts, names.size + labels))
        openings = row_starts + np.arange(len(labels))
        text.starts[openings[np.diff(bounds) > 0] + 1] += 1  # No space before an event's first feature,
        text.starts[0] += first == 0  # and no event to close before the first.
        digest.update(text.joined().encode(errors="replace"))  # Java writes half a surrogate pair as "?".
    digest.update(b"]" * bool(len(gold)))
    return digest.hexdigest().lstrip("0")


def _pieces(names: Strings, outcomes: Sequence[str]) -> Strings:
    """Each name after a space; then for each outcome, the text that closes one event and opens the next."""
    chars, starts, ends = names.packed()
    spaced, shifts = np.insert(chars, starts, code_points(" ")), np.arange(names.size)
    openings = Strings.of([f"]{outcome} [" for outcome in outcomes])
    return Strings(
        np.concatenate([spaced, openings.chars]),
        np.concatenate([starts + shifts, openings.starts + len(spaced)]),
        np.concatenate([ends + shifts + 1, openings.ends + len(spaced)]),
    )
