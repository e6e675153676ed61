"""Writing a file so that it appears whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal, cast

from tagger.support.errors import TaggerError
from tagger.support.terminal import Escaping

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def atomic_write(path: str | os.PathLike[str], mode: Literal["w", "wb"] = "w") -> Iterator[IO[Any]]:
    """Open a file that replaces `path` once the block ends without an error. Text is UTF-8 with LF line ends."""
    encoding, newline = ("utf-8", "\n") if mode == "w" else (None, None)
    try:
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe must be written to, not replaced.
            with Path(path).open(mode, encoding=encoding, newline=newline) as stream:
                yield cast(IO[bytes], Escaping(stream)) if mode == "wb" and stream.isatty() else stream
            return
        with (
            _replacing(Path(os.path.realpath(path))) as descriptor,
            open(descriptor, mode, encoding=encoding, newline=newline, closefd=False) as stream,
        ):
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TaggerError(f"{path}: cannot write: {error.strerror or error}. Choose another output path.") from error


@contextmanager
def _replacing(target: Path) -> Iterator[int]:
    """Where the system allows, the new file has no name until it is whole, so that even a kill leaves nothing."""
    if target.exists() and not os.access(target, os.W_OK):  # Renaming would ignore that it is read-only.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    nameless = _nameless_file(target.parent)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        descriptor = os.open(draft, flags, 0o666) if nameless is None else nameless
        try:
            yield descriptor
            os.fsync(descriptor)
            if nameless is not None:  # Only with a src_dir_fd, which an absolute path ignores, is the link followed.
                os.link(_OPEN_FILES / str(nameless), draft, src_dir_fd=nameless)
        finally:
            os.close(descriptor)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> int | None:
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # Not every file system has them.
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None
