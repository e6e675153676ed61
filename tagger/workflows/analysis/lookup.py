"""A model's weights, found by feature string."""

from collections.abc import Sequence

import numpy as np

from tagger.engine.weights import Weights
from tagger.support.arrays import Floats
from tagger.text.strings import Strings


def numbers_of(weights: Weights, features: Sequence[str]) -> dict[str, int]:
    """The number of each of these features that the model has."""
    keys, wanted = weights.keys(), Strings.of(features).keys()
    found = np.flatnonzero(np.isin(keys, wanted))
    numbers = dict(zip(keys[found].tolist(), found.tolist(), strict=True))
    return {name: numbers[key] for name, key in zip(features, wanted.tolist(), strict=True) if key in numbers}


def row_of(weights: Weights, number: int, outcomes: int) -> Floats:
    """One feature's weight for each outcome."""
    row, held = np.zeros(outcomes), slice(weights.offsets[number], weights.offsets[number + 1])
    row[weights.outcomes[held]] = weights.values[held]
    return row
