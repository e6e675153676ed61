"""From whole texts to words, to the keys of runs of them, to a sparse row for each text, to its scores."""

from typing import NamedTuple

import numpy as np

from tagger.kernels.hashing import EMPTY, extended, find, home, key_of
from tagger.kernels.jit import kernel
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Chars, Floats, Hashes, Ids, Offsets

# A character's entry in a table of roles: what it is rewritten to, and one of these. 0 is a character not met yet.
GAP, JOINS, ALONE = 1 << 24, 2 << 24, 4 << 24
_CHARACTER = (1 << 24) - 1
_AHEAD = 16


class Cut(NamedTuple):
    """Word i is chars[bounds[i] + 1:bounds[i + 1]]. Text t has the bounds from firsts[t] to before firsts[t + 1]."""

    chars: Chars
    bounds: Offsets  # The places of the separators. A text has one more than it has words.
    firsts: Offsets


@kernel
def cut_words(chars: Chars, ends: Offsets, roles: Array, separator: int, out: Cut) -> bool:
    """Returns whether `roles` knew every character. A character or a text takes up to two `chars` and one bound."""
    size, count, start, is_known, one = np.uint64(0), np.uint64(0), np.uint64(0), True, np.uint64(1)
    for text in range(len(ends)):
        out.firsts[text], before = count, np.uint32(GAP)
        for position in range(start, np.uint64(ends[text])):
            role = roles[chars[position]]
            is_known &= role != 0
            # Words are short, so a branch at their edges would often be guessed wrong.
            opens = np.uint64((role & GAP == 0) & (role & before & JOINS == 0))
            out.chars[size], out.bounds[count] = separator, size
            size, count = size + opens, count + opens
            out.chars[size] = role & _CHARACTER
            size, before = size + np.uint64(role & GAP == 0), role
        out.chars[size], out.bounds[count] = separator, size
        size, count, start = size + one, count + one, np.uint64(ends[text])
    out.firsts[len(ends)] = count
    return is_known


@kernel
def run_keys(
    chars: Chars, starts: Offsets, ends: Offsets, offsets: Offsets, prefix: np.uint64, shortest: int, keys: Hashes
) -> None:
    """keys[u, n] is for the run of shortest + n units from unit u, and is EMPTY where its text ends too soon.

    Text t has the units from offsets[t] to offsets[t + 1]. No run holds a unit that ends before it starts.
    """
    for text in range(len(offsets) - 1):
        last = offsets[text + 1]
        for unit in range(offsets[text], last):
            value, position, is_whole = prefix, np.uint64(starts[unit]), True
            for size in range(1, shortest + keys.shape[1]):
                key, final = EMPTY, np.uint64(unit + size - 1)
                is_whole = is_whole and unit + size <= last and ends[final] >= starts[final]
                if is_whole:
                    while position < np.uint64(ends[final]):
                        value = extended(value, chars[position])
                        position += np.uint64(1)
                    key = key_of(value)
                if size >= shortest:
                    keys[np.uint64(unit), np.uint64(size - shortest)] = key


class Tally(NamedTuple):
    """Each text's distinct features."""

    offsets: Offsets
    keys: Hashes
    counts: Floats
    places: Offsets  # Of each one's first occurrence, among all keys.


@kernel
def tally_keys(keys: Hashes, bounds: Array, slots: Offsets, out: Tally) -> None:
    """Generator g gave text t keys[bounds[g, t]:bounds[g, t + 1]]. `slots` needs eight places per key of one text."""
    size = out.offsets[0] = 0
    for text in range(bounds.shape[1] - 1):
        total, room = 0, 1
        for source in range(len(bounds)):
            total += bounds[source, text + 1] - bounds[source, text]
        while room < 4 * total:
            room *= 2
        for slot in range(room):
            slots[slot] = -1
        for source in range(len(bounds)):
            for place in range(np.uint64(bounds[source, text]), np.uint64(bounds[source, text + 1])):
                key = keys[place]
                if key != EMPTY:
                    at = home(room, key)
                    while slots[at] >= 0 and out.keys[np.uint64(slots[at])] != key:
                        at = (at + np.uint64(1)) & np.uint64(room - 1)
                    if slots[at] < 0:
                        slots[at], out.keys[size], out.counts[size], out.places[size] = size, key, 0, place
                        size += 1
                    out.counts[np.uint64(slots[at])] += 1
        out.offsets[text + 1] = size


@kernel
def number_keys(table: Array, keys: Hashes, size: int, ids: Ids) -> int:
    """Each key's number, or -1. If the table's `size` is given and not -1, new keys are added. Returns the new size."""
    for k in range(len(keys)):
        prefetch(table, home(len(table), keys[min(k + _AHEAD, len(keys) - 1)]), 0)
        entry = table[find(table, keys[k])]
        if size >= 0 and entry.key == EMPTY:
            entry.key, entry.id = keys[k], size
            size += 1
        ids[k] = -1 if entry.key == EMPTY else np.int32(entry.id)
    return size


@kernel
def add_scores(
    offsets: Offsets, ids: Ids, values: Floats, starts: Offsets, outcomes: Array, weights: Floats, scores: Floats
) -> None:
    """To each text's scores, add its features' values times their sparse rows of weights."""
    labels, last = np.uint64(scores.shape[1]), np.uint64(len(ids) - 1)
    for text in range(len(scores)):
        row = scores[text]
        for k in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            far, near = ids[min(k + np.uint64(2 * _AHEAD), last)], ids[min(k + np.uint64(_AHEAD), last)]
            prefetch(starts, max(far, 0), 0)
            first = starts[np.uint64(max(near, 0))]
            prefetch(weights, first, 0)
            prefetch(outcomes, first, 0)
            if ids[k] >= 0:
                start, end = np.uint64(starts[np.uint64(ids[k])]), np.uint64(starts[np.uint64(ids[k] + 1)])
                value = np.float64(values[k])
                if end - start == labels:
                    for label in range(labels):
                        row[label] += weights[start + label] * value
                else:
                    for cell in range(start, end):
                        row[outcomes[cell]] += weights[cell] * value
