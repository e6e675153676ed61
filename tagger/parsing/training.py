"""Trains a parser's four models: two taggers by `train`, and two classifiers of states by the same learners."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from tagger.arrays import Array, Ids
from tagger.corpora import Corpus
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.kernels.contexts import Templates
from tagger.kernels.events import Events
from tagger.kernels.vectors import padded
from tagger.learners.problem import Problem, with_features
from tagger.model import Model
from tagger.parsing.decoder import CHECK_OUTCOMES, Decision, Search
from tagger.parsing.heads import HeadRules
from tagger.parsing.oracle import Derivation, derivation_of
from tagger.parsing.parser import Parser, checked_trees
from tagger.parsing.sets import NAMED_SETS, ParserFeatures
from tagger.parsing.states import States, first_places
from tagger.threads import map_in_threads
from tagger.training import train
from tagger.training.choices import Options
from tagger.training.continuing import rounded
from tagger.training.examples import MOST_WEIGHTS, by_falling_count

_CUTOFF = 2
_EPOCHS = 8
_TEMPERATURES = {"adagrad": 2.0, "lbfgs": 1.0, "gis": 1.0}


def train_parser(
    data: Any,
    options: Options,
    dev: Any = None,
    features: str | ParserFeatures | None = None,
    head_rules: HeadRules | str | PathLike[str] | None = None,
) -> Parser:
    """`options` are for build and check. The tagger and the chunker take only their seed."""
    options.check()
    if options.algorithm not in (None, "maxent"):
        raise TaggerError("a parser adds up the logarithms of probabilities, so its algorithm is maxent. Leave it out.")
    options = options._replace(algorithm="maxent")
    learner, chosen, rules = options.learner(True, None), _features(features), _head_rules(head_rules)
    held_out = None if dev is None else checked_trees(dev)
    derivations = [found for tree in checked_trees(data) if (found := derivation_of(tree, chosen.hidden)).words]
    if not any(each.labels for each in derivations):
        raise TaggerError("the trees hold no words to learn from. Give trees such as (TOP (S (NP (PRP We)) ...)).")
    states = States(derivations, chosen, rules)
    symbols, labels = states.symbols, states.labels
    jobs: list[Callable[[], Any]] = [
        partial(_decision, states, symbols.build, states.build, labels.ids, tuple(labels.vocabulary), options),
        partial(_chunker, derivations, options.seed),
        partial(_tagger, derivations, options.seed),
        partial(_decision, states, symbols.check, states.check, states.completes, CHECK_OUTCOMES, options),
    ]
    build, chunker, tagger, check = map_in_threads(lambda job: job(), jobs, options.threads)
    search = Search(int(options.beam)) if options.beam else Search()
    parser = Parser(tagger, chunker, build, check, chosen, rules, search)
    record = {
        "algorithm": learner.algorithm,
        "optimizer": learner.optimizer,
        "sentences": len(derivations),
        "tokens": tagger.record["tokens"],
        "dev": None if held_out is None else parser.evaluate(held_out, threads=options.threads).f1,
        "seed": int(options.seed),
    }
    return replace(parser, record=record)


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


def _tagger(derivations: Sequence[Derivation], seed: int) -> Model:
    return train(
        Corpus.of([(each.words, each.tags) for each in derivations], task="pos"), seed=seed, iterations=_EPOCHS
    )


def _chunker(derivations: Sequence[Derivation], seed: int) -> Model:
    pairs, tags = [(each.words, each.chunks) for each in derivations], [each.tags for each in derivations]
    return train(Corpus.of(pairs, task="chunk", pos=tags), seed=seed, iterations=_EPOCHS)


def _decision(
    states: States, program: Templates, rows: Array, gold: Ids, outcomes: tuple[str, ...], options: Options
) -> Decision:
    offsets, ids = states.index(program, rows)
    counts, places = np.bincount(ids), first_places(ids)
    cutoff = min(_CUTOFF, counts.max()) if options.cutoff is None else options.cutoff
    kept = by_falling_count(counts)[: min(np.count_nonzero(counts >= cutoff), MOST_WEIGHTS // padded(len(outcomes)))]
    if not len(kept):
        raise TaggerError(f"no feature occurs {cutoff} times or more. Lower --cutoff, or give more trees.")
    new_ids = np.full(len(counts), -1)
    new_ids[kept] = np.arange(len(kept))
    events = with_features(Events(offsets, ids, np.empty(0, np.float32), gold, offsets), new_ids)
    del ids
    legal = np.ones((len(outcomes) + 2, len(outcomes)), np.bool_)
    problem = Problem(events, len(kept), legal, feature_counts=counts[kept]).token_by_token()
    learner, settings = options.learner(True, None), options.settings
    if learner.optimizer == "adagrad":
        settings = settings._replace(iterations=settings.iterations or _EPOCHS)
    solution = deque(learner.learn(problem, settings), maxlen=1)[0].solution()
    weights = Weights.from_dense(
        solution.weights, lambda which: states.names(program, rows, places[kept[which]]), solution.negligible
    )
    values = rounded(weights.values) if solution.negligible else weights.values
    return Decision(outcomes, replace(weights, values=values), _TEMPERATURES[str(learner.optimizer)])
