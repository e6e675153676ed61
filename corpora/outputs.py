"""Where data is written: files that appear whole or not at all, packed if their name ends in .gz."""

import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from tagger.corpora.source import STANDARD
from tagger.files import atomic_write

GZIP_LEVEL = 6


@contextmanager
def data_output(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    if path == STANDARD:
        yield sys.stdout.buffer
        return
    with atomic_write(path, "wb") as stream, packed(stream, path) as inner:
        yield inner


@contextmanager
def packed(stream: IO[bytes], name: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    if not os.fspath(name).lower().endswith(".gz"):
        yield stream
        return
    with gzip.GzipFile("", "wb", GZIP_LEVEL, stream, mtime=0) as inner:  # No name or time: same data, same bytes.
        yield cast(IO[bytes], inner)
