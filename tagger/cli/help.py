"""Lays out --help under headings. Typer does that only through rich, which is slow to import.

Contexts, formatters and parameters are `Any` here, because Typer's releases differ in where they define them.
"""

from inspect import unwrap
from typing import Any

from typer.core import TyperCommand, TyperGroup

from tagger.cli.groups import flattened

Sections = dict[str, list[tuple[str, str]]]
NAME_WIDTH = 24


class Overview(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: Sections = {}
        commands: dict[str, Any] = dict(self.commands)
        for name, command in commands.items():
            sections.setdefault(command.rich_help_panel, []).append((name, command.help.partition("\n\n")[0]))
        sections["Options"] = list(map(_row, self.get_params(ctx)))
        _write(sections, formatter)


class CommandHelp(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(each.metavar or "" for each in self.params if each.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        assert self.callback
        headings = {parameter.name: heading for parameter, heading in flattened(unwrap(self.callback))}
        sections: Sections = {"Arguments": [], "Options": []}
        for each in self.get_params(ctx):
            heading = "Arguments" if each.param_type_name == "argument" else headings.get(each.name or "", "Options")
            sections.setdefault(heading, []).append(_row(each))
        _write(sections, formatter)


def _row(parameter: Any) -> tuple[str, str]:
    if parameter.param_type_name == "argument":
        return parameter.metavar, parameter.help or ""
    sentences = [parameter.help]
    if parameter.required:
        sentences.append("Required.")
    elif parameter.default and parameter.show_default:
        sentences.append(f"By default {parameter.default}.")
    if parameter.multiple:
        sentences.append("May be repeated.")
    return f"{', '.join(sorted(parameter.opts, key=len))} {parameter.metavar or ''}".strip(), " ".join(sentences)


def _write(sections: Sections, formatter: Any) -> None:
    """All sections share one column of names."""
    width = min(NAME_WIDTH, max(len(name) for rows in sections.values() for name, _ in rows))
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in rows], col_max=width)
