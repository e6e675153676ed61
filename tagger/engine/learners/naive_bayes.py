"""Multinomial naive Bayes."""

from collections.abc import Iterator

import numpy as np

from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Iteration, Problem, Solution
from tagger.engine.options import Options

SMOOTHING = 0.05


def learn(problem: Problem, options: Options) -> Iterator[Iteration]:
    """w[f, y] = log((count[f, y] + a) / (count[y] + a F)), beside the log of each label's share of the tokens."""
    table, smoothing = problem.observed(), options.smoothing or SMOOTHING
    counts = table[:, : problem.label_count]
    totals = counts.sum(0, dtype=np.float64) + smoothing * problem.feature_count
    counts += smoothing
    counts /= totals
    np.log(counts, out=counts)
    labelled = np.bincount(problem.events.labels, minlength=problem.label_count).clip(SMOOTHING)
    yield Iteration(1, None, lambda: Solution(table, prior=np.log(labelled / labelled.sum()).astype(problem.dtype)))


def learn_sparsely(problem: Problem, options: Options) -> Iterator[Iteration]:
    """Learn weights only for the pairs of feature and label that were seen, which suits many labels.

    p(f | y) is the mean of count[f, y] / count[y] and 1 / F, where counts are of events and ignore values.

    An unseen pair is then as likely in every label, so it needs no weight: w[f, y] = log(1 + F count[f, y] / count[y]).
    All labels are equally likely beforehand. The solution's weights are a SciPy csr_array.
    """
    from scipy.sparse import csr_array

    offsets, features, _, labels, _ = problem.events
    events, size = len(labels), problem.feature_count
    has = csr_array((np.ones(len(features), np.float32), features.view(np.int32), offsets), (events, size))
    owns = csr_array((np.ones(events, np.float32), (labels, np.arange(events))), (problem.label_count, events))
    table = (owns @ has).T.tocsr()
    totals = np.bincount(labels, np.diff(offsets))
    table.data = np.log1p(size * table.data / totals[table.indices]).astype(np.float16).astype(np.float32)
    yield Iteration(1, None, lambda: Solution(table))


_DENSE = Learner(
    "naive-bayes",
    None,
    learn,
    grid={"cutoff": (1, 2, 5)},
    options=(),
    temperatures=(20.0, 9.0),
    document_grid={"weighting": (None, "presence"), "cutoff": (1, 2, 5)},
    suited_values="counts",
    rank=40,
)
LEARNERS = [_DENSE]
SPARSE = _DENSE._replace(learn=learn_sparsely, document_grid=None)  # For documents with the weighting "unit".
