"""The formats. To add one, put a module that defines `FORMAT` in the `formats` package."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NoReturn

from tagger.corpora import formats as package
from tagger.corpora.corpus import Corpus
from tagger.corpora.records.batch import Records
from tagger.corpora.records.fields import FieldChoice
from tagger.corpora.source import Source, suffix_of
from tagger.corpora.tables.pieces import WHOLE_DOCUMENTS, Piece
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import Writer
from tagger.support.errors import TaggerError

# Other programs take a file of such a name for what no writer here makes.
FOREIGN_SUFFIX = re.compile(
    r"\.(xlsx?|od[st]|docx?|rtf|pdf|html?|xm[il]|ya?ml|spacy|arrow|feather|orc|avro|pkl|pickle|np[yz]|h5|sqlite"
    r"|db|zip|tar|tgz|bz2|xz|zst|7z)"
)


@dataclass(frozen=True)
class Options:
    """What the user said about a file."""

    columns: str | Sequence[str] | None = None
    label: str | None = None
    task: str | None = None
    overlaps: str | None = None  # Which of two overlapping character spans stays.
    label_names: str | Sequence[str] | None = None  # For labels that are numbers.
    unknown_label: str | None = None
    text: str | None = None  # The field that holds a record's text.
    offsets: str | None = None  # What the offsets of character spans count.
    ignores_labels: bool = False  # Whether only the tokens are wanted.
    context_tokens: int = WHOLE_DOCUMENTS  # A stream may cut a document where a model with this much context does.
    role: str | None = None  # "gold" or "predicted", for a file that may hold both kinds of label.
    model_columns: str | None = None  # The `columns` of the training data, when the file is for scoring a model.
    renames: Mapping[str, str] = field(default_factory=dict)  # Of labels.

    def __post_init__(self) -> None:
        if self.overlaps not in (None, "longest", "first", "nested"):
            raise TaggerError(f"unknown policy {self.overlaps!r} for --overlaps. Choose longest, first or nested.")
        if self.offsets not in (None, "characters", "utf-16"):
            raise TaggerError(f"unknown unit {self.offsets!r} for --offsets. Choose characters or utf-16.")


def refuse_options(options: Mapping[str, object], purpose: str) -> None:
    """Commands hand on all their options, so those that `purpose` has no use for must be unset."""
    for name, value in options.items():
        if value:
            raise TaggerError(f"--{name.replace('_', '-')} does not apply to {purpose}. Leave it out.")


@dataclass(frozen=True)
class Bundle:
    """How a format keeps one corpus in several files."""

    claim: Callable[[Path], Sequence[Path]]  # Given a file or folder: all files to read with it, or none if not ours.
    read: Callable[[Sequence[Path], str, Options], tuple[Corpus, str]]  # What was claimed, and its encoding.
    write: Callable[[Passage, Path], Mapping[Path, bytes]]  # The text of each file, for the path that the user named.
    is_pair: bool = False  # Whether any two files will do, if the user names them and the format.


@dataclass(frozen=True)
class Format:
    name: str
    likeness: Callable[[Source], int]  # 0 if the source's head is not of this format; the highest wins.
    read: Callable[[Source, Options], tuple[Corpus, str]]  # Labels as written, and a few words on what was taken.
    writer: Writer | None  # None for a format that is only read.
    stream: Callable[[Source, Options], Iterator[Piece]] | None = None
    options: Sequence[str] = ()  # Which of "columns", "label" and "text" apply.
    suffixes: Sequence[str] = ()  # Endings of an output's name that choose this format.
    bundle: Bundle | None = None
    gives_back: bool = True  # Whether the pieces that `stream` gives can be rendered.
    read_records: Callable[[Source, FieldChoice], Iterator[Records]] | None = (
        None  # For a file with a text in each record.
    )
    write_records: Callable[[Iterable[Records]], Iterator[bytes]] | None = None

    @classmethod
    def of_files(
        cls, name: str, bundle: Bundle, remedy: str, writer: Callable[..., Writer], *, suffixes: Sequence[str] = ()
    ) -> "Format":
        """A format that has no form as one file or stream. `remedy` says what to name instead."""

        def refuse(*_: object) -> NoReturn:
            raise TaggerError(f"the {name} format takes more than one file. {remedy}")

        return cls(name, lambda source: 0, refuse, writer(name, refuse), suffixes=suffixes, bundle=bundle)


@cache
def formats() -> dict[str, Format]:
    modules = [importlib.import_module(f"{package.__name__}.{m.name}") for m in pkgutil.iter_modules(package.__path__)]
    return {module.FORMAT.name: module.FORMAT for module in modules}


def format_named(name: str) -> Format:
    if name not in formats():
        raise TaggerError(f"unknown format {name!r}. Choose from {', '.join(formats())}.")
    return formats()[name]


def writer_named(name: str) -> Writer:
    writers = {format.name: format.writer for format in formats().values() if format.writer}
    if name not in writers:
        raise TaggerError(f"cannot write the format {name!r}. Choose --to from {', '.join(writers)}.")
    return writers[name]


def format_for(output: str, to: str | None = None) -> str | None:
    """The format that was asked for, or else the one that the output's name shows, if any."""
    suffix = suffix_of(output)
    shown = {suffix: format.name for format in formats().values() for suffix in format.suffixes}
    if FOREIGN_SUFFIX.fullmatch(suffix):
        raise TaggerError(f"{output}: cannot write {suffix} files. End the name in one of {', '.join(shown)}.")
    return to or shown.get(suffix)
