"""From what a user names (files, folders, `-`) to the things to read."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeGuard

from tagger.corpora.catalogue import resolved
from tagger.corpora.pairs import is_frame
from tagger.corpora.registry import Format, format_named, formats
from tagger.corpora.source import STANDARD, Location, shown, standard_input
from tagger.support.errors import TaggerError, log

NOTES = re.compile(  # A whole name, since license_plates.txt is data.
    r"(readme([._-][a-z]{2})?|(licen[cs]e|copying)(-(mit|apache|cc.*))?|changelog|contributing)(\.(txt|md|rst|html))?"
    r"|thumbs\.db|desktop\.ini|dataset_info\.json"
)
NOT_DATA = (".conf", ".model", ".bin", ".zip", ".pdf", ".py", ".bak", "~")
MOST_NAMED = 20


class Input(NamedTuple):
    """One file or stream or, with a `format`, all the `files` that the format claimed along with it."""

    location: Location
    format: Format | None = None
    files: Sequence[Path] = ()


def is_location(value: object) -> TypeGuard[Location]:
    return isinstance(value, str | os.PathLike) or (hasattr(value, "read") and not isinstance(value, io.TextIOBase))


def locations_of(source: Location | Iterable[Location], hint: str) -> list[Location]:
    """One or several, as a list. `hint` is for a caller who gave the data itself."""
    given = [source] if is_location(source) or not isinstance(source, Iterable) else list(source)
    locations = [each for each in given if is_location(each)]
    if not given or len(locations) < len(given) or isinstance(source, io.TextIOBase) or is_frame(type(source)):
        raise TaggerError(f"expected one or more paths or binary streams. {hint}")
    return locations


def folder_at(location: Location) -> Path | None:
    """The folder itself, or one with what a .zip file holds."""
    if not isinstance(location, str | os.PathLike):
        return None
    if (path := Path(location)).suffix.lower() == ".zip" and path.is_file():
        from tagger.corpora.zips import unpacked

        return unpacked(path)
    return path if path.is_dir() else None


def files_at(location: Location, prose: bool = False) -> Sequence[Location]:
    """A folder's data files, or else the location itself."""
    folder = folder_at(location)
    return data_files(folder, prose) if folder else [location]


def inputs_of(
    source: Location | Iterable[Location], format: str | None = None, split: str = "train", prose: bool = False
) -> list[Input]:
    """In the order given, and a folder's files by name. Files that belong together come once.

    `split` is the part of a `corpus:NAME` that names none. `prose` is as for `data_files`.
    """
    locations = locations_of(source, "For (tokens, labels) pairs, use Corpus.of.")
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
        path = folder_at(location) or Path(location)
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
        for file in data_files(path, prose):
            yield from expand(file)

    found = [each for location in locations for each in expand(resolved(location, split))]
    return [each for each in found if each.format or not (isinstance(each.location, Path) and each.location in claimed)]


def mention_unclaimed(each: Input, format: Format) -> None:
    """A folder that a format claims is read as that format alone."""
    if folder := folder_at(each.location):
        claimed = set(each.files)
        others = [file for file in visible_files(folder) if file not in claimed and may_hold_data(file)]
        if others:
            names = ", ".join(str(file.relative_to(folder)) for file in others)
            log.warning(
                f"{shown(folder)}: read as {format.name}, which leaves out {names:.200}. To read those, name them."
            )


def data_files(folder: Path, prose: bool = False) -> list[Path]:
    """At any depth, without hidden files and those that by their name hold no data. A warning names all that is left.

    Markdown is data only where `prose` is wanted.
    """
    files = [file for file in visible_files(folder) if may_hold_data(file, prose)]
    if left := list(_left_out(folder, set(files))):
        names = ", ".join(str(path.relative_to(folder)) for path in left[:MOST_NAMED])
        more = f" and {len(left) - MOST_NAMED:,} more" if len(left) > MOST_NAMED else ""
        log.warning(f"{shown(folder)}: left out {names}{more}. To read one, name it.")
    if not files:
        raise TaggerError(f"{shown(folder)}: the folder has no data files. Name a file, or another folder.")
    return files


def _left_out(folder: Path, taken: set[Path]) -> Iterator[Path]:
    """A folder that is hidden, linked or unreadable stands for all that it holds."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and path.name[0] != "." and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
            yield from _left_out(path, taken)
        elif path not in taken:
            yield path


def may_hold_data(file: Path, prose: bool = False) -> bool:
    name = file.name.lower()
    return not (NOTES.fullmatch(name) or name.endswith(NOT_DATA) or (name.endswith(".md") and not prose))


def visible_files(folder: Path) -> list[Path]:
    depth = len(folder.parts)
    return [file for file in files_in(folder) if not any(part[0] == "." for part in file.parts[depth:])]


def files_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")), key=lambda file: file.parts)


def files_read(name: str) -> list[Path]:
    """Every file that reading `name` may open, so that no output replaces one."""
    path = Path(name)
    if path.is_dir():
        return files_in(path)
    return [path, *(file for each in formats().values() if each.bundle for file in each.bundle.claim(path))]
