"""From what a user names (files, folders, `-`) to the things to read."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagger.corpora.catalogue import resolved
from tagger.corpora.registry import Format, format_named, formats
from tagger.corpora.source import STANDARD, Location, standard_input
from tagger.errors import TaggerError, log

NOTES = ("readme", "license", "licence", "changelog", "copying", "thumbs.db", "desktop.ini", "dataset_info.json")
NOT_DATA = (".md", ".conf", ".model", ".bin", ".zip", ".pdf", ".py", ".bak", "~")


class Input(NamedTuple):
    """One file or stream or, with a `format`, all the `files` that the format claimed along with it."""

    location: Location
    format: Format | None = None
    files: Sequence[Path] = ()


def is_location(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or (hasattr(value, "read") and not isinstance(value, io.TextIOBase))


def inputs_of(source: Location | Iterable[Location], format: str | None = None, split: str = "train") -> list[Input]:
    """In the order given, and a folder's files by name. Files that belong together come once.

    `split` is the part of a `corpus:NAME` that names none.
    """
    locations: list[Any] = list(source) if isinstance(source, Iterable) and not is_location(source) else [source]
    if not locations or not all(map(is_location, locations)):
        raise TaggerError("expected one or more paths or binary streams. For (tokens, labels) pairs, use Corpus.of.")
    claimants = formats().values() if format is None else [format_named(format)]
    claimed: set[Path] = set()
    if format and len(locations) == 2 and (bundle := format_named(format).bundle) and bundle.is_pair:
        pair = [Path(each) for each in locations if isinstance(each, str | os.PathLike) and Path(each).exists()]
        if len(pair) == 2 and not any(path.is_dir() or bundle.claim(path) for path in pair):
            return [Input(pair[0], format_named(format), pair)]

    def expand(location: Location) -> Iterator[Input]:
        if location == STANDARD or not isinstance(location, str | os.PathLike):
            yield Input(standard_input() if location == STANDARD else location)
            return
        path = Path(location)
        if path in claimed:
            return
        for claimant in claimants:
            if claimant.bundle and (files := claimant.bundle.claim(path)):
                claimed.update(files)
                yield Input(location, claimant, files)
                return
        if not path.is_dir():
            yield Input(location)
            return
        for file in data_files(path):
            yield from expand(file)

    found = [each for location in locations for each in expand(resolved(location, split))]
    return [each for each in found if each.format or not (isinstance(each.location, Path) and each.location in claimed)]


def data_files(folder: Path) -> list[Path]:
    """At any depth, without hidden files and those that by their name hold no data."""
    visible = [path for path in files_in(folder) if not any(part[0] == "." for part in path.relative_to(folder).parts)]
    others = {path for path in visible if path.name.lower().startswith(NOTES) or path.name.lower().endswith(NOT_DATA)}
    if len(others) == len(visible):
        raise TaggerError(f"{folder}: the folder has no data files. Name a file, or another folder.")
    if others:
        log.info(f"{folder}: left out {', '.join(sorted(path.name for path in others)):.200}")
    return [path for path in visible if path not in others]


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def files_read(name: str) -> list[Path]:
    """Every file that reading `name` may open, so that no output replaces one."""
    path = Path(name)
    if path.is_dir():
        return files_in(path)
    return [path, *(file for each in formats().values() if each.bundle for file in each.bundle.claim(path))]
