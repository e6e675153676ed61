"""scikit-learn's own checks. They feed tables of numbers, so each estimator here first spells a row as words."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from tagger.sklearn import CRF, DocumentVectorizer, SequenceTagger, TokenClassifier, TokenVectorizer

NO_TABLE = "the input is text, which has no such fault as a table of numbers may have"
NO_WIDTH = "sentences differ in length, so there is no n_features_in_"
EXPECTED_FAILURES = {
    "check_complex_data": NO_TABLE,
    "check_estimators_empty_data_messages": NO_TABLE,
    "check_estimators_nan_inf": NO_TABLE,
    "check_fit1d": NO_TABLE,
    "check_fit2d_predict1d": NO_TABLE,
    "check_estimator_sparse_tag": NO_TABLE,
    "check_estimator_sparse_array": NO_TABLE,
    "check_estimator_sparse_matrix": NO_TABLE,
    "check_n_features_in": NO_WIDTH,
    "check_n_features_in_after_fitting": NO_WIDTH,
    "check_transformer_general": NO_WIDTH,
    "check_transformer_preserve_dtypes": "text has no dtype, and the rows are always float32",
    "check_array_api_input": "text is no array, on any device",
}


def words(X):
    return [[f"{value:.1f}" for value in row] for row in np.asarray(X, float)]


class Tags:
    """A row is a sentence, and each of its tokens has the row's class."""

    sentences = staticmethod(words)

    def labelled(self, X, y):
        sentences = self.sentences(X)
        return sentences, [[f"T{int(label)}"] * len(tokens) for tokens, label in zip(sentences, y, strict=True)]

    def fit(self, X, y):
        return super().fit(*self.labelled(X, y))

    def predict(self, X):
        return np.array([int(labels[0][1:]) for labels in super().predict(self.sentences(X))])

    def score(self, X, y):
        return float(np.mean(self.predict(X) == y))


class Rows:
    """A row is one text or one token, so that a row comes back for it."""

    def fit_transform(self, X, y=None):
        return super().fit_transform(self.texts(X), y)

    def transform(self, X):
        return super().transform(self.texts(X))


class CheckedCRF(Tags, CRF):
    def sentences(self, X):
        return [[{"word": word} for word in row] for row in words(X)]


class CheckedSequenceTagger(Tags, SequenceTagger):
    pass


class CheckedTokenClassifier(Tags, TokenClassifier):
    pass


class CheckedTokenVectorizer(Rows, TokenVectorizer):
    def texts(self, X):
        return [["/".join(row)] for row in words(X)]

    def fit(self, X, y=None):
        return super().fit(self.texts(X), y)


class CheckedDocumentVectorizer(Rows, DocumentVectorizer):
    def texts(self, X):
        return list(map(" ".join, words(X)))


@parametrize_with_checks(
    [
        CheckedCRF(max_iterations=10),
        CheckedSequenceTagger(threads=1),
        CheckedTokenClassifier(LogisticRegression()),
        CheckedTokenVectorizer(),
        CheckedDocumentVectorizer(),
    ],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES,
)
def test_the_estimators_keep_the_conventions_of_scikit_learn(estimator, check):
    if check.func.__name__ == "check_array_api_input":  # It would skip itself, which CI does not allow.
        pytest.xfail(EXPECTED_FAILURES["check_array_api_input"])
    check(estimator)
