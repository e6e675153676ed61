"""The CRF's training data: labelled sequences of feature items, checked and numbered."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from tagger.corpora.tasks import MAX_LABELS
from tagger.sklearn.entries import Tables
from tagger.sklearn.interface import StringLists, label_lists
from tagger.sklearn.items import ItemReader, Rows
from tagger.support.arrays import Ids
from tagger.support.errors import TaggerError


class Samples(NamedTuple):
    rows: Rows  # No sequence is empty.
    gold: Ids
    attributes: list[str]
    labels: list[str]  # In order of first appearance, which is how CRFsuite breaks ties.

    @classmethod
    def of(cls, X: Iterable[Any], y: StringLists, known: "Samples | None" = None) -> "Samples":
        """Number the features and labels of X and y. Held-out samples extend the numbering of the `known` ones."""
        suffix = "_dev" if known else ""
        attributes, labels = _numbering(known.attributes if known else []), _numbering(known.labels if known else [])
        reader = ItemReader(Tables(attributes.__getitem__))
        rows = Rows.concatenate(list(reader.parts(X, f"X{suffix}")))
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


def _numbering(known: list[str]) -> dict[str, int]:
    return defaultdict(count(len(known)).__next__, zip(known, count()))
