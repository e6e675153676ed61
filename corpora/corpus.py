"""A corpus as columns: ids into vocabularies, with sentence and document offsets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from tagger.arrays import Ids, Offsets


@dataclass(frozen=True, eq=False)
class Column:
    """One string per token, stored as an id into the distinct strings, which are in order of first appearance."""

    vocabulary: Sequence[str]
    ids: Ids

    @classmethod
    def of(cls, values: Sequence[str]) -> "Column":
        index = dict(zip(dict.fromkeys(values), count()))
        return cls(list(index), np.fromiter(map(index.__getitem__, values), np.int32, len(values)))

    def __len__(self) -> int:
        return len(self.ids)

    def tolist(self) -> list[str]:
        return np.array(self.vocabulary, dtype=object)[self.ids].tolist()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Tokens with their labels. Span labels are always IOB2 here, whatever scheme the file used."""

    words: Column
    labels: Column | None
    sentence_offsets: Offsets  # Into tokens.
    document_offsets: Offsets  # Into sentences. Without document marks, each sentence is a document.
    columns: Mapping[str, Column] = field(default_factory=dict)  # Further inputs, such as "pos".
    task: str | None = None  # "ner" or "chunk" for span labels, "pos" for plain tags, None without labels.

    def __len__(self) -> int:
        return len(self.sentence_offsets) - 1

    def by_sentence(self, column: Column) -> list[list[str]]:
        values = column.tolist()
        return [values[start:end] for start, end in pairwise(self.sentence_offsets.tolist())]
