"""Finds listed phrases among tokens, by the hash of their text.

Each phrase is one word of an open-addressed table: its key, with its list's number plus one as the low byte. A Bloom
filter, small enough to stay in the cache, says whether some text may be a phrase, and whether it may open a longer one.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.features.program import record
from tagger.kernels.hashing import BASE, EMPTY, ONE, extended, home, key_of
from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Chars, Hashes, Offsets

TOKEN = record(alone="u8", hash="u8", power="u8")  # The last two join it to the token before, with any gap that counts.
_LIST = np.uint64(0xFF)
_GAP = 0x110000  # Hashed for a space that counts. No character has this code.
_WHOLE, _OPENING = np.uint64(8), np.uint64(20)  # Where in a key the choice of its filter bits lies.
_SIX, _BIT = np.uint64(6), np.uint64(63)
_AHEAD = 16


class Phrases(NamedTuple):
    table: Hashes
    filter: Hashes


class Reading(NamedTuple):
    """Two columns of a table of character maps, in which 0 stands for None."""

    maps: Array
    rewrite: int
    needs_space: int


@inline
def _read(reading: Reading, value: Any, spaced: bool, gap: bool, char: Any) -> Any:
    """Extend a hash, and say by what power. `spaced`: the last character needs a space; `gap`: one has come."""
    rewritten = reading.maps[char, reading.rewrite]
    if rewritten == 0:
        return value, ONE, spaced, True
    needs_space = reading.maps[char, reading.needs_space] != 0
    if gap and spaced and needs_space:
        return extended(extended(value, _GAP), rewritten), BASE * BASE, True, False
    return extended(value, rewritten), BASE, needs_space, False


@inline
def _bits(key: Any, role: Any) -> Any:
    return ONE << (key >> role & _BIT) | ONE << (key >> role >> _SIX & _BIT)


@kernel
def add_phrases(phrases: Phrases, reading: Reading, chars: Chars, lists: Array, keys: Hashes) -> int:
    """`chars` has a NUL after each phrase, and `keys` is as long. Returns how many phrases there were."""
    count = size = 0
    value, spaced, gap = EMPTY, False, False
    for char in chars:
        if char == 0:
            keys[size] = key_of(value) & ~_LIST | np.uint64(lists[count]) + ONE
            size, count = size + 1, count + 1
            value, spaced, gap = EMPTY, False, False
            continue
        if gap or not spaced or reading.maps[char, reading.needs_space] == 0:  # A token may end here.
            keys[size] = key_of(value) & ~_LIST
            size += value != EMPTY
        value, _, spaced, gap = _read(reading, value, spaced, gap, char)
    table, cells = phrases
    for k in range(size):
        key, later = keys[k], keys[min(k + _AHEAD, size - 1)]
        prefetch(cells, home(len(cells), later), 0)
        prefetch(table, home(len(table), later) * min(later & _LIST, ONE), 0)
        cells[home(len(cells), key)] |= _bits(key, _WHOLE if key & _LIST else _OPENING)
        if key & _LIST:
            place = home(len(table), key)
            while table[place] != EMPTY and table[place] != key:
                place = (place + ONE) & np.uint64(len(table) - 1)
            table[place] = key
    return count


@kernel
def hash_tokens(reading: Reading, chars: Chars, starts: Offsets, ends: Offsets, tokens: Array) -> None:
    """Fill a TOKEN record for each, so that hash(a b) = a.alone b.power + b.hash."""
    spaced = False
    for t in range(len(starts)):
        alone, power, gap, is_apart = EMPTY, ONE, False, False
        follows_spaced = spaced
        for position in range(np.uint64(starts[t]), np.uint64(ends[t])):
            is_first = power == ONE
            alone, factor, spaced, gap = _read(reading, alone, spaced and not is_first, gap, chars[position])
            power *= factor
            is_apart |= is_first & spaced & follows_spaced
        token = tokens[t]
        token.alone = alone
        token.hash = alone + (extended(EMPTY, _GAP) * power if is_apart else EMPTY)
        token.power = power * BASE if is_apart else power


@kernel
def mark_matches(
    phrases: Phrases, tokens: Array, sentences: Offsets, spans: Array, marks: Chars, offsets: Offsets
) -> None:
    """Give token t marks[offsets[t]:offsets[t + 1]]: 4 list + 2 (its match goes on) + (its match began earlier).

    `spans`, all zeros at first, holds the start and end of each list's latest match.
    """
    table, cells = phrases
    size = furthest = 0
    for sentence in range(len(sentences) - 1):
        end = sentences[sentence + 1]
        for first in range(sentences[sentence], end):
            if first + _AHEAD + 1 < len(tokens):  # Few searches go past two tokens.
                later, following = tokens[first + _AHEAD].alone, tokens[first + _AHEAD + 1]
                prefetch(table, home(len(table), key_of(later)), 0)
                prefetch(cells, home(len(cells), key_of(later)), 0)
                prefetch(cells, home(len(cells), key_of(later * following.power + following.hash)), 0)
            value = EMPTY
            for last in range(first, end):
                token = tokens[np.uint64(last)]
                if token.alone == EMPTY:  # A blank token is part of no phrase.
                    break
                value = token.alone if last == first else value * token.power + token.hash
                key = key_of(value)
                absent = ~cells[home(len(cells), key)]
                if not absent & _bits(key, _WHOLE):
                    furthest = max(furthest, _claim(table, key, spans, first, last + 1))
                if absent & _bits(key, _OPENING):
                    break
            if first < furthest:
                for number in range(len(spans)):
                    if first < spans[number, 1]:
                        marks[size] = 4 * number + 2 * (first + 1 < spans[number, 1]) + (spans[number, 0] < first)
                        size += 1
            offsets[first + 1] = size


@inline
def _claim(table: Hashes, key: Any, spans: Array, start: int, end: int) -> int:
    """Make this the match of each list that has the phrase and is not inside an earlier one. Returns `end` if any."""
    place, claimed = home(len(table), key), 0
    while table[place] != EMPTY:
        if table[place] ^ key <= _LIST:
            number = (table[place] & _LIST) - ONE
            if spans[number, 0] == start or spans[number, 1] <= start:
                spans[number, 0], spans[number, 1], claimed = start, end, end
        place = (place + ONE) & np.uint64(len(table) - 1)
    return claimed
