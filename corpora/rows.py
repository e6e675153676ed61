"""What the formats with one token a line share: sentences, documents, and pieces that can be tagged in turn."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Offsets
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus, Origins
from tagger.corpora.grid import Grid
from tagger.corpora.source import Block, Source
from tagger.errors import TaggerError

LAST_MARK = re.compile(rb".*\n(?=-DOCSTART-\s|# newdoc\s)", re.DOTALL)
LAST_BLANK_LINE = re.compile(rb".*\n[ \t]*\n", re.DOTALL)


class Rows(NamedTuple):
    """Line numbers within a file: of tokens, of sentence breaks, and of document marks."""

    file: str
    tokens: Array
    breaks: Array
    marks: Array

    @classmethod
    def of(cls, block: Block, tokens: Array, breaks: Array, marks: Array) -> "Rows":
        """From line numbers within a block."""
        return cls(block.file, tokens + block.first_line, breaks + block.first_line, marks + block.first_line)

    @classmethod
    def concatenate(cls, parts: Sequence["Rows"]) -> "Rows":
        files, *lines = zip(*parts, strict=True)
        return cls(files[0], *map(np.concatenate, lines))

    def sentence_offsets(self) -> Offsets:
        return cuts(self.tokens, np.append(self.breaks, self.marks))

    def corpus(self, words: Column, labels: Column | None, columns: Mapping[str, Column]) -> Corpus:
        sentences = self.sentence_offsets()
        documents = cuts(self.tokens[sentences[:-1]], self.marks) if len(self.marks) else np.arange(len(sentences))
        return Corpus(words, labels, sentences, documents, columns, origins=Origins.of(self.file, self.tokens))


def cuts(lines: Array, dividers: Array) -> Offsets:
    """Offsets that part `lines` at the dividers, with no empty part."""
    is_cut = np.zeros(len(lines) + 1, bool)
    is_cut[np.searchsorted(lines, dividers)] = is_cut[[0, -1]] = True
    return np.flatnonzero(is_cut)


def newdoc_lines(grid: Grid) -> Array:
    return np.flatnonzero(grid.lines_opening(b"# newdoc")[0])


def gather(source: Source, parts: Iterable[tuple[Rows, list[Column]]]) -> tuple[Rows, list[Column]]:
    """Join what was found in each block."""
    found = list(parts)
    filled = [columns for rows, columns in found if len(rows.tokens)]
    if not filled:
        raise TaggerError(f"{source.name}: the file has no tokens, but sentences were expected.")
    columns = [Column.concatenate(blocks) for blocks in zip(*filled, strict=True)]
    return Rows.concatenate([rows for rows, _ in found]), columns


def whole_documents(source: Source) -> Iterator[Block]:
    """Blocks that end before a document mark or, as long as there has been none, after a sentence."""
    marked, tail = False, b"\n"

    def cut(chunk: bytes) -> int:
        nonlocal marked, tail
        if not marked:
            seen, tail = tail + chunk, (tail + chunk)[-len(b"\n-DOCSTART-") :]  # A mark may straddle two chunks.
            if b"\n-DOCSTART-" in seen or b"\n# newdoc" in seen:
                marked = True
                return 0  # What comes before the first mark is a document only in a block that has the mark.
        found = (LAST_MARK if marked else LAST_BLANK_LINE).match(chunk)
        return found.end() if found else 0

    return source.blocks(cut)


@dataclass(frozen=True)
class Piece:
    """Whole documents of a column file."""

    corpus: Corpus  # Without labels. It is empty if the piece has only comments.
    _render: Callable[[Column], bytes]

    def render(self, predictions: Column) -> bytes:
        """The piece's own lines, as UTF-8, with one prediction added per token."""
        if len(predictions) != len(self.corpus.words):
            raise TaggerError(f"{len(predictions):,} predictions for {len(self.corpus.words):,} tokens")
        return self._render(predictions)
