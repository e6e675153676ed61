"""What all the estimators do at their edge: checking X and y, and shaping predictions."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from sklearn.exceptions import NotFittedError

from tagger.corpora import Column
from tagger.corpora.pairs import is_list_like
from tagger.support.arrays import Array, Offsets
from tagger.support.errors import TaggerError

StringLists: TypeAlias = Iterable[Sequence[str]]  # The tokens, or the labels, of each sentence.
_Item = TypeVar("_Item")


class NotFitted(TaggerError, NotFittedError):  # type: ignore[misc]
    """An estimator was used before `fit`. It is also an AttributeError, so that `hasattr` is false till then."""


def check_fitted(estimator: object, attribute: str) -> None:
    if not hasattr(estimator, attribute):
        raise NotFitted(f"this {type(estimator).__name__} is not fitted yet. Call `fit`.")


def label_lists(y: StringLists, lengths: list[int] | None, other: str = "X", name: str = "y") -> list[list[str]]:
    """`y` as lists, which must be as long as the sequences of `other`."""
    given = list(y) if isinstance(y, Iterable) else [y]
    if not all(map(is_list_like, set(map(type, given)))):
        raise TaggerError(f"{name} must hold a list of strings for each sequence")
    sequences = list(map(list, given))
    if lengths is not None and len(sequences) != len(lengths):
        raise TaggerError(f"{other} has {len(lengths):,} sequences, but {name} has {len(sequences):,}")
    for number, (labels, length) in enumerate(zip(sequences, lengths or [], strict=False)):
        if len(labels) != length:
            raise TaggerError(f"{other}[{number}] has {length} tokens, but {name}[{number}] has {len(labels)} labels")
    return sequences


def token_lists(X: StringLists, name: str = "X") -> list[list[str]]:
    return label_lists(X, None, name=name)


def token_pairs(X: StringLists, y: StringLists, suffix: str = "") -> list[tuple[list[str], list[str]]]:
    sentences = token_lists(X, f"X{suffix}")
    return list(zip(sentences, label_lists(y, list(map(len, sentences)), f"X{suffix}", f"y{suffix}"), strict=True))


def numbered_labels(y: Iterable[Any] | None, size: int, unit: str) -> Column:
    """Labels of any type, flat or in lists, under names that mean nothing to a label scheme."""
    if y is None:
        raise TaggerError("these parameters weigh features by what they say about the labels. Give y.")
    labels = list(y)
    if labels and isinstance(labels[0], list | tuple | np.ndarray):
        labels = list(chain.from_iterable(labels))
    if len(labels) != size:
        raise TaggerError(f"X has {size:,} {unit}, but y has {len(labels):,} labels")
    column = Column.of(labels)
    return Column(list(map(str, range(len(column.vocabulary)))), column.ids)


def check_dev(X_dev: object, y_dev: object) -> None:
    if (X_dev is None) != (y_dev is None):
        raise TaggerError("held-out data needs both X_dev and y_dev")


def by_sequence(tokens: list[_Item], offsets: Offsets) -> list[list[_Item]]:
    return [tokens[start:end] for start, end in pairwise(offsets.tolist())]


def array_of_lists(lists: list[list[Any]]) -> Array:
    """Make a one-dimensional array of lists, even if they are equally long."""
    return np.fromiter(lists, object, len(lists))
