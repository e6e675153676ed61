"""k-means over the directions of vectors."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from tagger.arrays import Array, Floats
from tagger.threads import map_in_threads

_ROUNDS = 10


def centres_of(points: Floats, sizes: Sequence[int], seed: int = 0, threads: int | None = None) -> list[Floats]:
    """For each size, that many centres, or fewer if there are few points."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    def centres(size: int) -> Any:
        means = KMeans(min(size, len(points)), init="random", n_init=1, max_iter=_ROUNDS, random_state=seed)
        with threadpool_limits(1, "openmp"):  # Sums, and so centres, would depend on the number of threads.
            return means.fit(points).cluster_centers_

    with threadpool_limits(1, "blas"), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return map_in_threads(centres, sizes, threads)


def directions(matrix: Array) -> Any:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)
