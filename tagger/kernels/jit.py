"""The decorators that turn a function over arrays into a cached kernel that holds no lock.

All use of Numba's private names is here, and pyproject.toml bounds Numba at the release that the tests have run.
"""

import pickle
import re
import sys
from collections.abc import Callable
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import llvmlite
import numba
from numba.core import cgutils as cgutils  # For simd.py.
from numba.core import config, serialize
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult

from tagger.kernels import cache as disk
from tagger.support.errors import TaggerError, log

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate: callers pass workspaces. So Numba's reference counting can go, and with it much of the
# compile time and call overhead. Sums are not reordered, so a result does not depend on how a loop was vectorised.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(rb"^from (tagger\.kernels[\w.]*) import (\([^)]*|.*)", re.MULTILINE)

if config.DISABLE_JIT:
    raise TaggerError("tagger cannot run under NUMBA_DISABLE_JIT: its kernels use vectors that Python lacks. Unset it.")


def kernel(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the machine code on disk."""
    dispatcher = _dispatcher(function)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def subroutine(function: Function) -> Function:
    """Compile `function` into the kernels that call it. Python cannot call it."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True, pipeline_class=_SubroutineCompiler))


def inline(function: Function) -> Function:
    """As `subroutine`, for a function so small, or so hot, that a call would cost more than its body."""
    return cast(
        Function, _dispatcher(function, no_cpython_wrapper=True, forceinline=True, pipeline_class=_SubroutineCompiler)
    )


def is_cached(function: Callable[..., Any]) -> bool:
    """Whether this version of a kernel has been compiled before, for any arguments."""
    return bool(cast(Any, function)._cache.is_filled())


class Direct(Generic[Function]):
    """Calls a kernel without Numba's check of types, which on named tuples takes longer than tagging a sentence.

    Every `call` must have the types of the first: arrays of the same dtype and rank, and contiguous.
    """

    def __init__(self, kernel: Function) -> None:
        self._kernel: Any = kernel
        self.call = cast(Function, self._first)

    def _first(self, *arguments: Any) -> Any:
        result = self._kernel(*arguments)
        self.call = self._kernel.get_overload(tuple(map(numba.typeof, arguments)))
        return result


def _dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    template_for = dispatcher.get_call_template
    # Left alone, Numba compiles a callee once more for each integer literal that it is passed.
    dispatcher.get_call_template = lambda kinds, named: template_for(tuple(map(numba.types.unliteral, kinds)), named)
    return dispatcher


class _Unoptimised(JITCodeLibrary):
    """A subroutine's code. Only the kernels that it is linked into are optimised and turned into machine code."""

    @property
    def codegen(self) -> Any:
        """Without `set_env`, which would write to machine code. Only code that handles Python objects reads that."""
        codegen = copy(self._codegen)
        codegen.set_env = lambda name, environment: None
        return codegen

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _SubroutineCompiler(Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _KernelCache(NullCache):
    """Stands in for Numba's cache, which misses edits to a callee in another file, goes by file times, trusts a
    damaged file, and imports the whole compiler before it loads anything."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__qualname__

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        triple, _, features = processor = target_context.codegen().magic_tuple()
        family, needs = disk.PORTABLE
        for built_for in [processor, (triple, family, "")][: 1 + set(needs).issubset(features.split(","))]:
            if (content := disk.read(self._entry(signature, built_for))) is not None:
                return CompileResult._rebuild(target_context, *pickle.loads(content))
        explain_the_wait()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:
            disk.write(self._entry(signature, compiled.codegen.magic_tuple()), serialize.dumps(compiled._reduce()))

    def is_filled(self) -> bool:
        return disk.has_any(self._entry(None, None))

    def _entry(self, signature: Any, processor: Any) -> disk.Entry:
        versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        build = str(signature), processor, versions, _OPTIONS, config.BOUNDSCHECK, str(config.OPT)
        return disk.Entry.of(f"{self._module}.{self._name}", _sources(self._module), repr(build))


@cache
def _sources(module: str) -> bytes:
    """The text of a module, and that of the kernel modules which it imports, directly or not."""
    texts, pending = {__name__: b""}, [module]
    while pending:
        if (name := pending.pop()) not in texts and name in sys.modules:
            texts[name] = Path(str(sys.modules[name].__file__)).read_bytes()
            for package, members in _IMPORT.findall(texts[name]):
                pending += [
                    package.decode(),
                    *(f"{package.decode()}.{m}" for m in re.findall(r"\w+", members.decode())),
                ]
    return b"".join(texts.values())


@cache
def explain_the_wait() -> None:
    """Say once in a process that kernels are being compiled."""
    log.warning("Compiling kernels for this processor. This takes some seconds, the first time that each is needed.")
