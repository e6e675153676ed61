"""Trains a parser's four models: two taggers by `train`, and two classifiers of states by the same learners."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from os import PathLike
from time import perf_counter
from typing import Any

import numpy as np

from tagger.arrays import Array, Ids
from tagger.corpora import Corpus
from tagger.corpora.source import Location
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.kernels.contexts import Templates
from tagger.kernels.events import Events
from tagger.kernels.vectors import padded
from tagger.learners.problem import Problem, Solution, with_features
from tagger.model import Model
from tagger.parsing.decoder import CHECK_OUTCOMES, Decision, Search
from tagger.parsing.heads import HeadRules
from tagger.parsing.oracle import Derivation, derivation_of
from tagger.parsing.parser import Parser, checked_trees
from tagger.parsing.quotes import has_penn_quotes
from tagger.parsing.reading import read_trees
from tagger.parsing.sets import NAMED_SETS, ParserFeatures
from tagger.parsing.states import States, first_places
from tagger.parsing.trees import Tree
from tagger.training import train
from tagger.training.choices import Options
from tagger.training.continuing import rounded
from tagger.training.examples import MOST_WEIGHTS, by_falling_count
from tagger.training.inputs import refuse_unused
from tagger.training.iterating import Callback, iterate

# The constants were chosen on a development split of the Penn Treebank's sample.
_CUTOFF, _EPOCHS, _AMPLE_TOKENS = 2, 8, 40_000
_TEMPERATURES = {"adagrad": 2.5, "lbfgs": 1.0, "gis": 1.0}


def read_for_task(
    locations: Iterable[Location], task: str, split: str, encoding: str = "utf-8", **others: Any
) -> list[Tree]:
    refuse_unused(task, others)
    return read_trees(locations, encoding)


def train_parser(data: Any, task: str, dev: Any, features: Any, options: Options, callback: Callback) -> Parser:
    """The `options` are for build and check. `dev` and `callback` follow the iterations of build."""
    started, chosen, rules = perf_counter(), _features(features), _head_rules(options.head_rules)
    refuse_unused(task, {"select": options.select})
    if options.algorithm not in (None, "maxent"):
        raise TaggerError("a parser adds up logarithms of probabilities, so its algorithm is maxent. Leave it out.")
    held_out = None if dev is None else checked_trees(dev)
    derivations = [found for tree in checked_trees(data) if (found := derivation_of(tree, chosen.hidden)).words]
    if not any(each.labels for each in derivations):
        raise TaggerError("the trees hold no words to learn from. Give trees such as (S (NP (PRP It)) (VP (VBZ is))).")
    chosen = replace(chosen, penn_quotes=has_penn_quotes({word for each in derivations for word in each.words}))
    sizes = {"sentences": len(derivations), "tokens": sum(len(each.words) for each in derivations)}
    epochs = _EPOCHS if sizes["tokens"] >= _AMPLE_TOKENS else None  # With less, the learner's own number costs little.
    options = options._replace(algorithm="maxent", head_rules=None)
    learner, settings, search = options.learner(True, None), options.settings, Search(int(options.beam or Search.beam))
    if learner.optimizer == "adagrad":
        settings = settings._replace(iterations=settings.iterations or epochs)
    states, temperature = States(derivations, chosen, rules), _TEMPERATURES[str(learner.optimizer)]

    def train_check() -> Decision:
        problem, weights_of = _problem(states, states.symbols.check, states.check, states.completes, 2, options.cutoff)
        *_, last = learner.learn(problem, settings)
        return Decision(CHECK_OUTCOMES, weights_of(last.solution()), temperature)

    def parser_of(solution: Solution) -> Any:
        build = Decision(tuple(labels.vocabulary), weights_of(solution), temperature)
        return Parser(tagger.result(), chunker.result(), build, check.result(), chosen, rules, search)

    pool = ThreadPoolExecutor(settings.threads)  # Beside this thread, which learns build and reports its progress.
    try:
        chunker, tagger = (pool.submit(job, derivations, epochs, options.seed) for job in (_chunker, _tagger))
        check, labels = pool.submit(train_check), states.labels
        if settings.threads == 1:
            wait([check])
        program, count = states.symbols.build, len(labels.vocabulary)
        problem, weights_of = _problem(states, program, states.build, labels.ids, count, options.cutoff)
        best, record = iterate(learner, problem, settings, parser_of, held_out, callback, sizes, started)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    parser: Parser = replace(best, record=record)
    return parser


def _features(given: object) -> ParserFeatures:
    if isinstance(given, ParserFeatures):
        return given
    if not isinstance(name := given or "parse", str) or name not in NAMED_SETS:
        raise TaggerError("the task parse has its own features. Leave out --features, or choose opennlp.")
    return NAMED_SETS[name]


def _head_rules(given: HeadRules | str | PathLike[str] | None) -> HeadRules:
    if given is None:
        return HeadRules.english()
    return given if isinstance(given, HeadRules) else HeadRules.read(given)


def _tagger(derivations: Sequence[Derivation], epochs: int | None, seed: int) -> Model:
    corpus = Corpus.of([(each.words, each.tags) for each in derivations], task="pos")
    return train(corpus, iterations=epochs, seed=seed, threads=1)


def _chunker(derivations: Sequence[Derivation], epochs: int | None, seed: int) -> Model:
    pairs, tags = [(each.words, each.chunks) for each in derivations], [each.tags for each in derivations]
    # There are many kinds of chunk. Two labels for each and a cutoff take a third of the time and space.
    corpus, cutoff = Corpus.of(pairs, task="chunk", pos=tags), _CUTOFF if epochs else None
    return train(corpus, iterations=epochs, cutoff=cutoff, inner_scheme="iob2", seed=seed, threads=1)


def _problem(
    states: States, program: Templates, rows: Array, gold: Ids, outcomes: int, cutoff: int | None
) -> tuple[Problem, Callable[[Solution], Weights]]:
    """To learn the `gold` outcomes of these states; and what gives a solution its features' names."""
    offsets, ids = states.index(program, rows)
    counts, places = np.bincount(ids), first_places(ids)
    cutoff = min(_CUTOFF, counts.max()) if cutoff is None else cutoff
    kept = by_falling_count(counts)[: min(np.count_nonzero(counts >= cutoff), MOST_WEIGHTS // padded(outcomes))]
    if not len(kept):
        raise TaggerError(f"no feature occurs {cutoff} times or more. Lower --cutoff, or give more trees.")
    new_ids = np.full(len(counts), -1)
    new_ids[kept] = np.arange(len(kept))
    events = with_features(Events(offsets, ids, np.empty(0, np.float32), gold, offsets), new_ids)

    def weights_of(solution: Solution) -> Weights:
        dense, negligible = solution.weights, solution.negligible
        weights = Weights.from_dense(dense, lambda which: states.names(program, rows, places[kept[which]]), negligible)
        return replace(weights, values=rounded(weights.values)) if negligible else weights

    legal = np.ones((outcomes + 2, outcomes), np.bool_)
    return Problem(events, len(kept), legal, feature_counts=counts[kept]).token_by_token(), weights_of
