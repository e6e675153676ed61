"""Writing a file so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

from tagger.errors import TaggerError


@contextmanager
def atomic_write(path: str | os.PathLike[str], mode: Literal["w", "wb"] = "w") -> Iterator[IO[Any]]:
    """Open a file that replaces `path` once the block ends without an error. Text is UTF-8 with LF line ends."""
    encoding, newline = ("utf-8", "\n") if mode == "w" else (None, None)
    try:
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe must be written to, not replaced.
            with Path(path).open(mode, encoding=encoding, newline=newline) as stream:
                yield stream
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
        try:
            with draft.open(mode, encoding=encoding, newline=newline) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TaggerError(f"{path}: cannot write: {error.strerror or error}. Choose another output path.") from error
