"""Reads lists of names into a `Gazetteer`."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from tagger.collector import collector_paused
from tagger.corpora.inputs import data_files
from tagger.corpora.source import Source
from tagger.errors import TaggerError, log
from tagger.features.gazetteer import Gazetteer
from tagger.features.templates import MOST_LISTS

File: TypeAlias = str | os.PathLike[str]
Lists: TypeAlias = dict[str, list[str]]
GazetteerSources: TypeAlias = File | Iterable[File] | Mapping[str, Iterable[str]]

LONGEST_LINE = 1000
_COMMENT = re.compile(r"#+(\s|$)")  # But #MeToo is a phrase.
_TYPE_HEADINGS = {"type", "label", "tag", "class", "category", "entity type", "entity_type"}
_PHRASE_HEADINGS = {"phrase", "name", "text", "term", "entity", "entry", "word", "pattern"}
_USUAL_TYPES = {"PER", "LOC", "ORG", "MISC", "GPE", "PERSON", "LOCATION", "ORGANIZATION", "ORGANISATION", "PRODUCT"}


class _ListFile(Source):
    encoding_remedy = "Save the list as UTF-8."  # --encoding is for the corpus.


def read_gazetteer(sources: GazetteerSources, caseless: bool = False) -> Gazetteer:
    """From files and folders, each perhaps given as TYPE=PATH, or from a mapping of each type to its phrases."""
    with collector_paused():
        lists = sources if isinstance(sources, Mapping) else _merged(sources)
        gazetteer = Gazetteer.of(lists, caseless)
    counts = ", ".join(f"{name} {size:,}" for name, size in zip(gazetteer.types, gazetteer.sizes, strict=True))
    log.info(f"Gazetteer: {counts:.300}")
    return gazetteer


def _merged(sources: Any) -> Lists:
    merged: Lists = {}
    for source in sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]:
        given_type, path = type_and_path(source)
        for file in data_files(path) if path.is_dir() else [path]:
            for name, phrases in _read(file).items():
                merged.setdefault(given_type or name, []).extend(phrases)
    return merged


def type_and_path(source: File) -> tuple[str, Path]:
    """Of TYPE=PATH. The type is empty for a plain path, even one that has = in it."""
    if not isinstance(source, str | os.PathLike) or not (text := os.fspath(source)):
        raise TaggerError(f'gazetteer: expected a path, or lists as in {{"city": ["New York"]}}, not {source!r:.60}')
    name, _, path = text.partition("=")
    if path and not os.path.exists(text):  # noqa: PTH110 (Path.exists can raise.)
        return name, Path(os.path.expanduser(path))  # noqa: PTH111 (No shell expands the ~ after a =.)
    return "", Path(text)


def _read(path: Path) -> Lists:
    source = _ListFile(path)
    text = "".join(source.texts())
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        number = next(number for number, line in enumerate(lines, 1) if len(line) > LONGEST_LINE)
        raise TaggerError(f"{path}:{number}: over {LONGEST_LINE:,} characters, the limit. Put one phrase on each line.")
    if source.suffix in (".json", ".jsonl", ".xml"):
        raise TaggerError(f"{path}: a gazetteer is not read from {source.suffix}. Put one phrase on each line.")
    lines = list(map(str.strip, lines))
    if "#" in text:
        lines = ["" if line[:1] == "#" and _COMMENT.match(line) else line for line in lines]
    if source.suffix == ".csv":
        lines = _tab_separated(path, lines)
    filled = list(filter(None, lines))
    if source.suffix in (".csv", ".tsv") and filled and filled[0].lower() in _PHRASE_HEADINGS:
        lines[lines.index(filled.pop(0))] = ""
    if not filled:
        raise TaggerError(f"{path}: the list has no phrases. Put one on each line.")
    if "\t" in "".join(filled):
        return _typed(path, *_columns(path, lines))
    if all(line.partition(" ")[0] in _USUAL_TYPES and " " in line for line in filled):  # As CoNLL-2003's lists are.
        return _typed(path, *_columns(path, [line.replace(" ", "\t", 1) for line in lines]))
    return {Path(path.name.removesuffix(".gz")).stem: filled}


def _tab_separated(path: Path, lines: list[str]) -> list[str]:
    """A separator is one that all the first lines have: a list of one column may hold commas."""
    sample = list(islice(filter(None, lines), 100))
    delimiter = next((mark for mark in "\t;," if all(mark in line for line in sample)), "\t")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    joined = ["\t".join(row).strip() for row in rows]
    if len(joined) < len(lines):
        raise TaggerError(f"{path}: a quoted cell runs over the end of its line. Close the quote.")
    return joined


def _columns(path: Path, lines: list[str]) -> Iterator[list[str]]:
    for number, line in enumerate(lines, 1):
        if line and line.count("\t") != 1:
            raise TaggerError(
                f"{path}:{number}: expected two columns, a type and a phrase, not {line!r:.80}. "
                "Give every line both, or the phrase alone."
            )
    cells = list(map(str.strip, "\t".join(filter(None, lines)).split("\t")))
    return iter((cells[::2], cells[1::2]))


def _typed(path: Path, left: list[str], right: list[str]) -> Lists:
    names, phrases = _types_first(path, left, right)
    lists: Lists = {name: [] for name in dict.fromkeys(names)}
    for name, phrase in zip(names, phrases, strict=True):
        lists[name].append(phrase)
    return lists


def _types_first(path: Path, left: list[str], right: list[str]) -> tuple[list[str], list[str]]:
    """The types are the column that a heading says, or that has the usual names, or that repeats itself."""
    for names, phrases in (left, right), (right, left):
        if names[0].lower() in _TYPE_HEADINGS and phrases[0].lower() in _PHRASE_HEADINGS:
            return names[1:], phrases[1:]
    (names, kinds), (phrases, others) = sorted(((left, set(left)), (right, set(right))), key=_unlike_types)
    are_usual = {name.upper() for name in islice(kinds, MOST_LISTS)} <= _USUAL_TYPES
    repeat = len(kinds) <= min(MOST_LISTS, len(others) / 2) and any(map(str.isalpha, "".join(kinds)))
    if not (are_usual or repeat):
        raise TaggerError(
            f"{path}: cannot tell whether {left[0]!r:.40} or {right[0]!r:.40} is the type. "
            "Add a first line that names the columns `type` and `phrase`, or keep the phrases alone."
        )
    return names, phrases


def _unlike_types(column: tuple[list[str], set[str]]) -> tuple[int, bool]:
    values, distinct = column
    return len(distinct), values[0].upper() not in _USUAL_TYPES
