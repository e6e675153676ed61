"""Lowers a generator that is written as a plain function, of a word or of a position, to a template."""

import inspect
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tagger.features.templates import Attribute, Derived, Template
from tagger.support import errors
from tagger.support.errors import TaggerError

_TERMINATOR, _ESCAPE = "\0", "\1"
_ESCAPED = {ord(_TERMINATOR): _ESCAPE + "0", ord(_ESCAPE): _ESCAPE + "1"}

_is_training = ContextVar("is_training", default=False)


def as_class(function: Callable[..., object]) -> type:
    members = {key: getattr(function, key) for key in ("__module__", "__qualname__", "__doc__")}
    return type(function.__name__, (), {"features": staticmethod(function), **members})


def templates_from_method(cls: type, name: str) -> Callable[[Any], Iterator[Template]]:
    if not hasattr(cls, "features"):
        raise TaggerError(f"the generator {name!r} needs a method `features` or `templates`")

    def templates(self: Any) -> Iterator[Template]:
        parameters = inspect.signature(self.features).parameters.values()
        required = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
        if len(required) == 1:
            attribute = Attribute(self.features)
        else:
            attribute = listed_by(_EachPosition(self.features), *required[2:])
        yield Template(f"{name}=", attribute.at(0))

    return templates


def values_of(result: object) -> Sequence[str]:
    """What a function returned, as strings. None and False stand for no value."""
    if isinstance(result, str):
        return (result,)
    if _is_training.get() and isinstance(result, Mapping | re.Match):
        raise TaggerError(
            f"a generator returned a {type(result).__name__}, whose values would not become features. Return "
            "strings, as in [f'{key}={value}' for key, value in found.items()], or bool(match)."
        )
    items = result if isinstance(result, Iterable) else (result,)
    values = [str(item) for item in items if item is not None and item is not False and item is not np.False_]
    return sorted(values) if isinstance(result, set | frozenset) else values  # A set's order changes from run to run.


@contextmanager
def refusing_slips() -> Iterator[None]:
    """Check strictly what users' generators return, while a model is trained.

    A saved model is not checked, so that it gets from its generators whatever it learned from.
    """
    token = _is_training.set(True)
    try:
        yield
    finally:
        _is_training.reset(token)


@contextmanager
def blaming_the_generator() -> Iterator[None]:
    """Report a failure inside a user's function with the user's file and line."""
    try:
        yield
    except TaggerError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((frame for frame in frames if not _is_ours(frame.filename)), frames[-1])
        raise TaggerError(f"{frame.filename}:{frame.lineno}: a feature generator failed: {error!r}") from error


def _is_ours(file: str) -> bool:
    return any(
        Path(file).is_relative_to(folder) for folder in (Path(__file__).parent, Path(errors.__file__).parents[1])
    )


def listed_by(function: Callable[..., Iterable[object]], *inputs: str) -> Attribute:
    """The attribute whose values `function(tokens, *input columns)` gives, for each token of a sentence in turn."""
    return Attribute(_unpack, Derived(_Packed(function), inputs))


@dataclass(frozen=True)
class _EachPosition:
    function: Callable[..., object]

    def __call__(self, tokens: list[str], *inputs: list[str]) -> list[object]:
        return [self.function(tokens, index, *inputs) for index in range(len(tokens))]


@dataclass(frozen=True)
class _Packed:
    """A column holds one string per token, so a token's values travel as one."""

    function: Callable[..., Iterable[object]]

    def __call__(self, *columns: list[str]) -> list[str]:
        return [_pack(values_of(result)) for result in self.function(*columns)]


def _pack(values: Sequence[str]) -> str:
    packed = _TERMINATOR.join([*values, ""])
    if _ESCAPE in packed or packed.count(_TERMINATOR) != len(values):
        return "".join(value.translate(_ESCAPED) + _TERMINATOR for value in values)
    return packed


def _unpack(packed: str) -> list[str]:
    values = packed.split(_TERMINATOR)[:-1]
    if _ESCAPE in packed:
        return [value.replace(_ESCAPE + "0", _TERMINATOR).replace(_ESCAPE + "1", _ESCAPE) for value in values]
    return values
