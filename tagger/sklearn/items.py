"""Turns python-crfsuite's feature items into attribute ids and values.

Python code runs once per distinct key and value. All that is done per item is iteration in C.
"""

import struct
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, compress, repeat
from numbers import Real
from operator import getitem, iadd, itemgetter, methodcaller
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.arrays import Array, Offsets, offsets_of
from tagger.errors import TaggerError

ENTRY = np.dtype([("attribute", "<i4"), ("value", "<f8")])

_pack = struct.Struct("<id").pack
_TOKENS_PER_PART = 1024  # Their dicts stay in the processor's cache from one pass to the next.
_MOST_NUMBERS = 256  # A key with more distinct numbers is a measurement, and they are not worth remembering.
_MOST_KEYS = 1 << 18  # Keys such as "word=Ada" never stop coming to a model that serves for long.
_LARGEST_VALUE = 1e30
_WHOLE_ITEM = object()  # The key of an item that is not a dict: its attributes have no prefix.
_Keys: TypeAlias = Callable[[], Iterable[Any]]  # They may be needed twice, and a list of them would cost time.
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


class _Memo(dict[Any, Any]):
    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        if len(self) >= _MOST_KEYS:
            self.clear()
        return self.setdefault(key, self._compute(key))


class _Entries(dict[Any, bytes]):
    """The packed entry for each value of one key. True, 1 and 1.0 share theirs, which is right."""

    __slots__ = ("_id_of", "_numbers", "name", "prefix")

    def __init__(self, id_of: Callable[[str], int], key: Any) -> None:
        self._id_of, self._numbers = id_of, 0
        self.name = "" if key is _WHOLE_ITEM else _text(key)
        self.prefix = "" if key is _WHOLE_ITEM else self.name + ":"

    def __missing__(self, value: Any) -> bytes:
        if isinstance(value, str | bytes):
            attribute = self._id_of(self.prefix + _text(value))
            entry = _pack(attribute, 1)
            return entry if attribute < 0 else self.setdefault(value, entry)  # Unknown words must not pile up.
        if _kind(type(value)) != _NUMBER or self._numbers == _MOST_NUMBERS or not abs(float(value)) < _LARGEST_VALUE:
            raise TypeError
        self._numbers += 1
        return self.setdefault(value, _pack(self._id_of(self.name), value))


class ItemReader:
    """`id_of` numbers an attribute, or gives -1 for one that is of no use."""

    def __init__(self, id_of: Callable[[str], int]) -> None:
        self._id_of = id_of
        self._tables = _Memo(self._table)
        self._named = _Memo(lambda key: id_of(_text(key)))
        self._numbered = _Memo(self._places_in_a_vector)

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

    def _table(self, key: Any) -> _Entries:
        return _Entries(self._id_of, key)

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
            entries = self._look_up(lambda: chain.from_iterable(items), values)
        except (TypeError, OverflowError):  # Not just flat dicts of strings, flags and counts.
            return self._read_any(items)
        return np.fromiter(chain([0], map(len, items)), np.int64).cumsum(), entries

    def _look_up(self, keys: _Keys, values: list[Any]) -> Array:
        return np.frombuffer(b"".join(map(getitem, map(self._tables.__getitem__, keys()), values)), ENTRY)

    def _read_any(self, items: list[Any]) -> tuple[Offsets, Array]:
        for kind in set(map(type, items)):
            if _kind(kind) not in (_MAPPING, _COLLECTION, _VECTOR):
                raise TaggerError(
                    f"a token's features must be a dict or a list of strings, not {kind.__name__}. "
                    "X is a list of sequences, each a list of those; for plain tokens use SequenceTagger."
                )
        found = list(self._by_kind(np.arange(len(items)), [_WHOLE_ITEM] * len(items), items))
        tokens = np.concatenate([np.empty(0, np.int64), *(tokens for tokens, _ in found)])
        entries = np.frombuffer(b"".join(entries.data for _, entries in found), ENTRY)
        return offsets_of(np.bincount(tokens, minlength=len(items))), entries.take(tokens.argsort(kind="stable"))

    def _by_kind(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        kinds = np.frombuffer(bytes(map(_kind, map(type, values))), np.uint8)
        readers = self._texts, self._numbers, self._mappings, self._collections, self._vectors, self._refuse
        for kind in np.flatnonzero(np.bincount(kinds)):
            chosen = (mask := kinds == kind).tobytes()
            yield from readers[kind](tokens[mask], list(compress(keys, chosen)), list(compress(values, chosen)))

    def _texts(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        yield tokens, self._look_up(lambda: keys, values)

    def _numbers(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        yield tokens, _entries(np.fromiter(map(self._named.__getitem__, keys), np.int32), values)

    def _mappings(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        lengths, inner = list(map(len, values)), list(chain.from_iterable(values))
        if set(keys) != {_WHOLE_ITEM}:
            outer = map(self._tables.__getitem__, chain.from_iterable(map(repeat, keys, lengths)))
            inner = [table.prefix + _text(key) for table, key in zip(outer, inner, strict=True)]
        members = list(chain.from_iterable(map(methodcaller("values"), values)))
        yield from self._by_kind(tokens.repeat(lengths), inner, members)

    def _collections(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        members, lengths = list(chain.from_iterable(values)), list(map(len, values))
        if set(map(_kind, set(map(type, members)))) <= {_TEXT}:
            yield (
                tokens.repeat(lengths),
                self._look_up(lambda: chain.from_iterable(map(repeat, keys, lengths)), members),
            )
        else:
            yield from self._by_kind(tokens, keys, list(map(_texts_or_vector, keys, values)))

    def _vectors(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        for key, vector in zip(keys, values, strict=True):
            if vector.ndim != 1:
                raise TaggerError(f"{_feature(key)} is an array of {vector.ndim} dimensions. Flatten it.")
        if any(vector.dtype.kind not in "biuf" for vector in values):
            yield from self._collections(tokens, keys, [vector.tolist() for vector in values])
            return
        lengths = list(map(len, values))
        attributes = np.concatenate(list(map(self._numbered.__getitem__, zip(keys, lengths, strict=True))))
        yield tokens.repeat(lengths), _entries(attributes, np.concatenate(values))

    def _refuse(self, tokens: Array, keys: list[Any], values: list[Any]) -> _Found:
        raise _bad_value(keys[0], values[0])

    def _places_in_a_vector(self, key_and_length: tuple[Any, int]) -> Array:
        key, length = key_and_length
        return np.array([self._id_of(f"{self._tables[key].prefix}{place}") for place in range(length)], np.int32)


class ModelReader(ItemReader):
    """For a model's attributes. A key's table starts with all its strings, so that no word at all runs Python code."""

    _MISSED = -2

    def __init__(self, attributes: Sequence[str]) -> None:
        self._ids = ids = dict(zip(attributes, range(len(attributes)), strict=True))
        self._sorted = sorted(attributes)
        super().__init__(lambda attribute: ids.get(attribute, -1))

    def _table(self, key: Any) -> _Entries:
        table = super()._table(key)
        first = bisect_left(self._sorted, table.prefix)
        end = bisect_left(self._sorted, table.name + ";") if table.prefix else None  # ";" follows ":".
        names = self._sorted[first:end]
        entries = map(_pack, map(self._ids.__getitem__, names), repeat(1))
        table.update(zip(map(itemgetter(slice(len(table.prefix), None)), names), entries, strict=True))
        return table

    def _look_up(self, keys: _Keys, values: list[Any]) -> Array:
        found = map(dict.get, map(self._tables.__getitem__, keys()), values, repeat(_pack(self._MISSED, 0)))
        entries = np.frombuffer(b"".join(found), ENTRY)
        missed = (entries["attribute"] == self._MISSED).nonzero()[0].tolist()
        if set(map(type, map(values.__getitem__, missed))) <= {str}:
            return entries
        return super()._look_up(keys, values)


_TEXT, _NUMBER, _MAPPING, _COLLECTION, _VECTOR, _OTHER = range(6)
_TYPES: tuple[Any, ...] = (str, bytes), (Real, np.bool_), Mapping, (list, tuple, set, frozenset), np.ndarray, object


def _classify(kind: type) -> int:
    return next(number for number, types in enumerate(_TYPES) if issubclass(kind, types))


_kind: Callable[[type], int] = _Memo(_classify).__getitem__


def _texts_or_vector(key: Any, members: Any) -> Any:
    kinds = set(map(_kind, set(map(type, members))))
    if kinds <= {_TEXT}:
        return members
    if kinds != {_NUMBER} or not isinstance(members, Sequence):
        raise _bad_value(key, members)
    return _floats(members)


def _entries(attributes: Array, values: Any) -> Array:
    entries = np.empty(len(attributes), ENTRY)
    entries["attribute"], entries["value"] = attributes, _floats(values)
    return entries


def _floats(values: Any) -> Array:
    try:
        if (np.abs(floats := np.asarray(values, np.float64)) < _LARGEST_VALUE).all():
            return floats
    except OverflowError:
        pass
    raise TaggerError(f"a value is NaN, or {_LARGEST_VALUE:g} or more in size. Give a number, or leave it out.")


def _bad_value(key: Any, value: Any) -> TaggerError:
    return TaggerError(
        f"{_feature(key)} is {value!r:.60}. Give a string, a number, a list of either, an array or a dict; "
        "or leave it out."
    )


def _feature(key: Any) -> str:
    return "the item" if key is _WHOLE_ITEM else f"the feature {key!r}"


def _text(text: Any) -> str:
    if isinstance(text, bytes):
        return text.decode(errors="surrogateescape")
    if not isinstance(text, str):
        raise TaggerError(f"a feature's name must be a string, not {text!r:.60}")
    return str.__str__(text)


def _items_of(sequence: Any, place: str) -> Iterable[Any]:
    if type(sequence).__name__ == "ItemSequence":  # python-crfsuite's, which cannot be iterated.
        sequence = sequence.items()
    return _iterable(sequence, place, "a list with one dict for each token")


def _iterable(given: Any, place: str, expected: str) -> Iterable[Any]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TaggerError(f"{place} must be {expected}, not {type(given).__name__}")
    return given
