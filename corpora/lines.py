"""What the formats with one sentence a line share. A blank line between two sentences parts documents."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.grid import Grid
from tagger.corpora.rows import Rows, gather
from tagger.corpora.source import Block, Source
from tagger.errors import log


def sentence_per_line(source: Source) -> tuple[Rows, Column]:
    """The items that spaces part, and their lines."""
    rows, (items,) = gather(source, map(scan, source.blocks()))
    return rows._replace(marks=rows.marks[(rows.marks > rows.tokens[0]) & (rows.marks < rows.tokens[-1])]), items


def scan(block: Block) -> tuple[Rows, list[Column]]:
    grid = Grid(block, tabs_only=False)
    lines = np.arange(len(grid.widths))
    rows = Rows.of(block, np.repeat(lines, grid.widths), lines, np.flatnonzero(grid.widths == 0))
    return rows, [grid.column(np.arange(len(grid.starts)))]


def lines_of(corpus: Corpus, items: list[str]) -> Iterator[str]:
    if corpus.has_documents and corpus.document_count == 1:
        log.warning("this format marks only the breaks between documents, so a lone document is not marked as one")
    closers = set(corpus.document_offsets.tolist() if corpus.has_documents else [])
    for number, (start, end) in enumerate(pairwise(corpus.sentence_offsets.tolist()), 1):
        yield " ".join(items[start:end]) + ("\n\n" if number in closers else "\n")
