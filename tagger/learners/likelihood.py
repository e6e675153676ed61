"""The negative log-likelihood of the whole corpus, and its gradient, as functions of the trainable weights."""

import numpy as np

from tagger.arrays import Array, Floats
from tagger.engine.weights import transition_matrix
from tagger.kernels.gradient import add_gradient
from tagger.kernels.posteriors import new_lattice, refresh_factors
from tagger.learners.problem import Problem, Solution, legal_part
from tagger.threads import map_in_threads

_TOKENS_PER_THREAD = 5000  # Fewer do not pay for a thread.
_GRADIENT_BYTES = 1 << 30  # Each thread sums into a table of its own.


class Likelihood:
    """The parameters are the weights at `cells` of the flattened table, then those of the legal transitions."""

    def __init__(self, problem: Problem, cells: Array, threads: int) -> None:
        self._problem, self._cells = problem, cells
        self._weights = problem.new_table()
        self._transitions = transition_matrix(problem.legal, problem.dtype)
        self._pairs = np.flatnonzero(np.isfinite(self._transitions[: problem.label_count]) & problem.is_chain)
        self.size = len(cells) + len(self._pairs)
        sequences = problem.events.sequences
        threads = max(1, min(threads, sequences[-1] // _TOKENS_PER_THREAD, _GRADIENT_BYTES // self._weights.nbytes))
        self._shares = np.searchsorted(sequences, np.linspace(0, sequences[-1], threads + 1)).tolist()
        self._gradients = [problem.new_table() for _ in range(threads)]
        shape = (problem.longest, problem.label_count, problem.width, problem.dtype)
        self._lattices = [new_lattice(*shape) for _ in range(threads)]

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        self._place(point)
        threads = len(self._lattices)
        losses, gradients = zip(*map_in_threads(self._share, range(threads), threads), strict=True)
        return sum(losses), sum(gradients[1:], gradients[0])

    def solution(self, point: Floats) -> Solution:
        self._place(point)
        return Solution(self._weights, legal_part(self._transitions, self._problem))

    def _place(self, point: Floats) -> None:
        self._weights.ravel()[self._cells] = point[: len(self._cells)]
        self._transitions.ravel()[self._pairs] = point[len(self._cells) : self.size]

    def _share(self, thread: int) -> tuple[float, Floats]:
        lattice, gradient = self._lattices[thread], self._gradients[thread]
        refresh_factors(self._transitions, lattice.factors)
        gradient.fill(0)
        lattice.pairs.fill(0)
        first, end = self._shares[thread : thread + 2]
        loss = add_gradient(self._problem.events, first, end, self._weights, self._transitions, lattice, gradient)
        return loss, np.concatenate([gradient.take(self._cells), lattice.pairs.take(self._pairs)])
