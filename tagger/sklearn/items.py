"""Turns python-crfsuite's feature items into attribute ids and values.

Python code runs once per distinct key and value. All that is done per item is iteration in C.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate, chain, compress, repeat
from operator import iadd, methodcaller
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.sklearn.entries import ENTRY, Tables
from tagger.sklearn.values import (
    COLLECTION,
    MAPPING,
    TEXT,
    VECTOR,
    WHOLE_ITEM,
    as_text,
    as_texts_or_vector,
    bad_value,
    check_vector,
    kind_of,
    kinds_in,
)
from tagger.support.arrays import Array, Offsets, offsets_of
from tagger.support.errors import TaggerError

_TOKENS_PER_PART = 1024  # Their dicts stay in the processor's cache from one pass to the next.
_Found: TypeAlias = Iterator[tuple[Array, Array]]  # Entries, after the token of each.


class Rows(NamedTuple):
    offsets: Offsets  # [tokens + 1], into entries.
    entries: Array  # ENTRY
    sequences: Offsets  # Into tokens.

    @classmethod
    def concatenate(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.frombuffer(bytearray().join(part.entries.data for part in parts), ENTRY),
            offsets_of(np.concatenate([np.diff(part.sequences) for part in parts])),
        )


class ItemReader:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def parts(self, sequences: Iterable[Any], name: str = "X") -> Iterator[Rows]:
        """The sequences, some thousands of tokens at a time. There is always a part, if an empty one."""
        items: list[Any] = []
        bounds, done = [0], 0
        for number, sequence in enumerate(_iterable(sequences, name, "a list of sequences")):
            items.extend(sequence if type(sequence) is list else _items_of(sequence, f"{name}[{number}]"))
            bounds.append(len(items))
            if len(items) >= _TOKENS_PER_PART:
                yield self._part(items, bounds, name, done)
                items, bounds, done = [], [0], number + 1
        if len(bounds) > 1 or not done:
            yield self._part(items, bounds, name, done)

    def one(self, sequence: Any) -> tuple[Offsets, Array]:
        """The offsets and entries of a single sequence."""
        if type(sequence) is list:
            try:
                return self._read(sequence)
            except TaggerError:
                pass  # `parts` will say where.
        return next(self.parts([sequence]))[:2]

    def _part(self, items: list[Any], bounds: list[int], name: str, first: int) -> Rows:
        try:
            return Rows(*self._read(items), np.array(bounds, np.int64))
        except TaggerError:
            for token, item in enumerate(items):  # Bulk work does not know where it is.
                try:
                    self._read([item])
                except TaggerError as error:
                    sequence = int(np.searchsorted(bounds, token, side="right")) - 1
                    raise TaggerError(f"{name}[{first + sequence}][{token - bounds[sequence]}]: {error}") from None
            raise

    def _read(self, items: list[Any]) -> tuple[Offsets, Array]:
        try:
            values: list[Any] = reduce(iadd, map(dict.values, items), [])
            entries = self._tables.look_up(lambda: chain.from_iterable(items), values)
        except (TypeError, OverflowError):  # Not just flat dicts of strings, flags and counts.
            return self._read_any(items)
        return np.fromiter(accumulate(map(len, items), initial=0), np.int64, len(items) + 1), entries

    def _read_any(self, items: list[Any]) -> tuple[Offsets, Array]:
        for kind in set(map(type, items)):
            if kind_of(kind) not in (MAPPING, COLLECTION, VECTOR):
                raise TaggerError(
                    f"a token's features must be a dict or a list of strings, not {kind.__name__}. "
                    "X is a list of sequences, each a list of those; for plain tokens use SequenceTagger."
                )
        found = list(self._by_kind(np.arange(len(items)), [WHOLE_ITEM] * len(items), items))
        tokens = np.concatenate([np.empty(0, np.int64), *(tokens for tokens, _ in found)])
        entries = np.frombuffer(b"".join(entries.data for _, entries in found), ENTRY)
        return offsets_of(np.bincount(tokens, minlength=len(items))), entries.take(tokens.argsort(kind="stable"))

    def _by_kind(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        kinds = np.frombuffer(bytes(map(kind_of, map(type, values))), np.uint8)
        readers = self._texts, self._numbers, self._mappings, self._collections, self._vectors, self._refuse
        for kind in np.flatnonzero(np.bincount(kinds)):
            mask = kinds == kind
            chosen = mask.tobytes()
            yield from readers[kind](tokens[mask], list(compress(keys, chosen)), list(compress(values, chosen)))

    def _texts(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        yield tokens, self._tables.look_up(lambda: keys, values)

    def _numbers(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        yield tokens, self._tables.of_numbers(keys, values)

    def _mappings(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        lengths, inner = list(map(len, values)), list(chain.from_iterable(values))
        if set(keys) != {WHOLE_ITEM}:
            outer = map(self._tables.by_key.__getitem__, chain.from_iterable(map(repeat, keys, lengths)))
            inner = [table.prefix + as_text(key) for table, key in zip(outer, inner, strict=True)]
        members = list(chain.from_iterable(map(methodcaller("values"), values)))
        yield from self._by_kind(tokens.repeat(lengths), inner, members)

    def _collections(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        members, lengths = list(chain.from_iterable(values)), list(map(len, values))
        if kinds_in(members) <= {TEXT}:
            entries = self._tables.look_up(lambda: chain.from_iterable(map(repeat, keys, lengths)), members)
            yield tokens.repeat(lengths), entries
        else:
            yield from self._by_kind(tokens, keys, list(map(as_texts_or_vector, keys, values)))

    def _vectors(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        for key, vector in zip(keys, values, strict=True):
            check_vector(key, vector)
        if any(vector.dtype.kind not in "biuf" for vector in values):
            yield from self._collections(tokens, keys, [vector.tolist() for vector in values])
        else:
            yield tokens.repeat(list(map(len, values))), self._tables.of_vectors(keys, values)

    def _refuse(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        raise bad_value(keys[0], values[0])


def _items_of(sequence: Any, place: str) -> Iterable[Any]:
    if type(sequence).__name__ == "ItemSequence":  # python-crfsuite's, which cannot be iterated.
        sequence = sequence.items()
    return _iterable(sequence, place, "a list with one dict for each token")


def _iterable(given: object, place: str, expected: str) -> Iterable[Any]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TaggerError(f"{place} must be {expected}, not {type(given).__name__}")
    return given
