"""Many strings as slices of one array of code points: the form in which kernels take and give text."""

from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.support.arrays import Array, Chars, Hashes, Offsets, offsets_of

_CHAR, _OFFSET, _contiguous = np.dtype(np.uint32), np.dtype(np.int64), np.ascontiguousarray


def code_points(text: str) -> Chars:
    return np.frombuffer(bytearray(utf_32_le_encode(text, "surrogatepass")[0]), _CHAR)


def text_of(chars: Chars) -> str:
    return utf_32_le_decode(chars.data, "surrogatepass", True)[0]


class Strings(NamedTuple):
    """String i is chars[starts[i]:ends[i]]. Slices may overlap, repeat and leave gaps."""

    chars: Chars
    starts: Offsets
    ends: Offsets

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        offsets = offsets_of(np.fromiter(map(len, strings), np.int64, len(strings)))
        return cls(code_points("".join(strings)), offsets[:-1], offsets[1:])

    @property
    def size(self) -> int:
        return len(self.starts)

    def contiguous(self) -> tuple[Chars, Offsets, Offsets]:
        chars, starts, ends = self
        return _contiguous(chars, _CHAR), _contiguous(starts, _OFFSET), _contiguous(ends, _OFFSET)

    def keys(self) -> Hashes:
        """Hash each string to the key under which a model's table knows it."""
        from tagger.kernels.hashing import keys_of

        keys = np.empty(self.size, np.uint64)
        keys_of(*self, keys)
        return keys

    def take(self, indices: Array | slice) -> "Strings":
        return Strings(self.chars, self.starts[indices], self.ends[indices])

    def runs(self, firsts: Offsets, ends: Offsets) -> "Strings":
        """The text from each string `first` to the one before `end`, with what lies between them."""
        return Strings(self.chars, self.starts[firsts], self.ends[ends - 1])

    def starting_with(self, text: str) -> Array:
        """Return the indices of the strings that start with a prefix."""
        found = np.flatnonzero(self.ends - self.starts >= len(text))
        for position, character in enumerate(text):
            found = found[self.chars[self.starts[found] + position] == ord(character)]
        return found

    def packed(self) -> "Strings":
        """The same strings end to end, in an array of their own."""
        from tagger.kernels.text.strings import concatenate

        offsets = offsets_of(self.ends - self.starts)
        chars = np.empty(offsets[-1], np.uint32)
        concatenate(self.chars, self.starts, self.ends, chars)
        return Strings(chars, offsets[:-1], offsets[1:])

    def joined(self) -> str:
        return text_of(self.packed().chars)

    def tolist(self) -> list[str]:
        chars, starts, ends = self.packed()
        text = text_of(chars)
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
