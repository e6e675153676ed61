"""`tagger.train` as an estimator."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from sklearn.base import BaseEstimator

from tagger.arrays import Array
from tagger.corpora import Corpus
from tagger.features.sets import FeatureSpec
from tagger.model import Model
from tagger.sklearn.samples import NotFitted, array_of_lists, has_dev, token_pairs
from tagger.training import train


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

    def fit(self, X: Iterable[Any], y: Iterable[Any], X_dev: Any = None, y_dev: Any = None) -> Self:
        """With held-out data, the iteration that scores best on it is kept."""
        corpus = Corpus.of(pairs := token_pairs(X, y), task=self.task)
        dev = token_pairs(X_dev, y_dev, "_dev") if has_dev(X_dev, y_dev) else None
        self.model_ = train(corpus, dev=dev, **self.get_params(deep=False))
        self.scheme_ = corpus.scheme
        self.classes_ = sorted({label for _, labels in pairs for label in labels})
        return self

    def predict(self, X: Iterable[Any]) -> Array:
        """An array with a list of labels for each sentence, in the scheme that `fit` was given."""
        return array_of_lists(self._model().tag_many(X, scheme=self.scheme_, threads=self.threads))

    def score(self, X: Iterable[Any], y: Iterable[Any]) -> float:
        """F1 over spans, or accuracy for plain tags."""
        return self._model().evaluate(token_pairs(X, y), threads=self.threads).headline

    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFitted("this SequenceTagger has no model yet. Call `fit`.")
        return self.model_
