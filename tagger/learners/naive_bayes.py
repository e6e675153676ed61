"""Multinomial naive Bayes."""

from collections.abc import Iterator

import numpy as np

from tagger.learners.problem import Iteration, Problem, Settings, Solution

SMOOTHING = 0.05


def learn(problem: Problem, settings: Settings) -> Iterator[Iteration]:
    """w[f, y] = log((count[f, y] + a) / (count[y] + a F)), beside the log of each label's share of the tokens."""
    table, smoothing = problem.observed(), settings.smoothing or SMOOTHING
    counts = table[:, : problem.label_count]
    totals = counts.sum(0, dtype=np.float64) + smoothing * problem.feature_count
    counts += smoothing
    counts /= totals
    np.log(counts, out=counts)
    labelled = np.bincount(problem.events.labels, minlength=problem.label_count).clip(SMOOTHING)
    yield Iteration(1, None, lambda: Solution(table, prior=np.log(labelled / labelled.sum()).astype(problem.dtype)))
