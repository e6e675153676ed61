"""Tables with a whole text in each row: reading them as records, and writing records as one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from tagger.corpora.records.batch import Dialect, Records
from tagger.corpora.records.fields import TEXT_NAMES, FieldChoice, has_several_words, holds_texts, is_id
from tagger.corpora.records.objects import compact_json
from tagger.corpora.source import BOM, CHUNK_BYTES, Block, Source
from tagger.corpora.tables import headings
from tagger.corpora.tables.cells import Cells, Quoting, cell_for, quoted, unquoted
from tagger.corpora.tables.headings import HEAD_ROWS, Head, name_of
from tagger.support.errors import TaggerError, log

LONGEST_ROW = 1 << 28  # Bytes. An unclosed quote would else hold the rest of any file.


def head_of(source: Source, delimiters: str, wanted: FieldChoice) -> Head:
    """A header names the text; or it names the label, in cells of one word each."""

    def is_header(names: Sequence[str]) -> bool:
        if "text" in names or (wanted.text and not wanted.text.isdecimal() and name_of(wanted.text) in names):
            return True
        if any(map(str.isdecimal, names)):
            return False
        words = max(name.count("_") for name in names) + 1
        return (words < 4 and not set(TEXT_NAMES).isdisjoint(names)) or (words == 1 and "label" in names)

    head = headings.head_of(source, headings.DELIMITERS, Quoting.LINES, is_header)
    if len(head.titles) < 2 and delimiters != headings.DELIMITERS:  # Only a header overrules the file's name.
        head = headings.head_of(source, delimiters, Quoting.LINES, is_header)
    if head.titles and "text" not in head.names and not wanted.text and _recurs(head.titles, head.rows):
        return headings.head_of(source, delimiters, Quoting.LINES, lambda _: False)
    return head


def read(source: Source, wanted: FieldChoice, delimiters: str) -> Iterator[Records]:
    """The rows as records, as many at a time as have arrived. Without a header, the fields are 1, 2 and so on."""
    if not (head := head_of(source, delimiters, wanted)).titles:
        source.wait_for(HEAD_ROWS)
        head = _with_unknown_header(source.name, head_of(source, delimiters, wanted), wanted)
    if not head.titles and not head.rows and not source.head.strip():
        return
    numbers = range(1, max(head.width, len(wanted.roles())) + 1)
    names = _distinct(head.titles) if head.titles else list(map(str, numbers))
    sample = dict(zip(names, chain(head.columns, [[]] * len(names)), strict=False))
    texts, label = wanted.fields(f"{source.name}:{head.first_row or 1}", sample)
    if not head.titles and len(texts) == 1:
        names[names.index(texts[0])], texts = "text", ["text"]
    dialect, to_skip = Dialect(head.delimiter, head.titles), head.first_row
    needed = max(map(names.index, [*texts, *filter(None, [label])])) + 1
    for cells in _blocks(source, head.delimiter):
        lines, rows, spellings = [], [], []
        for line, row in islice(_rows_of(cells, head.delimiter, len(names)), to_skip, None):
            if len(row) != len(names):
                if len(row) == 1 and not row[0].strip():
                    continue
                _check_quotes(source.name, line, row, head.delimiter)
                row = _fitted(f"{source.name}:{line}", row, len(names), needed, head.delimiter, texts[-1] == names[-1])
            spelled = head.delimiter.join(row)
            if '"' in spelled:
                _check_quotes(source.name, line, row, head.delimiter)
                row = cells.values(row)
            if wanted.task and row == head.titles:  # Files that were joined repeat their header.
                continue
            lines.append(line)
            rows.append(dict(zip(names, row, strict=True)))
            spellings.append(spelled)
        to_skip = max(0, to_skip - len(cells.widths))
        yield Records(source.name, lines, rows, texts, label, dialect, spellings, header=names)


def _blocks(source: Source, delimiter: str) -> Iterator[Cells]:
    """Whole rows, as they arrive."""
    quoting, held, retry_at = _quoting(source, delimiter), Block(source.name, 1, b""), 0
    chunks = source.as_saved()
    for chunk in chain([next(chunks).removeprefix(BOM.encode())], chunks, [None]):
        ending = b"\n" * (held.data[-1:] not in b"\r\n")
        held = held._replace(data=held.data + (ending if chunk is None else chunk))
        if not held.data or (chunk is not None and len(held.data) < retry_at):
            continue
        if len((cells := Cells(held, delimiter, quoting)).widths):
            held = Block(source.name, int(cells.line_numbers[-1]), held.data[cells.line_ends[-1] + 1 :])
            yield cells
        if held.data and (chunk is None or len(held.data) > LONGEST_ROW):
            raise _unclosed(source.name, held.first_line)
        retry_at = 2 * len(held.data) if len(held.data) > CHUNK_BYTES else 0  # Doubling keeps the time linear.


def _quoting(source: Source, delimiter: str) -> Quoting:
    """Between tabs, quotes are ordinary characters if one opens a cell and does not close it."""
    if delimiter != "\t":
        return Quoting.LINES
    source.wait_for(CHUNK_BYTES)
    cells = Cells(Block(source.name, 1, source.head[:CHUNK_BYTES] + b"\n"), delimiter, Quoting.LINES)
    ends_open = source.is_whole and cells.line_numbers[-1] <= source.head.count(b"\n") + 1
    rows = cells.spelled_rows()[: None if source.is_whole else -1]
    return Quoting.NONE if ends_open or any(map(_has_stray_quote, rows)) else Quoting.LINES


def _rows_of(cells: Cells, delimiter: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line. Between tabs, lines that are each a full row are not one, whatever their quotes."""
    rows = zip(cells.line_numbers.tolist(), cells.spelled_rows(), strict=False)
    if delimiter != "\t" or width == 1 or cells.line_numbers[-1] - cells.block.first_line == len(cells.widths):
        yield from rows
        return
    for line, row in rows:
        parts = [part.split("\t") for part in re.split(r"\r?\n", "\t".join(row))]
        yield from enumerate(parts, line) if len(parts) > 1 and set(map(len, parts)) == {width} else [(line, row)]


def _has_stray_quote(row: Sequence[str]) -> bool:
    return any(cell[:1] == '"' and unquoted(cell) == cell for cell in row)


def _check_quotes(file: str, line: int, row: Sequence[str], delimiter: str) -> None:
    if delimiter != "\t" and _has_stray_quote(row):
        raise _unclosed(file, line)


def _unclosed(file: str, line: int) -> TaggerError:
    return TaggerError(
        f'{file}:{line}: a quoted cell is not closed, or goes on after its quote. Write a quote in it as "".'
    )


def _fitted(place: str, row: list[str], width: int, needed: int, delimiter: str, ends_in_text: bool) -> list[str]:
    """A row may lack its last cells, or have empty ones to spare. Between tabs, a last text may hold tabs."""
    if needed <= len(row) and not any(map(str.strip, row[width:])):
        return (row + [""] * width)[:width]
    if len(row) > width and delimiter == "\t" and ends_in_text:
        return [*row[: width - 1], "\t".join(row[width - 1 :])]
    remedy = "Check its tabs." if delimiter == "\t" else f"Quote a text that holds {delimiter!r} or a line break."
    raise TaggerError(f"{place}: expected {width} columns, and found {len(row)}. {remedy}")


def _recurs(first: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether a cell of the first row comes again in its column, as labels do and titles do not."""
    return any(cell and cell == other for row in rows if row != first for cell, other in zip(first, row, strict=False))


def _with_unknown_header(file: str, head: Head, wanted: FieldChoice) -> Head:
    """A first row of other names is a header if no cell of it recurs, and it is unlike the rows below."""
    if len(head.rows) < 2 or _recurs(head.rows[0], head.rows[1:]) or any(cell[:1].isdigit() for cell in head.rows[0]):
        return head
    first, below = head.rows[0], head._replace(rows=head.rows[1:], titles=head.rows[0], first_row=head.first_row + 1)
    columns = [cells for title, cells in zip(first, below.columns, strict=True) if title and cells]
    heads_numbers = len(first) > 1 and any(all(cell[:1].isdigit() for cell in cells) for cells in columns)
    if heads_numbers or (len(first) > 1 and is_id(below.names[0])):
        return below
    if any(has_several_words(title, spaces=2) for title in first):
        return head
    heads_labels = any(10 * len(set(cells)) < len(cells) for cells in columns)
    heads_texts = any(map(holds_texts, columns)) and not any(map(has_several_words, first))
    if wanted.task and (heads_labels or (heads_texts and len(below.rows) > 3)):
        log.warning(f"{file}: took the first row for a header: {', '.join(filter(None, first)):.80}")
        return below
    if heads_texts and not (wanted.task or wanted.text or wanted.columns):
        raise TaggerError(
            f"{file}: the first row, {', '.join(first)!r:.80}, could be a header or a text. If it is a header, give "
            "--text the title of the texts; if not, the number of their column."
        )
    return head


def _distinct(titles: Sequence[str]) -> list[str]:
    """A title that is repeated gets the number of its column."""
    firsts = {title: at for at, title in reversed(list(enumerate(titles)))}
    return [title if firsts[title] == at else f"{title}_{at + 1}" for at, title in enumerate(titles)]


def write(batches: Iterable[Records], delimiter: str) -> Iterator[bytes]:
    """Rows from a table of the same kind come back as they were spelled, with their own delimiter."""
    names: list[str] = []
    for records in batches:
        dialect = records.dialect
        if not names:
            own = records.names
            names = [*own, *records.added]
            if dialect and (dialect.delimiter == "\t") == (delimiter == "\t"):
                delimiter = dialect.delimiter
            if not dialect:
                yield _row(map(cell_for, names), delimiter)
            elif dialect.titles or not own:
                yield _row(map(quoted, [*dialect.titles, *records.added]), delimiter)
        if records.spellings and dialect and dialect.delimiter == delimiter and records.names == own:
            columns: list[Iterable[str]] = [records.spellings, *(map(_cell, new) for new in records.added.values())]
        else:
            found = zip(names, records.columns(names), strict=True)
            columns = [map(_own_cell if dialect and name in own else _cell, values) for name, values in found]
        yield "".join([delimiter.join(row) + "\n" for row in zip(*columns, strict=True)]).encode(errors="replace")


def _row(cells: Iterable[str], delimiter: str) -> bytes:
    return f"{delimiter.join(cells)}\n".encode(errors="replace")


def _cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return quoted(compact_json(value))
    return cell_for(value) if isinstance(value, str) else "" if value is None else quoted(str(value))


def _own_cell(value: str | None) -> str:
    """What was a cell already, such as -5, gets no guard against formulas."""
    return quoted(value or "")
