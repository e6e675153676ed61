"""A string hash that composes, and look-up in open-addressed tables of such hashes.

hash(s) = sum of (s[i] + 1) BASE^(n - 1 - i) modulo 2^64, and power(s) = BASE^n, so that
hash(a + b) = hash(a) power(b) + hash(b): a template joins its parts without building the string.
"""

from typing import Any

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import zeros
from tagger.support.arrays import Array, Chars, Hashes, Offsets

BASE = np.uint64(0xD6E8FEB86659FD93)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
ONE = np.uint64(1)
EMPTY = np.uint64(0)


def new_table(record: np.dtype[Any], capacity: int) -> Array:
    """An empty table of records with a `key` field, at most half full when it holds `capacity` keys."""
    size = 1 << (2 * capacity).bit_length()
    return zeros(size, record.itemsize, np.uint8).view(record).reshape(size)


@inline
def extended(value: Any, char: Any) -> Any:
    return value * BASE + np.uint64(char) + ONE


@inline
def hash_of(chars: Chars, start: Any, end: Any) -> Any:
    value = EMPTY
    for position in range(start, end):
        value = extended(value, chars[np.uint64(position)])
    return value


@inline
def key_of(value: Any) -> Any:
    """Scrambles a hash one to one. The empty string's key is not EMPTY."""
    return ((value ^ (value >> _HALF)) + ONE) * _SCRAMBLE


@inline
def identity_of(chars: Chars, start: Any, end: Any, salt: int) -> Any:
    """A key that need not compose, and so has none of the regular collisions of `hash_of` on long strings."""
    value = np.uint64(salt) * _SCRAMBLE
    for position in range(start, end):
        value = extended(value ^ (value >> _HALF), chars[np.uint64(position)])
    return key_of(value)


@inline
def home(size: int, key: Any) -> Any:
    return (key >> _HALF) & np.uint64(size - 1)


@inline
def find(table: Array, key: Any) -> Any:
    """The place of `key`, or the empty place where it belongs."""
    return find_from(table, key, home(len(table), key))


@inline
def find_from(table: Array, key: Any, place: Any) -> Any:
    while min(table[place].key ^ key, table[place].key) != EMPTY:  # One branch, so that hit or miss is not guessed.
        place = (place + ONE) & np.uint64(len(table) - 1)
    return place


@kernel
def keys_of(chars: Chars, starts: Offsets, ends: Offsets, keys: Hashes) -> None:
    for i in range(len(starts)):
        keys[i] = key_of(hash_of(chars, starts[i], ends[i]))
