"""Gathers the commands, and turns what they raise into one message and an exit status."""

import logging
import pkgutil
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from tagger import __version__
from tagger.cli import commands
from tagger.cli.groups import with_groups_spread
from tagger.errors import TaggerError, log

CLOSED_PIPE = 141  # What a shell reports for any program that a closed pipe ends.


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_tagger)
    for module in pkgutil.iter_modules(commands.__path__):
        found = import_module(f"{commands.__name__}.{module.name}")
        settings = getattr(found, "SETTINGS", None)
        app.command(module.name.replace("_", "-"), context_settings=settings)(
            _guarded(with_groups_spread(found.command))
        )

    handler, level = logging.StreamHandler(sys.stderr), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        app(list(arguments), prog_name="tagger")
    except SystemExit as stop:
        return int(stop.code or 0)
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tagger {__version__}")
        raise typer.Exit


def _tagger(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Train and run fast taggers for named entities, chunks and parts of speech.

    \b
    Example:
      tagger train train.conll -o ner.model
      echo "Ada Lovelace lived in London." | tagger tag ner.model
    """


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**options: Any) -> None:
        try:
            if options.get("quiet"):
                log.setLevel(logging.WARNING)
            if options.get("plugins"):
                from tagger.plugins import load_plugins

                load_plugins(options["plugins"])
            command(**options)
            sys.stdout.flush()
        except BrokenPipeError:
            raise typer.Exit(CLOSED_PIPE) from None
        except (TaggerError, OSError, MemoryError) as error:
            log.error(f"Error: {'out of memory' if isinstance(error, MemoryError) else error}")
            raise typer.Exit(1) from None

    return guarded
