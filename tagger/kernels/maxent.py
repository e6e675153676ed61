"""The negative log-likelihood of a classifier, and its gradient, when most features have weights for few labels.

A table with a row for every feature would outgrow the cache. So only features with many weights have a row, and each
other weight is added straight from the parameters to the score that it belongs to. Events are sorted by their rows,
so that neighbours begin alike and share that part of the work.
"""

import math
from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Ids, Offsets
from tagger.kernels.events import Events
from tagger.kernels.jit import inline, kernel
from tagger.kernels.vectors import LANES, exp, lane_max, lane_sum, load, maximum, store


class Terms(NamedTuple):
    """The weights that have no row, for each block of events."""

    offsets: Offsets  # [blocks + 1]
    parameters: Array  # uint32
    slots: Array  # uint16: places in the block's flattened scores.


class Paths(NamedTuple):
    """Each event's rows: the first `shared` of those of the event before it, then its own."""

    shared: Ids
    offsets: Offsets  # [events + 1]
    rows: Array  # uint32


class Share(NamedTuple):
    """One thread's events, and its workspace for a block of B of them."""

    labels: Ids
    paths: Paths
    terms: Terms
    scores: Floats  # [B, W]
    slots: Floats  # [B * W]: the same memory.
    blank: Floats  # [1, W]: 0 for a label, -inf for padding.
    sums: Floats  # [longest path + 1, LANES]
    owed: Floats  # The same.


@kernel
def list_terms(
    events: Events, order: Array, starts: Offsets, labels: Array, size: int, width: int, terms: Terms
) -> None:
    """Feature f has the parameters from starts[f] to starts[f + 1], and parameter k is for labels[k]."""
    offsets, done = events.offsets, 0
    for block in range(len(terms.offsets) - 1):
        first, place, has_more = block * size, 0, True
        while has_more:  # Events take turns, so that no addition waits for the one before it.
            has_more = False
            for row in range(min(size, len(order) - first)):
                event = order[first + row]
                if offsets[event] + place < offsets[event + 1]:
                    feature, has_more = events.features[offsets[event] + place], True
                    for k in range(starts[feature], starts[feature + 1]):
                        terms.parameters[done], terms.slots[done] = k, row * width + labels[k]
                        done += 1
            place += 1
        terms.offsets[block + 1] = done


@kernel
def list_paths(events: Events, order: Array, size: int, paths: Paths) -> None:
    """Of the events in `order`, in blocks of `size`."""
    offsets, features, done, before, limit = events.offsets, events.features, 0, 0, 0
    for place in range(len(order)):
        start, end, shared = offsets[order[place]], offsets[order[place] + 1], 0
        limit = min(limit, end - start) if place % size else 0
        while shared < limit and features[start + shared] == features[before + shared]:
            shared += 1
        for k in range(start + shared, end):
            paths.rows[done] = features[k]
            done += 1
        paths.shared[place], paths.offsets[place + 1], before, limit = shared, done, start, end - start


@kernel
def add_event_gradient(share: Share, weights: Floats, point: Floats, table: Floats, gradient: Floats) -> float:
    """Paths index `weights` and their gradient, `table`. Terms index `point` and its `gradient`."""
    terms, scores, slots, loss = share.terms, share.scores, share.slots, 0.0
    for number in range(len(terms.offsets) - 1):
        first = number * len(scores)
        count = min(len(scores), len(share.labels) - first)
        start, end = np.uint64(terms.offsets[number]), np.uint64(terms.offsets[number + 1])
        for row in range(count):
            store(scores, row, scores.shape[1] - LANES, 0)  # The weights may lack the last label's column.
        for column in range(0, weights.shape[1], LANES):
            _sum_paths(share.paths, first, count, column, weights, share.sums, scores)
        for k in range(start, end):
            slots[terms.slots[k]] += point[terms.parameters[k]]
        loss += _residuals(scores, share.labels[first : first + count], share.blank)
        for k in range(start, end):
            gradient[terms.parameters[k]] += slots[terms.slots[k]]
        for column in range(0, weights.shape[1], LANES):
            _spread_paths(share.paths, first, count, column, scores, share.owed, table)
    return loss


@inline
def _sum_paths(paths: Paths, first: int, count: int, column: int, weights: Floats, sums: Floats, out: Floats) -> None:
    """sums[d] is the sum of the first d rows of the latest path."""
    for event in range(first, first + count):
        depth = np.int64(paths.shared[event])
        total = load(sums, depth, 0)
        for k in range(np.uint64(paths.offsets[event]), np.uint64(paths.offsets[event + 1])):
            total += load(weights, paths.rows[k], column)
            depth += 1
            store(sums, depth, 0, total)
        store(out, event - first, column, total)


@inline
def _spread_paths(
    paths: Paths, first: int, count: int, column: int, residuals: Floats, owed: Floats, table: Floats
) -> None:
    """Backwards: owed[d] is what later events have yet to add to the first d rows of the path."""
    for event in range(first + count - 1, first - 1, -1):
        start, end, total = paths.offsets[event], paths.offsets[event + 1], load(residuals, event - first, column)
        depth = paths.shared[event] + end - start
        for k in range(end - 1, start - 1, -1):
            row = paths.rows[np.uint64(k)]
            total += load(owed, depth, 0)
            store(owed, depth, 0, 0)
            store(table, row, column, load(table, row, column) + total)
            depth -= 1
        store(owed, depth, 0, load(owed, depth, 0) + total)


@inline
def _residuals(scores: Floats, gold: Ids, blank: Floats) -> float:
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
