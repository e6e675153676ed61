"""A short cut to the optimum that L-BFGS seeks. Where documents have words of their own, it takes a few passes."""

import numpy as np

from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Iteration, Problem, Solution
from tagger.kernels.learn.dual import Dual, dual_epoch, prepare_dual
from tagger.support.threads import stop_if_abandoned

MOST_LABELS = 3  # With more, an event's own problem costs as much as L-BFGS would.
_EPOCHS = 25
_GAP = 0.02  # The share of the objective by which it may exceed its minimum.
_TRIAL_EPOCHS, _LEAST_PROGRESS = 4, 0.7  # Give up unless so many epochs shrink the gap to this share.


def solved(problem: Problem, l2: float, seed: int) -> Learner | None:
    """A learner whose only iteration is the optimum. None if that is slow in coming, as when like texts disagree."""
    events, count, random = problem.events, problem.label_count, np.random.default_rng(seed)
    weights, rates = np.zeros((2, problem.feature_count, count), np.float32)
    beliefs, stiffness = np.zeros((2, len(events.labels), count))
    dual, gaps = Dual(weights, rates, beliefs, stiffness, np.zeros((4, count))), list[float]()
    prepare_dual(events, 1 / (2 * l2), dual)
    for epoch in range(_EPOCHS):
        stop_if_abandoned()
        loss, gap = dual_epoch(events, random.permutation(len(beliefs)), dual)
        objective = loss + l2 * float(np.square(weights).sum())
        if gap < _GAP * objective:
            return _finished(Iteration(1, objective, lambda: Solution(weights)))
        gaps.append(min([gap, *gaps]))
        if epoch >= _TRIAL_EPOCHS and not gaps[-1] < _LEAST_PROGRESS * gaps[epoch - _TRIAL_EPOCHS]:
            break
    return None


def _finished(last: Iteration) -> Learner:
    return Learner("maxent", "dual", lambda *_: iter([last]), {})
