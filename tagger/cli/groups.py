"""Lets a command take a group of options, a NamedTuple, as one parameter. A group may hold further groups."""

from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, signature
from typing import Any, TypeVar

Result = TypeVar("Result")
_headings: dict[object, str] = {}


def headed(heading: str) -> Callable[[type[Result]], type[Result]]:
    """Has --help list a group's options under a heading of their own."""

    def register(group: type[Result]) -> type[Result]:
        _headings[group] = heading
        return group

    return register


def flattened(owner: Callable[..., object]) -> Iterator[tuple[Parameter, str]]:
    """Each single option of a command or group, with its heading."""
    for parameter in signature(owner).parameters.values():
        if _is_group(parameter):
            yield from flattened(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY), _headings.get(owner, "Options")


def call_grouped(owner: Callable[..., Result], options: Mapping[str, Any]) -> Result:
    """Call a command, or make a group, from the values of its single options."""
    arguments = {
        name: call_grouped(parameter.annotation, options) if _is_group(parameter) else options[name]
        for name, parameter in signature(owner).parameters.items()
    }
    return owner(**arguments)


def _is_group(parameter: Parameter) -> bool:
    return hasattr(parameter.annotation, "_fields")
