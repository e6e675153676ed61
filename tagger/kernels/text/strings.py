"""Loops over many strings that share one array of code points."""

import numpy as np

from tagger.kernels.jit import kernel
from tagger.support.arrays import Chars, Offsets


@kernel
def split_at_nuls(chars: Chars, starts: Offsets, ends: Offsets) -> bool:
    """Write the bounds of the pieces between NULs, and return whether there are just as many as expected."""
    count, last = np.uint64(0), np.uint64(len(ends) - 1)
    for position in range(len(chars)):
        ends[min(count, last)] = position
        count += np.uint64(chars[position] == 0)
    starts[0], ends[last] = 0, len(chars)
    for i in range(1, len(starts)):
        starts[i] = ends[i - 1] + 1
    return bool(count == last)


@kernel
def concatenate(chars: Chars, starts: Offsets, ends: Offsets, out: Chars) -> None:
    """Copy chars[starts[i]:ends[i]] to `out` for each i, end to end."""
    size = 0
    for i in range(len(starts)):
        for position in range(starts[i], ends[i]):
            out[size] = chars[position]
            size += 1
