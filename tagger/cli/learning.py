"""The options and inputs that all commands which train share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

from typer import Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, check_writable, located
from tagger.errors import TaggerError

Dev: TypeAlias = Annotated[list[str] | None, Option(metavar="DATA", help="Score on this data, and keep the best.")]
Folds: TypeAlias = Annotated[int | None, Option(metavar="N", help="How many folds. By default 5.")]


class Resources(NamedTuple):
    """Keywords of `train` that bring in knowledge from outside the data."""

    clusters: Annotated[
        list[str] | None, Option(metavar="FILE", help="Word clusters: ours, Brown's or Clark's. May be repeated.")
    ] = None
    vectors: Annotated[
        str | None, Option(metavar="FILE", help="Word vectors: word2vec, GloVe or fastText text, or a spaCy model.")
    ] = None
    gazetteer: Annotated[
        list[str] | None, Option(metavar="FILE", help="A list of names, or a folder of lists. May be repeated.")
    ] = None
    caseless: Annotated[bool, Option("--caseless", help="Match the gazetteers whatever the case.")] = False

    @property
    def files(self) -> list[str | None]:
        from tagger.embedding.gazetteers import type_and_path

        return [*(self.clusters or []), self.vectors, *(str(type_and_path(each)[1]) for each in self.gazetteer or [])]


class Learning(NamedTuple):
    """The other keywords of `train`."""

    task: options.Task = None
    start: Annotated[str | None, Option(metavar="MODEL", help="Continue from this model.")] = None
    weights: Annotated[str | None, Option(metavar="FILE", help="Sentence weights: one number per line.")] = None
    unknown_label: Annotated[
        str | None,
        Option(metavar="TEXT", help="The label of unannotated tokens. By default ?, among span labels only."),
    ] = None
    algorithm: Annotated[
        str | None, Option(metavar="NAME", help="crf (default), maxent, perceptron, naive-bayes or crfsuite.")
    ] = None
    optimizer: Annotated[str | None, Option(metavar="NAME", help="adagrad (default), lbfgs or gis.")] = None
    features: options.Features = None
    iterations: Annotated[int | None, Option(metavar="N", help="Passes over the data.")] = None
    l1: Annotated[float | None, Option("--l1", metavar="X", help="The L1 penalty.")] = None
    l2: Annotated[float | None, Option("--l2", metavar="X", help="The L2 penalty.")] = None
    cutoff: Annotated[int | None, Option(metavar="N", help="Drop features seen fewer times than this.")] = None
    select: Annotated[
        str | None,
        Option(
            metavar="METHOD:N", help="Keep the N best by count, information-gain, mutual-information or chi-square."
        ),
    ] = None
    weighting: Annotated[
        str | None, Option(metavar="NAME", help="For documents: contrast, tf-idf, counts, presence or unit.")
    ] = None
    head_rules: Annotated[
        str | None, Option(metavar="FILE", help="For a parser: head rules in OpenNLP's format. By default, English.")
    ] = None
    beam: Annotated[int | None, Option(metavar="N", help="The beam of a parser, or a model with history.")] = None
    inner_scheme: options.InnerScheme = None
    seed: Annotated[int, Option(metavar="N", help="Sets the order in which sentences are learned.")] = 0
    threads: options.Threads = None

    @property
    def files(self) -> list[str | None]:
        return [self.features, self.start, self.weights, self.head_rules]


def check_model_output(output: str, *inputs: Iterable[str | None] | None) -> None:
    if output == STANDARD:
        raise TaggerError("a model is not written to standard output. Give -o a file name.")
    check_writable(output, [name for names in inputs for name in names or []])


def library_arguments(
    data: list[str], dev: list[str] | None, learning: Learning, resources: Resources, reading: options.Reading
) -> dict[str, Any]:
    """A command's options as the library takes them, with the labelled data read."""
    from tagger.corpora.catalogue import with_split
    from tagger.streaming.columns import read_labelled
    from tagger.training.inputs import as_model

    arguments = learning._asdict() | resources._asdict()
    start = as_model(learning.start)
    weights = None if learning.weights is None else read_weights(learning.weights)
    task = learning.task or getattr(start, "task", None)
    how: dict[str, Any] = reading._asdict() | {"unknown_label": arguments.pop("unknown_label")}
    corpus = read_labelled(map(located, data), task, "train", **how)
    if task is None:
        _refuse_whole_texts(corpus)
    if dev:
        files = [located(with_split(name, "dev")) for name in dev]
        arguments["dev"] = read_labelled(files, getattr(corpus, "task", task), "dev", **how)
    return arguments | {"data": corpus, "task": task, "start": start, "weights": weights}


def _refuse_whole_texts(corpus: Any) -> None:
    """A table of documents reads as a column file too, with its texts as the tokens or as their tags."""
    for column in (getattr(corpus, "words", None), getattr(corpus, "labels", None)):
        if column is not None and column.mostly(lambda cell: cell.count(" ") > 2):
            raise TaggerError(
                f"{corpus.place(0)}: a column holds whole texts. Say --task categorize, or for tokens --task pos."
            )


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
