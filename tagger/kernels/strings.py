"""Loops over many strings that share one array of code points."""

from tagger.arrays import Chars, Offsets
from tagger.kernels.jit import kernel


@kernel
def concatenate(chars: Chars, starts: Offsets, ends: Offsets, out: Chars) -> None:
    """Copy chars[starts[i]:ends[i]] to `out` for each i, end to end."""
    size = 0
    for i in range(len(starts)):
        for position in range(starts[i], ends[i]):
            out[size] = chars[position]
            size += 1
