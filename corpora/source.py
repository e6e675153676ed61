"""A file or stream as blocks of UTF-8 with LF line ends, so that memory does not grow with the file."""

import codecs
import gzip
import io
import os
import re
import sys
import weakref
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias, cast

import numpy as np

from tagger.corpora.catalogue import resolved
from tagger.support.errors import TaggerError

Location: TypeAlias = str | os.PathLike[str] | IO[bytes]

STANDARD = "-"
BOM = "\ufeff"
GZIP_MAGIC = b"\x1f\x8b"
CHUNK_BYTES = 1 << 20
SAMPLE_LINES = 500
PARQUET = "a Parquet file"
DOCBIN = "a .spacy file"
NOT_TEXT = {
    b"PK\x03\x04": "a model, an office document or another zip file",
    GZIP_MAGIC: "a gzip file",
    b"PAR1\x15": PARQUET,
    b"x\x9c": DOCBIN,
    b"%PDF-": "a PDF file",
}
CONTROL = r"[\0-\x08\x0e-\x19]"

ZIP_OF_FOLDER: dict[str, str] = {}  # For each temporary folder, the name of the zip that was unpacked into it.


def shown(location: object) -> str:
    """Name a file for the user: one that came out of a zip is data.zip/train.conll, wherever it was unpacked."""
    name = str(location)
    for folder, archive in ZIP_OF_FOLDER.copy().items():
        if name.startswith(folder):
            return archive + name.removeprefix(folder)
    return name


def standard_input() -> IO[bytes]:
    # Not sys.stdin itself: Python aborts on exit if a thread is still waiting to read from that.
    stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    cast(io.FileIO, stream.raw).name = "<stdin>"
    return stream


def suffix_of(name: str | os.PathLike[str]) -> str:
    """Return a name's ending in lower case, ignoring .gz: ".csv" for both a.csv and A.CSV.gz."""
    return Path(os.fspath(name).lower().removesuffix(".gz")).suffix


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # Several times as fast as bytes.count.


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


class Block(NamedTuple):
    """Whole lines of a file."""

    file: str
    first_line: int
    data: bytes

    def place(self, line: int) -> str:
        return f"{self.file}:{self.first_line + line}"


class Source:
    """Can be read once. `head`, its first chunk, is there to tell the format by. A gzip file is unpacked.

    A file that is not text has no head: `binary` says what it is, and only `seekable` can read it.

    With `at_once`, it takes what a pipe or terminal has ready, and does not wait for a full chunk.
    """

    encoding_remedy = "Name the file's encoding with --encoding, such as latin-1, cp1252 or utf-16."

    def __init__(self, location: Location, encoding: str = "utf-8", *, at_once: bool = False) -> None:
        location = standard_input() if location == STANDARD else resolved(location, "test")
        is_path = isinstance(location, str | os.PathLike)
        self.name = shown(location if is_path else getattr(location, "name", "<stream>"))
        self.suffix = suffix_of(self.name)
        raw = self._read(location, at_once)
        first = next(raw, b"")
        self.path = Path(str(location)) if is_path else None
        self._raw = chain(filter(None, [first]), raw)
        self._chunks = self.decode(self._raw, encoding)
        self.binary = next((kind for magic, kind in NOT_TEXT.items() if first.startswith(magic)), None)
        self._first = self.head = b""
        self.is_whole = False  # Whether the head is known to be all of it.
        self.wait_for(0)

    def wait_for(self, lines: int) -> None:
        """Lengthen a pipe's head to this many lines, as far as the input and the size of a chunk allow."""
        if self.binary or (self._first and (count_lines(self.head) >= lines or len(self._first) >= CHUNK_BYTES)):
            return
        for chunk in self._chunks:
            self._first += chunk
            self.head = with_line_feeds(self._first).removeprefix(codecs.BOM_UTF8)
            if count_lines(self.head) >= lines or len(self._first) >= CHUNK_BYTES:
                return
        self.is_whole = True

    def texts(self) -> Iterator[str]:
        """The text as it arrives, cut anywhere."""
        return map(bytes.decode, chain([self.head], map(with_line_feeds, self._chunks)))

    def as_saved(self) -> Iterator[bytes]:
        """The UTF-8 as it arrives, with the file's own line ends and byte-order mark."""
        return chain([self._first], self._chunks)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The file's bytes. Those of a pipe wait in a temporary file."""
        if self.path and self.path.is_file() and not self.name.lower().endswith(".gz"):
            with self.path.open("rb") as file:
                yield file
            return
        self._copy.seek(0)
        yield self._copy

    @cached_property
    def _copy(self) -> IO[bytes]:
        from tempfile import TemporaryFile

        copy = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, copy.close)
        copy.writelines(self._raw)
        return copy

    def sample(self) -> list[bytes]:
        """The first lines that are not blank, trimmed."""
        return [line.strip() for line in self.head.split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES] if line.strip()]

    def blocks(self) -> Iterator[Block]:
        line, held, chunk = 1, list[bytes](), self.head
        for following in chain(map(with_line_feeds, self._chunks), [None]):
            end = len(chunk) if following is None else chunk.rfind(b"\n") + 1
            if end or following is None:
                data, held = b"".join([*held, chunk[:end]]), []
                if data:
                    yield Block(self.name, line, data if data.endswith(b"\n") else data + b"\n")
                line += count_lines(data)
            held.append(chunk[end:])
            chunk = following or b""

    def decode(self, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        try:
            "".encode(encoding)
            decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=False)
        except LookupError:
            raise TaggerError(f"unknown encoding {encoding!r}. Give --encoding a name such as latin-1.") from None
        line, remedy = 1, self.encoding_remedy
        if self.binary:
            raise TaggerError(f"{self.name}: this is {self.binary}, but data in a text file was expected.")
        for raw in chain(chunks, [b""]):
            try:
                chunk = decoder.decode(raw, final=not raw).encode()
            except UnicodeError as error:
                self._refuse_binary(raw, line)
                if isinstance(error, UnicodeDecodeError):
                    line += len(re.findall("\r\n?|\n", error.object[: error.start].decode(encoding, "ignore")))
                raise TaggerError(f"{self.name}:{line}: this line is not {encoding} text. {remedy}") from None
            if (nul := chunk.find(0)) >= 0:
                self._refuse_binary(raw, line)
                line += count_lines(with_line_feeds(chunk[:nul]))
                raise TaggerError(f"{self.name}:{line}: a zero byte, so this is not {encoding} text. {remedy}")
            line += count_lines(with_line_feeds(chunk))
            if chunk:
                yield chunk

    def _refuse_binary(self, raw: bytes, line: int) -> None:
        """No --encoding would help a file that opens with control characters however it is decoded."""
        start = raw[:4096]
        wide = (start.decode(f"utf-{bits}-{order}", "replace")[:-1] for bits in (16, 32) for order in ("le", "be"))
        if (
            line == 1
            and re.search(CONTROL.encode(), start)
            and all(re.search(f"{CONTROL}|\ufffd", each) for each in wide)
        ):
            raise TaggerError(f"{self.name}: this is a binary file, not text. Unpack it, or export its data as text.")

    def _read(self, location: Location, at_once: bool) -> Iterator[bytes]:
        try:
            with ExitStack() as stack:
                file = (
                    stack.enter_context(Path(location).open("rb"))
                    if isinstance(location, str | os.PathLike)
                    else location
                )
                read = file.read
                if at_once and isinstance(file, io.BufferedReader):
                    widen_pipe(file)
                    read = file.read1
                if is_packed(file, self.name):
                    read = stack.enter_context(gzip.open(file)).read
                while raw := read(CHUNK_BYTES):
                    yield raw
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise TaggerError(f"{self.name}: the gzip file is damaged or cut short. Get it again.") from None
        except OSError as error:
            raise TaggerError(f"{self.name}: cannot read: {error.strerror or error}. Give a data file.") from None


def is_packed(file: IO[bytes], name: str) -> bool:
    if isinstance(file, io.BytesIO):
        return file.getbuffer()[file.tell() :][:2] == GZIP_MAGIC
    if isinstance(file, io.BufferedReader):
        return not file.isatty() and file.peek(2).startswith(GZIP_MAGIC)
    return name.lower().endswith(".gz") and not isinstance(file, gzip.GzipFile)


def widen_pipe(stream: IO[bytes]) -> None:
    """A pipe holds 64 KB by default, which would make for small batches."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, CHUNK_BYTES)
