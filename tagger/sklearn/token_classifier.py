"""Any classifier as a tagger: it scores each token, and our decoder finds the best legal sequence."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier

from tagger.corpora import Column, Corpus, schemes
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN
from tagger.engine.labels import SPAN_SCHEMES, TAGS
from tagger.engine.weights import chain_of, transition_matrix
from tagger.evaluation import score_labels
from tagger.kernels.decode.viterbi import decode_chain
from tagger.kernels.simd import padded, zeros
from tagger.sklearn.interface import StringLists, array_of_lists, by_sequence, check_fitted, token_lists, token_pairs
from tagger.sklearn.token_vectorizer import PART_TOKENS, TokenVectorizer
from tagger.support.arrays import Array, Floats, Ids, Offsets, group_offsets, offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.outcomes import encoded_labels

# How far these lie below a token's lowest score. Both are finite, since every legal sequence may need one.
_RULED_OUT = 20  # An outcome of probability 0.
_NEVER_SEEN = 1000  # An outcome that the training data lacks.


@dataclass(eq=False, repr=False)
class TokenClassifier(BaseEstimator):  # type: ignore[misc]
    """Any scikit-learn classifier as a tagger: it scores each token, and the best legal sequence is chosen.

    Args:
        classifier: The classifier, such as `LinearSVC()`. A clone of it is fitted.
        vectorizer: Turns sentences into a row for each token. By default a `TokenVectorizer` with the task's features.
        task: "ner", "chunk" or "pos". By default the labels tell.
        inner_scheme: How spans are encoded as the classifier's classes. By default "bioes".

    Example:
        >>> from sklearn.svm import LinearSVC
        >>> X, y = [["Ada", "left"], ["Bob", "left"]], [["B-PER", "O"], ["B-PER", "O"]]
        >>> TokenClassifier(LinearSVC()).fit(X, y).predict(X)[0]
        ['B-PER', 'O']
    """

    classifier: BaseEstimator
    vectorizer: BaseEstimator | None = None
    task: str | None = None
    inner_scheme: str = "bioes"

    def fit(self, X: StringLists, y: StringLists) -> Self:
        """Train on a list of tokens (`X`) and a list of labels (`y`) for each sentence. Returns the estimator."""
        self._check_parameters()
        corpus, sentences = _labelled(X, y, self.task)
        assert corpus.labels is not None
        scheme = self.inner_scheme if corpus.task in SPAN_TASKS else TAGS
        label_set, outcomes = encoded_labels(corpus, corpus.labels, scheme)
        seen, classes = np.unique(outcomes, return_inverse=True)  # Some classifiers take no gaps in the numbers.
        vectorizer = TokenVectorizer(str(corpus.task)) if self.vectorizer is None else clone(self.vectorizer)
        classifier = clone(self.classifier) if len(seen) > 1 else DummyClassifier()
        classifier.fit(vectorizer.fit_transform(sentences, classes), classes)
        self.vectorizer_, self.classifier_, self._label_set, self._seen = vectorizer, classifier, label_set, seen
        self.task_, self.scheme_ = corpus.task, corpus.scheme
        self.outcomes_ = [label_set.outcomes[outcome] for outcome in seen]
        self.classes_ = sorted(set(self._spelled(corpus.labels, corpus.sentence_offsets).tolist()))
        return self

    def predict(self, X: StringLists) -> Array:
        """Label the sentences of `X`. Returns an array with a list for each, in the scheme that `fit` was given."""
        check_fitted(self, "classifier_")
        sentences = token_lists(X)
        offsets = offsets_of(map(len, sentences))
        labels = self._spelled(self._label(sentences, offsets), offsets).tolist()
        return array_of_lists(by_sequence(labels, offsets))

    def score(self, X: StringLists, y: StringLists) -> float:
        """Score the predictions for `X` against `y`, from 0 to 1: F1 over spans, or accuracy for plain tags."""
        check_fitted(self, "classifier_")
        gold, sentences = _labelled(X, y, self.task_)
        assert gold.labels is not None
        predicted = self._label(sentences, gold.sentence_offsets)
        return score_labels(gold.labels, predicted, gold.sentence_offsets, spans=self.task_ in SPAN_TASKS).headline

    def _label(self, sentences: list[list[str]], offsets: Offsets) -> Column:
        outcomes = np.zeros(offsets[-1], np.int32)
        for first, end in pairwise(group_offsets(offsets, PART_TOKENS).tolist()):
            part = outcomes[offsets[first] : offsets[end]]
            if len(part):
                scores = _scores(self.classifier_, self.vectorizer_.transform(sentences[first:end]), len(self._seen))
                self._decode(scores, offsets[first : end + 1] - offsets[first], part)
        return self._label_set.column(outcomes)

    def _decode(self, scores: Floats, offsets: Offsets, outcomes: Ids) -> None:
        is_finite = np.isfinite(scores)
        lowest = scores.min(axis=1, keepdims=True, where=is_finite, initial=0)
        table = zeros(len(scores), padded(len(self._label_set)), np.float32)
        table[:] = lowest - _NEVER_SEEN
        table[:, self._seen] = np.where(is_finite, scores, lowest - _RULED_OUT)
        decode_chain(chain_of(transition_matrix(self._label_set.legal, np.float32)), table, offsets, outcomes)

    def _spelled(self, labels: Column, offsets: Offsets) -> Column:
        if self.scheme_ is None:
            return labels
        return schemes.encode(schemes.decode(labels, offsets).spans, offsets, self.scheme_)

    def _check_parameters(self) -> None:
        if self.inner_scheme not in SPAN_SCHEMES:
            raise TaggerError(f"inner_scheme is one of {', '.join(SPAN_SCHEMES)}; not {self.inner_scheme!r}")
        if isinstance(self.classifier, type) or not hasattr(self.classifier, "predict"):
            raise TaggerError(f"give a scikit-learn classifier, such as LinearSVC(), not {self.classifier!r:.60}")
        for name, value in self.classifier.get_params().items():
            if name.endswith("decision_function_shape") and value == "ovo":
                raise TaggerError(f"the decoder needs a score for each label, not for each pair. Set {name}='ovr'.")


def _labelled(X: StringLists, y: StringLists, task: str | None) -> tuple[Corpus, list[list[str]]]:
    pairs = token_pairs(X, y)
    corpus = Corpus.of(pairs, task=task)
    if corpus.labels is not None and (token := corpus.labels.first(UNKNOWN.__eq__)) is not None:
        raise TaggerError(f"{corpus.place(token)}: a classifier needs every token's label. Use SequenceTagger.")
    return corpus, [tokens for tokens, _ in pairs]


def _scores(classifier: BaseEstimator, rows: Any, classes: int) -> Any:
    """[tokens, classes], to be summed along a sentence."""
    with np.errstate(divide="ignore"):
        if hasattr(classifier, "predict_log_proba"):
            return classifier.predict_log_proba(rows)
        if hasattr(classifier, "predict_proba"):
            return np.log(classifier.predict_proba(rows))
    if not hasattr(classifier, "decision_function"):
        return np.where(classifier.predict(rows)[:, None] == np.arange(classes), 0, -np.inf)
    margins = classifier.decision_function(rows)
    return margins if margins.ndim == 2 else np.stack([np.zeros_like(margins), margins], axis=1)
