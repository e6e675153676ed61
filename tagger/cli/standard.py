"""Makes the standard streams safe, once for all commands."""

import io
import os
import sys
from typing import Any, NoReturn

from tagger.support.errors import TaggerError
from tagger.support.terminal import Escaping


def secure_standard_streams() -> None:
    """No write is cut short in silence, no text commands a terminal, and a closed stream says so when it is used."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # Or the next file opened would take a closed one's number.
        pass
    os.close(spare)
    sys.stdin = sys.stdin or _text(_Closed("standard input is closed. Name a file to read, or pipe the text in."))
    if sys.stdout is None:
        sys.stdout = _text(_Closed("standard output is closed. Send it to a file, a pipe or a terminal."))
    else:
        output = _buffered(1)
        sys.stdout = _text(Escaping(output) if output.isatty() else output)
    sys.stderr = _text(Escaping(_buffered(2)))  # Even through a pipe, messages end up on a screen.


def _buffered(descriptor: int) -> io.BufferedWriter:
    """Open a buffered writer. With PYTHONUNBUFFERED, Python's own may write only a part, and raise nothing."""
    return open(descriptor, "wb", closefd=False)


def _text(stream: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, "utf-8", "backslashreplace", line_buffering=True, write_through=True)


class _Closed(io.RawIOBase):
    def __init__(self, message: str) -> None:
        self._message = message

    def writable(self) -> bool:
        return True

    def fileno(self) -> NoReturn:
        raise TaggerError(self._message)

    def write(self, _: object) -> NoReturn:
        raise TaggerError(self._message)
