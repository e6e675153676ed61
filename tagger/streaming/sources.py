"""Opening what is to be tagged, and telling columns from text."""

import contextlib
import sys
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path
from statistics import median, mode
from typing import IO, cast

from tagger.corpora import Column
from tagger.corpora.formats.conll import is_header
from tagger.corpora.layout import KNOWN_TAGS
from tagger.corpora.registry import format_of
from tagger.corpora.source import CHUNK_BYTES, Location, Source
from tagger.corpora.tasks import holds_spans

_COLUMN_SUFFIXES = (".conll", ".iob", ".iob2", ".bio")
_USUAL_WORD_BYTES = 12


class LiveSource(Source):
    """With `at_once`, it takes what a pipe or terminal has ready, and does not wait for a full chunk."""

    def __init__(self, location: Location, encoding: str, *, at_once: bool) -> None:
        self._at_once = at_once
        super().__init__(location, encoding)

    def texts(self) -> Iterator[str]:
        return map(bytes.decode, chain([self.head], self._chunks))

    def _read(self, location: Location) -> Iterator[bytes]:
        if self._at_once and isinstance(location, str | Path) and Path(location).is_fifo():
            with Path(location).open("rb") as pipe:
                yield from self._read(pipe)
        elif self._at_once and isinstance(location, BufferedReader):
            yield from super()._read(cast(IO[bytes], _Ready(location)))
        else:
            yield from super()._read(location)


class _Ready:
    def __init__(self, stream: BufferedReader) -> None:
        self.read = stream.read1
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):  # A pipe holds 64 KB by default, which would make for small batches.
                fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, CHUNK_BYTES)


def guess_format(source: Source) -> str:
    """Readers take any file for CoNLL that is nothing else. Here, such a file may well be text."""
    name = format_of(source).name
    return name if name != "conll" or source.name.lower().endswith(_COLUMN_SUFFIXES) or _has_columns(source) else "text"


def _has_columns(source: Source) -> bool:
    lines = source.sample()
    if lines and lines[0].startswith(b"-DOCSTART-"):
        return True
    lines = [line for line in lines if not line.startswith(b"# ")]
    width = mode(len(line.split()) for line in lines or [b""])
    rows = [line for line in lines if len(line.split()) == width]
    if len(rows) < max(2, 0.75 * len(lines)):
        return False
    if width == 1:  # Lines of Chinese or Thai have no spaces either, but are longer.
        return len(rows) == len(lines) and median(map(len, rows)) <= _USUAL_WORD_BYTES
    if all(b"\t" in row and b" " not in row for row in rows):
        return True
    fields = [row.decode(errors="ignore").split() for row in rows]
    columns = [Column.of(column) for column in zip(*fields, strict=False)]
    shouts = all(column.mostly(str.isupper) for column in columns)  # Headlines in capitals are not tags.
    return is_header([name.lower() for name in fields[0]]) or any(_holds_labels(c, shouts) for c in columns)


def _holds_labels(column: Column, shouts: bool) -> bool:
    if len(column.vocabulary) == 1:
        return column[0] == "O"
    is_tag = KNOWN_TAGS.__contains__ if shouts else str.isupper
    return holds_spans(column) or column.mostly(is_tag) or len(column.vocabulary) <= len(column) // 8
