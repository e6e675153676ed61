"""Where a command reads and writes. `-` is standard input or output."""

import json
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from tagger.errors import TaggerError
from tagger.files import atomic_write

if TYPE_CHECKING:
    from tagger.corpora.report import Report
    from tagger.evaluation import Scores

STANDARD = "-"


def located(name: str) -> str | IO[bytes]:
    if name != STANDARD:
        return name
    # Not sys.stdin itself: Python aborts on exit if a thread is still waiting to read from that.
    stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    cast(FileIO, stream.raw).name = "<stdin>"
    return stream


@contextmanager
def writing(name: str, inputs: Iterable[str | None]) -> Iterator[IO[bytes]]:
    """A file appears whole or not at all."""
    _refuse_input(name, inputs)
    if name == STANDARD:
        yield sys.stdout.buffer
    else:
        with atomic_write(name, "wb") as stream:
            yield stream


def check_writable(name: str, inputs: Iterable[str | None]) -> None:
    """Fail now if writing would fail later, and leave nothing behind."""
    if not Path(name).is_fifo():  # Its reader would take the trial for the end.
        with suppress(_TrialOver), writing(name, inputs):
            raise _TrialOver


def print_scores(scores: "Scores | Report", as_json: bool) -> None:
    sys.stdout.buffer.write(f"{json.dumps(scores.as_dict()) if as_json else scores}\n".encode())


class _TrialOver(Exception):
    pass


def _refuse_input(output: str, inputs: Iterable[str | None]) -> None:
    if (target := _identity(output, 1)) and any(_identity(name, 0) == target for name in inputs if name):
        shown = "standard output" if output == STANDARD else output
        raise TaggerError(f"{shown}: the output is also an input, which would be lost. Choose another output path.")


def _identity(name: str, standard_descriptor: int) -> tuple[int, int] | None:
    """The same for all names and links of one regular file."""
    try:
        status = os.fstat(standard_descriptor) if name == STANDARD else Path(name).stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
