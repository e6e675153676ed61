"""Expected counts for maximum entropy with many labels, where most features have weights for only a few.

Events with the same wide features share base[y] = exp(the sum of those features' weights). An event's other features
give sums s[y] for the few labels that they touch, so Z = sum(base) + the sum over those of base[y] (exp(s[y]) - 1).
"""

import math
from typing import NamedTuple

from tagger.kernels.jit import inline, kernel
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Array, Floats


class Grouped(NamedTuple):
    wide: Events  # A row for each group.
    narrow: Events  # Its sequences are the groups.
    counts: Floats  # How often each event occurs.
    starts: Array  # [F + 1]: each feature's parameters,
    labels: Array  # and the label of each.


class Scratch(NamedTuple):
    """Each has a place for every label, and `touched` has one more."""

    logs: Floats
    base: Floats
    sums: Floats
    excess: Floats  # What the group's events give a label beyond their shares of its base.
    touched: Array
    last_event: Array  # The last to touch each label. It starts at -1.


@kernel
def add_expectations(data: Grouped, weights: Floats, scratch: Scratch, expected: Floats) -> float:
    """Add each parameter's expected count, and return the negative log-likelihood."""
    wide, narrow, counts, starts, labels = data
    logs, base, sums, excess, touched, last_event = scratch
    loss = 0.0
    for group in range(len(narrow.sequences) - 1):
        base_total, shares = _start_group(data, weights, scratch, group), 0.0
        for event in range(narrow.sequences[group], narrow.sequences[group + 1]):
            size, gold = 0, narrow.labels[event]
            for k in range(narrow.offsets[event], narrow.offsets[event + 1]):
                for cell in range(starts[narrow.features[k]], starts[narrow.features[k] + 1]):
                    label = labels[cell]
                    touched[size] = label
                    size += last_event[label] != event
                    last_event[label] = event
                    sums[label] += weights[cell]
            total, gold_score = base_total, logs[gold] + sums[gold]
            for place in range(size):
                label = touched[place]
                sums[label] = math.exp(logs[label] + sums[label])
                total += sums[label] - base[label]
            share = counts[event] / total
            loss, shares = loss + counts[event] * (math.log(total) - gold_score), shares + share
            for k in range(narrow.offsets[event], narrow.offsets[event + 1]):
                for cell in range(starts[narrow.features[k]], starts[narrow.features[k] + 1]):
                    expected[cell] += share * sums[labels[cell]]
            for place in range(size):
                label = touched[place]
                excess[label] += share * (sums[label] - base[label])
                sums[label] = 0
        for k in range(wide.offsets[group], wide.offsets[group + 1]):
            for cell in range(starts[wide.features[k]], starts[wide.features[k] + 1]):
                expected[cell] += shares * base[labels[cell]] + excess[labels[cell]]
    return loss


@inline
def _start_group(data: Grouped, weights: Floats, scratch: Scratch, group: int) -> float:
    """Fill `base` and its logarithms, and return its sum."""
    wide, logs, total = data.wide, scratch.logs, 0.0
    for label in range(len(logs)):
        logs[label] = scratch.excess[label] = 0
    for k in range(wide.offsets[group], wide.offsets[group + 1]):
        for cell in range(data.starts[wide.features[k]], data.starts[wide.features[k] + 1]):
            logs[data.labels[cell]] += weights[cell]
    for label in range(len(logs)):
        scratch.base[label] = math.exp(logs[label])
        total += scratch.base[label]
    return total
