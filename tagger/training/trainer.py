"""Runs a learner over a corpus, and keeps its last model or its best."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.corpora import Corpus, read
from tagger.corpora.catalogue import file_of
from tagger.corpora.tasks import CUTTING_TASKS
from tagger.engine.indexing import FeatureIndex
from tagger.engine.printing import feature_strings
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.evaluation import Scores
from tagger.features.sets import FeatureSpec
from tagger.kernels.program import BLOCK
from tagger.learners.problem import Settings, Solution
from tagger.model import Model
from tagger.segmenters.reading import read_segments
from tagger.segmenters.segments import Segments
from tagger.text import Conventions
from tagger.threads import default_threads
from tagger.training.choices import check_number, choose_learner
from tagger.training.examples import Examples
from tagger.training.segmenting import train_segmenter

Data: TypeAlias = Corpus | Iterable[tuple[Sequence[str], Sequence[str]]]

DEFAULT_BEAM = 3


class Progress(NamedTuple):
    """What `train` reports after each iteration."""

    iteration: int
    planned: int
    loss: float | None
    dev: Scores | None


def train(
    data: Data | Segments | str,
    *,
    task: str | None = None,
    dev: Data | Segments | str | None = None,
    algorithm: str | None = None,
    optimizer: str | None = None,
    features: FeatureSpec | None = None,
    iterations: int | None = None,
    l1: float | None = None,
    l2: float | None = None,
    cutoff: int | None = None,
    beam: int | None = None,
    inner_scheme: str | None = None,
    threads: int | None = None,
    seed: int = 0,
    callback: Callable[[Progress], object] | None = None,
    **columns: Iterable[Sequence[str]],
) -> Model:
    """Train a model on a corpus, on "corpus:NAME", or on (tokens, labels) pairs with further `columns` by name.

    The options are those of `tagger train`. With `dev`, the iteration that scores best on it is the one returned.
    """
    if isinstance(data, str):
        data = _fetched(data, "train", task)
    if isinstance(dev, str):
        dev = _fetched(dev, "dev", getattr(data, "task", task))
    if task in CUTTING_TASKS or isinstance(data, Segments) or isinstance(dev, Segments):
        options = {"algorithm": algorithm, "optimizer": optimizer, "iterations": iterations, "l1": l1, "l2": l2}
        further = {"cutoff": cutoff, "beam": beam, "inner_scheme": inner_scheme, "threads": threads, "seed": seed}
        return train_segmenter(
            train, data, task, dev, features, {**options, **further, "callback": callback, **columns}
        )
    for name, value, high in (("iterations", iterations, 10**6), ("beam", beam, BLOCK), ("threads", threads, 1024)):
        check_number(name, value, 1, high)
    for name, value in (("cutoff", cutoff), ("seed", -1 if seed is None else seed)):
        check_number(name, value, 0, 2**63 - 1)
    for name, penalty in (("l1", l1), ("l2", l2)):
        check_number(name, penalty, 0, 10**6, whole=False)
    started = perf_counter()
    corpus = _as_corpus(data, task, columns)
    held_out = None if dev is None else _as_corpus(dev, corpus.task, {})
    settings = Settings(iterations, l1, l2, seed, threads or default_threads())
    examples = Examples.of(
        corpus, features, inner_scheme, not choose_learner(algorithm, optimizer, False, settings).chain
    )
    learner = choose_learner(algorithm, optimizer, examples.has_history, settings)
    is_chain = learner.chain and not examples.has_history
    if is_chain and beam:
        raise TaggerError(
            f"this {learner.algorithm} model is decoded exactly, and has no use for --beam. Leave it out."
        )
    index, problem = examples.index(cutoff)
    conventions = Conventions.of(corpus.words.vocabulary, np.bincount(corpus.words.ids))
    indexed = perf_counter()

    def model_of(solution: Solution) -> Model:
        size = 0 if is_chain else beam or DEFAULT_BEAM
        return Model(str(corpus.task), examples.features, examples.labels, _weights(solution, index), size, conventions)

    best: tuple[Progress, Model] | None = None
    for number, iteration in enumerate(learner.learn(problem if is_chain else problem.token_by_token(), settings), 1):
        progress = Progress(number, iteration.planned, iteration.loss, None)
        if held_out is not None:
            candidate = model_of(iteration.solution())
            progress = progress._replace(dev=candidate.evaluate(held_out, threads=threads))
            if best is None or _merit(progress) >= _merit(best[0]):
                best = progress, candidate
        if callback:
            callback(progress)
    kept, model = best or (progress, model_of(iteration.solution()))
    record = {
        "algorithm": learner.algorithm,
        "optimizer": learner.optimizer,
        "sentences": len(corpus),
        "tokens": len(corpus.words),
        "features": len(index),
        "iterations": progress.iteration,
        "kept_iteration": kept.iteration,
        "objective": kept.loss,
        "dev": kept.dev.headline if kept.dev else None,
        "seed": int(seed),
        "seconds": {"indexing": indexed - started, "learning": perf_counter() - indexed},
    }
    return replace(model, record=record, probe=examples.probe())


def features_of(
    data: Data,
    features: FeatureSpec | None = None,
    *,
    inner_scheme: str | None = None,
    **columns: Iterable[Sequence[str]],
) -> Iterator[tuple[str, list[str]]]:
    """Each token's outcome and feature strings, as a learner would see them."""
    examples = Examples.of(_as_corpus(data, None, columns), features, inner_scheme)
    done = 0
    for batch in examples.batch.split(1 << 15):
        outcomes = examples.outcomes[done : (done := done + batch.words.size)]
        strings = feature_strings(examples.compiled, batch, examples.labels, outcomes)
        yield from zip([examples.labels.outcomes[outcome] for outcome in outcomes], strings, strict=True)


def _fetched(name: str, split: str, task: str | None) -> Corpus | Segments:
    file = file_of(name, split)
    return read_segments(file, task) if task in CUTTING_TASKS else read(file, task=task)


def _as_corpus(data: Data, task: str | None, columns: dict[str, Any]) -> Corpus:
    if not isinstance(data, Corpus):
        return Corpus.of(data, task=task, **columns)
    if columns:
        raise TaggerError(f"unknown option {next(iter(columns))!r}. A corpus brings its own input columns.")
    if task not in (None, data.task) and "pos" in (task, data.task):
        raise TaggerError(
            f"{data.place(0)}: the data has {data.task or 'no'} labels, not {task}. Read it with task={task!r}."
        )
    return data if task in (None, data.task) else data.settled(task)


def _merit(progress: Progress) -> float:
    return progress.dev.headline if progress.dev else 0.0


def _weights(solution: Solution, index: FeatureIndex) -> Weights:
    """Pruning and rounding happen here and not on saving, so that saving never changes a label."""
    weights = Weights.from_dense(solution.weights, index.names, solution.negligible)
    values = (
        weights.values.clip(-6e4, 6e4).astype(np.float16).astype(np.float32) if solution.negligible else weights.values
    )
    return replace(weights, values=values, transitions=solution.transitions, prior=solution.prior)
