"""Word vectors as data."""

import os
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.corpora.outputs import data_output
from tagger.embedding.word_lists import spellings
from tagger.support.arrays import Floats, Ids
from tagger.support.errors import TaggerError


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """The vector of words[i] is matrix[rows[i]]. Frequent words come first, and words may share a row."""

    words: list[str]
    rows: Ids
    matrix: Floats  # [rows, dimensions], in float32.
    counts: list[int] | None = None  # How often each word was seen, if that is known.

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.matrix.shape[1]} dimensions>"

    @cached_property
    def lengths(self) -> Floats:
        """The length of each row, to divide by: a row of zeros has 1."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))
        return np.where(lengths > 0, lengths, 1)

    def neighbours(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` other words nearest to `word` (by default 10), each with its cosine, nearest first."""
        if n < 1:
            raise TaggerError(f"the number of neighbours must be at least 1, not {n}")
        number = next((self._numbers[each] for each in spellings(word) if each in self._numbers), None)
        if number is None:
            raise TaggerError(f"{word!r} has no vector. Try a more common word.")
        row = self.rows[number]
        cosines = (self.matrix @ self.matrix[row] / self.lengths / self.lengths[row])[self.rows]
        nearest = np.argsort(-cosines, kind="stable")[: n + 1]
        return [(self.words[other], float(cosines[other])) for other in nearest if other != number][:n]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the vectors to `path`, in word2vec's text format."""
        numbers = " ".join(["%.6g"] * self.matrix.shape[1]) + "\n"
        with data_output(path) as file:
            file.write(f"{len(self)} {self.matrix.shape[1]}\n".encode())
            for word, row in zip(self.words, self.rows, strict=True):
                gap = "\t" if " " in word else " "  # Or the end of "route 66" would pass for a number.
                file.write((word + gap + numbers % tuple(self.matrix[row].tolist())).encode())

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}
