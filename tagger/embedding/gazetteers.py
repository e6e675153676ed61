"""Reads lists of names into a `Gazetteer`."""

import csv
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tagger.corpora.documents import categories
from tagger.corpora.inputs import data_files
from tagger.corpora.tables.cells import text_in
from tagger.embedding.word_lists import ResourceFile
from tagger.features.gazetteer import Gazetteer
from tagger.features.templates import MOST_LISTS
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError, log

File: TypeAlias = str | os.PathLike[str]
Lists: TypeAlias = dict[str, list[str]]
GazetteerSources: TypeAlias = File | Iterable[File] | Mapping[str, Iterable[str]]

LONGEST_LINE = 1000
_COMMENT = re.compile(r"#+(\s|$)")  # But #MeToo is a phrase.
_SPAN_LABEL = re.compile(r"\s(O|[BIESLU](-\S+)?)$")
_TYPE_HEADINGS = {"type", "label", "tag", "class", "category", "kind", "entity type", "entity_type"}
_PHRASE_HEADINGS = {"phrase", "name", "text", "term", "entity", "entry", "word", "pattern"}
_TITLE_LINES = 5  # A header is among so many.
_FIRST_LINES = 100  # These show what a table is like.
_USUAL_TYPES = {"PER", "LOC", "ORG", "MISC", "GPE", "PERSON", "LOCATION", "ORGANIZATION", "ORGANISATION", "PRODUCT"}
_WITH_TYPE = (
    re.compile("^(?P<type>[A-Z_]+)[,;| ](.+)"),  # LOC Oslo
    re.compile("^(.*?[^,;| ])[,;| ]++(?P<type>[A-Z_]+)$"),  # Oslo,LOC
)


def read_gazetteer(sources: GazetteerSources, caseless: bool = False) -> Gazetteer:
    """Read lists of names as a feature generator.

    Args:
        sources: Files and folders, each perhaps given as TYPE=PATH, or a mapping of each type to its phrases.
        caseless: Whether phrases match without regard to case. By default False.

    Returns:
        A `Gazetteer`, to use among a model's features.

    Example:
        >>> read_gazetteer({"city": ["New York", "Oslo"]}).types
        ('city',)
    """
    with collector_paused():
        lists = sources if isinstance(sources, Mapping) else _merged(sources)
        gazetteer = Gazetteer.of(lists, caseless)
    try:
        categories(list({name.casefold(): name for name in gazetteer.types}.values()))
    except TaggerError as error:
        raise TaggerError(f"gazetteer: {error}") from None
    counts = ", ".join(f"{name} {size:,}" for name, size in zip(gazetteer.types, gazetteer.sizes, strict=True))
    log.info(f"Gazetteer: {counts:.300}")
    return gazetteer


def _merged(sources: File | Iterable[File]) -> Lists:
    merged: Lists = {}
    spellings: dict[str, str] = {}  # LOC and Loc are one type, under the name that came first.
    for source in sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]:
        given_type, path = type_and_path(source)
        for file in data_files(path) if path.is_dir() else [path]:
            lists = _read(file)
            if not any(lists.values()):
                raise TaggerError(f"{file}: the list has no phrases. Put one on each line.")
            for own_type, phrases in lists.items():
                name = unicodedata.normalize("NFC", given_type or own_type)
                name = spellings.setdefault(name.casefold(), name)
                merged.setdefault(name, []).extend(phrases)
    return merged


def type_and_path(source: File) -> tuple[str, Path]:
    """Split TYPE=PATH. The type is empty for a plain path, even one that has = in it."""
    if not isinstance(source, str | os.PathLike) or not (text := os.fspath(source)):
        raise TaggerError(f'gazetteer: expected a path, or lists as in {{"city": ["New York"]}}, not {source!r:.60}')
    name, _, path = text.partition("=")
    if path and not os.path.exists(text):  # noqa: PTH110 (Path.exists can raise.)
        return name, Path(os.path.expanduser(path))  # noqa: PTH111 (No shell expands the ~ after a =.)
    return "", Path(text)


def _read(path: Path) -> Lists:
    source = ResourceFile(path)
    text = "".join(source.texts())
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        number = next(number for number, line in enumerate(lines, 1) if len(line) > LONGEST_LINE)
        raise TaggerError(f"{path}:{number}: over {LONGEST_LINE:,} characters, the limit. Put one phrase on each line.")
    if source.suffix in (".json", ".jsonl", ".xml"):
        raise TaggerError(f"{path}: a gazetteer is not read from {source.suffix}. Put one phrase on each line.")
    lines = list(map(str.rstrip, lines))  # A tab at the start may follow an empty cell.
    if "#" in text:
        lines = ["" if line[:1] == "#" and _COMMENT.match(line) else line for line in lines]
    opening = _Header.of(0, list(map(text_in, re.split("[,;]", lines[0]))))
    reads_as_prose = all(", " in line for line in lines if line)  # Smith, John
    if source.suffix == ".csv" or None not in (opening.type, opening.phrase):
        lines = _tab_separated(path, lines)
    filled = list(map(str.lstrip, filter(None, lines)))
    if source.suffix in (".csv", ".tsv"):
        filled = _below_lone_heading(path, filled)
    if not filled:
        return {}
    if _is_labelled_text(filled[:_FIRST_LINES]):
        raise TaggerError(f"{path}: this is labelled text, not a list of names. Put one phrase on each line.")
    if "\t" in "".join(filled):
        return _typed(path, lines, reads_as_prose)
    for pattern in _WITH_TYPE:
        if all(map(pattern.fullmatch, filled)) and _are_usual([pattern.sub(r"\g<type>", line) for line in filled]):
            return _typed(path, [pattern.sub(r"\1\t\2", line.lstrip()) for line in lines])
    return {_stem(path): [text_in(line) if line[0] == '"' else line for line in filled]}


def _are_usual(types: list[str]) -> bool:
    return 2 * sum(name.upper() in _USUAL_TYPES for name in types) > len(types)


def _is_labelled_text(lines: list[str]) -> bool:
    found = [_SPAN_LABEL.search(line) for line in lines]
    return all(found) and any(label and label[1] == "O" for label in found)


def _below_lone_heading(path: Path, filled: list[str]) -> list[str]:
    """The phrases of a table of one column, without its heading.

    A title above the heading cannot be told from a phrase.
    """
    headings = [line.lower() in _PHRASE_HEADINGS for line in filled[:_TITLE_LINES]]
    if any(headings) and not headings[0]:
        raise TaggerError(
            f"{path}: {filled[headings.index(True)]!r} may be a heading below a title, or a phrase. "
            "Remove the title, or start the file with the heading `phrase`."
        )
    if filled and not any(headings) and "\t" not in "".join(filled[:_TITLE_LINES]):
        log.warning(f"{path}: {filled[0]!r:.40} is read as a phrase. If it is the heading, change it to `phrase`.")
    return filled[1:] if any(headings) else filled


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _tab_separated(path: Path, lines: list[str]) -> list[str]:
    """A separator is one that most of the first lines have: a list of one column may hold commas."""
    lines = ["" if line.startswith("sep=") else line for line in lines]  # Excel's hint.
    sample = list(islice(filter(None, lines), _FIRST_LINES))
    delimiter = next((mark for mark in "\t;," if 2 * sum(mark in line for line in sample) > len(sample)), "\t")
    reader, joined = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), []
    for number, row in enumerate(reader, 1):
        if reader.line_num > number:
            raise TaggerError(f"{path}:{number}: a quoted cell runs over the end of its line. Close the quote.")
        joined.append("\t".join(row).rstrip())
    return joined


class _Header(NamedTuple):
    """The columns that a line would name, if it were a header."""

    line: int
    width: int
    type: int | None
    phrase: int | None

    @classmethod
    def of(cls, line: int, cells: list[str], below: Iterable[list[str]] = ()) -> "_Header":
        def column(headings: set[str]) -> int | None:
            return next((at for at, cell in enumerate(cells) if cell.lower() in headings), None)

        kind, phrase = column(_TYPE_HEADINGS), column(_PHRASE_HEADINGS)
        entity, other = column({"entity"}), column(_PHRASE_HEADINGS - {"entity"})
        if kind is None and entity is not None and other is not None:  # An entity may be a name, or a kind of name.
            values = [row[entity] for row in below if entity < len(row)]
            if values and (_are_usual(values) or 2 * len(set(values)) <= len(values)):
                kind, phrase = entity, other
        return cls(line, len(cells), kind, phrase)


def _header(lines: list[str]) -> _Header | None:
    """Find a table's header, perhaps below a title.

    It is a line that names both columns, or the first row if it names one and is like no other.
    """
    numbered = islice(((number, line) for number, line in enumerate(lines, 1) if line), _FIRST_LINES)
    rows = {number: list(map(text_in, line.split("\t"))) for number, line in numbered}
    headers = [_Header.of(number, cells, (rows[n] for n in rows if n > number)) for number, cells in rows.items()]
    for header in headers[:_TITLE_LINES]:
        if header.type is not None and header.phrase is not None:
            return header
    titles = next((at for at, header in enumerate(headers[:_TITLE_LINES]) if header.width > 1), 0)
    first, *others = list(rows.values())[titles:]
    values = _USUAL_TYPES | {cell.upper() for cells in others for cell in cells}
    header = headers[titles]
    if header.width == 1 or any(cell.upper() in values for cell in first):
        return None
    if header.type is not None and header.width == 2:
        return header._replace(phrase=1 - header.type)
    return header


def _typed(path: Path, lines: list[str], reads_as_prose: bool = False) -> Lists:
    header = _header(lines)
    if header is None or header.phrase is None:
        names, phrases = _types_first(path, *_columns(path, lines, 0, 1, 2), reads_as_prose)
    else:
        body = [""] * header.line + lines[header.line :]
        if header.type is None:
            return {_stem(path): _columns(path, body, header.phrase, header.phrase, header.width)[0]}
        names, phrases = _columns(path, body, header.type, header.phrase, header.width)
    lists: Lists = {name: [] for name in dict.fromkeys(names)}
    for name, phrase in zip(names, phrases, strict=True):
        lists[name].append(phrase)
    return lists


def _columns(path: Path, lines: list[str], first: int, second: int, width: int) -> tuple[list[str], list[str]]:
    """Two of a table's columns, which every row must fill."""
    left, right = [], []
    for number, line in enumerate(lines, 1):
        if line:
            cells = line.split("\t")
            if not max(first, second) < len(cells) <= width or not (cells[first] and cells[second]):
                raise TaggerError(
                    f"{path}:{number}: expected a type and a phrase, not {line!r:.80}. Give every line both; "
                    "with further columns, add a first line that names these two `type` and `phrase`."
                )
            left.append(text_in(cells[first]))
            right.append(text_in(cells[second]))
    return left, right


def _types_first(path: Path, left: list[str], right: list[str], reads_as_prose: bool) -> tuple[list[str], list[str]]:
    """The types are the column that has the usual names, or else the one that repeats itself."""
    for names, phrases in (left, right), (right, left):
        if all(name.upper() in _USUAL_TYPES for name in names):
            return names, phrases
    for names, phrases in (left, right), (right, left):
        kinds = set(names)
        if len(kinds) <= MOST_LISTS and 2 * len(kinds) <= len(set(phrases)) and any(map(str.isalpha, "".join(kinds))):
            if reads_as_prose or any(map(str.istitle, kinds)) or "".join(names + phrases).isupper():
                raise TaggerError(
                    f"{path}: cannot tell whether {names[-1]!r:.40} is a type or part of a name. Add a first line that "
                    "names the columns `type` and `phrase`, or put one whole name on each line of a .txt file."
                )
            if names.count(names[0]) == 1 and names[0].upper() not in _USUAL_TYPES:
                raise TaggerError(
                    f"{path}: cannot tell whether {names[0]!r:.40} is a heading or a type. "
                    "Begin the file with a line that names the columns `type` and `phrase`, in place of any other."
                )
            return names, phrases
    raise TaggerError(
        f"{path}: cannot tell whether {left[0]!r:.40} or {right[0]!r:.40} is the type. "
        "Add a first line that names the columns `type` and `phrase`, or keep the phrases alone."
    )
