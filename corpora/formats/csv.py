"""Tables parted by commas or semicolons."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.registry import Format
from tagger.corpora.source import Source
from tagger.corpora.tables import headings
from tagger.corpora.tables import texts as record_tables
from tagger.corpora.tables import tokens as tables
from tagger.corpora.tables.cells import cell_for
from tagger.corpora.tables.rows import DOCSTART
from tagger.corpora.writers.joining import gaps, join_utf8, spelled
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import NOT_A_FIELD, Writer

BARE_ROW = re.compile(rb"([^ \t]+|Sentence: \d+.*)[,;|][^ \t0-9]*[A-Za-z][^ \t]*|[,;|]+|[^\t]*[,;|]\"?(O|[BI]-\w+)\"?")


def likeness(source: Source) -> int:
    if source.suffix == ".csv" and not source.head.lstrip().startswith(b"{"):
        return 4
    lines = source.sample()
    if not lines or lines[0].startswith((b"{", b"[")) or max(map(len, lines)) > 1000:
        return 0
    head = headings.head_of(source, ",;|")
    if head.names:
        return 3 * (head.regularity > 0.5 or not head.rows)
    return 3 * (head.regularity > 0.5 and 2 * sum(bool(BARE_ROW.fullmatch(line)) for line in lines) > len(lines))


def write(passages: Iterable[Passage], delimiter: str = ",") -> Iterator[bytes]:
    """A header, and a row for each token, with its document and sentence numbered from 1."""
    counts: dict[str, int] = {}
    for passage in passages:
        ids = {"document_id": np.unique(passage.documents), "sentence_id": np.unique(passage.sentences)}
        if passage.is_whole and not len(passage.openers):
            del ids["document_id"]
        if not counts:
            labels = [*passage.layer_names, "label"][: len(passage.layers)]
            yield (delimiter.join(map(cell_for, [*ids, "word", *passage.inputs, *labels])) + "\n").encode()
        before = []
        for name, offsets in ids.items():
            numbers = range(counts.get(name, 1), counts.get(name, 1) + len(offsets) - 1)
            owners = np.repeat(np.arange(len(numbers), dtype=np.int32), np.diff(offsets))
            before.append(Column([f"{number}{delimiter}" for number in numbers], owners))
            counts[name] = numbers.stop
        columns = [*passage.inputs.values(), *(layer.labels for layer in passage.layers)]
        after = [spelled(column, lambda text: delimiter + cell_for(text)) for column in columns]
        between = gaps(passage.size, "\n", passage.sentences[-1:] if passage.size else passage.sentences[:0])
        yield join_utf8(spelled(passage.word_column(), cell_for), between, before, after)


NOT_A_CELL = rf"{NOT_A_FIELD}|\A{DOCSTART}\Z"
WRITER = Writer("csv", write, NOT_A_CELL, NOT_A_CELL, holds_input=bool, is_serial=True)
FORMAT = Format(
    "csv",
    likeness,
    tables.read,
    WRITER,
    tables.stream,
    options=["columns"],
    suffixes=[".csv"],
    read_records=partial(record_tables.read, delimiters=headings.DELIMITERS),
    write_records=partial(record_tables.write, delimiter=","),
)
