"""The negative log-likelihood of one thread's shard of a corpus, and its gradient."""

import math
from typing import NamedTuple

import numpy as np

from tagger.kernels.decode.posteriors import EXACT, Lattice
from tagger.kernels.jit import inline, kernel
from tagger.kernels.learn.events import value_at
from tagger.kernels.learn.residuals import sequence_residuals
from tagger.kernels.learn.shards import Prefixes, Shard
from tagger.kernels.learn.supervision import Supervision
from tagger.kernels.rows import copy_rows
from tagger.kernels.simd import LANES, exp, lane_max, lane_sum, load, maximum, store
from tagger.support.arrays import Floats, Ids


class Parameters(NamedTuple):
    """Weights, or their gradient, in the forms that a shard reads."""

    rows: Floats  # For its prefixes.
    flat: Floats  # For its terms.


@kernel
def add_gradient(
    shard: Shard,
    weights: Parameters,
    gradient: Parameters,
    transitions: Floats,
    lattice: Lattice | None,
    supervision: Supervision | None,
) -> float:
    """The transitions' gradient goes to lattice.pairs. Without a lattice, each event is classified on its own."""
    terms, scores, slots, loss = shard.terms, shard.scores, shard.slots, 0.0
    for block in range(len(shard.blocks) - 1):
        first, end = shard.sequences[shard.blocks[block]], shard.sequences[shard.blocks[block + 1]]
        first_term, end_term = np.uint64(terms.offsets[block]), np.uint64(terms.offsets[block + 1])
        for row in range(end - first):
            store(scores, row, scores.shape[1] - LANES, 0)  # The weights may lack the last label's column.
        for column in range(0, weights.rows.shape[1], LANES):
            _sum_rows(shard.prefixes, first, end - first, column, weights.rows, shard.sums, scores)
        for k in range(first_term, end_term):
            slots[terms.slots[k]] += weights.flat[terms.parameters[k]] * value_at(terms.values, k)
        if lattice is None:
            loss += _event_residuals(scores, shard.labels[first:end], shard.blank)
        else:
            loss += _chain_residuals(shard, block, transitions, lattice, supervision)
        for k in range(first_term, end_term):
            gradient.flat[terms.parameters[k]] += slots[terms.slots[k]] * value_at(terms.values, k)
        for column in range(0, weights.rows.shape[1], LANES):
            _spread_rows(shard.prefixes, first, end - first, column, scores, shard.owed, gradient.rows)
    return loss


@inline
def _sum_rows(
    prefixes: Prefixes, first: int, count: int, column: int, weights: Floats, sums: Floats, out: Floats
) -> None:
    """sums[d] is the sum of the first d rows of the latest event."""
    for event in range(first, first + count):
        depth = np.int64(prefixes.shared[event])
        total = load(sums, depth, 0)
        for k in range(np.uint64(prefixes.offsets[event]), np.uint64(prefixes.offsets[event + 1])):
            total += load(weights, prefixes.rows[k], column) * value_at(prefixes.values, k)
            depth += 1
            store(sums, depth, 0, total)
        store(out, event - first, column, total)


@inline
def _spread_rows(
    prefixes: Prefixes, first: int, count: int, column: int, residuals: Floats, owed: Floats, table: Floats
) -> None:
    """Backwards: owed[d] is what later events have yet to add to the first d rows of this one."""
    for event in range(first + count - 1, first - 1, -1):
        start, end, total = prefixes.offsets[event], prefixes.offsets[event + 1], load(residuals, event - first, column)
        depth = prefixes.shared[event] + end - start
        for k in range(end - 1, start - 1, -1):
            row = prefixes.rows[np.uint64(k)]
            total += load(owed, depth, 0)
            store(owed, depth, 0, 0)
            store(table, row, column, load(table, row, column) + total * value_at(prefixes.values, k))
            depth -= 1
        store(owed, depth, 0, load(owed, depth, 0) + total)


@inline
def _chain_residuals(
    shard: Shard, block: int, transitions: Floats, lattice: Lattice, supervision: Supervision | None
) -> float:
    """Turn the block's scores into marginals less 1 for the gold label, and return the loss."""
    first, loss = shard.sequences[shard.blocks[block]], 0.0
    for sequence in range(shard.blocks[block], shard.blocks[block + 1]):
        start, end = shard.sequences[sequence], shard.sequences[sequence + 1]
        scores = shard.scores[start - first : end - first]
        copy_rows(scores, lattice.scores, len(scores))
        loss += sequence_residuals(
            transitions, lattice, shard.labels[start:end], EXACT, supervision, shard.first + start
        )
        copy_rows(lattice.marginals, scores, len(scores))
    return loss


@inline
def _event_residuals(scores: Floats, gold: Ids, blank: Floats) -> float:
    """Turn scores into probabilities less 1 for the gold label, and return the loss.

    Each step is a loop of its own, so that the processor can overlap events.
    """
    width, loss, product = scores.shape[1], 0.0, 1.0
    for row in range(len(gold)):
        top = load(scores, row, 0) + load(blank, 0, 0)
        for column in range(LANES, width, LANES):
            top = maximum(top, load(scores, row, column) + load(blank, 0, column))
        loss += np.float64(lane_max(top)) - scores[row, gold[row]]
        for column in range(0, width, LANES):
            store(scores, row, column, load(scores, row, column) + load(blank, 0, column) - lane_max(top))
    for column in range(0, width, LANES):
        for row in range(len(gold)):
            store(scores, row, column, exp(load(scores, row, column)))
    for row in range(len(gold)):
        total = load(scores, row, 0)
        for column in range(LANES, width, LANES):
            total += load(scores, row, column)
        product *= lane_sum(total)  # At most W to the power of B: one logarithm does for the block.
        for column in range(0, width, LANES):
            store(scores, row, column, load(scores, row, column) * (1 / lane_sum(total)))
    for row in range(len(gold)):
        scores[row, gold[row]] -= 1
    return float(loss + math.log(product))
