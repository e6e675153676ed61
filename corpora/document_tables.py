"""Tables of documents: their rows, and which columns hold the text and the label."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from tagger.corpora.cells import QUOTED, unquoted
from tagger.corpora.source import Source
from tagger.errors import TaggerError, log

Row: TypeAlias = tuple[int, list[str]]  # A line's number, and its cells.
Record: TypeAlias = tuple[int, str, str]  # A line's number, a text and its label.
Names: TypeAlias = Sequence[str] | None  # For each column: text, label or _.

TEXT_NAMES = ("text", "document", "content", "body", "message", "sms", "review", "sentence", "tweet", "comment")
LABEL_NAMES = ("label", "category", "class", "target", "sentiment", "topic", "language", "lang", "labels")
NAME_THEM = "Say what each column holds, as in --columns label,_,text."
_CELL = rf'(?:{QUOTED}|[^\t"]*+)'
_SPREADSHEET_ROW = re.compile(rf"{_CELL}(?:\t{_CELL})*+")
_ID_TITLES = ("id", "idx", "index", "no", "nr", "row")
_TITLE_ROWS = 10


def names_of(columns: str | Sequence[str] | None, labelled: bool) -> Names:
    if columns is None:
        return None
    names = [name.strip().lower() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    if not labelled <= names.count("label") <= 1 or "text" not in names or not set(names) <= {"label", "text", "_"}:
        raise TaggerError(f"--columns must name one label and a text, and _ for any other column. {NAME_THEM}")
    return names


def tab_rows(lines: Iterator[tuple[int, str]]) -> list[Row]:
    """A quote is an ordinary character, unless every cell that has one is quoted as a spreadsheet does it."""
    numbered = list(lines)
    if all(_SPREADSHEET_ROW.fullmatch(line) for _, line in numbered if '"' in line):
        return [(number, _quoted_cells(line) if '"' in line else line.split("\t")) for number, line in numbered]
    return [(number, line.split("\t")) for number, line in numbered]


def _quoted_cells(line: str) -> list[str]:
    return [unquoted(cell) for cell in re.findall(rf"\t({_CELL})", f"\t{line}")]


def comma_rows(file: Source) -> list[Row]:
    delimiter, text = _delimiter(file), "".join(file.texts())
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if cells == [""] or any(map(str.strip, cells)):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise TaggerError(
            f'{file.name}:{line}: a quoted cell is not closed, or goes on after its quote. Write a quote in it as "".'
        ) from None
    return rows


def has_header(file: Source) -> bool:
    return bool(_header((file.sample() or [b""])[0].decode().split(_delimiter(file)), labelled=True))


def records_of(file: str, rows: list[Row], names: Names, labelled: bool, joiner: str | None) -> Iterator[Record]:
    """With a `joiner`, a text in the last column may hold the delimiter."""
    if not rows:
        return
    rows = rows[_title_rows(rows, labelled) :]
    header = _header(rows[0][1], labelled)
    if labelled and not (names or header):
        header = _half_header(file, rows[0])
    names = names or header or _unnamed(file, rows, labelled)
    labels, texts = ([column for column, name in enumerate(names) if name == each] for each in ("label", "text"))
    if header or _opens_with_titles(file, [cells[at].strip() for _, cells in rows for at in labels if at < len(cells)]):
        rows = [row for row in rows if row[1] != rows[0][1]]  # Files that were joined repeat their header.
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
    lines = [line.decode() for line in file.sample()[:_TITLE_ROWS]]
    titled = (char for line in lines for char in ",;\t|" if _header(line.split(char), labelled=True))
    outside_quotes = "".join("".join(lines[:1]).split('"')[::2])
    return next(titled, None) or next((char for char in outside_quotes if char in ",;\t"), ",")


def _title_rows(rows: list[Row], labelled: bool) -> int:
    """How many rows of a single cell stand above a header of several."""
    for number, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        if sum(bool(cell.strip()) for cell in cells) > 1:
            return number if _header(cells, labelled) else 0
    return 0


def _header(cells: Sequence[str], labelled: bool) -> Names:
    """What each column holds, if this row names the text and, where one is needed, the label."""
    titles, names = _titles(cells), ["_"] * len(cells)
    for name, known in {"text": TEXT_NAMES, "label": LABEL_NAMES if labelled else ()}.items():
        if found := [titles.index(title) for title in known if title in titles]:
            names[found[0]] = name
    return names if "text" in names and ("label" in names or not labelled) else None


def _titles(cells: Sequence[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]


def _half_header(file: str, row: Row) -> Names:
    """Of two one-word titles, `text` or `label` also tells what the other column holds."""
    line, titles = row[0], _titles(row[1])
    if len(titles) != 2 or not all(map(str.isidentifier, titles)):
        return None
    for name, other in ("label", "text"), ("text", "label"):
        if name in titles:
            if any(title in _ID_TITLES or title.endswith("_id") for title in titles):
                raise TaggerError(f"{file}:{line}: the header names ids and a {name}, but no {other}. Add that column.")
            return [name if title == name else other for title in titles]
    return None


def _unnamed(file: str, rows: list[Row], labelled: bool) -> Sequence[str]:
    """Of two columns, the shorter holds the labels."""
    if all(len(cells) == 1 for _, cells in rows):
        if labelled:
            raise TaggerError(
                f"{file}:{rows[0][0]}: the rows have one column, but need a label and a text. "
                "Add the one that is missing or, if something else parts them, name the --format."
            )
        return ["text"]
    pairs = [cells[:2] for _, cells in rows if len(cells) > 1 and not any(map(str.strip, cells[2:]))]
    if 2 * len(pairs) <= len(rows):
        raise TaggerError(f"{file}:{rows[0][0]}: no header names the columns text and label. {NAME_THEM}")
    first, second = (sum(map(len, column)) for column in zip(*pairs, strict=True))
    label = "label" if labelled else "_"
    return [label, "text"] if first <= second else ["text", label]


def _opens_with_titles(file: str, labels: Sequence[str]) -> bool:
    """A first label that never comes again is a title, if the others come many times on average."""
    others = set(labels[1:])
    is_title = bool(others) and labels[0] not in ("", *others) and len(labels) > 10 * len(others)
    if is_title:
        log.warning(f"{file}: took the first row for a header, since no other has the label {labels[0]!r:.40}.")
    return is_title
