"""What the formats with one sentence a line share. A blank line between two sentences parts documents."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.source import Block, Source
from tagger.corpora.tables.grid import Grid
from tagger.corpora.tables.pieces import Piece, parts
from tagger.corpora.tables.rows import TokenRows, is_early, joined_blocks
from tagger.corpora.writers.joining import gaps, join_utf8
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import Writer, each
from tagger.support.arrays import Offsets
from tagger.support.errors import log
from tagger.text.strings import Strings


def sentence_per_line(source: Source) -> tuple[TokenRows, Column]:
    """The items that spaces part, and their lines."""
    rows, (items,) = joined_blocks(source, map(scan, source.blocks()))
    return between_sentences(rows), items


def between_sentences(rows: TokenRows, first_line: int = 1) -> TokenRows:
    """Blank lines at either end of a file are no marks."""
    first, last = rows.tokens[[0, -1]] if len(rows.tokens) else (0, 0)
    return rows._replace(marks=rows.marks[((rows.marks > first) | (first_line > 1)) & (rows.marks < last)])


def pieces(
    source: Source, context_tokens: int, parse: Callable[[TokenRows, Column], tuple[TokenRows, Corpus]]
) -> Iterator[Piece]:
    """`parse` gives the words among the items. Only they count as context, so it runs before a cut is chosen."""

    def locate(block: Block) -> TokenRows:
        rows, (items,) = scan(block)
        return parse(between_sentences(rows, block.first_line), items)[0] if len(items) else rows

    for block, located in parts(source, locate, context_tokens):
        if len(located.tokens):
            rows, (items,) = scan(block)
            yield Piece(parse(located._replace(tokens=rows.tokens), items)[1], located.openers())


def scan(block: Block) -> tuple[TokenRows, list[Column]]:
    grid = Grid(block, tabs_only=False)
    lines = np.arange(len(grid.widths))
    rows = TokenRows.of(block, np.repeat(lines, grid.widths), lines, np.flatnonzero(grid.widths == 0))
    return rows, [grid.column(np.arange(len(grid.starts)))]


def spaces(passage: Passage) -> Column:
    """The gaps that put a sentence, or a line of the input, on a line."""
    if passage.is_whole and len(passage.breaks) == 1:
        log.warning("this format marks only the breaks between documents, so a lone document is not marked as one")
    elif passage.is_whole and len(passage.breaks):
        first = int(np.searchsorted(passage.sentences, passage.breaks[0]))
        if first > 1 and not is_early(first + 1):
            log.warning("the first document is too long for this format to mark it as one")
    return gaps(passage.size, " ", np.append(_closed_lines(passage), passage.breaks), last=" ")


def _closed_lines(passage: Passage) -> Offsets:
    return passage.lines[1 : len(passage.lines) - passage.is_open]


def _write_cut(passage: Passage, *, as_tokens: bool) -> bytes:
    """An empty line parts paragraphs, or follows each line of the input. A line break in a sentence becomes a space."""
    offsets, empty = np.unique(passage.sentences), _closed_lines(passage) if passage.by_line else passage.breaks
    if as_tokens:
        return join_utf8(passage.words, gaps(passage.size, " ", np.append(offsets[1:], empty)))
    assert isinstance(passage.words, Strings)
    sentences = passage.words.runs(offsets[:-1], offsets[1:])
    line_ends = np.append(np.arange(1, len(offsets)), np.searchsorted(offsets, empty))
    return join_utf8(sentences, gaps(sentences.size, "", line_ends), escapes={ord("\n"): " "})


# For text that was only cut.
TOKENS = Writer("tokens", each(partial(_write_cut, as_tokens=True)))
SENTENCES = Writer("sentences", each(partial(_write_cut, as_tokens=False)))
