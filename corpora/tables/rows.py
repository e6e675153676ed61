"""What the formats with one token a line share: sentences, documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.source import Block, Source
from tagger.corpora.tables.grid import Grid
from tagger.corpora.texts import Origins
from tagger.support.arrays import Array, Offsets
from tagger.support.errors import TaggerError

FURTHER_LABEL = "label,"  # With its position, the name of each label column after the first. No user's has a comma.
DOCSTART = "-DOCSTART-"
LEADING_LINES = 10_000  # Up to this far into a file, a first mark makes one document of what comes before it.


class TokenRows(NamedTuple):
    """Line numbers within a file: of tokens, of sentence breaks, and of document marks."""

    file: str
    tokens: Array
    breaks: Array
    marks: Array
    is_inside: bool = False  # Whether these rows are known to start within a document.

    @classmethod
    def of(cls, block: Block, tokens: Array, breaks: Array, marks: Array) -> "TokenRows":
        """Make the rows of a block from line numbers that count within it."""
        return cls(block.file, tokens + block.first_line, breaks + block.first_line, marks + block.first_line)

    @classmethod
    def concatenate(cls, parts: Sequence["TokenRows"]) -> "TokenRows":
        files, *lines, _ = zip(*parts, strict=True)
        tokens, breaks, marks = map(np.concatenate, lines)
        return cls(files[0], tokens, breaks, marks)

    def sentence_offsets(self) -> Offsets:
        return cuts(self.tokens, np.append(self.breaks, self.marks))

    @property
    def opens_inside(self) -> bool:
        return self.is_inside or (len(self.marks) > 0 and is_early(self.marks.min()))

    def document_offsets(self, sentences: Offsets) -> Offsets:
        lines = self.tokens[sentences[:-1]]
        if self.opens_inside:
            return cuts(lines, self.marks)
        return cuts(lines, np.append(self.marks, lines[lines < self.marks.min()] if len(self.marks) else lines))

    def openers(self) -> Offsets:
        """The tokens that follow a mark."""
        tokens = np.unique(np.searchsorted(self.tokens, self.marks))
        return tokens[tokens < len(self.tokens)]

    def corpus(self, words: Column, labels: Column | None, columns: Mapping[str, Column]) -> Corpus:
        sentences = self.sentence_offsets()
        documents = self.document_offsets(sentences)
        return Corpus(words, labels, sentences, documents, columns, origins=Origins.of(self.file, self.tokens))

    def corpus_of_named(self, named: Mapping[str, Column]) -> Corpus:
        inputs = {name: column for name, column in named.items() if name not in ("word", "label", "_")}
        inner = [inputs.pop(name) for name in named if name.startswith(FURTHER_LABEL)]
        return replace(self.corpus(named["word"], named.get("label"), inputs), inner=inner)


def is_early(line: int) -> bool:
    return bool(line <= LEADING_LINES)


def cuts(lines: Array, dividers: Array) -> Offsets:
    """Offsets that part `lines` at the dividers, with no empty part."""
    is_cut = np.zeros(len(lines) + 1, bool)
    is_cut[np.searchsorted(lines, dividers)] = is_cut[[0, -1]] = True
    return np.flatnonzero(is_cut)


def newdoc_lines(grid: Grid) -> Array:
    return np.flatnonzero(grid.lines_opening(b"# newdoc")[0])


def joined_blocks(source: Source, parts: Iterable[tuple[TokenRows, list[Column]]]) -> tuple[TokenRows, list[Column]]:
    """The rows and columns of the whole file, from those of each block."""
    found = list(parts)
    filled = [columns for rows, columns in found if len(rows.tokens)]
    if not filled:
        raise TaggerError(f"{source.name}: the file has no tokens, but sentences were expected.")
    columns = [Column.concatenate(blocks) for blocks in zip(*filled, strict=True)]
    return TokenRows.concatenate([rows for rows, _ in found]), columns
