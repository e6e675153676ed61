"""`Likelihood` for lone events with hundreds of labels, in time that grows with the weights, not the labels."""

import numpy as np

from tagger.engine.learners.problem import Problem, Solution, with_features
from tagger.kernels.learn.events import Events
from tagger.kernels.learn.sparse_expectations import Grouped, Scratch, add_expectations
from tagger.support.arrays import Array, Floats, Hashes, offsets_of, ranges

_FEWEST_LABELS = 128
_MOST_FILLED = 1 / 8
_WIDE = 1 / 16  # A feature with weights for this share of the labels is summed once for a group of events.


def suits(problem: Problem, cells: Array) -> bool:
    """Its sums are differences of exponentials, which need float64."""
    is_sparse = (
        problem.label_count >= _FEWEST_LABELS and len(cells) < _MOST_FILLED * problem.feature_count * problem.width
    )
    is_plain = not (problem.is_chain or problem.has_supervision or len(problem.events.values))
    return is_sparse and is_plain and problem.dtype == np.float64


class SparseLikelihood:
    """The parameters are the weights at `cells` of the flattened table, which ascend. `observed` are their counts."""

    def __init__(self, problem: Problem, cells: Array, observed: Floats) -> None:
        self._problem, self._cells, self._observed = problem, cells, observed
        features, labels = np.divmod(cells, problem.width)
        sizes, events = np.bincount(features, minlength=problem.feature_count), problem.events
        is_wide, ids = sizes > _WIDE * problem.label_count, np.arange(problem.feature_count)
        keys = np.random.default_rng(0).integers(1 << 64, size=len(ids) + problem.label_count, dtype=np.uint64)
        _, distinct, counts = np.unique(_sums(events, keys) + keys[len(ids) + events.labels], True, False, True)
        groups = _sums(events, keys[: len(ids)] * is_wide)[distinct]
        order = groups.argsort(kind="stable")
        firsts = np.unique(groups[order], return_index=True)[1]
        wide = with_features(_taken(events, distinct[order[firsts]]), np.where(is_wide, ids, -1))
        narrow = with_features(_taken(events, distinct[order]), np.where(is_wide, -1, ids))
        narrow = narrow._replace(sequences=np.append(firsts, len(order)))
        starts = offsets_of(sizes).astype(np.uint32)
        self._data = Grouped(wide, narrow, counts[order].astype(float), starts, labels.astype(np.uint16))

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        size, gradient = self._problem.label_count, -self._observed
        logs, base, sums, excess = np.zeros((4, size))
        scratch = Scratch(logs, base, sums, excess, np.zeros(size + 1, np.uint16), np.full(size, -1))
        return add_expectations(self._data, point, scratch, gradient), gradient

    def solution(self, point: Floats) -> Solution:
        weights = self._problem.new_table()
        weights.ravel()[self._cells] = point
        return Solution(weights)


def _sums(events: Events, keys: Hashes) -> Hashes:
    """A hash of each event's features, in whichever order they come."""
    return np.diff(np.append(np.uint64(0), keys[events.features].cumsum())[events.offsets])


def _taken(events: Events, chosen: Array) -> Events:
    sizes = np.diff(events.offsets)[chosen]
    features = events.features[ranges(events.offsets[chosen], sizes)]
    return Events(offsets_of(sizes), features, events.values, events.labels[chosen], np.arange(len(chosen) + 1))
