"""Declares a command's options and arguments, so that --help can read them without looking inside Typer."""

from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

import typer


class Option:
    """An option, with the names and keywords that `typer.Option` takes."""

    def __init__(self, *names: str, **keywords: Any) -> None:
        self.names, self.keywords = names, keywords


class Argument(Option):
    """A positional argument, with the keywords that `typer.Argument` takes."""


class Declared:
    """A parameter of a command, annotated with an `Option` or an `Argument`."""

    def __init__(self, parameter: Parameter, heading: str = "Options") -> None:
        self._parameter = parameter
        self._type, option = get_args(parameter.annotation)
        self.keywords, self.default = option.keywords, parameter.default
        self.is_argument, self.is_flag = isinstance(option, Argument), self._type is bool
        self.is_repeated = any(get_origin(each) is list for each in (self._type, *get_args(self._type)))
        self.names = () if self.is_argument else option.names or (f"--{parameter.name.replace('_', '-')}",)
        self.heading = "Arguments" if self.is_argument else heading

    def for_typer(self) -> Parameter:
        """The parameter, annotated as Typer expects."""
        if self.is_argument:  # Typer adds its own dots.
            info = typer.Argument(**self.keywords | {"metavar": self.keywords["metavar"].removesuffix("...")})
        else:
            info = typer.Option(*self.names, **self.keywords)
        return self._parameter.replace(annotation=Annotated[self._type, info])
