"""The attribute and number that a feature's key and value stand for, worked out once for each distinct pair."""

import struct
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from operator import getitem, itemgetter
from typing import Any, TypeAlias

import numpy as np

from tagger.sklearn.values import LARGEST_VALUE, NUMBER, WHOLE_ITEM, Memo, as_floats, as_text, kind_of
from tagger.support.arrays import Array

ENTRY = np.dtype([("attribute", "<i4"), ("value", "<f8")])

_as_bytes = struct.Struct("<id").pack
_MOST_NUMBERS = 256  # A key with more distinct numbers is a measurement, and they are not worth remembering.
_MISSED = -2
_FEW_VALUES = 100  # Their unknown words cost less than the array calls that would find them.
_Keys: TypeAlias = Callable[[], Iterable[Any]]  # They may be needed twice, and a list of them would cost time.


def _pack(attribute: int, value: float) -> str:
    """An entry's bytes as a string, since strings are quicker to join."""
    return _as_bytes(attribute, value).decode("latin-1")


def _unpacked(entries: Iterable[str]) -> Array:
    return np.frombuffer("".join(entries).encode("latin-1"), ENTRY)


class _Table(dict[Any, str]):
    """The packed entry for each value of one key. True, 1 and 1.0 share theirs, which is right."""

    __slots__ = ("_id_of", "_numbers", "name", "prefix")

    def __init__(self, id_of: Callable[[str], int], key: object) -> None:
        self._id_of, self._numbers = id_of, 0
        self.name = "" if key is WHOLE_ITEM else as_text(key)
        self.prefix = "" if key is WHOLE_ITEM else self.name + ":"

    def __missing__(self, value: Any) -> str:
        if isinstance(value, str | bytes):
            attribute = self._id_of(self.prefix + as_text(value))
            entry = _pack(attribute, 1)
            return entry if attribute < 0 else self.setdefault(value, entry)  # Unknown words must not pile up.
        if kind_of(type(value)) != NUMBER or self._numbers == _MOST_NUMBERS or not abs(float(value)) < LARGEST_VALUE:
            raise TypeError
        self._numbers += 1
        return self.setdefault(value, _pack(self._id_of(self.name), value))


class Tables:
    """A table for each key. `id_of` numbers an attribute, or gives -1 for one that is of no use."""

    def __init__(self, id_of: Callable[[str], int]) -> None:
        self._id_of = id_of
        self.by_key = Memo(self._new_table)
        self._named = Memo(lambda key: id_of(as_text(key)))
        self._numbered = Memo(self._places_in_a_vector)

    def look_up(self, keys: _Keys, values: list[Any]) -> Array:
        """Entries for strings, flags and counts. Any other value raises TypeError or OverflowError."""
        return _unpacked(map(getitem, map(self.by_key.__getitem__, keys()), values))

    def of_numbers(self, keys: list[Any], numbers: list[float]) -> Array:
        return _entries(np.fromiter(map(self._named.__getitem__, keys), np.int32), numbers)

    def of_vectors(self, keys: list[Any], vectors: list[Array]) -> Array:
        attributes = map(self._numbered.__getitem__, zip(keys, map(len, vectors), strict=True))
        return _entries(np.concatenate(list(attributes)), np.concatenate(vectors))

    def _new_table(self, key: object) -> _Table:
        return _Table(self._id_of, key)

    def _places_in_a_vector(self, key_and_length: tuple[object, int]) -> Array:
        key, length = key_and_length
        return np.array([self._id_of(f"{self.by_key[key].prefix}{place}") for place in range(length)], np.int32)


class ModelTables(Tables):
    """For a model's attributes. A key's table starts with all its strings, so that no word at all runs Python code."""

    def __init__(self, attributes: Sequence[str]) -> None:
        self._ids = ids = dict(zip(attributes, range(len(attributes)), strict=True))
        self._sorted = sorted(attributes)
        super().__init__(lambda attribute: ids.get(attribute, -1))

    def look_up(self, keys: _Keys, values: list[Any]) -> Array:
        if len(values) < _FEW_VALUES:
            return super().look_up(keys, values)
        found = map(dict.get, map(self.by_key.__getitem__, keys()), values, repeat(_pack(_MISSED, 0)))
        entries = _unpacked(found)
        missed = (entries["attribute"] == _MISSED).nonzero()[0].tolist()
        if set(map(type, map(values.__getitem__, missed))) <= {str}:
            return entries
        return super().look_up(keys, values)

    def _new_table(self, key: object) -> _Table:
        table = super()._new_table(key)
        first = bisect_left(self._sorted, table.prefix)
        end = bisect_left(self._sorted, table.name + ";") if table.prefix else None  # ";" follows ":".
        names = self._sorted[first:end]
        entries = map(bytes.decode, map(_as_bytes, map(self._ids.__getitem__, names), repeat(1)), repeat("latin-1"))
        table.update(zip(map(itemgetter(slice(len(table.prefix), None)), names), entries, strict=True))
        return table


def _entries(attributes: Array, values: Sequence[float] | Array) -> Array:
    entries = np.empty(len(attributes), ENTRY)
    entries["attribute"], entries["value"] = attributes, as_floats(values)
    return entries
