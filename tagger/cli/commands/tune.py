from contextlib import suppress
from typing import Annotated

from tagger.cli import options
from tagger.cli.learning import Folds, Training
from tagger.cli.outputs import check_model_output, print_report
from tagger.cli.parameters import Option
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import DOCUMENTS


def command(
    *,
    output: Annotated[str | None, options.MODEL_OUTPUT] = None,
    task: Annotated[str | None, options.task(DOCUMENTS)] = None,
    dev: options.Dev = None,
    folds: Folds = None,
    grid: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Values to try for an option. By default, the learner's grid."),
    ] = None,
    json: options.Json = False,
    training: Training,
) -> None:
    """Find the training options that score best.

    They are scored on --dev, or else by cross-validation. With -o, a model of the best options is written.

    \b
    Example:
      tagger tune train.conll --dev dev.conll -o ner.model
      tagger tune train.conll --folds 2 --grid l2=0,0.1 --grid iterations=5,10
    """
    if output is not None:
        check_model_output(output, training.files, dev)
    import tagger

    tuning = tagger.tune(grid=_parsed(grid) if grid else None, folds=folds, **training.arguments(task, dev))
    print_report(tuning, json)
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
