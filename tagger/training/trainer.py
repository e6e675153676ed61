"""Runs a learner over a corpus, and keeps its last model or its best."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from tagger.corpora import Corpus
from tagger.corpora.tasks import CUTTING_TASKS
from tagger.engine.indexing import FeatureIndex
from tagger.engine.printing import feature_strings
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.evaluation import Scores
from tagger.features.sets import FeatureSpec
from tagger.learners.problem import Solution
from tagger.model import Model
from tagger.segmenters.segments import Segments
from tagger.text import Conventions
from tagger.training.calibration import temperature_for
from tagger.training.choices import Options
from tagger.training.continuing import corrected, rounded
from tagger.training.examples import Examples
from tagger.training.inputs import Columns, Data, Start, as_corpus, as_dev, as_model, fetched, weighted
from tagger.training.resources import Resources
from tagger.training.segmenting import train_segmenter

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
    dev_columns: Columns | None = None,
    weights: Iterable[float] | None = None,
    start: Start | None = None,
    algorithm: str | None = None,
    optimizer: str | None = None,
    features: FeatureSpec | None = None,
    clusters: Any = None,
    vectors: Any = None,
    gazetteer: Any = None,
    caseless: bool = False,
    iterations: int | None = None,
    l1: float | None = None,
    l2: float | None = None,
    cutoff: int | None = None,
    select: str | None = None,
    beam: int | None = None,
    inner_scheme: str | None = None,
    threads: int | None = None,
    seed: int = 0,
    callback: Callable[[Progress], object] | None = None,
    **columns: Iterable[Sequence[str]],
) -> Model:
    """Train a model on a corpus, on "corpus:NAME", or on (tokens, labels) pairs with further `columns` by name.

    The options are those of `tagger train`. With `dev`, the iteration that scores best on it is the one returned.
    A label of None is unknown. If `callback` returns True, training stops.
    """
    earlier, resources = as_model(start), Resources(clusters, vectors, gazetteer, caseless)
    task = task or getattr(earlier, "task", None)
    if isinstance(data, str):
        data = fetched(data, "train", task)
    if isinstance(dev, str):
        dev = fetched(dev, "dev", getattr(data, "task", task))
    if task in CUTTING_TASKS or isinstance(data, Segments) or isinstance(dev, Segments):
        if not (weights is None and start is None and dev_columns is None and resources == Resources()):
            raise TaggerError("a sentence detector or tokenizer takes no --weights, --start, resources or dev_columns.")
        options = {"algorithm": algorithm, "optimizer": optimizer, "iterations": iterations, "l1": l1, "l2": l2}
        further = {"cutoff": cutoff, "beam": beam, "inner_scheme": inner_scheme, "threads": threads, "seed": seed}
        return train_segmenter(
            train, data, task, dev, features, {**options, **further, "select": select, "callback": callback, **columns}
        )
    (chosen := Options(algorithm, optimizer, iterations, l1, l2, cutoff, beam, threads, seed, select)).check()
    corpus, sentence_weights = weighted(as_corpus(data, task, columns), weights)
    with_history, outside = chosen.wants_history(earlier), resources.generators(corpus)
    examples = Examples.of(corpus, features, inner_scheme, with_history, sentence_weights, earlier, outside)
    return fit(examples, chosen, as_dev(dev, dev_columns, corpus.task, examples.compiled.inputs), callback)


def fit(
    examples: Examples,
    options: Options,
    held_out: Corpus | None,
    callback: Callable[[Progress], object] | None = None,
    index: FeatureIndex | None = None,
) -> Model:
    """Uses up the `index`, which is the examples' full one."""
    started, learner, settings = perf_counter(), examples.learner(options), options.settings
    corpus, start, threads, seed = examples.corpus, examples.start, options.threads, options.seed
    is_chain = learner.chain and not examples.has_history
    index = examples.full_index() if index is None else index
    problem = examples.problem(index, options.cutoff, options.selection)
    words = corpus.words
    conventions = start.conventions if start else Conventions.of(words.vocabulary, np.bincount(words.ids))
    indexed = perf_counter()

    def model_of(solution: Solution) -> Model:
        size = 0 if is_chain else options.beam or (start.beam if start else DEFAULT_BEAM)
        weights = _weights(solution, index)
        if start:
            weights = corrected(start.weights, weights, len(examples.labels))
        return Model(str(corpus.task), examples.features, examples.labels, weights, size, conventions)

    best: tuple[Progress, Model] | None = None
    history = []
    for number, iteration in enumerate(learner.learn(problem if is_chain else problem.token_by_token(), settings), 1):
        progress = Progress(number, iteration.planned, iteration.loss, None)
        if held_out is not None:
            candidate = model_of(iteration.solution())
            progress = progress._replace(dev=candidate.evaluate(held_out, threads=threads))
            if best is None or _merit(progress) >= _merit(best[0]):
                best = progress, candidate
        history.append({"iteration": number, "loss": progress.loss, "dev": progress.dev and progress.dev.headline})
        if callback and isinstance(answer := callback(progress), bool | np.bool_) and answer:
            break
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
        "history": history,
        "seconds": {"indexing": indexed - started, "learning": perf_counter() - indexed},
    }
    return replace(model, record=record, probe=examples.probe(), temperature=temperature_for(model, learner, held_out))


def features_of(
    data: Data,
    features: FeatureSpec | None = None,
    *,
    inner_scheme: str | None = None,
    **columns: Any,
) -> Iterator[tuple[str, list[str]]]:
    """Each token's outcome and feature strings, as a learner would see them. It takes `train`'s resources too."""
    resources, corpus = Resources.popped(columns), as_corpus(data, None, columns)
    examples = Examples.of(corpus, features, inner_scheme, further=resources.generators(corpus))
    if examples.label_sets is not None:
        raise TaggerError("features are listed for fully labelled data only. Leave out the unknown labels.")
    done = 0
    for batch in examples.batch.split(1 << 15):
        outcomes = examples.outcomes[done : (done := done + batch.words.size)]
        strings = feature_strings(examples.compiled, batch, examples.labels, outcomes)
        yield from zip([examples.labels.outcomes[outcome] for outcome in outcomes], strings, strict=True)


def _merit(progress: Progress) -> float:
    return progress.dev.headline if progress.dev else 0.0


def _weights(solution: Solution, index: FeatureIndex) -> Weights:
    """Pruning and rounding happen here and not on saving, so that saving never changes a label."""
    weights = Weights.from_dense(solution.weights, index.names, solution.negligible)
    values = rounded(weights.values) if solution.negligible else weights.values
    return replace(weights, values=values, transitions=solution.transitions, prior=solution.prior)
