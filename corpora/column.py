"""One string per token, stored as ids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from tagger.support.arrays import Array, Flags, Ids, offsets_of
from tagger.text.strings import Strings


@dataclass(frozen=True, eq=False)
class Column:
    """One string per token, stored as an id into the distinct strings, which are in order of first appearance."""

    vocabulary: Sequence[str]
    ids: Ids

    @classmethod
    def of(cls, values: Sequence[str]) -> "Column":
        index = dict(zip(dict.fromkeys(values), count()))
        return cls(list(index), np.fromiter(map(index.__getitem__, values), np.int32, len(values)))

    @classmethod
    def compact(cls, vocabulary: Sequence[str], ids: Array) -> "Column":
        """Make a column from ids into distinct strings, which may be unused or in any order."""
        firsts, new_ids = renumber(ids, len(vocabulary))
        return cls([vocabulary[old] for old in ids[firsts].tolist()], new_ids)

    @classmethod
    def concatenate(cls, columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        merged = cls.of(list(chain.from_iterable(column.vocabulary for column in columns)))
        bases = offsets_of(len(column.vocabulary) for column in columns)
        ids = [merged.ids[base:].take(column.ids) for base, column in zip(bases, columns, strict=False)]
        return cls(merged.vocabulary, np.concatenate(ids))

    @classmethod
    def joined(cls, columns: Sequence["Column"], separator: str) -> "Column":
        """Join the values that several columns have for each token into one string."""
        result = columns[0]
        for column in columns[1:]:
            size, left = len(column.vocabulary), result.vocabulary
            pairs, ids = np.unique(result.ids.astype(np.int64) * size + column.ids, return_inverse=True)
            texts = [left[pair // size] + separator + column.vocabulary[pair % size] for pair in pairs.tolist()]
            result = cls(texts, ids.astype(np.int32))
        return result

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, token: int) -> str:
        return self.vocabulary[int(self.ids[token])]

    def tolist(self) -> list[str]:
        values: list[str] = np.array(self.vocabulary, dtype=object)[self.ids].tolist()
        return values

    def strings(self) -> Strings:
        """The values in the form that kernels take."""
        return Strings.of(self.vocabulary).take(self.ids)

    def take(self, tokens: Array) -> "Column":
        return Column.compact(self.vocabulary, self.ids[tokens])

    def map(self, change: Callable[[str], str]) -> "Column":
        changed = Column.of([change(value) for value in self.vocabulary])
        return Column(changed.vocabulary, changed.ids[self.ids])

    def where(self, test: Callable[[str], object]) -> Flags:
        """Which tokens pass a test, which runs once per distinct string."""
        return np.array([bool(test(value)) for value in self.vocabulary], dtype=bool).take(self.ids)

    def first(self, test: Callable[[str], object]) -> int | None:
        """The first token that passes a test."""
        passes = self.where(test)
        return int(passes.argmax()) if passes.any() else None

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * int(np.count_nonzero(self.where(test))) > len(self)


def renumber(ids: Array, size: int) -> tuple[Array, Ids]:
    """Number ids below `size` by first appearance. Returns where each first appears, and the new ids."""
    first_seen = np.full(size, len(ids))
    np.minimum.at(first_seen, ids, np.arange(len(ids)))
    firsts = np.sort(first_seen[first_seen < len(ids)])
    new = np.zeros(size, np.int32)
    new[ids[firsts]] = np.arange(len(firsts))
    return firsts, new.take(ids)
