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
    """`tagger.train` as a scikit-learn estimator, over lists of tokens and lists of labels.

    The parameters are those of `train`. One that is None, as most are by default, is left for `train` to choose.

    Args:
        task: "ner", "chunk" or "pos". By default the labels tell.
        algorithm: The kind of model, such as "crf" or "maxent".
        optimizer: How its weights are fitted.
        features: A named feature set, or generators.
        iterations: The most passes over the data.
        l1: The L1 penalty.
        l2: The L2 penalty.
        cutoff: Features seen fewer times are dropped. By default as in `train`.
        beam: The width of the beam search, for a model that has one.
        inner_scheme: How spans are encoded inside the model, such as "bioes".
        threads: How many threads to use. By default one for each core, up to 4.
        seed: Seeds the random choices. By default 0.
        select: Keeps only the best features, as in "count:50000". By default all are kept.
        clusters: Word clusters, or their file. By default none.
        vectors: Word vectors, or their file. By default none.
        gazetteer: Lists of names, or their files. By default none.
        caseless: Whether the gazetteer matches without regard to case. By default False.

    Example:
        >>> X, y = [["Ada", "left"], ["Bob", "left"]], [["B-PER", "O"], ["B-PER", "O"]]
        >>> SequenceTagger().fit(X, y).predict(X)[0]
        ['B-PER', 'O']
    """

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
        """Train `model_`, and return the estimator.

        Args:
            X: A list of tokens for each sentence.
            y: A list of labels for each sentence.
            X_dev: Held-out sentences. The iteration that scores best on them is kept. By default none.
            y_dev: Their labels. By default none.
        """
        check_dev(X_dev, y_dev)
        pairs = token_pairs(X, y)
        corpus = Corpus.of(pairs, task=self.task)
        dev = None if X_dev is None or y_dev is None else token_pairs(X_dev, y_dev, "_dev")
        self.model_ = train(corpus, dev=dev, **self.get_params(deep=False))
        self.scheme_ = corpus.scheme
        self.classes_ = sorted({label for _, labels in pairs for label in labels})
        return self

    def predict(self, X: StringLists) -> Array:
        """Label the sentences of `X`. Returns an array with a list for each, in the scheme that `fit` was given."""
        check_fitted(self, "model_")
        return array_of_lists(self.model_.tag_many(X, scheme=self.scheme_, threads=self.threads))

    def score(self, X: StringLists, y: StringLists) -> float:
        """Score the predictions for `X` against `y`, from 0 to 1: F1 over spans, or accuracy for plain tags."""
        check_fitted(self, "model_")
        return self.model_.evaluate(token_pairs(X, y), threads=self.threads).headline
