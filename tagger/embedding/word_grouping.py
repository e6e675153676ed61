"""Groups word vectors by their direction: by k-means, or into a tree whose paths name the clusters."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from tagger.corpora.column import Column, renumber
from tagger.embedding.centres import FITTED_ROWS, centres_of, directions, nearest_centres
from tagger.embedding.clusters import Clusters
from tagger.embedding.vectors import Vectors
from tagger.support.arrays import Floats, Ids


def k_means(vectors: Vectors, sizes: Sequence[int], seed: int = 0, threads: int | None = None) -> Clusters:
    """A level for each size. If some words differ only in case, as many levels follow in which they are one word."""
    levels = [labels for labels, _ in _partitions(vectors, sizes, seed, threads)]
    lowered = Column.of([word.lower() for word in vectors.words])
    if len(lowered.vocabulary) < len(vectors):
        levels += [labels for labels, _ in _partitions(_merged(vectors, lowered), sizes, seed, threads)]
    return Clusters.of_columns(vectors.words, (list(map(str, labels.tolist())) for labels in levels))


def bit_paths(vectors: Vectors, leaves: int, linkage: str, seed: int = 0, threads: int | None = None) -> Clusters:
    """Cluster words by k-means, link the clusters into a tree, and give each word its path in it.

    Linking takes memory by the square of its points, so those are the centres of k-means and not the words.
    """
    [(labels, centres)] = _partitions(vectors, [leaves], seed, threads)
    paths = _paths(directions(centres), linkage)
    return Clusters.of_paths(vectors.words, [paths[label] for label in labels.tolist()], vectors.counts)


def _merged(vectors: Vectors, forms: Column) -> Vectors:
    """Merge the vectors of words that have one form into the mean of their directions.

    Zipf's law stands in for counts, which few files have.
    """
    weights = 1 / (np.arange(1, len(vectors) + 1, dtype=np.float32) * vectors.lengths[vectors.rows])
    mixing = csr_array((weights, (forms.ids, vectors.rows)), (len(forms.vocabulary), len(vectors.matrix)))
    return Vectors(vectors.words, forms.ids, mixing @ vectors.matrix)


def _partitions(vectors: Vectors, sizes: Sequence[int], seed: int, threads: int | None) -> list[tuple[Ids, Floats]]:
    """For each size, the cluster of each word and the centres. Clusters are numbered by their first word."""
    firsts, places = renumber(vectors.rows, len(vectors.matrix))
    rows = vectors.rows[firsts]
    levels = centres_of(directions(vectors.matrix[rows[:FITTED_ROWS]]), sizes, seed, threads)
    found = np.hstack(nearest_centres(vectors.matrix, rows, levels, [1] * len(levels), threads)).T
    partitions = []
    for labels, centres in zip(found, levels, strict=True):
        openers, numbers = renumber(labels, len(centres))
        partitions.append((numbers[places], centres[labels[openers]]))
    return partitions


def _paths(points: Floats, method: str) -> list[str]:
    """Each point's way down from the root of the tree."""
    from scipy.cluster.hierarchy import linkage

    if len(points) == 1:
        return ["0"]
    merges = linkage(points, method)[:, :2].astype(int).tolist()
    paths = [""] * (len(points) + len(merges))
    for node, (left, right) in reversed(list(enumerate(merges, len(points)))):
        paths[left], paths[right] = paths[node] + "0", paths[node] + "1"
    return paths[: len(points)]
