"""Gathers the commands, and turns what they raise into one message and an exit status."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from inspect import Parameter, Signature
from itertools import chain
from types import ModuleType
from typing import Annotated, Any

import typer

from tagger import __version__
from tagger.cli.groups import call_grouped, flattened
from tagger.cli.help import command_help, overview, usage
from tagger.cli.options import Quiet
from tagger.cli.parameters import Declared
from tagger.cli.parsing import HELP, asks_for_help, stray_file
from tagger.support.errors import TaggerError, log

COMMANDS = {  # As `tagger --help` lists them. Each is a module of `commands`.
    "Train and tag": ("demo", "train", "evaluate", "tag", "compile"),
    "Prepare data": ("check", "convert", "corpora"),
    "Look at results": ("explain", "inspect", "features", "score", "compare"),
    "Improve a model": ("cross-validate", "tune", "prune"),
    "Use unlabelled text": ("cluster", "suggest", "in-context", "self-train", "distill"),
    "Work with OpenNLP": ("opennlp", "export"),
}
USAGE_ERROR = 2
CLOSED_PIPE = 141  # What a shell reports for any program that a closed pipe ends.


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    handler, level = logging.StreamHandler(sys.stderr), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with _reporting():  # --help and --version write too.
            _look_over(arguments)
            application(arguments[0])(list(arguments), prog_name="tagger")
    except SystemExit as stop:
        return int(stop.code or 0)
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        sys.exit(CLOSED_PIPE)
    except (TaggerError, OSError, MemoryError) as error:
        log.error(f"Error: {'out of memory' if isinstance(error, MemoryError) else error}")
        sys.exit(1)


def _look_over(arguments: Sequence[str]) -> None:
    """Show help or refuse a stray file, and then exit. Any other command line is left to Typer."""
    if not arguments or arguments[0] in HELP:
        commands = {heading: {name: _module(name).command for name in names} for heading, names in COMMANDS.items()}
        print(overview(_tagger, commands), file=sys.stdout if arguments else sys.stderr, flush=True)
        sys.exit(0 if arguments else USAGE_ERROR)
    name, *words = arguments
    if name not in chain(*COMMANDS.values()):
        return
    module = _module(name)
    parameters = _parameters(module.command)
    passes_on = not getattr(module, "SETTINGS", {}).get("allow_interspersed_args", True)
    if asks_for_help(words[:1] if passes_on else words, parameters):
        print(command_help(name, module.command, parameters), flush=True)
        sys.exit(0)
    if message := stray_file(words, parameters):
        print(f"{usage(name, parameters)}\nTry 'tagger {name} -h' for help.\n\nError: {message}", file=sys.stderr)
        sys.exit(USAGE_ERROR)


def _module(name: str) -> ModuleType:
    return import_module(f"tagger.cli.commands.{name.replace('-', '_')}")


def _parameters(command: Callable[..., None]) -> list[Declared]:
    """A command's options one by one, and --quiet."""
    quiet = Parameter("quiet", Parameter.KEYWORD_ONLY, default=False, annotation=Quiet)
    return [*(Declared(*each) for each in flattened(command)), Declared(quiet)]


def application(wanted: str | None = None) -> typer.Typer:
    """Typer's view of the `wanted` command, or of all if there is no such command. Building them all takes time."""
    names = [*chain(*COMMANDS.values())]
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": list(HELP)},
    )
    app.callback()(_tagger)
    for name in [wanted] if wanted in names else names:
        module = _module(name)
        app.command(name, context_settings=getattr(module, "SETTINGS", None))(_guarded(module.command))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tagger {__version__}")
        raise typer.Exit


def _tagger(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Train and run fast models for named entities, chunks, parts of speech, sentences, tokens, document categories,
    languages and parse trees. `tagger COMMAND --help` shows a command's options.

    \b
    Example:
      tagger train train.conll -o ner.model
      echo "Ada Lovelace lived in London." | tagger tag ner.model
    """


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer is to see it: its options one by one, and --quiet."""

    @wraps(command)
    def guarded(quiet: bool, **options: Any) -> None:
        if quiet:
            log.setLevel(logging.WARNING)
        with _reporting():
            if options.get("plugins"):
                from tagger.support.plugins import load_plugins

                load_plugins(options["plugins"])
            call_grouped(command, options)
            sys.stdout.flush()

    parameters = [each.for_typer() for each in _parameters(command)]
    guarded.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    guarded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return guarded
