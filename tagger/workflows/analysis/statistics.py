"""How far scores and confidences can be trusted."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tagger.support.arrays import Flags, Floats, Offsets
from tagger.workflows.analysis.matching import Matching

RESAMPLES = 1000
BINS = 10


def bootstrap(matching: Matching, unit_offsets: Offsets) -> Floats:
    """[types + 1, 3, 2]: the 95% intervals of precision, recall and F1, for each type and then for all.

    Units, which are stretches of tokens, are drawn with replacement. A draw with nothing to divide by is left out.
    """
    types, units, random = len(matching.gold.types), len(unit_offsets) - 1, np.random.default_rng(0)
    sides = matching.gold, matching.predicted, matching.gold.take(matching.is_found)
    rows = np.concatenate([number * types + side.type_ids for number, side in enumerate(sides)])
    columns = np.concatenate([unit_offsets.searchsorted(side.starts, side="right") - 1 for side in sides])
    per_unit = csr_array((np.ones(len(rows)), (rows, columns)), shape=(3 * types, units))
    draws = (np.bincount(random.integers(units, size=units), minlength=units) for _ in range(RESAMPLES))
    counts = np.array([per_unit @ times for times in draws]).reshape(RESAMPLES, 3, types)
    gold, predicted, correct = np.concatenate([counts, counts.sum(axis=2, keepdims=True)], axis=2).transpose(1, 2, 0)
    with np.errstate(invalid="ignore"):
        fractions = np.stack([correct / predicted, correct / gold, 2 * correct / (gold + predicted)], axis=1)
    fractions[np.isnan(fractions).all(axis=2)] = 0
    return np.moveaxis(np.nanquantile(fractions, [0.025, 0.975], axis=2), 0, 2)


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
