"""`Likelihood` for tokens taken one by one, which is several times quicker when few pairs have a weight."""

from functools import partial
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tagger.arrays import Array, Floats, offsets_of
from tagger.kernels.cells import collect, place
from tagger.kernels.events import Events
from tagger.kernels.maxent import Paths, Share, Terms, add_event_gradient, list_paths, list_terms
from tagger.kernels.vectors import LANES, row_width, zeros
from tagger.learners.likelihood import Likelihood, useful_threads
from tagger.learners.problem import Problem, Solution, with_features
from tagger.threads import map_in_threads

_BLOCK_SCORES = 2048  # They stay in the nearest cache.
_BYTES_PER_TERM = 64  # A weight added alone costs as much as this much of a row,
_RARE, _RARE_COST = 100, 4  # and a row costs more if its feature is too rare to keep it in the cache.
_SORTED_BY = 16  # Features of each event.


def likelihood_of(problem: Problem, cells: Array, threads: int) -> "Likelihood | EventLikelihood":
    is_general = problem.is_chain or len(problem.events.values) or problem.is_guided
    return (Likelihood if is_general else EventLikelihood)(problem, cells, threads)


class EventLikelihood:
    """The parameters are the weights at `cells` of the flattened table, which hold every pair that was seen."""

    def __init__(self, problem: Problem, cells: Array, threads: int) -> None:
        self._problem, self._cells, self.size = problem, cells, len(cells)
        features, labels = (part.astype(np.uint32) for part in np.divmod(cells, problem.width))
        sizes, width = np.bincount(features, minlength=problem.feature_count), row_width(problem.label_count)
        row_bytes = width * np.dtype(problem.dtype).itemsize
        has_row = sizes * _BYTES_PER_TERM > row_bytes * np.where(problem.counts < _RARE, _RARE_COST, 1)
        self._in_rows = np.flatnonzero(has_row[features])
        self._places = (np.cumsum(has_row) - 1).astype(np.uint32)[features[self._in_rows]], labels[self._in_rows]
        self._weights = zeros(int(has_row.sum()), width, problem.dtype)
        tokens = len(problem.events.labels)
        bounds = np.linspace(0, tokens, useful_threads(threads, tokens, self._weights) + 1, dtype=int).tolist()
        prepare = partial(self._share, has_row, offsets_of(sizes), labels)
        self._shares = map_in_threads(prepare, list(pairwise(bounds)), threads)
        self._tables = [zeros(len(self._weights), width, problem.dtype) for _ in self._shares]

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        place(point[self._in_rows], *self._places, 0, len(self._in_rows), self._weights)
        results = map_in_threads(partial(self._evaluate, point), range(len(self._shares)), len(self._shares))
        losses, gradients = zip(*results, strict=True)
        return sum(losses), sum(gradients[1:], gradients[0])

    def solution(self, point: Floats) -> Solution:
        weights = self._problem.new_table()
        weights.ravel()[self._cells] = point
        return Solution(weights)

    def _share(self, has_row: Array, starts: Array, labels: Array, bounds: tuple[int, int]) -> Share:
        problem, (first, end) = self._problem, bounds
        offsets = problem.events.offsets[first : end + 1]
        events = problem.events._replace(
            offsets=offsets - offsets[0],
            features=problem.events.features[offsets[0] : offsets[-1]],
            labels=problem.events.labels[first:end],
        )
        in_rows = with_features(events, np.where(has_row, np.cumsum(has_row) - 1, -1))
        others = with_features(events, np.where(has_row, -1, np.arange(len(has_row))))
        order, size = _sort(in_rows), max(1, _BLOCK_SCORES // problem.width)
        paths = Paths(np.zeros(len(order), np.int32), np.zeros_like(offsets), np.empty_like(in_rows.features))
        list_paths(in_rows, order, size, paths)
        count, blocks = int(np.diff(starts).take(others.features).sum()), -(-len(order) // size)
        terms = Terms(np.zeros(blocks + 1, np.int64), np.empty(count, np.uint32), np.empty(count, np.uint16))
        list_terms(others, order, starts, labels, size, problem.width, terms)
        scores, blank = (zeros(rows, problem.width, problem.dtype) for rows in (size, 1))
        blank[:, problem.label_count :] = -np.inf
        stacks = (zeros(np.diff(offsets).max() + 1, LANES, problem.dtype) for _ in range(2))
        return Share(events.labels[order], paths, terms, scores, scores.ravel(), blank, *stacks)

    def _evaluate(self, point: Floats, thread: int) -> tuple[float, Floats]:
        table, gradient = self._tables[thread], np.zeros_like(point)
        loss = add_event_gradient(self._shares[thread], self._weights, point, table, gradient)
        collect(table, *self._places, from_rows := np.empty(len(self._in_rows), point.dtype))
        gradient[self._in_rows] = from_rows
        return loss, gradient


def _sort(events: Events) -> Array:
    """Put each event's features in order, frequent ones first. Returns the events' order by how they then begin."""
    sizes = np.diff(events.offsets)
    keys = np.repeat(np.arange(len(sizes), dtype=np.uint64) << np.uint64(32), sizes)
    keys |= events.features
    keys.sort()
    events.features[:] = keys
    # A short event's key runs on into the next event, which does no harm: any order gives the right sums.
    padded = np.append(events.features, np.zeros(_SORTED_BY, np.uint32)).astype(">u2")
    return np.argsort(
        sliding_window_view(padded, _SORTED_BY)[events.offsets[:-1]].view(f"S{2 * _SORTED_BY}").ravel(), kind="stable"
    )
