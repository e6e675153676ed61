"""Weights to and from the compact arrays of a model file."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tagger.engine.tolerance import UNCASED
from tagger.engine.weights import STEP, Weights, joined_names
from tagger.support.arrays import Array, Hashes, offsets_of
from tagger.text.strings import Strings, code_points, text_of

LARGEST_WEIGHT = 1e15  # Far above any real weight, and low enough that no sum overflows.
_IN_VALUES = -128  # In `steps`: the weight is the next of `values`.


def pack(weights: Weights) -> dict[str, Array]:
    """Spelled features come first. The others follow in order of key, which tells nothing about the training data."""
    weights, arrays = weights.concealed(), {}
    spelled, rare = np.flatnonzero(~weights.rare), np.flatnonzero(weights.rare)
    if len(rare):
        keys, is_uncased = weights.keys()[rare], (weights.names.ends > weights.names.starts)[rare]
        order = np.argsort(keys)
        order = order[np.argsort(is_uncased[order], kind="stable")]
        gaps = np.diff(keys[order], prepend=np.uint64(0)).astype("<u8")
        arrays["hash_gaps"] = np.ascontiguousarray(gaps.view(np.uint8).reshape(-1, 8).T)  # High bytes deflate well.
        arrays["hash_sizes"] = np.array([is_uncased.sum(), weights.longest_hashed], np.uint32)
        weights = weights.take(np.append(spelled, rare[order]))
    chars, starts, ends = weights.names.take(slice(len(spelled))).packed()
    outcomes = _narrowed(weights.outcomes)
    arrays |= {
        "names": np.frombuffer(text_of(chars).encode("utf-8", "surrogatepass"), np.uint8),
        "name_lengths": _narrowed(ends - starts),
        "row_lengths": _narrowed(np.diff(weights.offsets)),
        "outcome_gaps": np.diff(outcomes, prepend=outcomes.dtype.type(0)),  # They wrap around.
        **_packed_values(weights.values),
    }
    shared = {"transitions": weights.transitions, "prior": weights.prior}
    return arrays | {name: array for name, array in shared.items() if array is not None}


def _packed_values(values: Array) -> dict[str, Array]:
    arrays = {}
    steps = (values / STEP).clip(-127, 127).astype(np.int8)
    is_other = steps * np.float32(STEP) != values
    if 2 * np.count_nonzero(is_other) < len(values):
        steps[is_other] = _IN_VALUES
        arrays["steps"], values = steps, values[is_other]
    with np.errstate(over="ignore"):
        halved = values.astype(np.float16)
    return arrays | {"values": halved if values.dtype == np.float32 and (halved == values).all() else values}


def unpack(arrays: Mapping[str, Array], outcome_count: int) -> Weights:
    """Kernels check no bounds, so this checks everything. Raises ValueError or KeyError."""
    text, name_lengths, row_lengths = (_counts(arrays, name) for name in ("names", "name_lengths", "row_lengths"))
    if "outcome_gaps" in arrays:
        outcomes = np.cumsum(gaps := _counts(arrays, "outcome_gaps"), dtype=gaps.dtype)
    else:
        outcomes = _counts(arrays, "outcomes")
    hashes = _hashes(arrays["hash_gaps"]) if "hash_gaps" in arrays else np.empty(0, np.uint64)
    if max(len(name_lengths), len(row_lengths) - len(hashes)) > len(text) + 1:  # Only one name can be empty.
        raise ValueError("it has more features than names")
    chars = code_points(text.tobytes().decode("utf-8", "surrogatepass"))
    bounds, offsets = offsets_of(name_lengths), offsets_of(row_lengths)
    if len(bounds) + len(hashes) != len(offsets) or bounds[-1] != len(chars) or offsets[-1] != len(outcomes):
        raise ValueError("its arrays disagree in length")
    if outcomes.max(initial=0) >= outcome_count:
        raise ValueError("a weight is for a label that it lacks")
    dtype = np.float64 if arrays["values"].dtype == np.float64 else np.float32
    shapes = {"transitions": (outcome_count, outcome_count), "prior": (outcome_count,)}
    transitions, prior = (_numbers(arrays, name, shapes[name], dtype) if name in arrays else None for name in shapes)
    names, values = Strings(chars, bounds[:-1], bounds[1:]), _values(arrays, len(outcomes), dtype)
    weights = Weights(names, offsets, outcomes.astype(np.uint16), values, transitions, prior)
    if len(hashes):
        uncased, longest = _counts(arrays, "hash_sizes").tolist()
        weights = _with_hashes(weights, hashes, uncased, longest)
    weights.check_rows()
    return weights


def _hashes(gaps: Array) -> Hashes:
    if gaps.ndim != 2 or len(gaps) != 8 or gaps.dtype != np.uint8:
        raise ValueError("hash_gaps has the wrong shape or type")
    return np.cumsum(np.stack(list(gaps), axis=1).view("<u8").ravel(), dtype=np.uint64)


def _with_hashes(weights: Weights, hashes: Hashes, uncased: int, longest: int) -> Weights:
    """Name the last features, of which the last `uncased` read text without case."""
    if uncased > len(hashes) or not hashes.all():
        raise ValueError("its hashes are not those of features")
    ends = np.repeat(np.array([0, len(UNCASED)], np.int64), [len(hashes) - uncased, uncased])
    return replace(
        weights,
        names=joined_names(weights.names, Strings(code_points(UNCASED), np.zeros_like(ends), ends)),
        is_rare=np.repeat([False, True], [weights.names.size, len(hashes)]),
        hashes=np.append(weights.names.keys(), hashes),
        longest_hashed=longest,
    )


def _values(arrays: Mapping[str, Array], size: int, dtype: type) -> Array:
    if "steps" not in arrays:
        return _numbers(arrays, "values", (size,), dtype)
    if (steps := arrays["steps"]).shape != (size,) or steps.dtype != np.int8:
        raise ValueError("steps has the wrong shape or type")
    others = np.flatnonzero(steps == _IN_VALUES)
    values: Array = np.multiply(steps, STEP, dtype=dtype)
    values[others] = _numbers(arrays, "values", others.shape, dtype)
    return values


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
