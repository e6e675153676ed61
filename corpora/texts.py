"""Where a corpus came from: its raw texts, kept to be written back unchanged, and each token's file and line."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.corpora.column import Column
from tagger.support.arrays import Array, Ids, Offsets, offsets_of


class Texts(NamedTuple):
    strings: Sequence[str]
    token_offsets: Offsets  # Which tokens each text has.
    starts: Offsets  # Per token, in characters of its own text.
    ends: Offsets

    @property
    def owners(self) -> Offsets:
        """The text of each token."""
        return np.repeat(np.arange(len(self.strings)), np.diff(self.token_offsets))

    def take(self, tokens: Offsets) -> "Texts":
        """The texts of these tokens. A text that loses tokens loses their characters too, or its spans would be
        missing from it; each run of tokens that is left becomes a text."""
        owners = self.owners[tokens]
        firsts = np.flatnonzero((np.diff(tokens, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0))
        offsets, chosen = np.append(firsts, len(tokens)), owners[firsts]
        first, last = tokens[firsts], tokens[offsets[1:] - 1]
        lefts = np.where(first == self.token_offsets[chosen], 0, self.starts[first])
        rights = np.where(last + 1 == self.token_offsets[chosen + 1], sys.maxsize, self.ends[last])
        bounds, shifts = np.column_stack([chosen, lefts, rights]).tolist(), np.repeat(lefts, np.diff(offsets))
        strings = [self.strings[text][left:right] for text, left, right in bounds]
        return Texts(strings, offsets, self.starts[tokens] - shifts, self.ends[tokens] - shifts)

    @classmethod
    def concatenate(cls, parts: Sequence["Texts"]) -> "Texts":
        return cls(
            [string for part in parts for string in part.strings],
            offsets_of(np.concatenate([np.diff(part.token_offsets) for part in parts])),
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
        )


class Origins(NamedTuple):
    """The file and line of each token."""

    files: Column
    lines: Ids

    @classmethod
    def of(cls, file: str, lines: Array) -> "Origins":
        return cls(Column([file], np.zeros(len(lines), np.int32)), lines.astype(np.int32))

    def place(self, token: int) -> str:
        return f"{self.files[token]}:{self.lines[token]}"
