"""Calling a kernel without Numba's check of its arguments' types.

On named tuples of arrays, that check takes longer than tagging a sentence.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


class Direct(Generic[Function]):
    """Every `call` must have the types of the first: arrays of the same dtype and rank, and contiguous."""

    def __init__(self, kernel: Function) -> None:
        self._kernel: Any = kernel
        self.call = cast(Function, self._first)

    def _first(self, *arguments: Any) -> Any:
        result = self._kernel(*arguments)
        self.call = self._kernel.get_overload(tuple(map(numba.typeof, arguments)))
        return result
