"""Tables of documents: their rows, and the text and label in each."""

import csv
import io
import re
from collections.abc import Iterator
from typing import TypeAlias

from tagger.corpora.cells import unquoted
from tagger.corpora.document_columns import (
    FEW_ROWS,
    TITLE_ROWS,
    Names,
    Row,
    Titles,
    is_header,
    named_rows,
    naming_texts,
    places_of,
)
from tagger.corpora.source import Source
from tagger.errors import TaggerError

Record: TypeAlias = tuple[int, str, str]  # A line's number, a text and its label.

_SAMPLED = 5000  # Characters of a line. The sample then fits the csv module's limit for one cell.
# A quoted cell may hold tabs or line ends. If it could hold both, a stray quote would swallow rows.
_CELL = r'(?:"(?:[^"\n]|"")*+"|"(?:[^"\t]|"")*+"|[^\t"]*+)'
_SPREADSHEET_ROW = re.compile(rf"{_CELL}(?:\t{_CELL})*+")


def tab_rows(lines: Iterator[tuple[int, str]]) -> list[Row]:
    """A quote is an ordinary character, unless every cell that has one is quoted as a spreadsheet does it."""
    numbered = list(lines)
    rows = list(_with_quotes_closed(numbered))
    if all(_SPREADSHEET_ROW.fullmatch(row) for _, row in rows if '"' in row):
        return [(number, _quoted_cells(row) if '"' in row else row.split("\t")) for number, row in rows]
    return [(number, line.split("\t")) for number, line in numbered]


def _with_quotes_closed(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    held, quotes = [], 0
    for number, line in lines:
        held.append((number, line))
        quotes += line.count('"')
        if quotes % 2 == 0 or number == lines[-1][0]:
            yield held[0][0], "\n".join(part for _, part in held)
            held = []


def _quoted_cells(line: str) -> list[str]:
    return [unquoted(cell) for cell in re.findall(rf"\t({_CELL})", f"\t{line}")]


def comma_rows(file: Source) -> list[Row]:
    delimiter, text = _delimiter(file), "".join(file.texts())
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if len(cells) > 1 or cells == [""] or any(map(str.strip, cells)):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise TaggerError(
            f'{file.name}:{line}: a quoted cell is not closed, or goes on after its quote. Write a quote in it as "".'
        ) from None
    return rows


def has_header(file: Source) -> bool:
    return is_header((file.sample() or [b""])[0].decode().split(_delimiter(file)), labelled=True)


def text_column(file: Source) -> Names:
    """If by its first rows a table holds whole texts and not tokens, the names that pick those."""
    delimiter = "\t" if file.suffix == ".tsv" else _delimiter(file)
    lines = [line.decode()[:_SAMPLED] for line in file.head.split(b"\n", FEW_ROWS)[:FEW_ROWS] if line.strip()]
    has_quoting = delimiter != "\t" or any(is_header(line.split("\t"), labelled=False) for line in lines[:1])
    rows = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE)
    return naming_texts(file.name, list(enumerate(rows)))


def records_of(file: str, rows: list[Row], names: Names, wanted: Titles, joiner: str | None) -> Iterator[Record]:
    """With a `joiner`, a text in the last column may hold the delimiter."""
    if not (rows := _filled(rows, keeps_gaps=not wanted)):
        return
    names, rows = named_rows(file, rows, names, wanted)
    labels, texts = places_of("label", names), places_of("text", names)
    for line, cells in rows:
        if cells == [""] and len(names) > 1:
            continue
        if joiner and names[-1] == "text" and len(cells) > len(names):
            cells = [*cells[: len(names) - 1], joiner.join(cells[len(names) - 1 :])]
        if len(cells) <= max(labels + texts) or any(map(str.strip, cells[len(names) :])):
            remedy = (
                "Check its tabs; for quoted line breaks, say --format csv." if joiner else "Quote a text with commas."
            )
            raise TaggerError(f"{file}:{line}: expected {len(names)} columns, and found {len(cells)}. {remedy}")
        yield line, "\n".join(cells[column] for column in texts), "".join(cells[column] for column in labels)


def _delimiter(file: Source) -> str:
    """The one with which a row is a header; else the first to occur, since a later one may be part of a text."""
    lines = [line.decode() for line in file.sample()[:TITLE_ROWS]]
    titled = (char for line in lines for char in ",;\t|" if is_header(line.split(char), labelled=True))
    outside_quotes = "".join("".join(lines[:1]).split('"')[::2])
    return next(titled, None) or next((char for char in outside_quotes if char in ",;\t"), ",")


def _filled(rows: list[Row], keeps_gaps: bool) -> list[Row]:
    """Without a spreadsheet's empty rows. The gaps between texts to tag stay, so that results stay in step."""
    filled = [at for at, (_, cells) in enumerate(rows) if cells == [""] or any(map(str.strip, cells))]
    return rows[filled[0] : filled[-1] + 1] if keeps_gaps and filled else [rows[at] for at in filled]
