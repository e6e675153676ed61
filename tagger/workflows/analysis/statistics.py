"""How far scores and confidences can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tagger.support.arrays import Flags, Floats, Offsets
from tagger.workflows.analysis.matching import Matching

RESAMPLES = 1000
BINS = 10
_STEPS = 10_000  # Thresholds have four decimals, so that the one that is shown is the one that was scored.
_WANTED = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995)  # Precisions.


def bootstrap(matching: Matching, unit_offsets: Offsets) -> Floats:
    """[types + 1, 3, 2]: the 95% intervals of precision, recall and F1, for each type and then for all."""
    return intervals_of(resampled(matching, unit_offsets, matching.gold.types))


def resampled(matching: Matching, unit_offsets: Offsets, names: Sequence[str]) -> Floats:
    """[names + 1, 3, RESAMPLES]: precision, recall and F1 in each draw, for each type named and then for all types.

    Units, which are stretches of tokens, are drawn with replacement. Every call makes the same draws, so two results
    are paired. A draw with nothing to divide by gives NaN, unless all do: that score is 0.
    """
    types, units, random = len(names) + 1, len(unit_offsets) - 1, np.random.default_rng(0)
    numbers = {name: number for number, name in enumerate(names)}
    places = np.array([numbers.get(name, len(names)) for name in matching.gold.types], np.int64)
    sides = matching.gold, matching.predicted, matching.gold.take(matching.is_found)
    rows = np.concatenate([number * types + places[side.type_ids] for number, side in enumerate(sides)])
    columns = np.concatenate([unit_offsets.searchsorted(side.starts, side="right") - 1 for side in sides])
    per_unit = csr_array((np.ones(len(rows)), (rows, columns)), shape=(3 * types, units))
    draws = (np.bincount(random.integers(units, size=units), minlength=units) for _ in range(RESAMPLES))
    counts = np.array([per_unit @ times for times in draws]).reshape(RESAMPLES, 3, types)
    counts[:, :, -1] = counts.sum(axis=2)
    gold, predicted, correct = counts.transpose(1, 2, 0)
    with np.errstate(invalid="ignore"):
        fractions: Floats = np.stack([correct / predicted, correct / gold, 2 * correct / (gold + predicted)], axis=1)
    fractions[np.isnan(fractions).all(axis=2)] = 0
    return fractions


def intervals_of(draws: Floats) -> Floats:
    """The middle 95% along the last axis, as its two ends. NaN is left out."""
    return np.moveaxis(np.nanquantile(draws, [0.025, 0.975], axis=-1), 0, -1)


class Point(NamedTuple):
    """The scores that a threshold gives, and the number of spans that it keeps."""

    threshold: float
    precision: float
    recall: float
    kept: int


@dataclass(frozen=True)
class PrecisionRecall:
    """The precision-recall curve: a `Point` for each threshold that changes the result, from the lowest."""

    points: list[Point]

    @classmethod
    def of(cls, confidences: Floats, matching: Matching, lowest: float) -> "PrecisionRecall":
        order = np.argsort(confidences)
        thresholds = np.unique(np.maximum(np.floor(confidences.astype(float) * _STEPS) / _STEPS, lowest))
        dropped = confidences[order].searchsorted(thresholds.astype(confidences.dtype))  # As the decoder compares.
        kept, right = len(order) - dropped, np.cumsum(matching.is_right[order][::-1])[::-1][dropped]
        columns = thresholds, right / kept, right / max(1, len(matching.gold)), kept
        return cls(list(map(Point, *(column.tolist() for column in columns))))

    def at_precision(self, wanted: float) -> Point | None:
        """The point with the most recall of those that reach a precision, from 0 to 1. None if none does."""
        return next((point for point in self.points if point.precision >= wanted), None)

    @property
    def landmarks(self) -> list[Point]:
        """The points that first reach some round precisions, of those that take a higher threshold."""
        return sorted({point for point in map(self.at_precision, _WANTED) if point and point != self.points[0]})


class Bin(NamedTuple):
    number: int
    size: int
    confidence: float  # The mean.
    accuracy: float


@dataclass(frozen=True)
class Calibration:
    bins: list[Bin]  # Of equal width in confidence, without the empty ones.

    @classmethod
    def of(cls, confidences: Floats, is_right: Flags) -> "Calibration":
        numbers = np.minimum((confidences * BINS).astype(int), BINS - 1)
        members = {number: numbers == number for number in np.unique(numbers).tolist()}
        return cls(
            [
                Bin(number, int(inside.sum()), float(confidences[inside].mean()), float(is_right[inside].mean()))
                for number, inside in members.items()
            ]
        )

    @property
    def error(self) -> float:
        """The expected calibration error."""
        gaps = sum(each.size * abs(each.confidence - each.accuracy) for each in self.bins)
        return gaps / max(1, sum(each.size for each in self.bins))
