"""Names for the array types that modules hand to each other."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from math import prod
from mmap import ACCESS_COPY, mmap
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Ids: TypeAlias = NDArray[np.int32]
Offsets: TypeAlias = NDArray[np.int64]  # Item i of a ragged list is [offsets[i], offsets[i + 1]).
Chars: TypeAlias = NDArray[np.uint32]  # Code points, so that an index is an index into the Python string.
Hashes: TypeAlias = NDArray[np.uint64]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Array: TypeAlias = NDArray[Any]


as_offsets: Callable[[Array], Offsets] = partial(np.ascontiguousarray, dtype=np.int64)


def lazy_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Make zeros that cost memory only where written. NumPy's `zeros` may reuse memory, and then clears it all."""
    return np.ndarray(shape, dtype, mmap(-1, prod(shape) * np.dtype(dtype).itemsize + 1, access=ACCESS_COPY))


def offsets_of(lengths: Iterable[int] | Array) -> Offsets:
    """Turn lengths into the offsets of a ragged list: [2, 3] gives [0, 2, 5]."""
    if isinstance(lengths, np.ndarray):
        return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return np.fromiter(accumulate(lengths, initial=0), np.int64)


def group_offsets(offsets: Offsets, size: int) -> Offsets:
    """Group the items that `offsets` bounds, each group as long as `size` allows and of one item at least."""
    groups = [0]
    while groups[-1] < len(offsets) - 1:
        fitting = int(np.searchsorted(offsets, offsets[groups[-1]] + size, side="right")) - 1
        groups.append(max(fitting, groups[-1] + 1))
    return np.array(groups, np.int64)


def with_room(array: Array, size: int) -> Array:
    """The array, or if it is shorter than `size`, a copy with room to spare."""
    if size <= len(array):
        return array
    grown = np.zeros((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def ranges(starts: Offsets, lengths: Offsets) -> Offsets:
    """Join ranges given by starts and lengths: [5, 9] and [2, 3] give [5, 6, 9, 10, 11]."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def inside(points: Array, starts: Offsets, ends: Offsets) -> Array:
    """Flag the points that lie strictly within one of the ordered ranges from `starts` to `ends`."""
    flags: Array = np.searchsorted(starts, points) > np.searchsorted(ends, points, side="right")
    return flags
