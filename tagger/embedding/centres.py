"""k-means over the directions of vectors."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from tagger.kernels.rows import highest
from tagger.support.arrays import Array, Floats
from tagger.support.threads import map_in_threads

FITTED_ROWS = 20_000  # The most frequent words place the centres. Rarer ones only join the nearest.
_ROUNDS = 10
_CHUNK_ROWS = 2048


def centres_of(points: Floats, sizes: Sequence[int], seed: int = 0, threads: int | None = None) -> list[Floats]:
    """Find k-means centres for each size: that many, or fewer if there are few points."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    def centres(size: int) -> Floats:
        means = KMeans(min(size, len(points)), init="random", n_init=1, max_iter=_ROUNDS, random_state=seed)
        with threadpool_limits(1, "openmp"):  # Sums, and so centres, would depend on the number of threads.
            found: Floats = means.fit(points).cluster_centers_
        return found

    with threadpool_limits(1, "blas"), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return map_in_threads(centres, sizes, threads)


def nearest_centres(
    matrix: Floats, rows: Array, levels: Sequence[Floats], counts: Sequence[int], threads: int | None
) -> list[Array]:
    """For each level, [rows, count]: the centres that are nearest to the direction of each of these rows."""
    scorers = [partial(_nearness, centres) for centres in levels]
    return best_by(scorers, counts, matrix, rows, threads)


def best_by(
    scorers: Sequence[Callable[[Floats], Floats]],
    counts: Sequence[int],
    matrix: Floats,
    rows: Array,
    threads: int | None,
) -> list[Array]:
    """For each scorer, [rows, count]: the columns in which it scores each row's direction highest."""

    def best(chunk: Array) -> list[Array]:
        points, found = directions(matrix[chunk]), [np.empty((len(chunk), count), np.int32) for count in counts]
        for scorer, chosen in zip(scorers, found, strict=True):
            highest(scorer(points), chosen)
        return found

    with threadpool_limits(1):
        parts = map_in_threads(best, np.split(rows, range(_CHUNK_ROWS, len(rows), _CHUNK_ROWS)), threads)
    return list(map(np.concatenate, zip(*parts, strict=True)))


def _nearness(centres: Floats, points: Floats) -> Floats:
    nearness: Floats = points @ centres.T - (centres**2).sum(axis=1) / 2
    return nearness


def directions(matrix: Floats) -> Floats:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    scaled: Floats = matrix / np.where(lengths > 0, lengths, 1)
    return scaled
