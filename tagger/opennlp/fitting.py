"""From events to a classifier, with OpenNLP's indexing and the options that give its weights."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from tagger.engine.learners import gis, owlqn, perceptron
from tagger.engine.learners.likelihood import Likelihood
from tagger.engine.learners.problem import Problem, with_features
from tagger.engine.options import Options
from tagger.engine.weights import Weights
from tagger.kernels.learn.events import Events
from tagger.opennlp import classifier, params
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.params import Params
from tagger.support.arrays import Array, Floats
from tagger.support.errors import TaggerError
from tagger.support.threads import default_threads
from tagger.tasks.tokens.examples import MOST_WEIGHTS, by_falling_count
from tagger.text.strings import Strings

_LEAST_QN_GAIN = 1e-4


def fit(events: Events, names: Callable[[Array], Strings], outcomes: Sequence[str], params: Params) -> Classifier:
    """Train a classifier on events, as OpenNLP does with these parameters.

    `events.labels` index `outcomes`, in any order. `names` spells feature ids. `events.sequences` is not read.
    """
    seen, firsts = np.unique(events.labels, return_index=True)
    if len(seen) < 2:
        found = f"only the outcome {outcomes[seen[0]]!r}" if len(seen) else "no events"
        raise TaggerError(f"the training data has {found}, and a model needs two outcomes. Give more varied data.")
    order = seen[np.argsort(firsts)]
    numbers = np.zeros(len(outcomes), np.int32)
    numbers[order] = np.arange(len(order))
    problem, kept = _indexed(events._replace(labels=numbers[events.labels]), len(order), params.cutoff)
    kind, train = _TRAINERS[params.algorithm]
    weights = train(problem, params, lambda ids: names(kept[ids]))
    return Classifier(kind, tuple(outcomes[i] for i in order), replace(weights, values=weights.values.astype(float)))


def _indexed(events: Events, outcome_count: int, cutoff: int) -> tuple[Problem, Array]:
    """Drop rare features, and the events that had no others. Returns the problem, and each feature's old id."""
    counts = np.bincount(events.features)
    kept = by_falling_count(counts)[: np.count_nonzero(counts >= max(cutoff, 1))]
    if not len(kept):
        raise TaggerError(f"no feature occurs {cutoff} times or more. Give more data, or lower Cutoff in -params.")
    new_ids = np.full(len(counts), -1)
    new_ids[kept] = np.arange(len(kept))
    events = with_features(events, new_ids)
    left = np.flatnonzero(np.diff(events.offsets))
    events = events._replace(offsets=np.append(events.offsets[left], events.offsets[-1]), labels=events.labels[left])
    legal = np.ones((outcome_count + 2, outcome_count), bool)
    problem = Problem(events, len(kept), legal, feature_counts=counts[kept]).token_by_token()
    if len(kept) * problem.width > MOST_WEIGHTS:
        raise TaggerError(f"{len(kept):,} features times {outcome_count:,} outcomes are too many. Raise Cutoff.")
    return problem, kept


def _gis(problem: Problem, params: Params, names: Callable[[Array], Strings]) -> Weights:
    options = Options(iterations=params.iterations, threads=params.threads)
    unseen = params.smoothing_observation if params.smoothing else 0.0
    variance = params.gaussian_smoothing_sigma if params.gaussian_smoothing else None
    steps = gis.learn(replace(problem, dtype=np.float64), options, params.ll_threshold, unseen, variance)
    return Weights.from_dense(deque(steps, maxlen=1)[0].solution().weights, names)


def _quasi_newton(problem: Problem, params: Params, names: Callable[[Array], Strings]) -> Weights:
    likelihood = Likelihood(problem, problem.all_cells(), params.threads or default_threads())
    l1, l2, previous = float(params.l1_cost), float(params.l2_cost), math.inf
    steps = owlqn.minimise(likelihood, likelihood.size, problem.dtype, l1, l2, params.num_of_updates)
    for point, objective in islice(steps, min(params.iterations, params.max_fct_eval)):  # noqa: B007
        if previous - objective < _LEAST_QN_GAIN * previous:
            break
        previous = objective
    return Weights.from_dense(likelihood.solution(point * math.sqrt(1 + l2) if l1 else point).weights, names)


def _perceptron(problem: Problem, params: Params, names: Callable[[Array], Strings]) -> Weights:
    shrinking = 1 - params.step_size_decrease
    return perceptron.in_corpus_order(
        problem, params.iterations, params.tolerance, shrinking, params.use_average, names
    )


def _naive_bayes(problem: Problem, params: Params, names: Callable[[Array], Strings]) -> Weights:
    """Count each feature with each outcome.

    Counts of zero are stored too, since an outcome without a count would get no term at all.
    """
    counts: Floats = problem.observed()[:, : problem.label_count]
    rows, width = counts.shape
    outcomes = np.tile(np.arange(width, dtype=np.uint16), rows)
    return Weights(names(np.arange(rows)), np.arange(rows + 1) * width, outcomes, counts.ravel())


_TRAINERS = {
    params.MAXENT: (classifier.GIS, _gis),
    params.MAXENT_QN: (classifier.QN, _quasi_newton),
    params.PERCEPTRON: (classifier.PERCEPTRON, _perceptron),
    params.NAIVEBAYES: (classifier.NAIVE_BAYES, _naive_bayes),
}
