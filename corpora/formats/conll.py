"""CoNLL columns: one token a line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.faults import refuse
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Block, Source
from tagger.corpora.tables.grid import Grid
from tagger.corpora.tables.headings import HEAD_ROWS
from tagger.corpora.tables.layout import HEADINGS, WORD_NAMES, Layout, is_unfamiliar_header, word_position
from tagger.corpora.tables.pieces import Piece, Prediction, parts
from tagger.corpora.tables.rows import DOCSTART, TokenRows, joined_blocks, newdoc_lines
from tagger.corpora.writers.joining import gaps, join_utf8, marks, spelled
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import Writer, each
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError, log

METADATA = re.compile(r"# (newpar\b|[\w.-]+ = ?\S)")
DELIMITED_ROW = re.compile(rb"[^ ]+[,;][^ 0-9]*[A-Za-z][^ ]*")
GUARDED = re.compile(r"""'"*[-+=@].""")  # What `tag --to tsv` makes of a cell that a spreadsheet would compute.
LABEL_STUDIO_ROW = re.compile(r"\S+ -X- _ (O|[BI]-\S+( (?!O$|[BI]-)\S+)*)")  # Its types may have spaces.
LAST_LABEL = re.compile(r"\s(O|[BIMELSU]-\S+)$")
REMARK = re.compile(r"#\s.*[=\[/:]\S*$")
QUOTED_ROW = re.compile(rb'"[^\t]+"(\t+"[^\t]+")+')  # A spreadsheet can be set to quote every field.


class ColumnScanner:
    """Finds the rows of one file, block by block."""

    def __init__(self, source: Source) -> None:
        lines = [line for line in source.sample() if not line.startswith((b"# ", b"#\t", DOCSTART.encode()))]
        lines = lines or source.sample()
        self.has_tabs = 2 * sum(b"\t" in line for line in lines) >= len(lines) > 0
        self.tabs_only = self.has_tabs and not are_spaced_alike(lines)
        self.is_quoted = len(lines) > 1 and all(map(QUOTED_ROW.fullmatch, lines))
        if not self.has_tabs and 2 * sum(bool(DELIMITED_ROW.fullmatch(line)) for line in lines) > len(lines):
            raise TaggerError(f"{source.name}: the columns seem parted by commas or semicolons. Say --format csv.")
        self.has_guards = source.suffix == ".tsv"
        texts = [line.decode(errors="ignore") for line in lines[:HEAD_ROWS]]
        self.is_numbered = all(text.split(None, 1)[0].isdigit() for text in texts if text.strip())
        self.ends_in_spans = all(map(LAST_LABEL.search, texts[1:]))
        self.is_label_studio = bool(texts) and all(map(LABEL_STUDIO_ROW.fullmatch, texts))
        self.width = 4 if self.is_label_studio else 0
        self.headings: list[str] = []

    def scan(self, block: Block) -> tuple[Grid, Array, TokenRows, Array]:
        """The block's grid, its token lines, its rows, and its other lines that have a field in every column."""
        grid = Grid(block, tabs_only=self.tabs_only)
        is_row = grid.widths > 0
        hashed, maybe_docstart = grid.lines_opening(b"#", ('"' * self.is_quoted + DOCSTART)[:8].encode())
        starts = np.flatnonzero(maybe_docstart)
        starts = starts[self.column(grid, grid.firsts[starts]).where(lambda field: field.partition(" ")[0] == DOCSTART)]
        newdocs = newdoc_lines(grid)
        is_row[starts] = is_row[newdocs] = False
        if not self.width and is_row.any():
            self.width = usual(grid.widths[is_row & ~hashed] if (is_row & ~hashed).any() else grid.widths[is_row])
        if self.is_label_studio:
            long = np.flatnonzero(grid.widths > self.width).tolist()
            grid.join_last_fields(np.array([at for at in long if LABEL_STUDIO_ROW.fullmatch(grid.line(at))], int), 4)
        elif self.tabs_only:
            grid.keep_space_fields(np.flatnonzero(is_row & (grid.widths == self.width - 1)))
        for number in np.flatnonzero(hashed & is_row).tolist():
            is_row[number] = not self.is_comment(grid.line(number), grid.widths[number])
        header = self.header(grid, np.flatnonzero(is_row)[:HEAD_ROWS]) if block.first_line == 1 else []
        if header:
            is_row[: header[0] + 1] = False

        lines = np.flatnonzero(is_row)
        remedy = "Part all columns by tabs" if self.tabs_only else "If a token has a space, part columns by tabs"
        faults.report(
            lines[grid.widths[lines] != self.width],
            lambda at: (
                f"{block.place(at)}: the first cell is empty. Fill it, or remove the row."
                if self.tabs_only and grid.widths[at] == self.width - 1 and grid.opens_with_tab(at)
                else f"{block.place(at)}: {grid.line(at)!r:.80} has {grid.widths[at]} columns, but other rows "
                f"have {self.width}. {remedy}; fill every column; or name another --format."
            ),
        )
        lines = lines[grid.widths[lines] == self.width]
        rows = TokenRows.of(block, lines, np.flatnonzero(grid.widths == 0), np.append(starts, newdocs))
        return grid, lines, rows, np.array([*header, *starts[grid.widths[starts] == self.width]], int)

    def is_comment(self, line: str, width: int) -> bool:
        """A lone `#word` is a row that lacks its label, and `# key = value` is no row however many fields it has."""
        if METADATA.match(line) or (self.is_numbered and self.width > 2):
            return True
        is_unlike_rows = width != self.width or ("\t" in line) > self.has_tabs
        is_remark = is_unlike_rows or (self.ends_in_spans and REMARK.match(line))
        if is_remark and width > 2 and line[1].isspace() and not LAST_LABEL.search(line):
            return True
        return width != self.width and (" " in line or not line.strip("#"))

    def header(self, grid: Grid, lines: Array) -> list[int]:
        """The line of column names, if only a title comes before it."""
        full = lines[grid.widths[lines] == self.width]
        if not len(full) or full[0] not in lines[:5]:
            return []
        rows = list(zip(*(column.tolist() for column in self.columns(grid, full)), strict=True))
        names = [name.lower() for name in rows[0]]
        self.headings = names if is_header(names) or (self.width > 1 and is_unfamiliar_header(rows)) else []
        return [full[0]] if self.headings else []

    def column(self, grid: Grid, fields: Array) -> Column:
        column = grid.column(fields).map(unquote) if self.is_quoted else grid.column(fields)
        return column.map(unguarded) if self.has_guards and GUARDED.search("\n".join(column.vocabulary)) else column

    def columns(self, grid: Grid, lines: Array) -> list[Column]:
        return [self.column(grid, grid.firsts[lines] + at) for at in range(self.width)]

    def layout(self, columns: list[Column], rows: TokenRows, options: Options, *, labelled: bool) -> Layout:
        if options.columns is not None:
            return Layout.parse(options.columns, self.width, rows.file)
        if own := Layout.of_model(columns, rows.file, options):
            return own
        named = [at for at, name in enumerate(self.headings) if name in WORD_NAMES]
        word = named[0] if named else word_position(columns, rows.sentence_offsets())
        return Layout.guess(columns, word, rows.file, options, labelled=labelled)


def are_spaced_alike(lines: list[bytes]) -> bool:
    """Spaces part columns too if all lines have some, and most equally many. In texts, their number varies."""
    if len(lines) < 10 or not all(b" " in line for line in lines):
        return False
    widths = np.array([len(line.split()) for line in lines])
    return bool(2 * np.count_nonzero(widths == usual(widths)) >= len(lines))


def unquote(field: str) -> str:
    return field[1:-1].replace('""', '"') if len(field) > 2 and field[0] == field[-1] == '"' else field


def unguarded(field: str) -> str:
    return field[1:] if GUARDED.match(field) else field


def is_header(names: list[str]) -> bool:
    return not WORD_NAMES.isdisjoint(names) and not HEADINGS.isdisjoint(names)


def usual(widths: Array) -> int:
    """The most common width; of two as common, the earlier."""
    return int(widths[np.bincount(widths)[widths].argmax()])


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    table = ColumnScanner(source)
    scans = map(table.scan, source.blocks())
    rows, columns = joined_blocks(source, ((rows, table.columns(grid, lines)) for grid, lines, rows, _ in scans))
    layout = table.layout(columns, rows, options, labelled=True)
    header = f", header {' '.join(table.headings)!r:.60}" * bool(table.headings)
    return rows.corpus_of_named(dict(zip(layout.names, columns, strict=True))), f"columns {layout}{header}"


def stream(source: Source, options: Options) -> Iterator[Piece]:
    table, layout = ColumnScanner(source), None
    for block, rows in parts(source, lambda block: table.scan(block)[2], options.context_tokens):
        grid, lines, _, fillers = table.scan(block)
        if layout is None and len(lines):
            layout = table.layout(table.columns(grid, lines), rows, options, labelled=False)
            log.info(f"{source.name}: conll, columns {layout}")
        names = enumerate(layout.names if layout else ["word"])
        named = {name: table.column(grid, grid.firsts[lines] + at) for at, name in names if name not in ("_", "label")}
        separator = "\t" if table.has_tabs or table.width == 1 else " "
        yield Piece(
            rows.corpus_of_named(named), rows.openers(), partial(with_last_columns, grid, lines, fillers, separator)
        )


def with_last_columns(grid: Grid, lines: Array, fillers: Array, separator: str, given: Sequence[Prediction]) -> bytes:
    """Lines such as -DOCSTART- get an O, so that all rows stay equally wide."""
    if separator == " " and any(" " in label for each in given for label in each.labels.vocabulary):
        raise TaggerError(f"{grid.block.file}: a label has a space in it, so part the file's columns by tabs.")
    predictions = Column.joined([each.labels for each in given], separator)
    texts = [separator + label for label in (*predictions.vocabulary, separator.join("O" * len(given)))]
    slots = np.searchsorted(lines, fillers)
    lines, ids = np.insert(lines, slots, fillers), np.insert(predictions.ids, slots, len(texts) - 1)
    ends = grid.ends[grid.firsts[lines] + grid.widths[lines] - 1]
    return grid.spliced(ends, ends, Column(texts, ids))


def write(passage: Passage) -> bytes:
    words, lines, size = passage.words, passage.lines, passage.size
    columns = [*passage.inputs.values(), *(layer.labels for layer in passage.layers)]
    columns += passage.inner if passage.is_whole else ()  # All parts of a stream must be equally wide.
    ends = np.unique(passage.sentences)[1:]
    between = gaps(size, "\n", np.concatenate([ends, ends, lines[1:][lines[1:] == lines[:-1]]]))
    after = [spelled(column, "\t".__add__) for column in columns]
    if not passage.is_whole:
        return join_utf8(words, between, after=after)
    mark = "\t".join([DOCSTART, *"O" * len(columns)]) + "\n\n"
    return header_for(passage, columns) + join_utf8(words, between, [marks(mark, passage.openers, size)], after)


def header_for(passage: Passage, others: list[Column]) -> bytes:
    """Column names, if a reader would take the wrong words without them. Refuses what no header would save."""
    words = passage.word_column()
    refuse(passage, words, rf"\A({DOCSTART}(\s|\Z)|# newdoc|{METADATA.pattern})" + "| " * (not others), "conll")
    if not passage.layers or not passage.size:
        return b""
    refuse(passage, others[-1], r'\A".+"\Z', "conll")
    columns = [words, *others]
    top = [[column[at] for column in columns] for at in range(min(passage.size, HEAD_ROWS))]
    is_needed = is_header([cell.lower() for cell in top[0]]) or is_unfamiliar_header(top)
    is_needed = is_needed or word_position(columns, passage.sentences) > 0
    return (
        ("\t".join(["word", *passage.inputs, *["label"] * (1 + len(passage.inner))]) + "\n").encode()
        if is_needed
        else b""
    )


WRITER = Writer("conll", each(write), holds_input=bool)
FORMAT = Format(
    "conll", lambda source: 1, read, WRITER, stream, options=["columns"], suffixes=[".conll", ".iob", ".iob2", ".bio"]
)
