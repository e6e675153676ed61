"""Our generators as a transformer: sentences in, a sparse row for each token out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.base import BaseEstimator, TransformerMixin

from tagger.corpora import Column, Corpus
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet
from tagger.engine.options import Options
from tagger.features.combinators import templates_of
from tagger.features.registry import generators_in
from tagger.features.sets import FeatureSpec
from tagger.features.templates import OUTCOME, Generator
from tagger.kernels.features.indexing import renumber
from tagger.kernels.features.program import NONE
from tagger.kernels.learn.events import Events
from tagger.sklearn.interface import (
    StringLists,
    check_fitted,
    numbered_labels,
    token_lists,
)
from tagger.support.arrays import Array, offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.examples import Examples
from tagger.tasks.tokens.resources import Resources
from tagger.tasks.training.options import check_options, selection_of
from tagger.text.batch import Batch

PART_TOKENS = 1 << 16
_ONE_LABEL = LabelSet(("0",))


@dataclass(eq=False, repr=False)
class TokenVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from sentences, each a list of tokens, to a sparse row for each token.

    Args:
        features: A named feature set, or generators. By default "ner".
        cutoff: Features seen fewer times are dropped. By default as in `train`.
        select: Keeps only the best features, as in "count:50000". By default all are kept.
        clusters: Word clusters, or their file. By default none.
        vectors: Word vectors, or their file. By default none.
        gazetteer: Lists of names, or their files. By default none.
        caseless: Whether the gazetteer matches without regard to case. By default False.

    Example:
        >>> from tagger.features import Token
        >>> TokenVectorizer(Token()).fit_transform([["Ada", "left"], ["Bob", "left"]]).shape
        (4, 3)
    """

    features: FeatureSpec = "ner"
    cutoff: int | None = None
    select: str | None = None
    clusters: Any = None
    vectors: Any = None
    gazetteer: Any = None
    caseless: bool = False

    def fit(self, X: StringLists, y: Iterable[Any] | None = None) -> Self:
        """Learn which features there are, and return the transformer.

        Args:
            X: A list of tokens for each sentence.
            y: A list of labels for each sentence, or one label for each token. Only `select` reads it. By default none.
        """
        self._fit(X, y)
        return self

    def fit_transform(self, X: StringLists, y: Iterable[Any] | None = None) -> csr_matrix:
        """Fit as `fit` does, and return the matrix that `transform` gives for `X`."""
        return _matrix(self._fit(X, y), self.names_.size)

    def transform(self, X: StringLists) -> csr_matrix:
        """Count how often each token of `X` has each feature, in a sparse float32 matrix of [tokens, features]."""
        check_fitted(self, "names_")
        sentences = token_lists(X)
        batch = Batch.of_lists(sentences, offsets_of(map(len, sentences)), np.arange(len(sentences) + 1), {})
        compiled = CompiledFeatures(self.features_)
        parts = [self._rows(compiled, part) for part in batch.split(PART_TOKENS) if part.words.size]
        return vstack(parts, "csr") if parts else csr_matrix((0, self.names_.size), dtype=np.float32)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """An array with the name of each column. `input_features` is ignored."""
        check_fitted(self, "names_")
        return np.array(self.names_.tolist(), object)

    def _fit(self, X: StringLists, y: Iterable[Any] | None) -> Events:
        options = Options(cutoff=self.cutoff, select=self.select)
        check_options(options)
        corpus = Corpus.of((tokens, None) for tokens in token_lists(X) if tokens)
        tokens = len(corpus.words)
        labels = numbered_labels(y, tokens, "tokens") if self.select else Column(["0"], np.zeros(tokens, np.int32))
        further = Resources(self.clusters, self.vectors, self.gazetteer, self.caseless).generators(corpus)
        examples = Examples.of(replace(corpus, labels=labels, task="pos"), self.features, None, further=further)
        _check_generators(examples.features, examples.compiled.inputs)
        index = FeatureIndex(examples.compiled, examples.batch, examples.labels, examples.outcomes)
        events = examples.problem(index, options.cutoff, selection_of(options)).events
        self.features_, self.names_ = examples.features, index.names(np.arange(len(index)))
        known = self.names_.keys()
        self._columns = np.argsort(known).astype(np.int32)
        self._sorted_keys = known[self._columns]
        return events

    def _rows(self, compiled: CompiledFeatures, batch: Batch) -> csr_matrix:
        """Numbers the batch's own features, and then looks up each distinct one once."""
        index = FeatureIndex(compiled, batch, _ONE_LABEL, np.zeros(batch.words.size, np.int32))
        found, events = index.names(np.arange(len(index))).keys(), index.events
        places = np.searchsorted(self._sorted_keys, found).clip(max=len(self._columns) - 1)
        columns = np.where(self._sorted_keys[places] == found, self._columns[places], np.int32(NONE))
        renumber(events.offsets, events.features, columns)
        return _matrix(events, self.names_.size)


def _matrix(events: Events, width: int) -> csr_matrix:
    columns = events.features[: events.offsets[-1]].view(np.int32)
    matrix = csr_matrix((np.ones(len(columns), np.float32), columns, events.offsets), (len(events.labels), width))
    matrix.sum_duplicates()
    return matrix


def _check_generators(features: Generator, inputs: tuple[str, ...]) -> None:
    if inputs:
        raise TaggerError(f"the features read the column {inputs[0]!r}, and X has only words. Use `tagger.train`.")
    leaves = (each for each in generators_in(features) if len(list(generators_in(each))) == 1)
    if names := dict.fromkeys(type(leaf).__name__ for leaf in leaves if _reads_labels(leaf)):
        raise TaggerError(
            f"a row is made before any label is chosen, so it cannot hold earlier labels. Leave out {', '.join(names)}"
            ", or use SequenceTagger."
        )


def _reads_labels(generator: Generator) -> bool:
    return any(slot.attribute.column == OUTCOME for template in templates_of(generator) for slot in template.slots)
