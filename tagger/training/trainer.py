"""The public `train`, and how a model that labels tokens is fitted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from tagger.corpora import Corpus
from tagger.engine.indexing import FeatureIndex
from tagger.engine.printing import feature_strings
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.families import TOKENS
from tagger.features.sets import FeatureSpec
from tagger.learners.problem import Solution
from tagger.model import Model
from tagger.text import Conventions
from tagger.training.calibration import temperature_for
from tagger.training.choices import Options
from tagger.training.continuing import corrected, rounded
from tagger.training.examples import Examples
from tagger.training.inputs import (
    Columns,
    Data,
    Start,
    as_corpus,
    as_dev,
    as_model,
    family_for,
    fetched,
    refuse_unused,
    weighted,
)
from tagger.training.iterating import Progress as Progress
from tagger.training.iterating import iterate
from tagger.training.resources import Resources

DEFAULT_BEAM = 3


def train(
    data: Any,
    *,
    task: str | None = None,
    dev: Any = None,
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
    weighting: str | None = None,
    head_rules: Any = None,
    beam: int | None = None,
    inner_scheme: str | None = None,
    threads: int | None = None,
    seed: int = 0,
    callback: Callable[[Progress], object] | None = None,
    **columns: Iterable[Sequence[str]],
) -> Model:
    """Train a model on a corpus, on "corpus:NAME", or on (tokens, labels) pairs with further `columns` by name.

    The options are those of `tagger train`. With `dev`, the iteration that scores best on it is the one returned.
    Other tasks take what their readers give; "categorize" also takes (text, label) pairs.
    A label of None is unknown. If `callback` returns True, training stops.
    """
    earlier, resources = as_model(start), Resources(clusters, vectors, gazetteer, caseless)
    task = task or getattr(earlier, "task", None)
    if isinstance(data, str):
        data = fetched(data, "train", task)
    if isinstance(dev, str):
        dev = fetched(dev, "dev", getattr(data, "task", task))
    chosen = Options(
        algorithm, optimizer, iterations, l1, l2, cutoff, beam, threads, seed, select, weighting, head_rules
    )
    chosen.check()
    task, family = family_for(task, data, dev)
    if family is not TOKENS:
        for_tokens = {"weights": weights, "start": start, "dev_columns": dev_columns, "inner_scheme": inner_scheme}
        refuse_unused(task, for_tokens | resources._asdict() | columns)
        model: Model = family.function("train")(data, task, dev, features, chosen, callback)
        return model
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
    corpus, start = examples.corpus, examples.start
    is_chain = learner.chain and not examples.has_history
    index = examples.full_index() if index is None else index
    problem = examples.problem(index, options.cutoff, options.selection)
    words = corpus.words
    conventions = start.conventions if start else Conventions.of(words.vocabulary, np.bincount(words.ids))

    def model_of(solution: Solution) -> Model:
        size = 0 if is_chain else options.beam or (start.beam if start else DEFAULT_BEAM)
        weights = _weights(solution, index)
        if start:
            weights = corrected(start.weights, weights, len(examples.labels))
        return Model(str(corpus.task), examples.features, examples.labels, weights, size, conventions)

    problem, sizes = problem if is_chain else problem.token_by_token(), {"sentences": len(corpus), "tokens": len(words)}
    model, record = iterate(learner, problem, settings, model_of, held_out, callback, sizes, started)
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


def _weights(solution: Solution, index: FeatureIndex) -> Weights:
    """Pruning and rounding happen here and not on saving, so that saving never changes a label."""
    weights = Weights.from_dense(solution.weights, index.names, solution.negligible)
    values = rounded(weights.values) if solution.negligible else weights.values
    return replace(weights, values=values, transitions=solution.transitions, prior=solution.prior)
