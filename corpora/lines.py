"""What the formats with one sentence a line share. A blank line between two sentences parts documents."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.grid import Grid
from tagger.corpora.pieces import Piece, parts
from tagger.corpora.rows import Rows, is_early, joined_blocks
from tagger.corpora.source import Block, Source
from tagger.errors import log


def sentence_per_line(source: Source) -> tuple[Rows, Column]:
    """The items that spaces part, and their lines."""
    rows, (items,) = joined_blocks(source, map(scan, source.blocks()))
    return between_sentences(rows), items


def between_sentences(rows: Rows, first_line: int = 1) -> Rows:
    """Blank lines at either end of a file are no marks."""
    first, last = rows.tokens[[0, -1]] if len(rows.tokens) else (0, 0)
    return rows._replace(marks=rows.marks[((rows.marks > first) | (first_line > 1)) & (rows.marks < last)])


def pieces(
    source: Source, context_tokens: int, parse: Callable[[Rows, Column], tuple[Rows, Corpus]]
) -> Iterator[Piece]:
    """`parse` gives the words among the items. Only they count as context, so it runs before a cut is chosen."""

    def locate(block: Block) -> Rows:
        rows, (items,) = scan(block)
        return parse(between_sentences(rows, block.first_line), items)[0] if len(items) else rows

    for block, located in parts(source, locate, context_tokens):
        if len(located.tokens):
            rows, (items,) = scan(block)
            yield Piece(parse(located._replace(tokens=rows.tokens), items)[1], located.openers())


def scan(block: Block) -> tuple[Rows, list[Column]]:
    grid = Grid(block, tabs_only=False)
    lines = np.arange(len(grid.widths))
    rows = Rows.of(block, np.repeat(lines, grid.widths), lines, np.flatnonzero(grid.widths == 0))
    return rows, [grid.column(np.arange(len(grid.starts)))]


def lines_of(corpus: Corpus, items: list[str]) -> Iterator[str]:
    if corpus.has_documents and corpus.document_count == 1:
        log.warning("this format marks only the breaks between documents, so a lone document is not marked as one")
    elif corpus.has_documents and corpus.document_offsets[1] > 1 and not is_early(corpus.document_offsets[1] + 1):
        log.warning("the first document is too long for this format to mark it as one")
    closers = set(corpus.document_offsets.tolist() if corpus.has_documents else [])
    for number, (start, end) in enumerate(pairwise(corpus.sentence_offsets.tolist()), 1):
        yield " ".join(items[start:end]) + ("\n\n" if number in closers else "\n")
