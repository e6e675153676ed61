"""Groups sparse rows of unit length by their cosine, and finds the columns that set each group apart."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from tagger.embedding.centres import FITTED_ROWS, centres_of, directions, nearest_centres
from tagger.support.arrays import Array, Floats
from tagger.support.threads import map_in_threads

Rows: TypeAlias = csr_array  # With no empty row.

LINKED_ROWS = 5000  # Linking takes memory by the square of its rows: 200 MB for these.
_SAME = 1 - 1e-5  # A row's cosine with itself, as float32 may give it.
_STARTS = 4
_ROUNDS = 20
_MOST_DIMENSIONS = 100
_CHUNK_CELLS = 1 << 22


def by_k_means(rows: Rows, size: int, seed: int, threads: int | None) -> Array:
    """Each row's group. Sparse rows hardly overlap, so k-means on them stays near its random start.

    The starts therefore come from k-means in the rows' few main dimensions.
    """
    from sklearn.utils.extmath import randomized_svd

    sample = _sample(rows, FITTED_ROWS, seed)
    with threadpool_limits(1):  # Sums would depend on the number of threads.
        left, values, _ = randomized_svd(sample, min(2 * size, _MOST_DIMENSIONS), n_iter=4, random_state=seed)
    points = directions(left * values)
    levels = [centres_of(points, [size], (seed + start) % 2**32)[0] for start in range(_STARTS)]
    starts = nearest_centres(points, np.arange(len(points)), levels, [1] * _STARTS, threads)
    settled = map_in_threads(lambda start: _converged(sample, start[:, 0]), starts, threads)
    groups = max(settled, key=lambda groups: np.linalg.norm(_sums(sample, groups), axis=1).sum())
    return groups if sample is rows else _nearest(rows, _sums(sample, groups))


def by_linking(rows: Rows, size: int, method: str, seed: int) -> Array:
    """Each row's group. Past LINKED_ROWS, a sample is linked, and each row joins the group with the nearest centre."""
    from scipy.cluster.hierarchy import linkage
    from scipy.sparse.csgraph import connected_components

    sample = _sample(rows, LINKED_ROWS, seed)
    count, distances = sample.shape[0], _distances(sample)
    if method == "ward":  # It needs Euclidean distances, which here are in proportion to these roots.
        np.sqrt(distances, out=distances)
    # Counting merges gives `size` groups even where many distances are equal, as cutting at a height would not.
    tree = linkage(distances, method)
    merges = tree[: max(count - size, np.count_nonzero(tree[:, 2] == 0)), :2].astype(np.int64)  # Copies stay together.
    edges = (merges.ravel(), np.repeat(count + np.arange(len(merges)), 2))
    forest = csr_array((np.ones(merges.size), edges), (count + len(merges),) * 2)
    groups: Array = connected_components(forest, directed=False)[1][:count]
    return groups if sample is rows else _nearest(rows, _sums(sample, groups))


def distinctive_columns(rows: Rows, groups: Array, count: int) -> list[Array]:
    """For each group, up to `count` columns by p log(p / q): p is their mean in it, and q in all rows.

    The ratio keeps out words that are common everywhere. The only group has its columns of highest mean.
    """
    sums, sizes = _sums(rows, groups), np.bincount(groups)
    overall, found = sums.sum(axis=0) / len(groups), []
    for own, size in zip(sums, sizes.tolist(), strict=True):
        present = np.flatnonzero(own)
        means = own[present] / size
        merits = means * np.log(means / overall[present]) if len(sums) > 1 else means
        best = np.argsort(-merits, kind="stable")[:count]
        found.append(present[best[merits[best] > 0]])
    return found


def _converged(rows: Rows, groups: Array) -> Array:
    """Run k-means from these groups: move each row to the nearest centre, until none moves."""
    for _ in range(_ROUNDS):
        before, groups = groups, _nearest(rows, _sums(rows, groups))
        if np.array_equal(before, groups):
            break
    return groups


def _sums(rows: Rows, groups: Array) -> Floats:
    members = csr_array((np.ones(len(groups), rows.dtype), (groups, np.arange(len(groups)))))
    sums: Floats = (members @ rows).toarray()
    return sums


def _nearest(rows: Rows, centres: Floats) -> Array:
    columns, step = np.ascontiguousarray(directions(centres).T), _CHUNK_CELLS // len(centres)
    parts = [rows] if rows.shape[0] <= step else (rows[at : at + step] for at in range(0, rows.shape[0], step))
    return np.concatenate([(part @ columns).argmax(axis=1) for part in parts])


def _distances(rows: Rows) -> Floats:
    """1 - cosine for each pair, in SciPy's condensed order."""
    count, done = rows.shape[0], 0
    distances, step = np.empty(count * (count - 1) // 2), max(_CHUNK_CELLS // max(rows.shape), 1)
    for first in range(0, count, step):
        for row, cosines in enumerate(rows[first : first + step].toarray() @ rows[first:].T):
            later = cosines[row + 1 :]
            distances[done : done + len(later)] = np.where(later < _SAME, 1 - later, 0)
            done += len(later)
    return distances


def _sample(rows: Rows, size: int, seed: int) -> Rows:
    count = rows.shape[0]
    return rows if count <= size else rows[np.sort(np.random.default_rng(seed).choice(count, size, replace=False))]
