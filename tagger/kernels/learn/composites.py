"""AdaGrad for labels that are made of parts, such as Case=Nom|Number=Sing. Only the parts have weights.

score[y] = bias[y] + the sum over y's parts p, and the token's features f, of weights[f, p].
"""

from typing import NamedTuple

import numpy as np

from tagger.kernels.jit import kernel
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Array, Floats, Offsets


class Candidates(NamedTuple):
    """Group g has the labels from groups[g] to groups[g + 1]. Label y has parts[offsets[y]:offsets[y + 1]]."""

    groups: Offsets
    offsets: Offsets
    parts: Array


class Tables(NamedTuple):
    weights: Floats  # [F, W]
    squares: Floats  # [F, W]: the sums of squared gradients.
    biases: Floats  # [2, labels]: each bias, and its sum of squares.
    row: Floats  # [W]: a token's scores, and then their gradient.
    chances: Floats  # [labels]
    kept: Array  # [the most features that a token has]


class Steps(NamedTuple):
    rate: float
    damping: float
    margin: float
    settled: float
    dropout: float


@kernel
def composite_epoch(
    events: Events, groups: Array, order: Array, noise: Floats, candidates: Candidates, steps: Steps, tables: Tables
) -> float:
    """Learn from the tokens in `order`, and return the loss. `noise` is uniform, with a power of two for its length."""
    weights, squares, biases, row, chances, kept = tables
    rate, damping, scale = np.float32(steps.rate), np.float32(steps.damping), np.float32(1 / (1 - steps.dropout))
    loss, drawn, width = 0.0, 0, np.uint64(len(row))
    for token in order:
        size = 0
        for cell in range(events.offsets[token], events.offsets[token + 1]):
            drawn += 1
            kept[size] = events.features[cell]
            size += noise[drawn & (len(noise) - 1)] >= steps.dropout
        for part in range(width):
            row[part] = 0
        for place in range(size):
            line = weights[kept[place]]
            for part in range(width):
                row[part] += line[part]

        gold, first, end = events.labels[token], candidates.groups[groups[token]], candidates.groups[groups[token] + 1]
        highest, total = -np.inf, 0.0
        for label in range(first, end):
            score = biases[0, label] + steps.margin * (label != gold)
            for cell in range(candidates.offsets[label], candidates.offsets[label + 1]):
                score += scale * row[candidates.parts[cell]]
            chances[label], highest = score, max(highest, score)
        loss += highest - chances[gold]
        for label in range(first, end):
            chances[label] = np.exp(chances[label] - highest) if chances[label] > highest - 12 else 0
            total += chances[label]
        loss += np.log(total)
        if 1 - chances[gold] / total < steps.settled:
            continue

        for part in range(width):
            row[part] = 0
        for label in range(first, end):
            gradient = chances[label] / total - (label == gold)
            if gradient != 0:
                biases[1, label] += gradient * gradient
                biases[0, label] -= rate * gradient / np.sqrt(biases[1, label] + damping)
                for cell in range(candidates.offsets[label], candidates.offsets[label + 1]):
                    row[candidates.parts[cell]] += gradient
        for place in range(size):
            line, sums = weights[kept[place]], squares[kept[place]]
            for part in range(width):
                sums[part] += row[part] * row[part]
                line[part] -= rate * row[part] / np.sqrt(sums[part] + damping)
    return loss
