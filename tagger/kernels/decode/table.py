"""A model's weights, laid out for look-up by feature key."""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.features.program import record
from tagger.kernels.hashing import EMPTY, find_from, home
from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import LANES, load, prefetch, store, value_in_line
from tagger.support.arrays import Array, Floats, Hashes, Offsets

ROW = record(key="u8", blocks="u8")  # A range: its start in the low half, its end in the high half.
BUCKET = 4  # Rows to a cache line. A search starts at a line's first, so it can test all four without a branch.
DENSE_WIDTH = 64
_SPILLED = np.uint64(1 << 63)  # On a bucket's first row: some of its keys lie beyond it.
_HALF = np.uint64(32)


class WeightTable(NamedTuple):
    """Weights by feature key. Up to DENSE_WIDTH labels, a feature has one block of them, and `columns` is empty.

    Beyond, it has a block for each group of LANES labels in which it has a weight. Block 0 is all zeros.
    """

    rows: Array  # A hash table.
    columns: Array  # [blocks]: each block's first label.
    blocks: Floats


@inline
def _bucket(rows: Array, key: Any) -> Any:
    return home(len(rows), key) & ~np.uint64(BUCKET - 1)


@kernel
def fill_table(keys: Hashes, offsets: Offsets, labels: Array, weights: Floats, table: WeightTable) -> None:
    """Fill the table from sparse rows of weights. Blocks are fewest if each row's labels ascend."""
    rows, columns, blocks = table
    size, width = 1, blocks.shape[1]
    for feature in range(len(keys)):
        prefetch(rows, _bucket(rows, keys[min(feature + 16, len(keys) - 1)]), 0)
        first = size
        for k in range(offsets[feature], offsets[feature + 1]):
            column = labels[k] - labels[k] % LANES if len(columns) else 0
            if size == first or (len(columns) and columns[size - 1] != column):
                size += 1
            if len(columns):
                columns[size - 1] = column
            if labels[k] == width and not len(columns):
                for group in range(0, width, LANES):
                    store(blocks, size - 1, group, load(blocks, size - 1, group) - weights[k])
            else:
                blocks[size - 1, labels[k] - column] += weights[k]
        if size > first:
            bucket = _bucket(rows, keys[feature])
            place = find_from(rows, keys[feature], bucket)
            rows[place].key = keys[feature]
            rows[place].blocks = rows[place].blocks & _SPILLED | np.uint64(first | size << 32)
            if place - bucket >= BUCKET:
                rows[bucket].blocks |= _SPILLED


@inline
def add_features(table: WeightTable, targets: Array, keys: Hashes, size: int, out: Floats) -> None:
    """out[targets[k]] += the weights of keys[k]. Three passes, each asking for the memory that the next will read."""
    rows, columns, blocks = table
    for k in range(size):
        prefetch(rows, _bucket(rows, keys[k]), 0)
    for k in range(size):
        keys[k] = _look_up(rows, keys[k])
        prefetch(blocks, np.uint32(keys[k]), 0)
    if len(columns):
        for k in range(size):
            row = targets[k]
            for block in range(np.uint32(keys[k]), np.uint32((keys[k] & ~_SPILLED) >> _HALF)):
                store(out, row, columns[block], load(out, row, columns[block]) + load(blocks, block, 0))
    else:
        for column in range(0, blocks.shape[1], LANES):
            for k in range(size):
                row = targets[k]
                store(out, row, column, load(out, row, column) + load(blocks, np.uint32(keys[k]), column))


@inline
def _look_up(rows: Array, key: Any) -> Any:
    place = _bucket(rows, key)
    found = value_in_line(rows, place, key)
    if rows[place].blocks & _SPILLED and found == EMPTY:
        return rows[find_from(rows, key, place)].blocks
    return found
