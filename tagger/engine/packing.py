"""Weights to and from the compact arrays of a model file."""

from collections.abc import Mapping

import numpy as np

from tagger.engine.weights import Weights
from tagger.support.arrays import Array, offsets_of
from tagger.text.strings import Strings, code_points, text_of

LARGEST_WEIGHT = 1e15  # Far above any real weight, and low enough that no sum overflows.


def pack(weights: Weights) -> dict[str, Array]:
    chars, starts, ends = weights.names.packed()
    with np.errstate(over="ignore"):
        halved = weights.values.astype(np.float16)
    arrays = {
        "names": np.frombuffer(text_of(chars).encode("utf-8", "surrogatepass"), np.uint8),
        "name_lengths": _narrowed(ends - starts),
        "row_lengths": _narrowed(np.diff(weights.offsets)),
        "outcomes": _narrowed(weights.outcomes),
        "values": halved if weights.values.dtype == np.float32 and (halved == weights.values).all() else weights.values,
        "transitions": weights.transitions,
        "prior": weights.prior,
    }
    return {name: array for name, array in arrays.items() if array is not None}


def unpack(arrays: Mapping[str, Array], outcome_count: int) -> Weights:
    """Kernels check no bounds, so this checks everything. Raises ValueError or KeyError."""
    names, name_lengths, row_lengths, outcomes = (
        _counts(arrays, name) for name in ("names", "name_lengths", "row_lengths", "outcomes")
    )
    if max(len(name_lengths), len(row_lengths)) > len(names) + 1:  # Only one name can be empty.
        raise ValueError("it has more features than names")
    chars = code_points(names.tobytes().decode("utf-8", "surrogatepass"))
    bounds, offsets = offsets_of(name_lengths), offsets_of(row_lengths)
    if len(bounds) != len(offsets) or bounds[-1] != len(chars) or offsets[-1] != len(outcomes):
        raise ValueError("its arrays disagree in length")
    if outcomes.max(initial=0) >= outcome_count:
        raise ValueError("a weight is for a label that it lacks")
    dtype = np.float64 if arrays["values"].dtype == np.float64 else np.float32
    shapes = {"values": outcomes.shape, "transitions": (outcome_count, outcome_count), "prior": (outcome_count,)}
    numbers = {name: _numbers(arrays, name, shape, dtype) for name, shape in shapes.items() if name in arrays}
    weights = Weights(Strings(chars, bounds[:-1], bounds[1:]), offsets, outcomes.astype(np.uint16), **numbers)
    weights.check_rows()
    return weights


def _narrowed(counts: Array) -> Array:
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def _counts(arrays: Mapping[str, Array], name: str) -> Array:
    if arrays[name].ndim != 1 or arrays[name].dtype.kind != "u" or arrays[name].itemsize > 4:
        raise ValueError(f"{name} is not a list of counts")
    return arrays[name]


def _numbers(arrays: Mapping[str, Array], name: str, shape: tuple[int, ...], dtype: type) -> Array:
    if arrays[name].shape != shape or arrays[name].dtype.kind != "f":
        raise ValueError(f"{name} has the wrong shape or type")
    numbers: Array = np.ascontiguousarray(arrays[name], dtype)
    if not np.abs(numbers).max(initial=0) <= LARGEST_WEIGHT:
        raise ValueError(f"{name} holds a number that is not a weight")
    return numbers
