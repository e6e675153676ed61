"""Labelled sequences of feature items, checked and numbered."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import NotFittedError

from tagger.arrays import Array, Ids
from tagger.corpora import Column
from tagger.corpora.tasks import MAX_LABELS
from tagger.errors import TaggerError
from tagger.sklearn.items import ItemReader, Rows


class NotFitted(TaggerError, NotFittedError):  # type: ignore[misc]
    """Also an AttributeError, so that `hasattr(estimator, "classes_")` is false before `fit`."""


class Samples(NamedTuple):
    rows: Rows  # No sequence is empty.
    gold: Ids
    attributes: list[str]
    labels: list[str]  # In order of first appearance, which is how CRFsuite breaks ties.

    @classmethod
    def of(cls, X: Iterable[Any], y: Iterable[Any], known: "Samples | None" = None) -> "Samples":
        """Held-out samples share the numbers of the `known` ones, and number what is new after those."""
        suffix = "_dev" if known else ""
        attributes, labels = _numbering(known.attributes if known else []), _numbering(known.labels if known else [])
        rows = Rows.concatenate(list(ItemReader(attributes.__getitem__).parts(X, f"X{suffix}")))
        sequences = label_lists(y, np.diff(rows.sequences).tolist(), f"X{suffix}", f"y{suffix}")
        for kind in set(map(type, chain.from_iterable(sequences))):
            if not issubclass(kind, str):
                raise TaggerError(f"y{suffix}: labels must be strings, not {kind.__name__}. Convert them with str().")
        gold = np.fromiter(map(labels.__getitem__, chain.from_iterable(sequences)), np.int32)
        if not len(gold):
            raise TaggerError(f"X{suffix} has no tokens")
        if len(labels) > MAX_LABELS:
            raise TaggerError(f"y{suffix} has {len(labels):,} labels, and a model holds {MAX_LABELS:,}")
        if any("\0" in label for label in labels):
            raise TaggerError(f"y{suffix}: a label holds a NUL character, which a CRFsuite model cannot. Remove it.")
        rows = rows._replace(sequences=np.unique(rows.sequences))
        return cls(rows, gold, list(attributes), list(map(str.__str__, labels)))


def label_lists(y: Iterable[Any], lengths: list[int] | None, other: str = "X", name: str = "y") -> list[list[Any]]:
    """`y` as lists, which must be as long as the sequences of `other`."""
    given = list(y) if isinstance(y, Iterable) else [y]
    if any(issubclass(kind, str | bytes) or not issubclass(kind, Iterable) for kind in set(map(type, given))):
        raise TaggerError(f"{name} must hold a list of strings for each sequence")
    sequences = list(map(list, given))
    if lengths is not None and len(sequences) != len(lengths):
        raise TaggerError(f"{other} has {len(lengths):,} sequences, but {name} has {len(sequences):,}")
    for number, (labels, length) in enumerate(zip(sequences, lengths or [], strict=False)):
        if len(labels) != length:
            raise TaggerError(f"{other}[{number}] has {length} tokens, but {name}[{number}] has {len(labels)} labels")
    return sequences


def token_pairs(X: Iterable[Any], y: Iterable[Any], suffix: str = "") -> list[tuple[list[str], list[str]]]:
    sentences = label_lists(X, None, name=f"X{suffix}")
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


def has_dev(X_dev: object, y_dev: object) -> bool:
    if (X_dev is None) != (y_dev is None):
        raise TaggerError("held-out data needs both X_dev and y_dev")
    return X_dev is not None


def array_of_lists(lists: list[list[Any]]) -> Array:
    """One-dimensional, even if the lists are equally long."""
    return np.fromiter(lists, object, len(lists))


def _numbering(known: list[str]) -> dict[str, int]:
    return defaultdict(count(len(known)).__next__, zip(known, count()))
