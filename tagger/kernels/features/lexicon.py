"""Gives each distinct string an entry, and spells and hashes its attributes."""

from typing import Any

import numpy as np

from tagger.kernels.features.program import NONE, Entries
from tagger.kernels.hashing import BASE, EMPTY, ONE, extended, find, home, identity_of
from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Chars, Hashes, Offsets

KEYS_AHEAD = 64  # Strings are hashed this many at a time, so that their cache misses overlap.


@kernel
def intern(
    lexicon: Entries,
    table: Array,
    keys: Hashes,
    spellings: Array,
    maps: Array,
    column: int,
    chars: Chars,
    starts: Offsets,
    ends: Offsets,
    out: Array,
    done: int,
) -> int:
    """Write the entry of each string from `done` on to out[column].

    maps[c, m] is one more than what map m makes of character c, or 0 for None; map 0 changes nothing. Returns how
    many strings are done, which falls short if a new one lacks room or has a character that `maps` lacks.
    """
    sizes, values_per_word = lexicon.sizes[0], 0
    for spelling in spellings:
        values_per_word += lexicon.most_values[spelling.attribute]
    for i in range(done, len(starts)):
        turn = np.uint64(i - done) % np.uint64(KEYS_AHEAD)
        if turn == 0:
            for k in range(min(KEYS_AHEAD, len(starts) - i)):
                keys[k] = identity_of(chars, starts[i + k], ends[i + k], column)
                prefetch(table, home(len(table), keys[k]), 0)
        start, end, key = starts[i], ends[i], keys[turn]
        place = table[find(table, key)]
        if place.key == EMPTY:
            if sizes.values + values_per_word > len(lexicon.values):
                return i
            if sizes.chars + values_per_word * (end - start) > len(lexicon.chars):
                return i
            for position in range(start, end):
                if maps[chars[position], 0] == 0:
                    return i
            place.key, place.id = key, sizes.entries
            lexicon.sources[place.id, 0], lexicon.sources[place.id, 1] = column, i
            sizes.entries += 1
            for spelling in spellings:
                if spelling.column == column:
                    _spell(lexicon, place.id, spelling, maps, chars, start, end)
        out[column, i] = place.id
    return len(starts)


@inline
def _spell(lexicon: Entries, entry: int, spelling: Any, maps: Array, chars: Chars, start: int, end: int) -> None:
    if max(spelling.first, spelling.last, spelling.window) > end - start:
        return
    if spelling.initial and (start == end or maps[chars[start], spelling.initial] == 0):
        return
    if spelling.first != NONE:
        end = start + spelling.first
    if spelling.last != NONE:
        start = end - spelling.last
    first, size = lexicon.sizes[0].values, end - start if spelling.window == NONE else spelling.window
    for left in range(start, min(end - size + 1, start + lexicon.most_values[spelling.attribute])):
        _append(lexicon, maps, spelling.rewrite, spelling.collapse, chars, left, left + size)
    assign(lexicon, entry, spelling.attribute, first, lexicon.sizes[0].values)


@inline
def _append(lexicon: Entries, maps: Array, rewrite: int, collapse: bool, chars: Chars, start: int, end: int) -> None:
    sizes = lexicon.sizes[0]
    size, hashed, power, previous = np.uint64(sizes.chars), EMPTY, ONE, NONE
    for position in range(np.uint64(start), np.uint64(end)):
        char = max(maps[chars[position], rewrite] - 1, 0) if rewrite else chars[position]
        if not collapse or char != previous:
            lexicon.chars[size] = previous = char
            size, hashed, power = size + ONE, extended(hashed, char), power * BASE
    value = lexicon.values[sizes.values]
    value.hash, value.power, value.start, value.end = hashed, power, sizes.chars, size
    sizes.values += 1
    sizes.chars = size


@kernel
def append_values(lexicon: Entries, maps: Array, chars: Chars, starts: Offsets, ends: Offsets) -> None:
    """Add values that were computed in Python. The caller has made room."""
    for i in range(len(starts)):
        _append(lexicon, maps, 0, False, chars, starts[i], ends[i])


@kernel
def assign_values(lexicon: Entries, attribute: int, first_entry: int, offsets: Offsets) -> None:
    """Give the entries from `first_entry` on these ranges of values."""
    for i in range(len(offsets) - 1):
        if offsets[i] < offsets[i + 1]:
            assign(lexicon, first_entry + i, attribute, offsets[i], offsets[i + 1])
            lexicon.most_values[attribute] = max(lexicon.most_values[attribute], offsets[i + 1] - offsets[i])


@inline
def assign(lexicon: Entries, entry: int, attribute: int, start: int, end: int) -> None:
    lexicon.cells[entry, attribute, 0], lexicon.cells[entry, attribute, 1] = start, end
    first = lexicon.firsts[attribute, entry]
    first.hash, first.power = lexicon.values[start].hash, lexicon.values[start].power
