"""Tables parted by tabs. Without ids or a spreadsheet's quoting, such a file is read as CoNLL columns."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from tagger.corpora.formats import conll, csv
from tagger.corpora.registry import Format
from tagger.corpora.source import Source
from tagger.corpora.tables import headings
from tagger.corpora.tables import texts as record_tables
from tagger.corpora.tables import tokens as tables
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import Writer


def likeness(source: Source) -> int:
    if b"\t" not in source.head[: 1 << 12]:
        return 0
    head = headings.head_of(source, "\t")
    if head.regularity <= 0.5:
        return 0
    if headings.sentence_column(head) is not None:
        return 3 * (bool(head.names) or not head.has_blank_rows or any(not row[0] for row in head.rows))
    has_quoted_quote = b'\n""""\t' in source.head or b'\t""""\t' in source.head
    return 3 * (bool(head.names) and (has_quoted_quote or head.names[0] == "text"))


def write(passages: Iterable[Passage]) -> Iterator[bytes]:
    """A corpus is a table with ids, and a tagged stream is CoNLL columns."""
    for passage in passages:
        yield from csv.write([passage], "\t") if passage.is_whole else [without_formulas(conll.write(passage))]


def without_formulas(rows: bytes) -> bytes:
    """Put an apostrophe before each cell that a spreadsheet would compute, even after taking off its quotes."""
    rows = b"\n" + rows
    for gap in (b"\n", b"\t"):
        rows = re.sub(gap + rb"""(?="*[-+=@][^\t\n])(?!-DOCSTART-\s)""", gap + b"'", rows)
    return rows[1:]


WRITER = Writer("tsv", write, csv.NOT_A_CELL, csv.NOT_A_CELL, holds_input=bool)
FORMAT = Format(
    "tsv",
    likeness,
    tables.read,
    WRITER,
    tables.stream,
    options=["columns"],
    suffixes=[".tsv"],
    read_records=partial(record_tables.read, delimiters="\t"),
    write_records=partial(record_tables.write, delimiter="\t"),
)
