"""Trains a model that labels tokens: corpus, examples, index of features, problem, solution, weights."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from tagger.corpora import Corpus
from tagger.engine.folding import FoldedIndex
from tagger.engine.indexing import FeatureIndex
from tagger.engine.learners.problem import Problem, Solution
from tagger.engine.linear import LinearModel
from tagger.engine.options import Options
from tagger.engine.printing import feature_strings, users_generators
from tagger.engine.rarity import COMMON, long_passages, rare_features
from tagger.engine.tolerance import Tolerance
from tagger.features.sets import FeatureSpec
from tagger.support.arrays import Flags, Floats
from tagger.support.errors import TaggerError, log
from tagger.support.threads import map_in_threads, stop_if_abandoned
from tagger.tasks.tokens.calibration import temperature_for
from tagger.tasks.tokens.continuing import corrected, open_types, without_types
from tagger.tasks.tokens.cutting import Choice, as_served, cutter_for, key_features, warn_of_unreachable
from tagger.tasks.tokens.examples import Examples, token_learner
from tagger.tasks.tokens.inner import InnerModel, inner_corpus, inner_features
from tagger.tasks.tokens.inputs import Columns, Data, as_corpus, as_dev, weighted
from tagger.tasks.tokens.model import Model
from tagger.tasks.tokens.resources import Resources
from tagger.tasks.tokens.silver import Uncompared
from tagger.tasks.tokens.tolerance import tolerance_for
from tagger.tasks.trained import with_linear
from tagger.tasks.training.iterating import Callback, iterate
from tagger.tasks.training.options import selection_of
from tagger.text import Cutter

DEFAULT_BEAM = 3
LARGE = 1_000_000  # Tokens. Beyond this, training gives up some speed for memory.


class TokenData:
    """Labelled sentences, with the options of `train` that only they have."""

    def __init__(
        self,
        data: Data,
        task: str | None,
        features: FeatureSpec | None = None,
        inner_scheme: str | None = None,
        weights: Iterable[float] | None = None,
        start: Model | None = None,
        tokenizer: Choice = None,
        sentences: Choice = None,
        **resources_and_columns: Any,
    ) -> None:
        resources = Resources.popped(resources_and_columns)
        self._features, self._scheme, self.start = features, inner_scheme, start
        self._choices = start.cutter if start else None, tokenizer, sentences
        self._cut(*weighted(as_corpus(data, task, resources_and_columns), weights))
        warn_of_unreachable(self.given, self.corpus)
        self._further = resources.generators(self.corpus)

    def _cut(self, given: Corpus, weights: Floats | None) -> None:
        self.given, self._given_weights, self.cutter = given, weights, cutter_for(given, *self._choices)
        self.corpus, self._weights = as_served(given, self.cutter, weights)
        self._examples: dict[bool, Examples] = {}

    def part(self, documents: Flags) -> "TokenData":
        """Select some of the `given` documents, and cut them as they alone would teach."""
        part, weights = copy(self), self._given_weights
        sentences = np.repeat(documents, np.diff(self.given.document_offsets))
        part._cut(self.given.select_documents(documents), None if weights is None else weights[sentences])
        return part

    def examples(self, options: Options) -> Examples:
        """A named feature set gains outcome history if the learner has no transitions."""
        with_history = not token_learner(options, False, self.start).learns_chains
        if with_history not in self._examples:
            is_default = self._features is None and self.start is None
            further = [*self._further, *(key_features(self.cutter) if is_default else ())]
            self._examples[with_history] = Examples.of(
                self.corpus, self._features, self._scheme, with_history, self._weights, self.start, further
            )
        return self._examples[with_history]


def train_tagger(
    data: TokenData,
    dev: Data | str | None,
    dev_columns: Columns | None,
    options: Options,
    callback: Callback,
    tolerant: bool = True,
    silver: Data | Uncompared | None = None,
) -> Model:
    examples = data.examples(options)
    held_out = as_dev(dev, dev_columns, data.corpus.task, examples.compiled.inputs)
    fitted = partial(fit, cutter=data.cutter, options=options, held_out=held_out, tolerant=tolerant)
    if silver is None:
        return fitted(examples, callback=callback)
    given = silver.corpus if isinstance(silver, Uncompared) else as_corpus(silver, data.corpus.task, {})
    more = as_served(given, data.cutter)[0]
    model = fitted(examples.with_silver(more), callback=callback)
    facts = {"sentences": len(more), "tokens": len(more.words), "kept": True}
    if held_out is not None and not isinstance(silver, Uncompared):
        alone = fitted(examples)
        scores = {"dev": model.record["dev"], "dev_without": alone.record["dev"]}
        facts |= scores | {"kept": scores["dev"] >= scores["dev_without"]}
        model = model if facts["kept"] else alone
        log.info(
            f"{100 * scores['dev']:.2f} on dev with the silver data, and {100 * scores['dev_without']:.2f} without"
            f"{'' if facts['kept'] else ', so it is left out'}."
        )
    return replace(model, record={**model.record, "silver": facts})


def fit(
    examples: Examples,
    cutter: Cutter,
    options: Options,
    held_out: Corpus | None,
    callback: Callback = None,
    index: FeatureIndex | None = None,
    tolerant: bool = True,
) -> Model:
    """Train a tagger, using up `index`, the examples' full one. If not `tolerant`, text is taken as it comes."""
    outermost = None if held_out is None else replace(held_out, inner=())
    model = _fit_layer(examples, cutter, options, outermost, callback, index, tolerant)
    model = replace(model, inner=_fit_inner(examples, options))
    if held_out is None or not (model.inner or held_out.inner):
        return model
    unscored = examples.kept & open_types(examples.start, held_out)
    scores = without_types(model.evaluate(held_out, threads=options.workers), unscored)
    return replace(model, record={**model.record, "dev": scores.headline})


def _fit_inner(examples: Examples, options: Options) -> InnerModel | None:
    """Train the model of nested spans. Data that has none leaves a start model's as it is."""
    earlier, depth = examples.start.inner if examples.start else None, len(examples.corpus.inner)
    if not depth:
        return earlier
    gold = examples.corpus[: examples.gold_sentences] if examples.silver_sentences else examples.corpus
    corpus, weights = inner_corpus(gold, examples.weights)
    start = Model("ner", earlier.linear) if earlier else None
    own = Examples.of(corpus, None if start else inner_features(), None, weights=weights, start=start)
    plain = Options(seed=options.seed, threads=options.threads)  # The user's settings are for the outermost layer.
    linear = _fit_layer(own, Cutter(), plain, None, None, None, tolerant=False).linear
    return InnerModel(linear, max(depth, earlier.depth if earlier else 0))


def _fit_layer(
    examples: Examples,
    cutter: Cutter,
    options: Options,
    held_out: Corpus | None,
    callback: Callback,
    index: FeatureIndex | None,
    tolerant: bool,
) -> Model:
    started, learner = perf_counter(), examples.learner(options)
    corpus, start = examples.corpus, examples.start
    is_chain = learner.learns_chains and not examples.has_history
    may_learn_uncased = start is not None or (learner.learns_uncased and not selection_of(options))
    tolerance = tolerance_for(examples, may_learn_uncased) if is_chain and tolerant else Tolerance()
    is_built_in = not users_generators(examples.features)  # A user's own may hold what only this thread can use.

    is_plain = index is None and start is None and examples.label_sets is None and not selection_of(options)
    is_folded = is_plain and learner.learns_folded and len(corpus.words) > LARGE
    in_turn = is_folded and tolerance.uncased and held_out is None  # Scoring an epoch needs both sets of weights.
    trail: list[Floats] = []

    def posed(is_uncased: bool) -> tuple[FeatureIndex | FoldedIndex, Problem]:
        own = examples.uncased() if is_uncased else examples
        if is_folded:
            return own.folded(options.cutoff, options.workers if is_built_in and len(cases) == 1 else 1)
        rows = own.full_index() if index is None or is_uncased else index
        return rows, own.problem(rows, options.cutoff, selection_of(options))

    cases = [False, True] if tolerance.uncased and not in_turn else [False]
    both = map_in_threads(posed, cases, options.workers if is_built_in else 1)
    problem = replace(both[0][1], uncased=both[1][1] if both[1:] else None)
    rare = [_rare_features(each, corpus) for _, each in both]

    def model_of(solution: Solution) -> Model:
        beam = 0 if is_chain else options.beam or (start.linear.beam if start else DEFAULT_BEAM)
        weights = solution.kept_weights(both[0][0].names, rare[0])
        trail[:] = solution.trail
        if solution.uncased:
            weights = weights.joined(solution.uncased.kept_weights(both[1][0].names, rare[1]))
        if start:
            weights = corrected(start.linear.weights, weights, len(examples.labels))
        linear = LinearModel(examples.features, examples.labels, weights, beam, tolerance=tolerance)
        return Model(str(corpus.task), linear, cutter=cutter)

    if not is_chain:
        problem = problem.token_by_token()
    sizes = {"sentences": len(corpus), "tokens": len(corpus.words)}
    unscored = frozenset() if held_out is None else examples.kept & open_types(start, held_out)
    model, record = iterate(
        learner, problem, options, model_of, held_out, callback, sizes, started, is_built_in, unscored
    )
    if in_turn:
        del problem, both[:]
        rows, problem = posed(True)
        is_rare = _rare_features(problem, corpus)
        for last in learner.learn(replace(problem, trail=trail), options):  # noqa: B007
            stop_if_abandoned()
        uncased = last.solution().kept_weights(rows.names, is_rare)
        del rows, problem, last
        model = with_linear(model, weights=model.linear.weights.joined(uncased))
        record["seconds"]["learning"] = perf_counter() - started - record["seconds"]["indexing"]
    temperature = temperature_for(
        model, learner, None if held_out is None else as_served(held_out, cutter)[0], unscored
    )
    return with_linear(replace(model, record=record), probe=examples.probe(), temperature=temperature)


def _rare_features(problem: Problem, corpus: Corpus) -> Flags:
    """Flag the features that few documents have or, if the data marks too few of those, few sentences."""
    sentences, documents = problem.events.sequences, corpus.document_offsets
    if (
        corpus.has_documents
        and len(documents) > 4 * COMMON
        and len(sentences) == len(corpus) + 1
        and problem.longest > 1
    ):
        return rare_features(problem.events, problem.feature_count, sentences[documents], problem.runs)
    bounds = sentences if problem.longest > 1 else long_passages(sentences[-1])  # A segmenter's rows are gaps.
    is_rare = rare_features(problem.events, problem.feature_count, bounds, problem.runs)
    is_rare[problem.feature_count - problem.context_features :] = True  # Links carry one word to many sentences.
    return is_rare


def feature_lists(data: TokenData) -> Iterator[tuple[str, list[str]]]:
    """Each token's outcome and feature strings, as a learner would see them."""
    examples = data.examples(Options())
    if examples.label_sets is not None:
        raise TaggerError("features are listed for fully labelled data only. Leave out the unknown labels.")
    done = 0
    for batch in examples.batch.split(1 << 15):
        outcomes = examples.outcomes[done : done + batch.words.size]
        done += batch.words.size
        strings = feature_strings(examples.compiled, batch, examples.labels, outcomes)
        yield from zip([examples.labels.outcomes[outcome] for outcome in outcomes], strings, strict=True)
