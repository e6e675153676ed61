"""What goes beyond one gold label per token: sentence weights, unknown labels, and an earlier model's scores.

Kernels take None in place of a `Supervision`, and are then compiled without any of this.
"""

from typing import NamedTuple

from tagger.kernels.decode.posteriors import Lattice, posteriors
from tagger.kernels.jit import inline, subroutine
from tagger.kernels.simd import LANES, load, store
from tagger.support.arrays import Floats, Ids


class Supervision(NamedTuple):
    """One thread's sentence weights, label sets and base scores. A gold label from L on stands for a set of labels."""

    weights: Floats  # [tokens]: that of the token's sentence.
    masks: Floats  # [L + sets, W]: 0 for the labels that a gold label allows, and -inf for the rest.
    base: Floats  # [tokens, W], or empty: scores that the learned ones are added to.
    spare: Lattice


@inline
def add_base(supervision: Supervision, start: int, end: int, scores: Floats) -> None:
    for t in range(end - start if len(supervision.base) else 0):
        for column in range(0, scores.shape[1], LANES):
            store(scores, t, column, load(scores, t, column) + load(supervision.base, start + t, column))


@inline
def is_plain(supervision: Supervision, start: int, gold: Ids) -> bool:
    plain = supervision.weights[start] == 1
    for label in gold:
        plain &= label < len(supervision.spare.pairs)
    return bool(plain)


@subroutine
def supervised_residuals(
    transitions: Floats, lattice: Lattice, gold: Ids, floor: float, supervision: Supervision, weight: float
) -> float:
    """`residuals` for weight (log Z - log Z'), where Z' sums only over the labellings that the gold allows."""
    spare, width, loss = supervision.spare, lattice.scores.shape[1], 0.0
    for constrained in range(2):
        for t in range(len(gold)):
            for column in range(0, width, LANES):
                score = load(lattice.scores, t, column)
                store(
                    spare.scores, t, column, score + load(supervision.masks, gold[t], column) if constrained else score
                )
        scale = -weight if constrained else weight
        loss += scale * posteriors(transitions, spare, len(gold), 0.0 if constrained else floor)
        for t in range(len(gold)):
            for column in range(0, width, LANES):
                part = load(spare.marginals, t, column) * scale
                store(lattice.marginals, t, column, part + load(lattice.marginals, t, column) if constrained else part)
        _move_pairs(spare, scale, lattice)
    return loss


@inline
def _move_pairs(source: Lattice, scale: float, target: Lattice) -> None:
    for i in range(len(source.touched)):
        if source.touched[i]:
            source.touched[i], target.touched[i] = False, True
            for column in range(0, source.pairs.shape[1], LANES):
                store(target.pairs, i, column, load(target.pairs, i, column) + load(source.pairs, i, column) * scale)
                store(source.pairs, i, column, 0)
