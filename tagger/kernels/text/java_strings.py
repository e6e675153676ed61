"""Strings as Java's data streams hold them: a 2-byte length, then UTF-16 units in a variant of UTF-8."""

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.support.arrays import Array, Chars, Offsets


@kernel
def read_strings(file: Array, position: int, offsets: Offsets, chars: Chars) -> int:
    """Decode len(offsets) - 1 strings, and return the position after them; -1 if the file is cut short or garbled."""
    size = 0
    for i in range(1, len(offsets)):
        if position + 2 > len(file):
            return -1
        position, end = position + 2, position + 2 + (np.int64(file[position]) << 8 | file[position + 1])
        if end > len(file):
            return -1
        while position < end:
            unit = np.int64(file[position])
            extra = 0 if unit < 0x80 else 1 if unit >> 5 == 0b110 else 2 if unit >> 4 == 0b1110 else end
            if position + extra >= end:
                return -1
            unit &= 0x3F >> extra if extra else 0x7F
            for k in range(position + 1, position + 1 + extra):
                unit = unit << 6 | file[k] & 0x3F
            position += 1 + extra
            if unit >> 10 == 0x37 and size > offsets[i - 1] and chars[size - 1] >> 10 == 0x36:  # A surrogate pair.
                chars[size - 1] = 0x10000 + ((chars[size - 1] & 0x3FF) << 10 | unit & 0x3FF)
            else:
                chars[size] = unit
                size += 1
        offsets[i] = size
    return position


@kernel
def write_strings(chars: Chars, starts: Offsets, ends: Offsets, file: Array) -> int:
    """Encode into room for 2 bytes a string and 6 a character. Returns the size; -1 if a string is too long."""
    size = 0
    for i in range(len(starts)):
        header, size = size, size + 2
        for char in chars[starts[i] : ends[i]]:
            if char > 0xFFFF:
                size = _write_unit(file, _write_unit(file, size, 0xD7C0 + (char >> 10)), 0xDC00 | char & 0x3FF)
            else:
                size = _write_unit(file, size, char + 0)
        if size - header - 2 > 0xFFFF:
            return -1
        file[header], file[header + 1] = (size - header - 2) >> 8, (size - header - 2) & 0xFF
    return size


@inline
def _write_unit(file: Array, size: int, unit: int) -> int:
    extra = 0 if 0 < unit < 0x80 else 1 if unit < 0x800 else 2
    file[size] = (0, 0xC0, 0xE0)[extra] | unit >> 6 * extra
    for k in range(1, extra + 1):
        file[size + k] = 0x80 | unit >> 6 * (extra - k) & 0x3F
    return size + 1 + extra
