"""Naive Bayes for many labels, with weights only for the pairs of feature and label that were seen."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from tagger.learners.problem import Iteration, Problem, Settings, Solution


def learn(problem: Problem, settings: Settings) -> Iterator[Iteration]:
    """p(f | y) is the mean of count[f, y] / count[y] and 1 / F, where counts are of events and ignore values.

    An unseen pair is then as likely in every label, so it needs no weight: w[f, y] = log(1 + F count[f, y] / count[y]).
    All labels are equally likely beforehand. The solution's weights are a SciPy csr_array.
    """
    offsets, features, _, labels, _ = problem.events
    events, size = len(labels), problem.feature_count
    has = csr_array((np.ones(len(features), np.float32), features.view(np.int32), offsets), (events, size))
    owns = csr_array((np.ones(events, np.float32), (labels, np.arange(events))), (problem.label_count, events))
    table = (owns @ has).T.tocsr()
    totals = np.bincount(labels, np.diff(offsets))
    table.data = np.log1p(size * table.data / totals[table.indices]).astype(np.float16).astype(np.float32)
    yield Iteration(1, None, lambda: Solution(table))
