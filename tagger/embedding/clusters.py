"""Word clusters as data."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.corpora.outputs import data_output
from tagger.support.arrays import Ids

CUTS = (4, 6, 10, 20)  # Bits of a path.
NONE = -1
HEADING = "word"


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """At level j, words[i] is in the cluster called names[j][levels[i, j]], or in none if that number is -1.

    A level is one size of k-means, one cut of bit paths, or the one class of a Clark file.
    """

    words: list[str]
    levels: Ids  # [words, levels]
    names: list[list[str]]
    paths: list[str] | None = None  # Each word's bits, if the levels were cut from those.
    counts: list[int] | None = None  # How often each word was seen, if that is known.

    @classmethod
    def of_columns(cls, words: list[str], columns: Iterable[Sequence[str]]) -> "Clusters":
        """A column holds each word's cluster at one level, or "" for none."""
        return cls(words, *_numbered(columns))

    @classmethod
    def of_paths(cls, words: list[str], paths: list[str], counts: list[int] | None = None) -> "Clusters":
        """A word has no cluster at a cut if a shorter cut held its whole path."""
        cuts = zip((0, *CUTS), CUTS, strict=False)
        columns = ([path[:cut] if len(path) > shorter else "" for path in paths] for shorter, cut in cuts)
        return cls(words, *_numbered(columns), paths, counts)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Clusters: {len(self):,} words in {', '.join(str(len(names)) for names in self.names)} clusters>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write tab-separated text to `path`: bit paths in Brown's format, other clusters as a table with a header."""
        with data_output(path) as file:
            file.write("".join("\t".join(row) + "\n" for row in self._rows()).encode())

    def _rows(self) -> Iterable[Sequence[str]]:
        if self.paths is not None and self.counts is not None:
            return zip(self.paths, self.words, map(str, self.counts), strict=True)
        if self.paths is not None:
            return zip(self.words, self.paths, strict=True)
        levels = zip(self.names, self.levels.T, strict=True)
        columns = [np.array([*names, ""], object)[numbers].tolist() for names, numbers in levels]
        return [[HEADING, *(f"k{len(names)}" for names in self.names)], *zip(self.words, *columns, strict=True)]


def _numbered(columns: Iterable[Sequence[str]]) -> tuple[Ids, list[list[str]]]:
    levels, names = [], []
    for column in columns:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(filter(None, column)))}
        levels.append([numbers.get(name, NONE) for name in column])
        names.append(list(numbers))
    return np.ascontiguousarray(np.array(levels, np.int32).T), names
