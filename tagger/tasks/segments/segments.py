"""Texts with the stretches that they are cut into, be they found or gold."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.kernels.features.program import PLACE
from tagger.kernels.hashing import new_table
from tagger.kernels.text.pieces import find_first_equals, find_pieces
from tagger.support.arrays import Array, Flags, Offsets, offsets_of, ranges
from tagger.text.strings import Strings, code_points


class Segments(NamedTuple):
    """Text i is cut into parts[offsets[i]:offsets[i + 1]]. All are slices of one array, in order and apart."""

    texts: Strings
    parts: Strings
    offsets: Offsets

    @classmethod
    def between(cls, texts: Strings, starts: Offsets, ends: Offsets) -> "Segments":
        return cls(texts, Strings(texts.chars, starts, ends), np.append(0, np.searchsorted(starts, texts.ends)))

    @classmethod
    def of(cls, samples: Iterable[tuple[str, Sequence[tuple[int, int]]]]) -> "Segments":
        """Build segments from texts, each with the start and end of its parts."""
        listed = list(samples)
        padded = Strings.of([f"{text}\n\n" for text, _ in listed])
        offsets = offsets_of(len(bounds) for _, bounds in listed)
        bounds = np.array([pair for _, pairs in listed for pair in pairs], np.int64).reshape(-1, 2)
        starts, ends = (side + np.repeat(padded.starts, np.diff(offsets)) for side in bounds.T)
        return cls(padded._replace(ends=padded.ends - 2), Strings(padded.chars, starts, ends), offsets)

    @property
    def owners(self) -> Offsets:
        """The text of each part."""
        return np.repeat(np.arange(self.texts.size), np.diff(self.offsets))

    def tolist(self) -> list[list[str]]:
        parts = self.parts.tolist()
        return [parts[first:end] for first, end in pairwise(self.offsets.tolist())]

    def cut_at(self, cuts: Offsets) -> "Segments":
        """Cut the parts further, at these positions inside them."""
        starts, ends = (np.sort(np.concatenate([side, cuts]), kind="stable") for side in self.parts[1:])
        return self.between(self.texts, starts, ends)

    def joined_up_to(self, is_last: Flags) -> "Segments":
        """Merge each run of parts into one. A run ends at a flagged part, or with its text."""
        ends = np.union1d(np.flatnonzero(is_last) + 1, self.offsets)
        return self.between(self.texts, self.parts.starts[ends[:-1]], self.parts.ends[ends[1:] - 1])


def flags_for(characters: str) -> Flags:
    """For each code point, whether it is one of these."""
    flags = np.zeros(0x110000, np.bool_)
    flags[code_points(characters)] = True
    return flags


def pieces_of(texts: Strings, is_space: Flags) -> Segments:
    """The stretches between whitespace."""
    edges, offsets = np.empty(len(texts.chars) + texts.size + 1, np.int64), np.zeros(texts.size + 1, np.int64)
    find_pieces(*texts, is_space, edges, offsets)
    starts, ends = (edges[side : 2 * offsets[-1] : 2].copy() for side in (0, 1))
    return Segments(texts, Strings(texts.chars, starts, ends), offsets)


def first_equals(strings: Strings) -> Offsets:
    """For each string, the index of the first that equals it."""
    firsts = np.empty(strings.size, np.int64)
    find_first_equals(*strings, new_table(PLACE, strings.size), firsts)
    return firsts


def inner_places(pieces: Strings, chosen: Array) -> tuple[Offsets, Offsets]:
    """Every position between two characters of a chosen piece, and its piece."""
    counts = (pieces.ends - pieces.starts)[chosen] - 1
    return ranges(pieces.starts[chosen] + 1, counts), np.repeat(chosen, counts)


def repeated_cuts(pieces: Strings, originals: Offsets, cuts: Offsets, owners: Offsets) -> Offsets:
    """Cuts in all pieces, from those in their originals: cuts[k] is in the piece owners[k]."""
    counts = np.bincount(owners, minlength=pieces.size)
    copies = np.flatnonzero(counts[originals])
    originals, firsts = originals[copies], offsets_of(counts)
    shifts = np.repeat(pieces.starts[copies] - pieces.starts[originals], counts[originals])
    return cuts[ranges(firsts[originals], counts[originals])] + shifts
