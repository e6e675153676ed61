"""Looks over a command line before Typer does: for --help, and for a file that was meant for an option."""

from collections.abc import Sequence

from tagger.cli.parameters import Declared

HELP = ("-h", "--help")
_FOR_FILES = {"--dev", "--test", "--exclude", "--unlabelled", "--clusters", "--gazetteer"}


def asks_for_help(arguments: Sequence[str], parameters: Sequence[Declared]) -> bool:
    """Whether -h or --help stands where an option can."""
    words, with_values = iter(arguments), _with_values(parameters)
    for word in words:
        if word in with_values:
            next(words, None)
        elif word in (*HELP, "--"):
            return word != "--"
    return False


def stray_file(arguments: Sequence[str], parameters: Sequence[Declared]) -> str | None:
    """The message for a second file after an option, which would silently join the command's own, if there is one."""
    with_values, room = _with_values(parameters), sum(each.is_argument for each in parameters)
    words, option, strays = iter(arguments), "", []
    for word in words:
        if word in with_values:
            next(words, None)
        elif word == "-" or not word.startswith("-"):
            strays += [(option, word)] if option in _FOR_FILES & with_values else []
            room -= 1
        option = word.partition("=")[0]
    if not strays or room >= 0:
        return None
    option, word = strays[-1]
    return f"{option} takes one file. Put {option} before {word} too, or name the data before the options."


def _with_values(parameters: Sequence[Declared]) -> set[str]:
    return {name for each in parameters if not each.is_flag for name in each.names}
