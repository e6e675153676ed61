"""Public corpora by name, such as `corpus:conll2000/test`: downloaded on first use, checked and cached."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeGuard, TypeVar

from tagger.support.errors import TaggerError, log

PREFIX = "corpus:"

Other = TypeVar("Other")


@dataclass(frozen=True)
class Entry:
    about: str
    licence: str
    credit: str
    url: str  # Of the folder.
    splits: dict[str, dict[str, str]]  # The "file" and "sha256" of each.


@cache
def entries() -> dict[str, Entry]:
    table = tomllib.loads((files("tagger.corpora") / "catalogue.toml").read_text("utf-8"))
    return {name: Entry(**fields) for name, fields in table.items()}


def is_named(location: object) -> TypeGuard[str]:
    return isinstance(location, str) and location.startswith(PREFIX)


def with_split(location: Other, split: str) -> Other | str:
    """A corpus name with this split, unless it has one. Any other location is left alone."""
    return f"{location}/{split}" if is_named(location) and "/" not in location else location


def resolved(location: Other, split: str) -> Other | Path:
    """The file of a corpus name, by default that of `split`. Any other location is left alone."""
    return file_of(location, split) if is_named(location) else location


def file_of(name: str, split: str) -> Path:
    """For callers that take a corpus or its name, but no path."""
    if not is_named(name):
        raise TaggerError(f"the data must be a corpus, a list or {PREFIX}NAME, not the string {name!r:.60}. Use read.")
    return fetch(with_split(name, split))[0]


def fetch(name: str) -> list[Path]:
    """The files of "NAME" or the file of "NAME/SPLIT". One that is missing or damaged is downloaded."""
    name, slash, split = name.removeprefix(PREFIX).partition("/")
    if (entry := entries().get(name)) is None:
        raise TaggerError(f"unknown corpus {name!r}. Choose from {', '.join(entries())}.")
    if slash and split not in entry.splits:
        choices = " or ".join(f"{PREFIX}{name}/{other}" for other in entry.splits)
        raise TaggerError(f"the corpus {name} has no {split!r} split. Name {choices}.")
    return [_download(name, entry, **entry.splits[each]) for each in ([split] if slash else entry.splits)]


def _download(name: str, entry: Entry, file: str, sha256: str) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")  # It would write past `--quiet`.
    folder = Path(os.environ.get("TAGGER_CORPORA") or pooch.os_cache("tagger") / "corpora") / name
    url = entry.url + file
    if not (folder / file).exists():
        log.warning(f"Downloading {name}/{file}. Licence: {entry.licence}. Credit: {entry.credit}.")
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", file, folder))
    except OSError as error:
        raise TaggerError(
            f"{url}: cannot download to {folder}: {error}. Try again, put a copy of the file there, "
            "or name another folder in TAGGER_CORPORA."
        ) from None
    except ValueError:
        raise TaggerError(
            f"{url}: the download has the wrong checksum, and was discarded. Try again, or from another network."
        ) from None
