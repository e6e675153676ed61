from contextlib import suppress
from typing import Annotated

from typer import Option

from tagger.cli import options
from tagger.cli.learning import Dev, Folds, Learning, Resources, check_model_output, library_arguments
from tagger.cli.streams import print_scores
from tagger.errors import TaggerError, log


def command(
    data: options.Data,
    *,
    grid: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Values to try for an option. By default, the learner's grid."),
    ] = None,
    dev: Dev = None,
    folds: Folds = None,
    output: Annotated[str | None, Option("--output", "-o", metavar="MODEL", help="Write the best model.")] = None,
    json: options.Json = False,
    learning: Learning,
    resources: Resources,
    reading: options.Reading,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the training options that score best on held-out data.

    \b
    Example:
      tagger tune train.conll --dev dev.conll -o ner.model
      tagger tune train.conll --optimizer lbfgs --grid l1=0,0.1 --grid l2=0.01,0.1,1
    """
    if output is not None:
        check_model_output(output, data, dev, plugins, learning.files, resources.files)
    import tagger

    tuning = tagger.tune(
        grid=_parsed(grid) if grid else None, folds=folds, **library_arguments(data, dev, learning, resources, reading)
    )
    print_scores(tuning, json)
    if output is not None:
        tuning.model.save(output)
        log.info(f"Wrote {output}, trained with the best options.")


def _parsed(entries: list[str]) -> dict[str, list[object]]:
    grid: dict[str, list[object]] = {}
    for entry in entries:
        name, _, values = entry.partition("=")
        if not values.strip():
            raise TaggerError(f"--grid {entry} gives no values. Write it as in --grid l2=0.1,1.")
        grid.setdefault(name.strip().lstrip("-"), []).extend(map(_value, values.split(",")))
    return grid


def _value(text: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text.strip()
