"""k-means over the directions of vectors."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tagger.arrays import Array, Floats
from tagger.kernels.nearest import highest
from tagger.threads import map_in_threads

FITTED_ROWS = 20_000  # The most frequent words place the centres. Rarer ones only join the nearest.
_ROUNDS = 10
_CHUNK_ROWS = 2048


def centres_of(points: Floats, sizes: Sequence[int], seed: int = 0, threads: int | None = None) -> list[Floats]:
    """For each size, that many centres, or fewer if there are few points."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    def centres(size: int) -> Any:
        means = KMeans(min(size, len(points)), init="random", n_init=1, max_iter=_ROUNDS, random_state=seed)
        with threadpool_limits(1, "openmp"):  # Sums, and so centres, would depend on the number of threads.
            return means.fit(points).cluster_centers_

    with threadpool_limits(1, "blas"), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return map_in_threads(centres, sizes, threads)


def nearest_centres(
    matrix: Floats, rows: Array, levels: Sequence[Floats], counts: Sequence[int], threads: int | None
) -> list[Array]:
    """For each level, [rows, count]: the centres that are nearest to the direction of each of these rows."""

    def nearest(chunk: Array) -> list[Array]:
        points, found = directions(matrix[chunk]), [np.empty((len(chunk), count), np.int32) for count in counts]
        for centres, chosen in zip(levels, found, strict=True):
            highest(points @ centres.T - (centres**2).sum(axis=1) / 2, chosen)
        return found

    with threadpool_limits(1):
        parts = map_in_threads(nearest, np.split(rows, range(_CHUNK_ROWS, len(rows), _CHUNK_ROWS)), threads)
    return list(map(np.concatenate, zip(*parts, strict=True)))


def directions(matrix: Array) -> Any:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)
