"""The kinds of value that a feature may have, and the complaints about others."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from tagger.support.arrays import Array
from tagger.support.errors import TaggerError

WHOLE_ITEM = object()  # The key of an item that is not a dict: its attributes have no prefix.
LARGEST_VALUE = 1e30
TEXT, NUMBER, MAPPING, COLLECTION, VECTOR, OTHER = range(6)
_TYPES: tuple[Any, ...] = (str, bytes), (Real, np.bool_), Mapping, (list, tuple, set, frozenset), np.ndarray, object
_MOST_KEYS = 1 << 18  # Keys such as "word=Ada" never stop coming to a model that serves for long.
_Result = TypeVar("_Result")


class Memo(dict[Any, _Result]):
    """A cache whose hits cost only a dict's look-up."""

    def __init__(self, compute: Callable[[Any], _Result]) -> None:
        self._compute = compute

    def __missing__(self, key: object) -> _Result:
        if len(self) >= _MOST_KEYS:
            self.clear()
        return self.setdefault(key, self._compute(key))


def _classify(cls: type) -> int:
    return next(kind for kind, types in enumerate(_TYPES) if issubclass(cls, types))


kind_of: Callable[[type], int] = Memo(_classify).__getitem__


def kinds_in(members: Collection[object]) -> set[int]:
    return set(map(kind_of, set(map(type, members))))


def as_text(text: object) -> str:
    if isinstance(text, bytes):
        return text.decode(errors="surrogateescape")
    if not isinstance(text, str):
        raise TaggerError(f"a feature's name must be a string, not {text!r:.60}")
    return str.__str__(text)


def as_floats(values: Sequence[float] | Array) -> Array:
    with suppress(OverflowError):
        floats = np.asarray(values, np.float64)
        if (np.abs(floats) < LARGEST_VALUE).all():
            return floats
    raise TaggerError(f"a value is NaN, or {LARGEST_VALUE:g} or more in size. Give a number, or leave it out.")


def as_texts_or_vector(key: object, members: Collection[Any]) -> Collection[str] | Array:
    kinds = kinds_in(members)
    if kinds <= {TEXT}:
        return members
    if kinds != {NUMBER} or not isinstance(members, Sequence):
        raise bad_value(key, members)
    return as_floats(members)


def check_vector(key: object, vector: Array) -> None:
    if vector.ndim != 1:
        raise TaggerError(f"{_feature(key)} is an array of {vector.ndim} dimensions. Flatten it.")


def bad_value(key: object, value: object) -> TaggerError:
    return TaggerError(
        f"{_feature(key)} is {value!r:.60}. Give a string, a number, a list of either, an array or a dict; "
        "or leave it out."
    )


def _feature(key: object) -> str:
    return "the item" if key is WHOLE_ITEM else f"the feature {key!r}"
