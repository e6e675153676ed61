"""How much a feature counts in a document: a value that the document gives, times a scale that training gives.

A model's weights have the scale multiplied in, so that it needs no second table.
"""

from typing import Any

import numpy as np

from tagger.support.arrays import Array, Floats, Offsets

_SMOOTHING = 1.0


def values_of(weighting: str, offsets: Offsets, counts: Floats) -> Floats:
    """Weight the counts. Under tf-idf, contrast and unit, a document's length is 1, unknown features included."""
    if weighting == "counts":
        return counts
    if weighting == "presence":
        return np.ones_like(counts)
    lengths = offsets[1:] - offsets[:-1]
    if weighting in ("contrast", "unit"):
        return np.repeat(np.maximum(lengths, 1).astype(np.float32) ** -0.5, lengths)
    values = 1 + np.log(counts)
    squares = np.add.reduceat(np.append(values * values, np.float32(0)), offsets[:-1])
    values /= np.repeat(np.sqrt(squares), lengths)
    return values


def inverse_frequencies(frequencies: Array, documents: int) -> Floats:
    """Compute each feature's inverse document frequency, smoothed as if one more document had them all."""
    scales: Floats = 1 + np.log((1 + documents) / (1 + frequencies))
    return scales


def contrasts(table: Any) -> Floats:
    """For each feature, the largest log ratio of its naive Bayes likelihood in one label to that in all others.

    `table` is sparse, and counts each label's documents that have each feature. After Wang and Manning (2012).
    """
    size, cells = table.shape[0], table.tocoo()
    added = _SMOOTHING * (size + 1)  # One more for all that is unknown, or a lone feature would be certain everywhere.
    by_feature, by_label = table.sum(axis=1), table.sum(axis=0)
    inside = (cells.data + _SMOOTHING) / (by_label[cells.col] + added)
    others = by_label.sum() - by_label[cells.col]
    outside = (by_feature[cells.row] - cells.data + _SMOOTHING) / (others + added)
    scales = np.zeros(size)
    np.maximum.at(scales, cells.row, np.abs(np.log(inside / outside)))
    return scales
