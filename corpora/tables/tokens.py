"""Tables from spreadsheets: a token a row. A new id or, without ids, a blank row starts a sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.registry import Options
from tagger.corpora.source import Block, Source
from tagger.corpora.tables import headings
from tagger.corpora.tables.cells import Cells, cell_for, text_in
from tagger.corpora.tables.layout import KNOWN_TAGS, WORD_NAMES, Layout, word_position
from tagger.corpora.tables.pieces import Piece, Prediction, parts
from tagger.corpora.tables.rows import DOCSTART, TokenRows, joined_blocks
from tagger.corpora.tasks import infer_task
from tagger.support.arrays import Array, ranges
from tagger.support.errors import TaggerError, log

_OPENS_JSON = r"""\[\s*(\[\s*["'\d]|\(\s*\d|\{\s*["'\w]|\d+\s*,\s*\d+\s*,\s*["'])|\{\s*["']"""  # It may be broken.
JSON_CELL = re.compile(rf"\[\s*[\[{{].*[\]}}]\s*\]|({_OPENS_JSON}).+", re.DOTALL)
HOLDS_JSON = (
    "the label cells hold JSON, but a table of tokens has a token and its label in each row. "
    "For texts with spans, make each cell valid JSON, or give JSON lines "
    'such as {"text": "Ana left", "label": [[0, 3, "PER"]]}.'
)


class TokenTable:
    """Finds the rows of one file, block by block."""

    def __init__(self, source: Source, options: Options) -> None:
        self.head = head = headings.head_of(source, headings.DELIMITERS)
        self.options = options
        self.given = None if options.columns is None else Layout.parse(options.columns, head.width, source.name)
        self.sentence = headings.named(self.given.names, headings.SENTENCE_ID) if self.given else None
        if self.sentence is None:
            self.sentence = headings.sentence_column(head)
            if self.given and self.sentence is not None and self.given.names[self.sentence] != "_":
                self.sentence = None
        self.document = headings.named(self.given.names if self.given else [], headings.DOCUMENT_ID)
        if self.document is None:
            self.document = headings.named(head.names, headings.DOCUMENT_ID)
        self.has_ids = self.sentence is not None and any(any(row[self.sentence :][:1]) for row in head.rows)
        self.first_number = None if self.has_ids else headings.first_token_number(head)

    def scan(self, block: Block) -> tuple[Cells, TokenRows, list[Column]]:
        """Find a block's cells, token rows and columns. `with_ids` adds the sentence breaks that ids make."""
        cells, head = Cells(block, self.head.delimiter), self.head
        lines = np.flatnonzero(~cells.is_blank)
        lines = lines[lines + block.first_line > head.first_row]
        is_bad = cells.widths[lines] < head.width
        long = np.flatnonzero(cells.widths[lines] > head.width)
        surplus = cells.widths[lines[long]] - head.width
        is_filled = cells.texts(ranges(cells.firsts[lines[long]] + head.width, surplus)).where(bool)
        is_bad[np.repeat(long, surplus)[is_filled]] = True
        faults.report(
            lines[is_bad],
            lambda at: (
                f"{block.place(at)}: {cells.line(at)!r:.80} has {cells.widths[at]} columns, but other rows have "
                f"{head.width}. Fill every column, quote a cell that holds {head.delimiter!r}, "
                "and keep each cell on one line."
            ),
        )
        lines = lines[~is_bad]
        columns = [cells.texts(cells.firsts[lines] + at) for at in range(head.width)]
        word = self.given.names.index("word") if self.given else headings.word_column(head.names)
        if word is not None and "" in columns[word].vocabulary:
            columns[word] = cells.column(cells.firsts[lines] + word).map(partial(token_in, head.delimiter))
        is_mark = reduce(np.logical_or, (column.where(DOCSTART.__eq__) for column in columns))
        is_token = ~is_mark & reduce(np.logical_or, (column.where(bool) for column in columns))
        repeats = lines[:0]
        if len(head.names) > 1:  # Files that were joined repeat their header.
            suspects = np.flatnonzero(columns[0].where(lambda text: text.lower()[:3] == head.names[0][:3]))
            for column, name in zip(columns[::-1], head.names[::-1], strict=True):
                suspects = suspects[column.take(suspects).map(headings.name_of).where(name.__eq__)]
            is_token[suspects], repeats = False, lines[suspects]
        if not is_token.all():
            columns = [column.take(np.flatnonzero(is_token)) for column in columns]
        is_break = np.ones(len(cells.widths), bool)
        is_break[lines[is_token]] = False
        breaks = repeats if self.has_ids else np.flatnonzero(is_break)
        return cells, TokenRows.of(block, lines[is_token], breaks, lines[is_mark]), columns

    def with_ids(self, rows: TokenRows, columns: Sequence[Column], first_line: int) -> TokenRows:
        if self.sentence is not None:
            rows = rows._replace(breaks=np.append(rows.breaks, rows.tokens[changes(columns[self.sentence])]))
        if self.first_number is not None:
            rows = rows._replace(breaks=np.append(rows.breaks, rows.tokens[columns[0].where(self.first_number.__eq__)]))
        if self.document is not None:
            openers = changes(columns[self.document])
            openers = openers if first_line == 1 else openers[openers > 0]  # The block before has judged that one.
            rows = rows._replace(marks=np.append(rows.marks, rows.tokens[openers]))
        return rows

    def check_ids(self, rows: TokenRows, columns: Sequence[Column]) -> None:
        """Ids may start again only in a new document, or below a repeated header. `rows` are those of `scan`."""
        if self.sentence is None or not self.has_ids:
            return
        ids = columns[self.sentence]
        openers = changes(ids)
        parts = np.searchsorted(np.union1d(rows.breaks, rows.marks), rows.tokens[openers])
        if self.document is not None:
            parts += np.searchsorted(changes(columns[self.document]), openers, side="right")
        firsts = np.unique(parts * len(ids.vocabulary) + ids.ids[openers], return_index=True)[1]
        faults.report(
            np.delete(openers, firsts),
            lambda at: (
                f"{rows.file}:{rows.tokens[at]}: the sentence id {ids[at]!r:.80} comes back after other sentences. "
                "Sort the rows by sentence or, if ids start again in each document, add a column document_id."
            ),
        )

    def locate(self, block: Block) -> TokenRows:
        _, rows, columns = self.scan(block)
        return self.with_ids(rows, columns, block.first_line)

    def layout(self, rows: TokenRows, columns: Sequence[Column], *, labelled: bool) -> Layout:
        ids, names, task = (self.sentence, self.document), self.head.names, self.options.task
        if given := self.given or Layout.of_model([each.map(or_blank) for each in columns], rows.file, self.options):
            return Layout(["_" if at in ids else name for at, name in enumerate(given.names)])
        word = headings.word_column(names)
        kept = [at for at, column in enumerate(columns) if at == word or (at not in ids and any(column.vocabulary))]
        predicted = [at for at, name in enumerate(names) if name.startswith(headings.PREDICTION)]
        if predicted and self.options.role == "gold":
            kept = [at for at in kept if at not in predicted]
            if len(kept) == 1:
                raise TaggerError(
                    f"{rows.file}: the only labels are a model's, in the column {names[predicted[0]]}. "
                    "Give the gold labels or, if these were corrected, rename the column to label."
                )
        filled = [columns[at].map(or_blank) for at in kept]
        word_at = word_position(filled, rows.sentence_offsets()) if word is None else kept.index(word)
        labels = [
            place
            for place, at in enumerate(kept)
            if labelled and names and headings.is_label(names[at]) and task in (None, infer_task(filled[place]))
        ]
        if labelled and self.options.role is None and labels and kept[labels[-1]] in predicted:
            labels = [place for place in range(labels[-1] + 1) if place != word_at]  # Gold may have any name.
        guessed = Layout.guess(filled, word_at, rows.file, self.options, labelled=labelled, named=labels)
        roles = dict(zip(kept, guessed.names, strict=True))
        if "pos" in names and roles.get(names.index("pos")) == "_":
            roles = {at: "_" if role == "pos" else role for at, role in roles.items()} | {names.index("pos"): "pos"}
        return Layout([roles.get(at, "_") for at in range(len(columns))])


def or_blank(text: str) -> str:
    return text or "_"


def token_in(delimiter: str, cell: str) -> str:
    """A space is a token between tabs or in quotes. After a comma, it is only padding."""
    return text_in(cell) or " " * (" " in cell and (delimiter == "\t" or '" "' in cell))


def refuse_json(file: str, head: headings.Head) -> None:
    for name, cells in zip(head.names, head.columns, strict=False):
        is_label = headings.is_label(name) or name in ("spans", "entities", "annotations", "ner")
        if is_label and any(map(JSON_CELL.fullmatch, cells)):
            raise TaggerError(f"{file}: in the column {name}, {HOLDS_JSON}")


def refuse_documents(file: str, head: headings.Head, corpus: Corpus) -> None:
    """Refuse a table of one-word documents: its header says `text`, and it has no sentences, spans or known tags."""
    if "text" not in head.names or WORD_NAMES.intersection(head.names) or len(corpus) > 1 or corpus.labels is None:
        return
    if infer_task(corpus.labels) == "pos" and not corpus.labels.mostly(KNOWN_TAGS.__contains__):
        raise TaggerError(
            f"{file}: the column text seems to hold whole texts, since no sentences are marked. "
            "Train with --task categorize, or if they are tokens say --task pos."
        )


def changes(ids: Column) -> Array:
    """The rows that have a new id. An empty cell carries on the id above."""
    filled = np.flatnonzero(ids.where(bool))
    return filled.compress(np.diff(ids.ids[filled], prepend=-1) != 0)


def checked_corpus(rows: TokenRows, layout: Layout, columns: Sequence[Column], skip: Sequence[str] = ("_",)) -> Corpus:
    named = {name: column for name, column in zip(layout.names, columns, strict=True) if name not in skip}
    gaps = np.flatnonzero(reduce(np.logical_or, (~column.where(bool) for column in named.values())))
    faults.report(
        gaps,
        lambda at: (
            f"{rows.file}:{rows.tokens[at]}: the {next(name for name in named if not named[name][at])} cell "
            "is empty. Fill it, or remove the row."
        ),
    )
    return rows.corpus_of_named(named).without_sentences_of(gaps)


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    table = TokenTable(source, options)
    if not table.given:
        refuse_json(source.name, table.head)
    rows, columns = joined_blocks(source, (table.scan(block)[1:] for block in source.blocks()))
    table.check_ids(rows, columns)
    rows = table.with_ids(rows, columns, 1)
    layout = table.layout(rows, columns, labelled=True)
    ids = "" if table.sentence is None else f", sentence ids in column {table.sentence + 1}"
    header = f", header {' '.join(table.head.titles)!r:.60}" * bool(table.head.titles)
    corpus = checked_corpus(rows, layout, columns)
    if options.task is None and not table.given and table.sentence is None:
        refuse_documents(source.name, table.head, corpus)
    return corpus, f"columns {layout}{ids}{header}"


def stream(source: Source, options: Options) -> Iterator[Piece]:
    table, layout = TokenTable(source, options), None
    for block, rows in parts(source, table.locate, options.context_tokens):
        cells, scanned, columns = table.scan(block)
        table.check_ids(scanned, columns)
        if layout is None and len(rows.tokens):
            layout = table.layout(rows, columns, labelled=False)
            log.info(f"{source.name}: a table, columns {layout}")
        known = layout or Layout(["word", *"_" * (len(columns) - 1)])
        corpus = checked_corpus(rows, known, columns, skip=("_", "label"))
        yield Piece(corpus, rows.openers(), partial(with_columns, table.head, cells, rows.tokens - block.first_line))


def with_columns(head: headings.Head, cells: Cells, lines: Array, predictions: Sequence[Prediction]) -> bytes:
    """The header gets a name for each prediction, and other rows of full width get empty cells."""

    def spelled(label: str) -> str:
        return f'"{cell}"' if head.delimiter in (cell := cell_for(label)) and cell[0] != '"' else cell

    added = Column.joined([each.labels.map(spelled) for each in predictions], head.delimiter)
    taken = sum(name.startswith(headings.PREDICTION) for name in head.names)
    numbers = range(taken + 1, taken + len(predictions) + 1)
    names = head.delimiter.join(headings.PREDICTION + f"_{number}" * (number > 1) for number in numbers)
    texts = [head.delimiter + text for text in (*added.vocabulary, names, head.delimiter * (len(predictions) - 1))]
    ids = np.full(len(cells.widths), len(texts) - 1, np.int32)
    if head.names and cells.block.first_line == 1:
        ids[head.first_row - 1] = len(texts) - 2
    ids[lines] = added.ids
    is_full = (cells.widths >= head.width) & (~cells.is_blank | (cells.widths > 1))
    is_full[0] &= not cells.block.data.startswith(b"sep=")
    ends = cells.ends[cells.firsts[is_full] + head.width - 1]
    return cells.spliced(ends, ends, Column(texts, ids[is_full]))
