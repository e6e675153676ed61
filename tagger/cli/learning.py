"""The options and inputs that train, cross-validate and tune share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from typer import Option

from tagger.cli.streams import STANDARD, check_writable, located
from tagger.errors import TaggerError

Algorithm: TypeAlias = Annotated[
    str | None, Option(metavar="NAME", help="crf (default), maxent, perceptron, naive-bayes or crfsuite.")
]
Optimizer: TypeAlias = Annotated[str | None, Option(metavar="NAME", help="adagrad (default), lbfgs or gis.")]
Iterations: TypeAlias = Annotated[int | None, Option(metavar="N", help="Passes over the data.")]
L1: TypeAlias = Annotated[float | None, Option("--l1", metavar="X", help="The L1 penalty.")]
L2: TypeAlias = Annotated[float | None, Option("--l2", metavar="X", help="The L2 penalty.")]
Cutoff: TypeAlias = Annotated[int | None, Option(metavar="N", help="Drop features seen fewer times than this.")]
Beam: TypeAlias = Annotated[int | None, Option(metavar="N", help="The beam size of a model with outcome history.")]
Seed: TypeAlias = Annotated[int, Option(metavar="N", help="Sets the order in which sentences are learned.")]
Start: TypeAlias = Annotated[str | None, Option(metavar="MODEL", help="Continue from this model.")]
Weights: TypeAlias = Annotated[str | None, Option(metavar="FILE", help="Sentence weights: one number per line.")]
UnknownLabel: TypeAlias = Annotated[
    str | None, Option(metavar="TEXT", help="The label of unannotated tokens. By default ?, among span labels only.")
]
Folds: TypeAlias = Annotated[int | None, Option(metavar="N", help="How many folds. By default 5.")]

_READING = ("format", "encoding", "columns", "label", "label_names", "overlaps", "unknown_label")
_LEARNING = (
    *("algorithm", "optimizer", "features", "iterations", "l1", "l2"),
    *("cutoff", "beam", "inner_scheme", "seed", "threads"),
)


def check_model_output(given: Mapping[str, Any]) -> None:
    if given["output"] == STANDARD:
        raise TaggerError("a model is not written to standard output. Give -o a file name.")
    files = [*given["data"], *(given["dev"] or []), *(given["plugins"] or [])]
    check_writable(given["output"], [*files, given["features"], given["start"], given["weights"]])


def library_arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """A command's options as the library takes them, with the files that they name read."""
    from tagger.corpora.catalogue import with_split
    from tagger.storage import load
    from tagger.streaming.columns import read_labelled

    start = None if given["start"] is None else load(given["start"])
    weights = None if given["weights"] is None else read_weights(given["weights"])
    task = given["task"] or getattr(start, "task", None)
    reading: dict[str, Any] = {name: given[name] for name in _READING} | {"partial": True}
    data = read_labelled(map(located, given["data"]), task, **reading)
    arguments = {"data": data, "task": task, "start": start, "weights": weights}
    if dev := given.get("dev"):
        files = [located(with_split(name, "dev")) for name in dev]
        arguments["dev"] = read_labelled(files, getattr(data, "task", task), **reading)
    return arguments | {name: given[name] for name in _LEARNING}


def read_weights(path: str) -> list[float]:
    weights = []
    for number, line in enumerate(Path(path).read_text("utf-8-sig", "replace").split("\n"), 1):
        try:
            weights += [float(line)] if line.strip() else []
        except ValueError:
            raise TaggerError(
                f"{path}:{number}: {line!r:.40} is not a number. Give one such as 0.5 on each line, in UTF-8."
            ) from None
    return weights
