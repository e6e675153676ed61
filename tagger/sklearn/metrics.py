"""scikit-learn's metrics over the tokens of all sequences, as in `sklearn_crfsuite.metrics`."""

from itertools import chain
from operator import eq
from typing import Any

from sklearn import metrics

from tagger.sklearn.interface import StringLists, label_lists


def flat_accuracy_score(y_true: StringLists, y_pred: StringLists) -> Any:
    """The share of all tokens whose label in `y_pred` is that in `y_true`. Both have a list for each sequence."""
    return metrics.accuracy_score(*_flat(y_true, y_pred))


def flat_precision_score(y_true: StringLists, y_pred: StringLists, **options: Any) -> Any:
    """scikit-learn's `precision_score`, with its `options`, over the tokens of all sequences."""
    return metrics.precision_score(*_flat(y_true, y_pred), **options)


def flat_recall_score(y_true: StringLists, y_pred: StringLists, **options: Any) -> Any:
    """scikit-learn's `recall_score`, with its `options`, over the tokens of all sequences."""
    return metrics.recall_score(*_flat(y_true, y_pred), **options)


def flat_f1_score(y_true: StringLists, y_pred: StringLists, **options: Any) -> Any:
    """scikit-learn's `f1_score`, with its `options`, over the tokens of all sequences."""
    return metrics.f1_score(*_flat(y_true, y_pred), **options)


def flat_fbeta_score(y_true: StringLists, y_pred: StringLists, beta: float, **options: Any) -> Any:
    """scikit-learn's `fbeta_score`, with its `beta` and `options`, over the tokens of all sequences."""
    return metrics.fbeta_score(*_flat(y_true, y_pred), beta=beta, **options)


def flat_classification_report(y_true: StringLists, y_pred: StringLists, labels: Any = None, **options: Any) -> Any:
    """scikit-learn's `classification_report` over the tokens of all sequences, for `labels` or by default all."""
    return metrics.classification_report(*_flat(y_true, y_pred), labels=labels, **options)


def sequence_accuracy_score(y_true: StringLists, y_pred: StringLists) -> float:
    """The share of sequences in which every label is right."""
    gold, predicted = _aligned(y_true, y_pred)
    return sum(map(eq, gold, predicted)) / max(len(gold), 1)


def _aligned(y_true: StringLists, y_pred: StringLists) -> tuple[list[list[str]], list[list[str]]]:
    gold = label_lists(y_true, None, name="y_true")
    return gold, label_lists(y_pred, list(map(len, gold)), "y_true", "y_pred")


def _flat(y_true: StringLists, y_pred: StringLists) -> list[list[str]]:
    return [list(chain.from_iterable(side)) for side in _aligned(y_true, y_pred)]
