"""Compiled kernels on disk: a file for each, named by all that its machine code depends on, and never by a time."""

import os
import platform
import zlib
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from tagger.support.errors import log

_BESIDE_THE_PACKAGE = Path(__file__).parent / "__pycache__"
# The processor that `tagger compile --portable` builds for, and what another needs to run that code.
PORTABLE = (
    ("x86-64-v3", ("+avx2", "+bmi", "+bmi2", "+f16c", "+fma", "+lzcnt", "+movbe"))
    if platform.machine().lower() in ("x86_64", "amd64")
    else ("generic", ())
)


class Entry(NamedTuple):
    kernel: str
    sources: str  # A digest of the code that it was compiled from,
    build: str  # and one of its arguments' types, the processor and the compiler.

    @classmethod
    def of(cls, kernel: str, sources: bytes, build: str) -> "Entry":
        return cls(kernel, *(blake2b(each, digest_size=8).hexdigest() for each in (sources, build.encode())))

    @property
    def file_name(self) -> str:
        return f"{'-'.join(self)}.kernel"


def folders() -> list[Path]:
    """All are searched, and a new kernel goes in the first that is writable."""
    if named := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(named)]
    from platformdirs import user_cache_path

    return [_BESIDE_THE_PACKAGE, user_cache_path("tagger", appauthor=False) / "kernels"]


def read(entry: Entry) -> bytes | None:
    """The kernel's bytes, or None if there is no whole copy of them."""
    for folder in folders():
        with suppress(OSError):
            saved = (folder / entry.file_name).read_bytes()
            if saved[4:] and saved[:4] == _checksum(saved[4:]):
                return saved[4:]
    return None


def has_any(entry: Entry) -> bool:
    """Whether some build of the entry's kernel and sources is kept."""
    return any(any(folder.glob(f"{entry.kernel}-{entry.sources}-*.kernel")) for folder in folders())


def writable_folder() -> Path | None:
    """The folder in which new kernels are kept, if there is one."""
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return None


def write(entry: Entry, content: bytes) -> None:
    """Keep a kernel if possible. A full disk costs the next run time, not this run its result."""
    if (folder := writable_folder()) is None:
        _explain_the_lack_of_a_folder()
        return
    draft = folder / f".{os.urandom(8).hex()}.tmp"
    with suppress(OSError):
        try:
            draft.write_bytes(_checksum(content) + content)
            draft.replace(folder / entry.file_name)
        finally:
            draft.unlink(missing_ok=True)
        if folder == _BESIDE_THE_PACKAGE:  # Other folders may serve several releases.
            _remove_outdated(folder, entry)


def _remove_outdated(folder: Path, entry: Entry) -> None:
    for path in folder.glob(f"{entry.kernel}-*.kernel"):
        if entry.sources not in path.name:
            path.unlink(missing_ok=True)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


@cache
def _explain_the_lack_of_a_folder() -> None:
    log.warning("No folder is writable, so each run compiles its kernels. Set NUMBA_CACHE_DIR to skip that wait.")
