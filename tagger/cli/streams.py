"""Opens what a command reads and writes. `-` is standard input or output."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tagger.support.errors import TaggerError

STANDARD = "-"


def located(name: str) -> str | IO[bytes]:
    from tagger.corpora.source import standard_input

    return standard_input() if name == STANDARD else name


@contextmanager
def writing(name: str, inputs: Iterable[str | None]) -> Iterator[IO[bytes]]:
    """A file appears whole or not at all."""
    from tagger.corpora.outputs import data_output

    refuse_input(name, inputs)
    with data_output(name) as stream:
        yield stream


def check_writable(name: str, inputs: Iterable[str | None]) -> None:
    """Fail now if writing would fail later, and leave nothing behind."""
    if not Path(name).is_fifo():  # Its reader would take the trial for the end.
        with suppress(_TrialOver), writing(name, inputs):
            raise _TrialOver


def refuse_foreign_suffix(name: str) -> None:
    """Refuse a file name that promises another format, for an output that is always plain text."""
    from tagger.corpora.registry import FOREIGN_SUFFIX
    from tagger.corpora.source import suffix_of

    if FOREIGN_SUFFIX.fullmatch(suffix := suffix_of(name)) or suffix in (".parquet", ".json", ".jsonl"):
        raise TaggerError(f"{name}: this output is plain text, not {suffix}. End the name in .txt.")


class _TrialOver(Exception):
    pass


def refuse_input(output: str, inputs: Iterable[str | None]) -> None:
    from tagger.corpora.inputs import files_read

    shown = "standard output" if output == STANDARD else output
    target = _identity(output, 1)
    for name in filter(None, inputs):
        is_folder = name != STANDARD and Path(name).is_dir()
        if is_folder and output != STANDARD and Path(os.path.realpath(output)).is_relative_to(Path(name).resolve()):
            raise TaggerError(f"{shown}: the output is inside the input folder {name}. Choose a path outside it.")
        files = map(str, files_read(name)) if target and name != STANDARD else [name]
        if target and any(_identity(file, 0) == target for file in files):
            raise TaggerError(f"{shown}: the output is also an input, which would be lost. Choose another output path.")


def _identity(name: str, standard_descriptor: int) -> tuple[int, int] | None:
    """The same for all names and links of one regular file."""
    try:
        status = os.fstat(standard_descriptor) if name == STANDARD else Path(name).stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
