from contextlib import suppress
from typing import Annotated

from typer import Option

from tagger.cli import learning, options
from tagger.cli.streams import print_scores
from tagger.errors import TaggerError, log


def command(
    data: options.Data,
    grid: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Values to try for an option. By default, the learner's grid."),
    ] = None,
    dev: Annotated[list[str] | None, Option(metavar="DATA", help="Score on this data, and not by folds.")] = None,
    folds: learning.Folds = None,
    output: Annotated[str | None, Option("--output", "-o", metavar="MODEL", help="Write the best model.")] = None,
    as_json: options.Json = False,
    task: options.Task = None,
    start: learning.Start = None,
    weights: learning.Weights = None,
    unknown_label: learning.UnknownLabel = None,
    algorithm: learning.Algorithm = None,
    optimizer: learning.Optimizer = None,
    features: options.Features = None,
    iterations: learning.Iterations = None,
    l1: learning.L1 = None,
    l2: learning.L2 = None,
    cutoff: learning.Cutoff = None,
    beam: learning.Beam = None,
    inner_scheme: options.InnerScheme = None,
    seed: learning.Seed = 0,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    label_names: options.LabelNames = None,
    overlaps: options.Overlaps = None,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the training options that score best on held-out data.

    \b
    Example:
      tagger tune train.conll --dev dev.conll -o ner.model
      tagger tune train.conll --optimizer lbfgs --grid l1=0,0.1 --grid l2=0.01,0.1,1
    """
    given = dict(locals())
    if output is not None:
        learning.check_model_output(given)
    import tagger

    tuning = tagger.tune(grid=_parsed(grid) if grid else None, folds=folds, **learning.library_arguments(given))
    print_scores(tuning, as_json)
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
