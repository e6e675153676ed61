"""Trains a parser's four models: two taggers, and two classifiers of states by the same learners."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import chain
from os import PathLike
from time import perf_counter

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.engine.learners.problem import Problem, Solution, with_features
from tagger.engine.options import Options
from tagger.engine.rarity import long_passages, rare_features
from tagger.engine.weights import Weights
from tagger.kernels.learn.events import Events
from tagger.kernels.parse.contexts import Templates
from tagger.support.arrays import Array, Ids, offsets_of
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError
from tagger.tasks.families import refuse_unused
from tagger.tasks.tokens.examples import affordable, frequent
from tagger.tasks.tokens.model import Model
from tagger.tasks.tokens.trainer import TokenData, train_tagger
from tagger.tasks.training.iterating import Callback, iterate
from tagger.tasks.training.options import choose_learner
from tagger.tasks.trees.decoder import CHECK_OUTCOMES, Decision, Search
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.model import Parser
from tagger.tasks.trees.oracle import Derivation, derivation_of
from tagger.tasks.trees.quotes import has_penn_quotes
from tagger.tasks.trees.sets import NAMED_SETS, ParserFeatures
from tagger.tasks.trees.states import States, first_places
from tagger.tasks.trees.trees import checked_trees

# The constants were chosen on a development split of the Penn Treebank's sample.
_CUTOFF, _EPOCHS, _AMPLE_TOKENS = 2, 8, 40_000
_ADAGRAD_TEMPERATURE = 2.5


def train_parser(
    data: object, task: str, dev: object, features: object, options: Options, callback: Callback
) -> Parser:
    """The `options` are for build and check. `dev` and `callback` follow the iterations of build."""
    started, chosen, rules = perf_counter(), _features(features), _head_rules(options.head_rules)
    refuse_unused(task, {"select": options.select, "weighting": options.weighting})
    if options.algorithm not in (None, "maxent"):
        raise TaggerError("a parser adds up logarithms of probabilities, so its algorithm is maxent. Leave it out.")
    held_out = None if dev is None else checked_trees(dev)
    with collector_paused():
        derivations = [derivation_of(tree, chosen.hidden) for tree in checked_trees(data)]
    derivations = [each for each in derivations if each.words]
    if not any(each.labels for each in derivations):
        raise TaggerError("the trees hold no words to learn from. Give trees such as (S (NP (PRP It)) (VP (VBZ is))).")
    chosen = replace(chosen, penn_quotes=has_penn_quotes({word for each in derivations for word in each.words}))
    sizes = {"sentences": len(derivations), "tokens": sum(len(each.words) for each in derivations)}
    epochs = _EPOCHS if sizes["tokens"] >= _AMPLE_TOKENS else None  # With less, the learner's own number costs little.
    learner, temperature = choose_learner(options._replace(algorithm="maxent")), 1.0
    if learner.optimizer == "adagrad":
        options, temperature = options._replace(iterations=options.iterations or epochs), _ADAGRAD_TEMPERATURE
    states, search = States(derivations, chosen, rules), Search(int(options.beam or Search.beam))
    for_taggers = Options(iterations=epochs, seed=options.seed, threads=1)

    def train_check() -> Decision:
        problem, weights_of = _problem(states, states.symbols.check, states.check, states.completes, 2, options.cutoff)
        *_, last = learner.learn(problem, options)
        return Decision(CHECK_OUTCOMES, weights_of(last.solution()), temperature)

    def parser_of(solution: Solution) -> Parser:
        build = Decision(tuple(labels.vocabulary), weights_of(solution), temperature)
        return Parser(tagger.result(), chunker.result(), build, check.result(), chosen, rules, search)

    pool = ThreadPoolExecutor(options.workers)  # Beside this thread, which learns build and reports its progress.
    try:
        chunker, tagger = (pool.submit(job, derivations, for_taggers) for job in (_chunker, _tagger))
        check, labels = pool.submit(train_check), states.labels
        if options.workers == 1:
            wait([check])
        program, count = states.symbols.build, len(labels.vocabulary)
        problem, weights_of = _problem(states, program, states.build, labels.ids, count, options.cutoff)
        best, record = iterate(learner, problem, options, parser_of, held_out, callback, sizes, started)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return replace(best, record=record)


def _features(given: object) -> ParserFeatures:
    if isinstance(given, ParserFeatures):
        return given
    if not isinstance(name := given or "parse", str) or name not in NAMED_SETS:
        raise TaggerError("the task parse has its own features. Leave out --features, or choose opennlp.")
    return NAMED_SETS[name]


def _head_rules(given: object) -> HeadRules:
    if isinstance(given, str | PathLike):
        return HeadRules.read(given)
    if not isinstance(given, HeadRules | None):
        raise TaggerError(f"head_rules takes the path of a file, not {type(given).__name__}.")
    return given or HeadRules.english()


def _tagger(derivations: Sequence[Derivation], options: Options) -> Model:
    corpus = _corpus(derivations, "pos", [each.tags for each in derivations])
    return train_tagger(TokenData(corpus, None), None, None, options, None, tolerant=False)


def _chunker(derivations: Sequence[Derivation], options: Options) -> Model:
    corpus = _corpus(derivations, "chunk", [each.chunks for each in derivations])
    corpus = replace(corpus, columns={"pos": _column([each.tags for each in derivations])})
    # There are many kinds of chunk. Two labels for each and a cutoff take a third of the time and space.
    options = options._replace(cutoff=_CUTOFF if options.iterations else None)
    return train_tagger(TokenData(corpus, None, inner_scheme="iob2"), None, None, options, None, tolerant=False)


def _corpus(derivations: Sequence[Derivation], task: str, labels: Sequence[Sequence[str]]) -> Corpus:
    """Build a corpus of the trees' words. `Corpus.of` would take a treebank's rare labels for typing errors."""
    return Corpus(
        words=_column([each.words for each in derivations]),
        labels=_column(labels),
        sentence_offsets=offsets_of(map(len, labels)),
        document_offsets=np.arange(len(labels) + 1),
        task=task,
    )


def _column(sentences: Sequence[Sequence[str]]) -> Column:
    return Column.of(list(chain.from_iterable(sentences)))


def _problem(
    states: States, program: Templates, rows: Array, gold: Ids, outcomes: int, cutoff: int | None
) -> tuple[Problem, Callable[[Solution], Weights]]:
    """Pose the problem of these states' `gold` outcomes, with a function that names a solution's weights."""
    offsets, ids = states.index(program, rows)
    counts, places = np.bincount(ids), first_places(ids)
    cutoff = min(_CUTOFF, counts.max()) if cutoff is None else cutoff
    kept = affordable(frequent(counts, cutoff), outcomes)
    new_ids = np.full(len(counts), -1)
    new_ids[kept] = np.arange(len(kept))
    events = with_features(Events(offsets, ids, np.empty(0, np.float32), gold, offsets), new_ids)

    is_rare = rare_features(events, len(kept), long_passages(len(gold)))

    def weights_of(solution: Solution) -> Weights:
        return solution.kept_weights(lambda which: states.names(program, rows, places[kept[which]]), is_rare)

    legal = np.ones((outcomes + 2, outcomes), np.bool_)
    return Problem(events, len(kept), legal, feature_counts=counts[kept]).token_by_token(), weights_of
