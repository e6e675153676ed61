"""Lets a command take a group of options, a NamedTuple, as one parameter. A group may hold further groups."""

from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar, get_args

from tagger.cli.parameters import Option
from tagger.engine.options import DECLARED, Options

Result = TypeVar("Result")
_headings: dict[object, str] = {Options: "Learning"}


def headed(heading: str) -> Callable[[type[Result]], type[Result]]:
    """Has --help list a group's options under a heading of their own."""

    def register(group: type[Result]) -> type[Result]:
        _headings[group] = heading
        return group

    return register


def flattened(owner: Callable[..., object]) -> Iterator[tuple[Parameter, str]]:
    """Each single option of a command or group, with its heading."""
    for parameter in _parameters(owner):
        if _is_group(parameter):
            yield from flattened(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY), _headings.get(owner, "Options")


def call_grouped(owner: Callable[..., Result], options: Mapping[str, Any]) -> Result:
    """Call a command, or make a group, from the values of its single options."""
    arguments = {
        parameter.name: call_grouped(parameter.annotation, options) if _is_group(parameter) else options[parameter.name]
        for parameter in _parameters(owner)
    }
    return owner(**arguments)


def declared(name: str, **more: Any) -> Any:
    """An option of training, as Typer takes it."""
    return Option(f"--{name.replace('_', '-')}", metavar=DECLARED[name].metavar, help=DECLARED[name].help, **more)


def _parameters(owner: Callable[..., object]) -> list[Parameter]:
    parameters = signature(owner).parameters
    if owner is not Options:
        return list(parameters.values())
    shared = (parameters[name] for name, declaration in DECLARED.items() if declaration.is_shared)
    return [each.replace(annotation=Annotated[get_args(each.annotation)[0], declared(each.name)]) for each in shared]


def _is_group(parameter: Parameter) -> bool:
    return hasattr(parameter.annotation, "_fields")
