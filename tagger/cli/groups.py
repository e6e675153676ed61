"""Lets a command take a group of options, a NamedTuple, as one parameter. Typer sees them one by one."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any


def with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    parameters = signature(command).parameters.values()
    groups = {each.name: each.annotation for each in parameters if hasattr(each.annotation, "_fields")}

    @wraps(command)
    def spread(**options: Any) -> None:
        gathered = {name: group(*map(options.pop, group._fields)) for name, group in groups.items()}
        command(**options, **gathered)

    flat = [
        option.replace(kind=Parameter.KEYWORD_ONLY)
        for each in parameters
        for option in (signature(each.annotation).parameters.values() if each.name in groups else [each])
    ]
    spread.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    spread.__annotations__ = {option.name: option.annotation for option in flat}
    return spread
