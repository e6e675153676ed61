"""The formats. To add one, put a module that defines `FORMAT` in the `formats` package."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tagger.corpora import formats as package
from tagger.corpora.corpus import Corpus
from tagger.corpora.rows import Piece
from tagger.corpora.source import Source
from tagger.errors import TaggerError


@dataclass(frozen=True)
class Options:
    """What the user said about a file."""

    columns: str | Sequence[str] | None = None
    label: str | None = None
    task: str | None = None


@dataclass(frozen=True)
class Format:
    name: str
    likeness: Callable[[Source], int]  # 0 if the source's head is not of this format; the highest wins.
    read: Callable[[Source, Options], tuple[Corpus, str]]  # Labels as written, and a few words on what was taken.
    write: Callable[[Corpus], Iterator[str]]  # Refuses, before any text, what `read` could not give back.
    stream: Callable[[Source, Options], Iterator[Piece]] | None = None
    options: Sequence[str] = ()  # Which of "columns" and "label" apply.
    has_schemes: bool = True  # False if spans are marked in some other way than by labels.


@cache
def formats() -> dict[str, Format]:
    modules = [importlib.import_module(f"{package.__name__}.{m.name}") for m in pkgutil.iter_modules(package.__path__)]
    return {module.FORMAT.name: module.FORMAT for module in modules}


def format_named(name: str) -> Format:
    if name not in formats():
        raise TaggerError(f"unknown format {name!r}. Choose from {', '.join(formats())}.")
    return formats()[name]


def format_of(source: Source) -> Format:
    return max(formats().values(), key=lambda format: format.likeness(source))
