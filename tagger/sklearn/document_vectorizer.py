"""Our generators as a transformer: raw texts in, a sparse row for each out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin

from tagger.corpora.documents import texts_of
from tagger.engine.options import Options
from tagger.features.sets import FeatureSpec
from tagger.sklearn.interface import (
    check_fitted,
    numbered_labels,
)
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.tasks.documents.vectorizing import Vectorizer


@dataclass(eq=False, repr=False)
class DocumentVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from raw texts to a sparse row for each.

    Args:
        features: A named feature set, or generators. By default "categorize".
        weighting: How much a feature counts, as in `train`. By default "tf-idf".
        cutoff: Features seen fewer times are dropped. By default as in `train`.
        select: Keeps only the best features, as in "count:50000". By default all are kept.
    """

    features: FeatureSpec = "categorize"
    weighting: str = "tf-idf"
    cutoff: int | None = None
    select: str | None = None

    def fit(self, X: Iterable[str], y: Iterable[Any] | None = None) -> Self:
        """Learn the features and their weighting, and return the transformer.

        Args:
            X: The raw texts.
            y: A label for each text. Only `select` and the weighting "contrast" read it. By default none.
        """
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[str], y: Iterable[Any] | None = None) -> csr_matrix:
        """Fit as `fit` does, and return the matrix that `transform` gives for `X`."""
        if not (texts := texts_of(X)):
            raise TaggerError("X has no documents. Give a list of raw texts.")
        labels = numbered_labels(y, len(texts), "documents") if self.select or self.weighting == "contrast" else None
        options = Options(cutoff=self.cutoff, select=self.select, weighting=self.weighting or "tf-idf")
        self.vectorizer_, matrix = Vectorizer.learn(texts, labels, self.features, options)
        return matrix

    def transform(self, X: Iterable[str]) -> csr_matrix:
        """Weigh the features of each text of `X`, in a sparse float32 matrix of [documents, features]."""
        check_fitted(self, "vectorizer_")
        return self.vectorizer_.matrix(texts_of(X))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """An array with the name of each column. `input_features` is ignored."""
        check_fitted(self, "vectorizer_")
        return np.array(self.vectorizer_.vocabulary.names.tolist(), object)
