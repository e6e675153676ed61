"""`tagger.train` as an estimator."""

from dataclasses import dataclass
from typing import Any, Self

from sklearn.base import BaseEstimator

from tagger.api import train
from tagger.corpora import Corpus
from tagger.features.sets import FeatureSpec
from tagger.sklearn.interface import (
    StringLists,
    array_of_lists,
    check_dev,
    check_fitted,
    token_pairs,
)
from tagger.support.arrays import Array


@dataclass(eq=False, repr=False)
class SequenceTagger(BaseEstimator):  # type: ignore[misc]
    """X holds a list of tokens for each sentence, and y a list of labels. The parameters are those of `train`."""

    task: str | None = None
    algorithm: str | None = None
    optimizer: str | None = None
    features: FeatureSpec | None = None
    iterations: int | None = None
    l1: float | None = None
    l2: float | None = None
    cutoff: int | None = None
    beam: int | None = None
    inner_scheme: str | None = None
    threads: int | None = None
    seed: int = 0
    select: str | None = None
    clusters: Any = None
    vectors: Any = None
    gazetteer: Any = None
    caseless: bool = False

    def fit(
        self, X: StringLists, y: StringLists, X_dev: StringLists | None = None, y_dev: StringLists | None = None
    ) -> Self:
        """With held-out data, the iteration that scores best on it is kept."""
        check_dev(X_dev, y_dev)
        pairs = token_pairs(X, y)
        corpus = Corpus.of(pairs, task=self.task)
        dev = None if X_dev is None or y_dev is None else token_pairs(X_dev, y_dev, "_dev")
        self.model_ = train(corpus, dev=dev, **self.get_params(deep=False))
        self.scheme_ = corpus.scheme
        self.classes_ = sorted({label for _, labels in pairs for label in labels})
        return self

    def predict(self, X: StringLists) -> Array:
        """An array with a list of labels for each sentence, in the scheme that `fit` was given."""
        check_fitted(self, "model_")
        return array_of_lists(self.model_.tag_many(X, scheme=self.scheme_, threads=self.threads))

    def score(self, X: StringLists, y: StringLists) -> float:
        """F1 over spans, or accuracy for plain tags."""
        check_fitted(self, "model_")
        return self.model_.evaluate(token_pairs(X, y), threads=self.threads).headline
