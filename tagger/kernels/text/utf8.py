"""Write words, and what goes between them, as UTF-8."""

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.support.arrays import Array, Chars, Ids, Offsets


@inline
def _put_piece(pieces: Array, offsets: Offsets, piece: int, out: Array, size: np.uint64) -> np.uint64:
    for position in range(offsets[np.uint32(piece)], offsets[np.uint32(piece + 1)]):
        out[size] = pieces[np.uint64(position)]
        size += np.uint64(1)
    return size


@kernel
def write_utf8(
    chars: Chars, starts: Offsets, ends: Offsets, pieces: Array, offsets: Offsets, glue: Ids, escapes: Ids, out: Array
) -> int:
    """Write glue[:, 0], word 0, glue[:, 1], word 1, ..., glue[:, T], and return the number of bytes.

    Glue is ids of pieces: piece p is the bytes pieces[offsets[p]:offsets[p + 1]]. An ASCII character c of a word is
    written as the piece escapes[c], unless that is 0.
    """
    size, one = np.uint64(0), np.uint64(1)
    for token in range(len(starts) + 1):
        for layer in range(len(glue)):
            size = _put_piece(pieces, offsets, glue[layer, token], out, size)
        if token == len(starts):
            break
        for position in range(starts[token], ends[token]):
            char = chars[np.uint64(position)]
            if char >= 0x80:
                further = 1 + (char >= 0x800) + (char >= 0x10000)
                out[size] = (0xFF80 >> further | char >> 6 * further) & 0xFF
                for shift in range(6 * further - 6, -1, -6):
                    size += one
                    out[size] = 0x80 | char >> shift & 0x3F
                size += one
            elif escapes[char]:
                size = _put_piece(pieces, offsets, escapes[char], out, size)
            else:
                out[size] = char
                size += one
    return int(size)
