"""Where data is written: files that appear whole or not at all, packed if their name ends in .gz."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from tagger.corpora.source import STANDARD
from tagger.support.errors import TaggerError
from tagger.support.files import atomic_write

GZIP_LEVEL = 6
UNFINISHED = ".unfinished"  # In a folder, for as long as files are being added to it.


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


def write_files(contents: Mapping[Path, bytes], target: Path) -> None:
    """Files that belong together: all or none. They are in the folder `target`, or else beside it."""
    try:
        if all(target in path.parents for path in contents):
            _fill_folder(contents, target)
            return
        target.parent.mkdir(exist_ok=True)
        with ExitStack() as stack:  # None is replaced until all are written.
            for path, content in contents.items():
                stream = stack.enter_context(data_output(path))
                stream.write(content)
                stream.flush()
    except OSError as error:
        raise TaggerError(f"{target}: cannot write: {error.strerror}. Choose another output path.") from None


def _fill_folder(contents: Mapping[Path, bytes], folder: Path) -> None:
    """A new folder appears at once. In one that is there, readers see UNFINISHED until the last file has arrived."""
    is_new = not folder.exists()
    draft = folder.with_name(f".{folder.name}{UNFINISHED}") if is_new else folder / UNFINISHED
    shutil.rmtree(draft, ignore_errors=True)  # Left by a run that was killed.
    draft.mkdir()
    moved = []
    try:
        drafts = {path: draft / path.relative_to(folder) for path in contents}
        for path, file in drafts.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(contents[path])
        if is_new:
            draft.rename(folder)
        for path in () if is_new else drafts:
            path.parent.mkdir(parents=True, exist_ok=True)
            moved.append(drafts[path].rename(path))
    except BaseException:
        for path in moved:
            path.unlink()
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
