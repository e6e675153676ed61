"""Loops over texts that whitespace parts into pieces. `is_space` has a flag for each code point."""

from tagger.kernels.hashing import EMPTY, find, identity_of
from tagger.kernels.jit import kernel, subroutine
from tagger.support.arrays import Array, Chars, Flags, Offsets


@kernel
def find_pieces(
    chars: Chars, starts: Offsets, ends: Offsets, is_space: Flags, edges: Offsets, offsets: Offsets
) -> None:
    """Write the start and end of each piece in turn to `edges`, and each text's offset into the pieces."""
    size = 0
    for text in range(len(starts)):
        for position in range(starts[text], ends[text]):
            edges[size] = position
            size += (size & 1) == is_space[chars[position]]
        edges[size] = ends[text]
        size += size & 1
        offsets[text + 1] = size >> 1


@kernel
def find_first_equals(chars: Chars, starts: Offsets, ends: Offsets, table: Array, firsts: Offsets) -> None:
    """For each string, the first that equals it."""
    for i in range(len(starts)):
        key = identity_of(chars, starts[i], ends[i], 0)
        place = table[find(table, key)]
        if place.key == EMPTY:
            place.key, place.id = key, i
        firsts[i] = place.id


@kernel
def find_surroundings(chars: Chars, starts: Offsets, ends: Offsets, is_space: Flags, marks: Array, out: Array) -> None:
    """Write the bounds of OpenNLP's prefix, previous, suffix and next to out[0:4, 0:2].

    marks[:, i] are the positions of the mark before, of mark i and of the mark after; starts[i]:ends[i] is its text.
    """
    for i in range(len(starts)):
        start, end, mark = starts[i], ends[i], marks[1, i]
        left = _back(chars, is_space, mark, max(start, marks[0, i]))
        right = min(_forward(chars, is_space, mark, min(end - 1, marks[2, i]), end), marks[2, i])
        out[0, 0, i], out[0, 1, i] = _trimmed(chars, left, mark)
        out[1, 0, i], out[1, 1, i] = _trimmed(chars, _back(chars, is_space, left, start), left)
        out[2, 0, i], out[2, 1, i] = _trimmed(chars, mark + 1, right)
        out[3, 0, i], out[3, 1, i] = _trimmed(chars, right + 1, _forward(chars, is_space, right + 1, end, end))


@subroutine
def _back(chars: Chars, is_space: Flags, position: int, limit: int) -> int:
    """The start of the nearest run of whitespace before `position`, or else `limit`."""
    position -= 1
    while position > limit and not is_space[chars[position]]:
        position -= 1
    while position > limit and is_space[chars[position - 1]]:
        position -= 1
    return max(position, limit)


@subroutine
def _forward(chars: Chars, is_space: Flags, position: int, limit: int, end: int) -> int:
    """The last place in the nearest run of whitespace after `position`, or else `limit`."""
    for found in range(position + 1, limit):
        if is_space[chars[found]]:
            while found + 1 < end and is_space[chars[found + 1]]:
                found += 1
            return found
    return limit


@subroutine
def _trimmed(chars: Chars, start: int, end: int) -> tuple[int, int]:
    """Return a string's bounds without the characters that Java's `trim` takes off."""
    while start < end and chars[start] <= 0x20:
        start += 1
    while start < end and chars[end - 1] <= 0x20:
        end -= 1
    return start, max(start, end)
