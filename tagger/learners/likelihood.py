"""The negative log-likelihood of the whole corpus, and its gradient, as functions of the trainable weights."""

from functools import partial

import numpy as np

from tagger.arrays import Array, Floats
from tagger.engine.weights import transition_matrix
from tagger.kernels.cells import collect, place
from tagger.kernels.gradient import add_gradient
from tagger.kernels.posteriors import new_lattice, refresh_factors
from tagger.kernels.vectors import row_width, zeros
from tagger.learners.problem import Problem, Solution, legal_part
from tagger.threads import map_in_threads

_TOKENS_PER_THREAD = 5000  # Fewer do not pay for a thread.
_GRADIENT_BYTES = 1 << 30  # Each thread sums into a table of its own.


def useful_threads(threads: int, tokens: int, table: Floats) -> int:
    return max(1, min(threads, tokens // _TOKENS_PER_THREAD, _GRADIENT_BYTES // max(table.nbytes, 1)))


class Likelihood:
    """The parameters are the weights at `cells` of the flattened table, then those of the legal transitions."""

    def __init__(self, problem: Problem, cells: Array, threads: int) -> None:
        self._problem, self._cells = problem, cells
        self._features, self._labels = (part.astype(np.uint32) for part in np.divmod(cells, problem.width))
        width = problem.width if problem.base else row_width(problem.label_count)  # A base adds to every score.
        table = partial(zeros, problem.feature_count, width, problem.dtype)
        self._weights = table()
        self._transitions = transition_matrix(problem.legal, problem.dtype, problem.first_transitions)
        self._pairs = np.flatnonzero(np.isfinite(self._transitions[: problem.label_count]) & problem.is_chain)
        self._first_pairs = self._transitions.take(self._pairs)
        self.size = len(cells) + len(self._pairs)
        sequences = problem.events.sequences
        threads = useful_threads(threads, sequences[-1], self._weights)
        self._shares = np.searchsorted(sequences, np.linspace(0, sequences[-1], threads + 1)).tolist()
        self._row_shares = np.searchsorted(self._features, np.linspace(0, problem.feature_count, threads + 1)).tolist()
        self._gradients = [table() for _ in range(threads)]
        shape = (problem.longest, problem.label_count, problem.width, problem.dtype)
        self._lattices = [new_lattice(*shape) for _ in range(threads)]
        self._guides = problem.guides(self._lattices)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        threads = range(len(self._lattices))
        self._transitions.ravel()[self._pairs] = self._first_pairs + point[len(self._cells) :]
        map_in_threads(partial(self._place, point), threads, len(threads))
        losses, gradients = zip(*map_in_threads(self._share, threads, len(threads)), strict=True)
        return sum(losses), sum(gradients[1:], gradients[0])

    def solution(self, point: Floats) -> Solution:
        weights, transitions = self._problem.new_table(), self._transitions.copy()
        weights.ravel()[self._cells], transitions.ravel()[self._pairs] = np.split(point, [len(self._cells)])
        transitions.ravel()[self._pairs] += self._first_pairs
        return Solution(weights, legal_part(transitions, self._problem))

    def _place(self, point: Floats, thread: int) -> None:
        first, end = self._row_shares[thread : thread + 2]
        place(point, self._features, self._labels, first, end, self._weights)

    def _share(self, thread: int) -> tuple[float, Floats]:
        lattice, table = self._lattices[thread], self._gradients[thread]
        refresh_factors(self._transitions, lattice.factors)
        lattice.pairs.fill(0)
        first, end = self._shares[thread : thread + 2]
        events, guide = self._problem.events, self._guides[thread]
        loss = add_gradient(events, first, end, self._weights, self._transitions, lattice, table, guide)
        collect(table, self._features, self._labels, gradient := np.empty(self.size, table.dtype))
        gradient[len(self._cells) :] = lattice.pairs.take(self._pairs)
        return loss, gradient
