"""Training that starts from a model. Its scores stay fixed, and a correction is learned and then added to it."""

from typing import Any

import numpy as np

from tagger.arrays import Array
from tagger.engine.indexing import FeatureIndex
from tagger.engine.quirks import Quirks
from tagger.engine.weights import Weights, joined_names
from tagger.errors import TaggerError
from tagger.learners.problem import Base, in_half_precision
from tagger.model import Model
from tagger.strings import Strings


def check_start(start: Model, features: object, scheme: str | None) -> None:
    if not isinstance(start, Model):
        raise TaggerError(f"start takes a model or the path of one, not {type(start).__name__}.")
    if start.quirks != Quirks() or start.weights.prior is not None:
        raise TaggerError(
            "training cannot continue from a naive Bayes model or one of OpenNLP's. Train on all the data."
        )
    if features is not None or scheme not in (None, start.label_set.scheme):
        raise TaggerError("the start model brings its own features, resources and inner scheme. Leave those out.")


def base_of(start: Weights, index: FeatureIndex, label_count: int) -> Base:
    from scipy.sparse import csr_array

    events, rows = index.events, _places(index.names(np.arange(len(index))), start.names)
    tokens = csr_array((np.ones(len(events.features), np.float32), rows[events.features], events.offsets))
    tokens.resize(len(events.labels), len(start) + 1)
    scores = (tokens @ _matrix(start, len(start) + 1, label_count)).toarray()
    added = 0 if start.transitions is None else label_count - len(start.transitions)
    return Base(scores, None if start.transitions is None else np.pad(start.transitions, (0, added)))


def corrected(start: Weights, correction: Weights, label_count: int) -> Weights:
    """The sum of the two, with the correction's transitions, which were learned whole."""
    rows = _places(correction.names, start.names)
    new = np.flatnonzero(rows == len(start))
    rows[new] += np.arange(len(new))
    size, old, added = len(start) + len(new), start.names, correction.names.take(new)
    sources = np.full(size, len(correction))
    sources[rows] = np.arange(len(correction))
    total = _matrix(start, size, label_count) + _matrix(correction, len(correction) + 1, label_count)[sources]
    total.sort_indices()
    names = joined_names(old, added)
    kept, values = np.flatnonzero(np.diff(total.indptr)), total.data.astype(np.float32)
    if _is_rounded(start.values) and _is_rounded(correction.values):  # Keeps the file as small as it was.
        values = in_half_precision(values)
    offsets = np.append(total.indptr[kept], total.nnz).astype(np.int64)
    return Weights(names.take(kept).packed(), offsets, total.indices.astype(np.uint16), values, correction.transitions)


def _is_rounded(values: Array) -> bool:
    return np.array_equal(values, in_half_precision(values))


def _matrix(weights: Weights, rows: int, label_count: int) -> Any:
    from scipy.sparse import csr_array

    offsets = np.pad(weights.offsets, (0, rows - len(weights)), "edge")
    return csr_array((weights.values, weights.outcomes.astype(np.int64), offsets), (rows, label_count))


def _places(names: Strings, among: Strings) -> Array:
    """Where each name is among the others, or their number if it is not."""
    _, found, places = np.intersect1d(names.keys(), among.keys(), assume_unique=True, return_indices=True)
    result = np.full(names.size, among.size)
    result[found] = places
    return result
