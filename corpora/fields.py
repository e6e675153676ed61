"""What a file's records hold beside tokens and labels, such as ids, kept so that it can be written back."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.support.arrays import Offsets, offsets_of

Record: TypeAlias = Mapping[str, Any]


class Fields(NamedTuple):
    records: Sequence[Record]
    token_offsets: Offsets  # Which tokens each record has.
    names: Callable[[], list[str]]  # Of all that the records hold. Only writers ask, so reading does not pay for it.

    @classmethod
    def of(cls, records: Sequence[Record], token_offsets: Offsets) -> "Fields":
        return cls(records, token_offsets, partial(_keys_of, records))

    @classmethod
    def concatenate(cls, parts: Sequence["Fields | None"], sizes: Sequence[int]) -> "Fields | None":
        """Join the fields of several corpora, whose numbers of tokens are `sizes`."""
        if not any(parts):
            return None
        known = [part or cls.of([{}], offsets_of([size])) for part, size in zip(parts, sizes, strict=True)]
        return cls(
            [record for part in known for record in part.records],
            offsets_of(np.concatenate([np.diff(part.token_offsets) for part in known])),
            partial(_names_of, known),
        )

    def owners(self, tokens: Offsets) -> Offsets:
        return np.searchsorted(self.token_offsets[:-1], tokens, side="right") - 1

    def take(self, tokens: Offsets) -> "Fields":
        """Each run of tokens that is left of a record has that record's fields."""
        owners = self.owners(tokens)
        firsts = np.flatnonzero((np.diff(tokens, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0))
        return Fields([self.records[at] for at in owners[firsts].tolist()], np.append(firsts, len(tokens)), self.names)

    def over(self, offsets: Offsets) -> Iterator[Sequence[Record]]:
        """For each run of tokens, the records that it has tokens of. Empty runs take the empty records in turn."""
        empty = iter(np.flatnonzero(np.diff(self.token_offsets) == 0).tolist())
        owners = zip(self.owners(offsets[:-1]).tolist(), self.owners(offsets[1:] - 1).tolist(), strict=True)
        for (start, end), (first, last) in zip(pairwise(offsets.tolist()), owners, strict=True):
            if start < end:
                yield self.records[first : last + 1]
            else:
                yield [{} if (at := next(empty, None)) is None else self.records[at]]


def _keys_of(records: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(records)))


def _names_of(parts: Sequence[Fields]) -> list[str]:
    return _keys_of(part.names() for part in parts)


def without(record: Record, keys: Collection[str | None]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in keys}
