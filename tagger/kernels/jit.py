"""The decorators that turn a function over arrays into a cached, GIL-free kernel."""

import contextlib
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from tagger.errors import log

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate: callers pass workspaces. So Numba's reference counting can go, and with it much of the
# compile time and call overhead. Sums are not reordered, so a result does not depend on how a loop was vectorised.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the machine code on disk."""
    dispatcher = _dispatcher(function)
    try:
        dispatcher._cache = _KernelCache(function)
    except RuntimeError:
        _explain_the_lack_of_a_cache()
    return cast(Function, dispatcher)


def subroutine(function: Function) -> Function:
    """Compile `function` into the kernels that call it. Python cannot call it."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """A subroutine so small, or so hot, that a call would cost more than its body."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True, forceinline=True))


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    template_for = dispatcher.get_call_template
    # Left alone, Numba compiles a callee once more for each integer literal that it is passed.
    dispatcher.get_call_template = lambda kinds, named: template_for(tuple(map(numba.types.unliteral, kinds)), named)
    return dispatcher


class _KernelCache(FunctionCache):
    """Numba's cache, but quicker to load from and aware of edits to a callee in another file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = (self._impl.locator.get_source_stamp(), _imported_sources(function))
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # The base class first imports all that Numba can compile, SciPy's BLAS too: half of our start-up time.
        with self._guard_against_spurious_io_errors():
            if (compiled := self._load_overload(signature, target_context)) is not None:
                return compiled
        _explain_the_wait()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs the next run time, not this run its result.
            super().save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):
    """Each file ends in a checksum, which unpickling ignores. A damaged file counts as missing, and so is replaced."""

    @contextlib.contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + _checksum(content.getvalue()))

    def _load_index(self) -> Any:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None


def _is_whole(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return content[-4:] == _checksum(content[:-4])


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content, 1).to_bytes(4, "little")  # From 0, four zeroed bytes would pass.


def _imported_sources(function: Callable[..., Any]) -> tuple[tuple[str, int, int], ...]:
    """Stamps of the kernel files that the function's module draws on, directly or not."""
    pending, seen = [function.__module__], {__name__}
    while pending:
        seen.add(name := pending.pop())
        members = vars(sys.modules[name]).values()
        origins = {m.__name__ if isinstance(m, ModuleType) else getattr(m, "__module__", "") for m in members}
        pending += [origin for origin in origins - seen if str(origin).startswith(f"{__package__}.")]
    return tuple(_stamp(name) for name in sorted(seen))


@cache
def _stamp(module: str) -> tuple[str, int, int]:
    status = Path(str(sys.modules[module].__file__)).stat()
    return module, status.st_mtime_ns, status.st_size


@cache
def _explain_the_wait() -> None:
    log.warning("Compiling kernels for this processor. This takes some seconds, the first time that each is needed.")


@cache
def _explain_the_lack_of_a_cache() -> None:
    log.warning("No folder is writable, so each run compiles its kernels. Set NUMBA_CACHE_DIR to skip that wait.")
