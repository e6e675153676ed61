"""Reads labelled documents: OpenNLP's lines, tables, JSON lines, or a folder for each category."""

import csv
import io
import json
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from tagger.corpora.catalogue import resolved
from tagger.corpora.column import Column
from tagger.corpora.documents import Documents
from tagger.corpora.inputs import data_files, is_location
from tagger.corpora.source import Location, Source
from tagger.errors import TaggerError, log

Record: TypeAlias = tuple[int, str, str]  # A line's number, a text and its label.
Names: TypeAlias = Sequence[str] | None

TEXT_NAMES = ("text", "document", "content", "body", "message", "sms", "review", "sentence", "tweet", "comment")
LABEL_NAMES = ("label", "category", "class", "target", "sentiment", "topic", "language", "lang", "labels")
_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_SPLITS = {"train", "training", "dev", "valid", "validation", "test", "testing"}
_LONGEST_LABEL = 200
_NAME_THEM = "Say what each column holds, as in --columns label,_,text."


def read_documents(
    source: Location | Iterable[Location],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | Sequence[str] | None = None,
    split: str = "train",
    task: str = "categorize",
) -> Documents:
    """Read files, folders or "corpus:NAME". The `format` is opennlp, tsv, csv, jsonl or lines; by default, the file's.

    `columns` says what each column of a table holds: "label,_,text". Several texts are joined.
    With lines, a file's name is the label of each of its lines. For the `task` language, plain text is read so.
    """
    locations: list[Any] = list(source) if isinstance(source, Iterable) and not is_location(source) else [source]
    if not locations or not all(map(is_location, locations)):
        raise TaggerError("expected one or more paths or binary streams. For (text, label) pairs, use Documents.of.")
    if format not in (None, *_READERS):
        raise TaggerError(f"documents have no format {format!r}. Choose from {', '.join(_READERS)}.")
    names = _names(columns)
    plain = "lines" if task == "language" else "opennlp"
    pairs = [pair for each in locations for pair in _pairs(resolved(each, split), format, encoding, names, plain)]
    if not pairs:
        raise TaggerError("no documents: every file is empty. Give files with a text on each line.")
    labels = Column.of([label for _, label in pairs]).map(lambda label: unicodedata.normalize("NFC", label))
    return Documents([text for text, _ in pairs], labels)


def read_for_task(
    locations: Iterable[Location],
    task: str,
    split: str,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    **others: Any,
) -> Documents:
    if given := [name for name, value in others.items() if value]:
        raise TaggerError(f"--{given[0].replace('_', '-')} does not apply to the task {task}. Leave it out.")
    return read_documents(locations, format=format, encoding=encoding, columns=columns, split=split, task=task)


def _names(columns: str | Sequence[str] | None) -> Names:
    if columns is None:
        return None
    names = [name.strip().lower() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    if names.count("label") != 1 or "text" not in names or not set(names) <= {"label", "text", "_"}:
        raise TaggerError(f"--columns must name one label and a text, and _ for any other column. {_NAME_THEM}")
    return names


def _pairs(location: Location, format: str | None, encoding: str, names: Names, plain: str) -> list[tuple[str, str]]:
    """`plain` is the format of a file that shows no other."""
    if isinstance(location, str | os.PathLike) and Path(location).is_dir():
        if format or names or (plain == "lines" and _is_flat(Path(location))):
            files = data_files(Path(location))
            return [pair for file in files for pair in _pairs(file, format, encoding, names, plain)]
        return _folders(Path(location), encoding)
    file = Source(location, encoding)
    format = format or _format_of(file, names, plain)
    if names and format not in ("csv", "tsv"):
        raise TaggerError(f"{file.name}: --columns is for csv and tsv, not for {format}. Leave it out.")
    pairs = []
    for line, text, label in _READERS[format](file, names):
        if not 0 < len(label := label.strip()) <= _LONGEST_LABEL:
            cause = f"the label has over {_LONGEST_LABEL} characters. {_NAME_THEM}" if label else "no label. Add one."
            raise TaggerError(f"{file.name}:{line}: {cause}")
        pairs.append((text.strip(), label))
    if not pairs and format == "lines":
        log.warning(f"{file.name}: left out, since it is empty.")
    elif not pairs:
        raise TaggerError(f"{file.name}: no documents. Give a file with a label and a text on each line.")
    return pairs


def _is_flat(folder: Path) -> bool:
    return not any(path.is_dir() and path.name[0] != "." for path in folder.iterdir())


def _folders(folder: Path, encoding: str) -> list[tuple[str, str]]:
    """Each file is a document, and the folder that it lies under is its label."""
    files = [(file, file.relative_to(folder).parts) for file in data_files(folder)]
    labels = {parts[0] for _, parts in files if len(parts) > 1}
    if not labels:
        raise TaggerError(
            f"{folder}: expected a folder for each category, with a file for each document. "
            "If these files have a label on each line, name their --format. If each is one category, that is lines."
        )
    if {label.lower() for label in labels} <= _SPLITS:
        raise TaggerError(f"{folder}: its folders are splits, not categories. Name one, such as its {min(labels)}.")
    if loose := [parts[0] for _, parts in files if len(parts) == 1]:
        log.warning(f"{folder}: left out what lies in no category's folder: {', '.join(loose):.200}")
    return [("".join(Source(file, encoding).texts()).strip(), parts[0]) for file, parts in files if len(parts) > 1]


def _format_of(file: Source, names: Names, plain: str) -> str:
    if file.suffix in _SUFFIXES:
        return _SUFFIXES[file.suffix]
    lines = file.sample() or [b""]
    if lines[0].startswith(b"{"):
        return "jsonl"
    if 2 * sum(b"\t" in line for line in lines) > len(lines):
        return "tsv"
    first = lines[0].decode()
    return "csv" if names or _header(first.replace('"', "").split(_delimiter(first))) else plain


def _lines(file: Source) -> Iterator[tuple[int, str]]:
    for block in file.blocks():
        lines = enumerate(block.data.decode().split("\n"), block.first_line)
        yield from ((number, line.removeprefix("\ufeff")) for number, line in lines if line.strip())


def _opennlp(file: Source, _: Names) -> Iterator[Record]:
    for number, line in _lines(file):
        label, *text = line.split(None, 1)
        if not text:
            raise TaggerError(f"{file.name}:{number}: expected a label, a space and a text. Check the --format.")
        yield number, text[0], label


def _named_lines(file: Source, _: Names) -> Iterator[Record]:
    if file.name.startswith("<"):
        raise TaggerError(
            f"{file.name}: a stream has no name to take a label from. Put a label and a tab before each text."
        )
    label = Path(file.name.removesuffix(".gz")).stem
    return ((number, line, label) for number, line in _lines(file))


def _jsonl(file: Source, _: Names) -> Iterator[Record]:
    for number, line in _lines(file):
        try:
            fields = {key.lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            raise TaggerError(f"{file.name}:{number}: this line is not a JSON object. Put one on each line.") from None
        text, label = (next((fields[n] for n in names if n in fields), None) for names in (TEXT_NAMES, LABEL_NAMES))
        label = label[0] if isinstance(label, list) and len(label) == 1 else label  # As doccano writes it.
        if not isinstance(text, str) or not isinstance(label, str | int):
            raise TaggerError(f'{file.name}:{number}: expected a "text" and one "label". Give both on each line.')
        yield number, text, str(label)


def _tsv(file: Source, names: Names) -> Iterator[Record]:
    """A quote is an ordinary character."""
    return _table(file.name, [(number, line.split("\t")) for number, line in _lines(file)], names, "\t")


def _csv(file: Source, names: Names) -> Iterator[Record]:
    text, delimiter = "".join(file.texts()), _delimiter((file.sample() or [b""])[0].decode())
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows += [(line, cells)] if any(map(str.strip, cells)) else []
            line = reader.line_num + 1
    except csv.Error:
        raise TaggerError(
            f'{file.name}:{line}: a quoted cell is not closed, or goes on after its quote. Write a quote in it as "".'
        ) from None
    return _table(file.name, rows, names, None)


def _delimiter(first_line: str) -> str:
    """The first to occur, since a later one may be part of a text."""
    return next((char for char in "".join(first_line.split('"')[::2]) if char in ",;\t"), ",")


def _header(cells: Sequence[str]) -> Names:
    """What each column holds, if this row names a text and a label."""
    titles, names = [cell.strip().strip('"').lower() for cell in cells], ["_"] * len(cells)
    for name, known in (("text", TEXT_NAMES), ("label", LABEL_NAMES)):
        if not (found := [titles.index(title) for title in known if title in titles]):
            return None
        names[found[0]] = name
    return names


def _table(file: str, rows: list[tuple[int, list[str]]], names: Names, joiner: str | None) -> Iterator[Record]:
    """With a `joiner`, a text in the last column may hold the delimiter."""
    if not rows:
        return
    header = _header(rows[0][1])
    names = names or header or _unnamed(file, rows)
    place, texts = names.index("label"), [column for column, name in enumerate(names) if name == "text"]
    if header or _opens_with_titles(file, [cells[place].strip() for _, cells in rows if len(cells) > place]):
        rows = [row for row in rows if row[1] != rows[0][1]]  # Files that were joined repeat their header.
    for line, cells in rows:
        if joiner and names[-1] == "text" and len(cells) > len(names):
            cells = [*cells[: len(names) - 1], joiner.join(cells[len(names) - 1 :])]
        if len(cells) <= max(place, *texts) or any(map(str.strip, cells[len(names) :])):
            remedy = "Part the columns by one tab." if joiner else "Put a text that has commas in quotes."
            raise TaggerError(f"{file}:{line}: expected {len(names)} columns, and found {len(cells)}. {remedy}")
        yield line, "\n".join(cells[column] for column in texts), cells[place]


def _unnamed(file: str, rows: list[tuple[int, list[str]]]) -> Sequence[str]:
    """Of two columns, the shorter holds the labels."""
    filled = ([cell for cell in cells if cell.strip()] for _, cells in rows)
    if 2 * len(pairs := [cells for cells in filled if len(cells) == 2]) <= len(rows):
        raise TaggerError(f"{file}:{rows[0][0]}: no header names the columns text and label. {_NAME_THEM}")
    first, second = (sum(map(len, column)) for column in zip(*pairs, strict=True))
    return ["label", "text"] if first <= second else ["text", "label"]


def _opens_with_titles(file: str, labels: Sequence[str]) -> bool:
    """A first label that never comes again is a title, if every other label does, and many times on average."""
    others = Column.of(labels[1:]).vocabulary
    is_title = bool(others) and labels[0] not in ("", *others) and len(labels) > 10 * len(others)
    if is_title:
        log.warning(f"{file}: took the first row for a header, since no other has the label {labels[0]!r:.40}.")
    return is_title


_READERS: dict[str, Callable[[Source, Names], Iterator[Record]]] = {
    "opennlp": _opennlp,
    "tsv": _tsv,
    "csv": _csv,
    "jsonl": _jsonl,
    "lines": _named_lines,
}
