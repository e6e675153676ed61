"""Trains a categorizer: each document is one event for the learners that label tokens one by one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from tagger.corpora import Column
from tagger.corpora.documents import Documents
from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.labels import LabelSet
from tagger.engine.learners import naive_bayes
from tagger.engine.learners.learner import Learner, all_learners
from tagger.engine.learners.problem import Problem, Solution
from tagger.engine.linear import LinearModel
from tagger.engine.options import Options
from tagger.engine.rarity import COMMON
from tagger.engine.weights import Weights
from tagger.features.bags import Bag
from tagger.features.sets import FeatureSpec, document_features
from tagger.kernels.learn.events import Events
from tagger.kernels.simd import zeros
from tagger.support.arrays import Array, Flags, Floats
from tagger.support.errors import TaggerError
from tagger.tasks.documents import dual
from tagger.tasks.documents.extraction import Extractor
from tagger.tasks.documents.model import Categorizer, softmax
from tagger.tasks.documents.recipes import RECIPES
from tagger.tasks.documents.undetermined import with_undetermined
from tagger.tasks.documents.vocabulary import FeatureRows, Vocabulary
from tagger.tasks.documents.weighting import contrasts, inverse_frequencies, values_of
from tagger.tasks.families import refuse_unused
from tagger.tasks.tokens.calibration import best_temperature
from tagger.tasks.tokens.examples import affordable, frequent
from tagger.tasks.trained import with_linear
from tagger.tasks.training.iterating import Callback, iterate
from tagger.tasks.training.options import check_options, choose_learner, selection_of
from tagger.tasks.training.selection import count_table

_AMPLE_DOCUMENTS, _FOLDS = 100, 5
_SURE_LEAD = 4  # In log odds.
_MANY_LABELS = 10


def train_categorizer(
    data: Any, task: str, dev: Any, features: FeatureSpec | None, options: Options, callback: Callback
) -> Categorizer:
    plan = Plan.of(task, options)
    documents, held_out = Documents.of(data), None if dev is None else Documents.of(dev)
    counted = Counted.of(documents, task, features)
    return calibrated(fit(counted, plan, held_out, callback), documents, counted, plan, held_out)


@dataclass(frozen=True, eq=False)
class Counted:
    """Labelled documents, as rows of counts."""

    task: str
    bag: Bag
    vocabulary: Vocabulary
    rows: FeatureRows
    labels: Column

    @classmethod
    def of(cls, documents: Documents, task: str, features: FeatureSpec | None) -> "Counted":
        if not 2 <= (count := len(documents.labels.vocabulary)) <= MAX_LABELS:
            raise TaggerError(
                f"the data has {count:,} distinct label{'s' * (count > 1)}, and training needs 2 to {MAX_LABELS:,}. "
                "Check which column holds the labels, and name it with --columns."
            )
        if count >= _MANY_LABELS and 2 * (distinct := len(set(documents.texts))) <= count:
            raise TaggerError(
                f"the data has {count:,} distinct labels but only {distinct:,} distinct texts, so they seem swapped. "
                "Give pairs as (text, label), or name a file's columns with --columns."
            )
        bag = document_features(task if features is None else features, {t: r.features for t, r in RECIPES.items()})
        return cls(task, bag, *Vocabulary.learn(Extractor(bag), documents.texts), documents.labels)

    def select(self, documents: Array) -> "Counted":
        return replace(self, rows=self.rows.select(documents), labels=self.labels.take(documents))


@dataclass(frozen=True)
class Plan:
    """The user's options, with the task's recipe for those left open."""

    options: Options
    learner: Learner
    weighting: str

    @property
    def may_take_dual(self) -> bool:
        """Whether only the optimum under an L2 penalty is asked for, and no particular way to it."""
        given = self.options
        is_open = given.optimizer is None and given.iterations is None
        return self.learner.optimizer == "lbfgs" and is_open and not given.l1 and bool(given.l2)

    @property
    def is_sparse(self) -> bool:
        """Whether the learner needs no table with a cell for each feature and label."""
        return self.learner is naive_bayes.SPARSE

    @classmethod
    def of(cls, task: str, options: Options) -> "Plan":
        check_options(options)
        recipe = RECIPES[task]
        algorithm = options.algorithm or ("maxent" if options.optimizer else recipe.algorithm)
        able = dict.fromkeys(each.algorithm for each in all_learners() if each.learns_events)
        if algorithm not in able:
            raise TaggerError(f"{algorithm!r} is no algorithm for documents. Choose from {', '.join(able)}.")
        refuse_unused(task, {"beam": options.beam, "head_rules": options.head_rules})
        optimizer = options.optimizer or ("lbfgs" if algorithm == "maxent" else None)
        learner = choose_learner(options._replace(algorithm=algorithm, optimizer=optimizer))
        if optimizer == "lbfgs":
            options = options._replace(l1=options.l1 or 0, l2=recipe.l2 if options.l2 is None else options.l2)
        if algorithm == "naive-bayes" and (options.weighting or recipe.weighting) == "unit":
            return cls(options, naive_bayes.SPARSE, "unit")
        weighting = options.weighting or ("counts" if learner.suited_values == "counts" else recipe.weighting)
        Bag((), weighting).members()  # Refuses an unknown one.
        return cls(options._replace(smoothing=recipe.smoothing), learner, weighting)


def fit(data: Counted, plan: Plan, held_out: Documents | None = None, callback: Callback = None) -> Categorizer:
    started = perf_counter()
    labels, bag = LabelSet(tuple(data.labels.vocabulary)), replace(data.bag, weighting=plan.weighting)
    chosen, scales = chosen_features(data, plan)
    rows = data.rows._replace(values=values_of(plan.weighting, data.rows.offsets, data.rows.values))
    offsets, features, values = rows.keeping(chosen, len(data.vocabulary))
    values = values * scales[features]
    has_bias = plan.learner.algorithm != "naive-bayes"  # It gives a prior itself.
    typical = np.sqrt(np.mean(values**2)) or np.float32(1)
    if plan.learner.suited_values == "about 1":  # As a token's features have.
        values, scales, typical = values / typical, scales / typical, np.float32(1)
    if has_bias:  # One more feature, which every document has.
        features, values = np.insert(features, offsets[1:], len(chosen)), np.insert(values, offsets[1:], typical)
        offsets = offsets + np.arange(len(offsets))
    events = Events(offsets, features.view(np.uint32), values, data.labels.ids, np.arange(len(offsets)))
    problem = Problem(events, len(chosen) + has_bias, labels.legal).token_by_token()
    is_rare = np.bincount(data.rows.features, minlength=len(data.vocabulary))[chosen] < COMMON

    def model_of(solution: Solution) -> Categorizer:
        if plan.is_sparse:
            weights = Weights.from_sparse(solution.weights, data.vocabulary.names.take(chosen).packed())
            model = Categorizer(data.task, LinearModel(bag, labels, replace(weights, is_rare=is_rare)))
            return with_undetermined(model) if data.task == "language" else model
        dense = zeros(len(chosen), problem.width, problem.dtype)
        np.multiply(solution.weights[: len(chosen), : len(labels)], scales[:, None], out=dense[:, : len(labels)])
        weights = Weights.from_dense(dense, lambda kept: data.vocabulary.names.take(chosen[kept]).packed(), 0, is_rare)
        prior = solution.weights[-1, : len(labels)] * typical if has_bias else solution.prior
        return Categorizer(data.task, LinearModel(bag, labels, replace(weights, prior=prior)))

    sizes = {"documents": len(data.labels)}
    tries_dual = plan.may_take_dual and len(labels) <= dual.MOST_LABELS
    quick = dual.solved(problem, plan.options.l2 or 0, plan.options.seed) if tries_dual else None
    model, record = iterate(quick or plan.learner, problem, plan.options, model_of, held_out, callback, sizes, started)
    return replace(model, record=record | {"features": len(chosen)})


def calibrated(
    model: Categorizer, documents: Documents, data: Counted, plan: Plan, dev: Documents | None
) -> Categorizer:
    """Fit the model's temperature to `dev`. Without it, further models are judged on parts of the data."""
    if dev is None and plan.is_sparse and data.task == "language":  # 1 suits that.
        return model
    if model.record["optimizer"] == "lbfgs":  # The dual will not suit a part of the data either.
        plan = replace(plan, options=plan.options._replace(optimizer="lbfgs"))
    trials = [(model, dev)] if dev is not None else list(_trials(documents, data, plan)) or [(model, documents)]
    verdicts = [_verdicts(judged, gold, plan.options.workers) for judged, gold in trials]
    scores, is_right = map(np.concatenate, zip(*verdicts, strict=True))

    def at(temperature: float) -> tuple[Floats, Flags]:
        return softmax(scores / temperature).max(axis=1), is_right

    # The search starts where the usual lead over the runner-up gives a probability of about 0.98. A few documents
    # cannot pull it far, and may share no word with each other, so then the lead is that of the model's own.
    is_few = dev is None and len(documents) < _AMPLE_DOCUMENTS
    lead = _usual_lead(model.score_table(documents, threads=plan.options.workers) if is_few else scores)
    return with_linear(model, temperature=max(best_temperature(at, lead / _SURE_LEAD or 1.0), 0.001))


def _trials(documents: Documents, data: Counted, plan: Plan) -> Iterator[tuple[Categorizer, Documents]]:
    """Models, each with the documents that were held out from it: one fifth or, of a few, each fifth in turn."""
    folds = stratified_folds(data.labels, _FOLDS, plan.options.seed)
    if len(documents) < _AMPLE_DOCUMENTS:
        has_peers = np.bincount(data.labels.ids)[data.labels.ids] > 1  # So that each model knows every label.
        parts = [(folds == fold) & has_peers for fold in range(_FOLDS)]
    else:
        parts = [folds == 0]
    for is_held in parts:
        rest = data.select(~is_held)
        highest_count = int(np.bincount(rest.rows.features).max(initial=0))
        if is_held.any() and highest_count:
            cutoff = min((plan.options.cutoff or 1) * (_FOLDS - 1) // _FOLDS, highest_count)
            yield fit(rest, replace(plan, options=plan.options._replace(cutoff=cutoff))), documents.select(is_held)


def _verdicts(model: Categorizer, gold: Documents, threads: int) -> tuple[Floats, Flags]:
    """Each document's scores, and whether the best is its label's."""
    scores = model.score_table(gold, threads=threads)
    return scores, model.linear.label_set.public[scores.argmax(axis=1)] == np.array(gold.labels.tolist(), object)


def _usual_lead(scores: Floats) -> float:
    return float(np.median(np.diff(np.sort(scores)[:, -2:]))) if scores.shape[1] > 1 else 0.0


def stratified_folds(labels: Column, count: int, seed: int) -> Array:
    """Each document's fold. Each label's documents are shuffled, and dealt out in turn."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.argsort(shuffled[np.argsort(labels.ids[shuffled], kind="stable")]) % count


def chosen_features(data: Counted, plan: Plan) -> tuple[Array, Floats]:
    """Choose the features that reach `cutoff` documents, pass the selection and fit, and give each a scale."""
    (offsets, features, _), size = data.rows, len(data.vocabulary)
    frequencies = np.bincount(features, minlength=size)
    chosen = frequent(frequencies, plan.options.cutoff)
    if (selection := selection_of(plan.options)) or plan.weighting == "contrast":
        table, totals = count_table(offsets, features, data.labels.ids, np.ones(len(data.labels)), size)
        chosen = selection.best(chosen, table, totals) if selection else chosen
    if not plan.is_sparse:
        chosen = affordable(chosen, len(data.labels.vocabulary))
    if plan.weighting == "contrast":
        return chosen, contrasts(table[chosen]).astype(np.float32)
    if plan.weighting == "tf-idf":
        return chosen, inverse_frequencies(frequencies[chosen], len(data.labels)).astype(np.float32)
    return chosen, np.ones(len(chosen), np.float32)
