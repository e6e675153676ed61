"""Training that starts from a model. Its scores stay fixed, and a correction is learned and then added to it."""

from dataclasses import replace
from typing import Any

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.tasks import SPAN_TASKS
from tagger.engine.decoder import Quirks
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.learners.problem import Base, in_half_precision
from tagger.engine.weights import Weights, joined_names
from tagger.evaluation import Scores
from tagger.support.arrays import Array, Hashes, offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.model import Model


def check_start(start: Model, task: str, features: object, scheme: str | None) -> None:
    if not isinstance(start, Model):
        raise TaggerError(f"start takes a model or the path of one, not {type(start).__name__}.")
    if start.linear.quirks != Quirks() or start.linear.weights.prior is not None:
        raise TaggerError(
            "training cannot continue from a naive Bayes model or one of OpenNLP's. Train on all the data."
        )
    if (start.task in SPAN_TASKS) != (task in SPAN_TASKS):
        raise TaggerError(f"the start model is for the task {start.task}, not {task}. Give one for {task}, or none.")
    if features is not None or scheme not in (None, start.linear.label_set.scheme):
        raise TaggerError("the start model brings its own features, resources and inner scheme. Leave those out.")


def open_types(start: Model | None, corpus: Corpus) -> frozenset[str]:
    """The span types that the start model knows and the data has no span of. Its `O` says nothing about them."""
    if start is None or start.linear.label_set.scheme == TAGS or corpus.labels is None:
        return frozenset()
    used = [each.vocabulary[label] for each in (corpus.labels, *corpus.inner) for label in np.unique(each.ids).tolist()]
    labelled = {label[2:] for label in used if label != "O"}
    return frozenset(kind for role, kind in start.linear.label_set.parts if role != "O" and kind not in labelled)


def with_spans_of(start: Model, types: frozenset[str], corpus: Corpus) -> Corpus:
    """The corpus with the start model's own spans of these types, where they cover only `O`.

    Features that read earlier labels then see in training what they will see in tagging.
    """
    assert corpus.labels is not None
    found = start.linear.label(batch_of(corpus, start.inputs), threads=1)
    spans, taken = start.linear.spans_in(found, corpus.sentence_offsets), offsets_of(~corpus.labels.where("O".__eq__))
    is_free = taken[spans.starts] == taken[spans.ends]
    edges = np.zeros(len(found) + 1, np.int8)
    edges[spans.starts[is_free]] += 1
    edges[spans.ends[is_free]] -= 1
    is_filled = (np.cumsum(edges[:-1]) > 0) & found.where(lambda label: label[2:] in types)
    both = Column.concatenate([corpus.labels, found])
    return replace(corpus, labels=both.take(np.arange(len(found)) + is_filled * len(found)))


def without_types(scores: Scores, types: frozenset[str]) -> Scores:
    """The scores less the predictions of these types, which the gold data leaves open."""
    counted = {label: counts for label, counts in scores.labels.items() if label not in types}
    left_out = sum(counts.predicted for label, counts in scores.labels.items() if label in types)
    return replace(scores, predicted=scores.predicted - left_out, labels=counted)


def base_of(start: Weights, index: FeatureIndex, labels: LabelSet, kept: frozenset[str]) -> Base:
    """The `kept` types stay as they are against each other and against `O`."""
    from scipy.sparse import csr_array

    label_count = len(labels)
    events, rows = index.events, _places(index.names(np.arange(len(index))).keys(), start.keys())
    tokens = csr_array((np.ones(len(events.features), np.float32), rows[events.features], events.offsets))
    tokens.resize(len(events.labels), len(start) + 1)
    scores = (tokens @ _matrix(start, len(start) + 1, label_count)).toarray()
    added = 0 if start.transitions is None else label_count - len(start.transitions)
    is_fixed = np.array([bool(kept) and (role == "O" or kind in kept) for role, kind in labels.parts])
    return Base(scores, None if start.transitions is None else np.pad(start.transitions, (0, added)), is_fixed)


def corrected(start: Weights, correction: Weights, label_count: int) -> Weights:
    """The sum of the two, with the correction's transitions, which were learned whole."""
    keys, old_keys = correction.keys(), start.keys()
    rows = _places(keys, old_keys)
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
    # A start model that spells everything does not say what was rare, so the new data decides.
    is_rare = np.append(np.ones(len(start), np.bool_) if start.is_rare is None else start.is_rare, correction.rare[new])
    if start.hashes is None:
        is_rare[rows] &= correction.rare
    return replace(
        correction,
        names=names.take(kept).packed(),
        offsets=offsets,
        outcomes=total.indices.astype(np.uint16),
        values=values,
        is_rare=is_rare[kept],
        hashes=None if start.hashes is None else np.append(old_keys, keys[new])[kept],
        longest_hashed=start.longest_hashed,
    )


def _is_rounded(values: Array) -> bool:
    return np.array_equal(values, in_half_precision(values))


def _matrix(weights: Weights, rows: int, label_count: int) -> Any:
    from scipy.sparse import csr_array

    offsets = np.pad(weights.offsets, (0, rows - len(weights)), "edge")
    return csr_array((weights.values, weights.outcomes.astype(np.int64), offsets), (rows, label_count))


def _places(keys: Hashes, among: Hashes) -> Array:
    """Where each key is among the others, or their number if it is not."""
    _, found, places = np.intersect1d(keys, among, assume_unique=True, return_indices=True)
    result = np.full(keys.size, among.size)
    result[found] = places
    return result
