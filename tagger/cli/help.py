"""Lays out --help under headings. Typer does that only through rich, which is slow to import."""

from collections.abc import Callable, Sequence
from inspect import Parameter, getdoc
from shutil import get_terminal_size
from textwrap import fill, indent

from tagger.cli.parameters import Declared

Sections = dict[str, list[tuple[str, str]]]
NAME_WIDTH = 24
_HELP = ("-h, --help", "Show this message and exit.")


def usage(name: str, parameters: Sequence[Declared]) -> str:
    """The first line of a command's help."""
    arguments = (each.keywords["metavar"] for each in parameters if each.is_argument)
    return " ".join([f"Usage: tagger {name} [OPTIONS]", *arguments])


def overview(program: Callable[..., None], commands: dict[str, dict[str, Callable[..., None]]]) -> str:
    """The program's own help, which lists the `commands` of each heading."""
    sections = {
        heading: [(name, str(getdoc(command)).partition("\n\n")[0]) for name, command in named.items()]
        for heading, named in commands.items()
    }
    options = [("--version", "Show the version."), _HELP]
    return _page("Usage: tagger [OPTIONS] COMMAND [ARGS]...", program, sections | {"Options": options})


def command_help(name: str, command: Callable[..., None], parameters: Sequence[Declared]) -> str:
    """The help of one command."""
    sections: Sections = {"Arguments": [], "Options": []}
    for each in parameters:
        sections.setdefault(each.heading, []).append(_row(each))
    sections["Options"].append(_HELP)
    return _page(usage(name, parameters), command, sections)


def _row(parameter: Declared) -> tuple[str, str]:
    metavar, sentences = parameter.keywords.get("metavar", ""), [parameter.keywords["help"]]
    if parameter.is_argument:
        return metavar, sentences[0]
    if parameter.default is Parameter.empty:
        sentences.append("Required.")
    elif parameter.default and parameter.keywords.get("show_default", True):
        sentences.append(f"By default {parameter.default}.")
    if parameter.is_repeated:
        sentences.append("May be repeated.")
    return f"{', '.join(sorted(parameter.names, key=len))} {metavar}".strip(), " ".join(sentences)


def _page(first_line: str, command: Callable[..., None], sections: Sections) -> str:
    """Wrap a docstring and the sections, which share one column of names. A paragraph after \\b stays as it is."""
    width = max(min(get_terminal_size().columns, 80) - 2, 50)
    blocks = [first_line]
    for paragraph in str(getdoc(command)).split("\n\n"):
        blocks.append(indent(paragraph[2:] if paragraph.startswith("\b\n") else fill(paragraph, width - 2), "  "))
    column = min(NAME_WIDTH, max(len(name) for rows in sections.values() for name, _ in rows))
    margin = " " * (column + 4)
    for heading, rows in sections.items():
        lines = [f"{heading}:"]
        for name, text in rows:
            start = f"  {name:{column}}  " if len(name) <= column else f"  {name}\n{margin}"
            lines.append(start + fill(text, width - len(margin)).replace("\n", f"\n{margin}"))
        blocks += ["\n".join(lines)] if rows else []
    return "\n\n".join(blocks)
