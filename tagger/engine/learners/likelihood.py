"""The negative log-likelihood of the whole corpus, and its gradient, as functions of the trainable weights."""

from functools import partial
from itertools import pairwise

import numpy as np

from tagger.engine.learners.problem import Problem, Solution, legal_part
from tagger.engine.learners.shards import Placement, shard_of
from tagger.engine.weights import transition_matrix
from tagger.kernels.decode.posteriors import new_lattice, refresh_factors
from tagger.kernels.learn.cells import collect, place
from tagger.kernels.learn.likelihood import Parameters, add_gradient
from tagger.kernels.simd import row_width, zeros
from tagger.support.arrays import Array, Floats
from tagger.support.threads import map_in_threads

_TOKENS_PER_THREAD = 5000  # Fewer do not pay for a thread.
_GRADIENT_BYTES = 1 << 30  # Each thread sums into a table of its own.


class Likelihood:
    """The parameters are the weights at `cells` of the flattened table, then those of the legal transitions."""

    def __init__(self, problem: Problem, cells: Array, threads: int) -> None:
        self._problem, self._cells = problem, cells
        self._transitions = transition_matrix(problem.legal, problem.dtype, problem.first_transitions)
        is_learned = np.isfinite(self._transitions[: problem.label_count]) & problem.is_chain
        is_learned[np.ix_(problem.is_fixed, problem.is_fixed)] = False
        self._pairs = np.flatnonzero(is_learned)
        self._first_pairs = self._transitions.take(self._pairs)
        self.size = len(cells) + len(self._pairs)

        placement = Placement.of(problem, cells)
        self._in_rows = np.flatnonzero(placement.has_row[placement.features])
        self._places = placement.rows[placement.features[self._in_rows]], placement.labels[self._in_rows]
        new_rows = partial(zeros, int(placement.has_row.sum()), row_width(problem.label_count), problem.dtype)
        self._rows = new_rows()

        sequences, needs_lattice = problem.events.sequences, problem.is_chain or problem.has_supervision
        threads = min(threads, sequences[-1] // _TOKENS_PER_THREAD, _GRADIENT_BYTES // (self._rows.nbytes + 1))
        bounds = np.searchsorted(sequences, np.linspace(0, sequences[-1], max(threads, 1) + 1)).tolist()
        ranges = list(pairwise(bounds))
        self._shards = map_in_threads(partial(shard_of, problem, placement, not needs_lattice), ranges, len(ranges))
        self._row_gradients = [new_rows() for _ in ranges]
        shape = (problem.longest, problem.label_count, problem.width, problem.dtype)
        self._lattices = [new_lattice(*shape) for _ in ranges]
        self._supervisions, self._needs_lattice = problem.supervisions(self._lattices), needs_lattice

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        self._transitions.ravel()[self._pairs] = self._first_pairs + point[len(self._cells) :]
        place(point, self._in_rows, *self._places, self._rows)
        threads = range(len(self._shards))
        losses, gradients = zip(*map_in_threads(partial(self._evaluate, point), threads, len(threads)), strict=True)
        return sum(losses), sum(gradients[1:], gradients[0])

    def solution(self, point: Floats) -> Solution:
        weights, transitions = self._problem.new_table(), self._transitions.copy()
        weights.ravel()[self._cells], pairs = np.split(point, [len(self._cells)])
        transitions.ravel()[self._pairs] = self._first_pairs + pairs
        return Solution(weights, legal_part(transitions, self._problem))

    def _evaluate(self, point: Floats, thread: int) -> tuple[float, Floats]:
        weights, lattice = Parameters(self._rows, point), self._lattices[thread]
        gradient = Parameters(self._row_gradients[thread], np.zeros(self.size, self._rows.dtype))
        if self._needs_lattice:
            refresh_factors(self._transitions, lattice.factors)
            lattice.pairs.fill(0)
        shard, supervision = self._shards[thread], self._supervisions[thread]
        loss = add_gradient(
            shard, weights, gradient, self._transitions, lattice if self._needs_lattice else None, supervision
        )
        collect(gradient.rows, self._in_rows, *self._places, gradient.flat)
        gradient.flat[len(self._cells) :] = lattice.pairs.take(self._pairs)
        return loss, gradient.flat
