"""Clusters and vectors as features: a table that gives each word a few symbols, which the model keeps."""

import unicodedata
from collections.abc import Sequence
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from tagger.arrays import Array, Floats
from tagger.embedding.centres import centres_of, directions
from tagger.embedding.clusters import Clusters
from tagger.embedding.spelling import spellings
from tagger.embedding.vectors import Vectors
from tagger.errors import TaggerError, log
from tagger.features import At, Features, Generator, WordClasses
from tagger.features.templates import MOST_CODES
from tagger.features.wordlist import pack_words
from tagger.kernels.nearest import highest
from tagger.threads import map_in_threads

MOST_WORDS = 1_000_000  # With vectors, they take about 40 MB of a model.
MOST_SYMBOLS = 0xFFFF
NEAREST = {50: 2, 200: 4, 800: 8}  # Of so many centres, a word is given so many.
_FEWEST_FITTED, _MOST_FITTED = 8_000, 20_000
_CHUNK_ROWS = 2048


def cluster_features(clusters: Clusters, name: str) -> Generator:
    symbols = [f"{level}:{each}" for level, names in enumerate(clusters.names, 1) for each in names]
    if len(symbols) > MOST_SYMBOLS or len(clusters.names) > MOST_CODES:
        raise TaggerError(f"the limit for a file of clusters is {MOST_SYMBOLS:,} clusters in {MOST_CODES} levels.")
    firsts = np.cumsum([1, *map(len, clusters.names)])[:-1]
    codes = np.where(clusters.levels < 0, 0, clusters.levels + firsts)
    return _around(name, _rows_by_word(clusters.words, range(len(clusters))), codes, symbols)


def vector_features(vectors: Vectors, vocabulary: Sequence[str], threads: int | None = None) -> Generator:
    """A vector becomes the names of its nearest centres, which serve about as well as its numbers, in less room.

    The training data's words place the centres, which are then densest where that data can tell them apart.
    """
    rows = _rows_by_word(vectors.words, vectors.rows.tolist())
    known = [row for word in vocabulary if (row := _row_of(rows, word)) is not None]
    if not known:
        raise TaggerError("no word of the training data has a vector. Check that the vectors are for its language.")
    used, numbers = np.unique(list(rows.values()), return_inverse=True)
    fitted = np.array(list(dict.fromkeys([*known, *vectors.rows[: max(0, _FEWEST_FITTED - len(set(known)))].tolist()])))
    points = directions(vectors.matrix[fitted[:_MOST_FITTED]])
    codebooks = centres_of(points, list(NEAREST), threads=threads)
    chunks = np.split(used, range(_CHUNK_ROWS, len(used), _CHUNK_ROWS))
    with threadpool_limits(1):
        codes = np.concatenate(map_in_threads(partial(_codes, vectors.matrix, codebooks), chunks, threads))
    symbols = [f"{level}:{centre}" for level, book in enumerate(codebooks, 1) for centre in range(len(book))]
    return _around("vector", dict(zip(rows, numbers.tolist(), strict=True)), codes, symbols)


def _codes(matrix: Floats, codebooks: list[Floats], rows: Array) -> Array:
    points, first, columns = directions(matrix[rows]), 1, []
    for centres, count in zip(codebooks, NEAREST.values(), strict=True):
        chosen = np.empty((len(rows), min(count, (len(centres) + 9) // 10)), np.uint16)
        highest(points @ centres.T - (centres * centres).sum(axis=1) / 2, chosen)
        columns.append(chosen + first)
        first += len(centres)
    return np.hstack(columns) * points.any(axis=1, keepdims=True)  # A vector of zeros says nothing.


def _rows_by_word(words: Sequence[str], rows: Sequence[int]) -> dict[str, int]:
    """A word that is listed only with capitals stands for its other spellings too."""
    if len(words) > MOST_WORDS:
        log.warning(f"Of {len(words):,} words, the model keeps the first {MOST_WORDS:,}.")
    composed = [unicodedata.normalize("NFC", word) for word in words[:MOST_WORDS]]
    listed = dict(zip(reversed(composed), reversed(rows[:MOST_WORDS]), strict=True))
    lowered = {word.lower(): row for word, row in listed.items()} | listed
    return {word: row for word, row in lowered.items() if word == word.lower() or not _is_implied(lowered, word)}


def _is_implied(rows: dict[str, int], word: str) -> bool:
    """Whether the word would come to the same row if it were not listed."""
    return word.isascii() and word.isalpha() and rows[word.lower()] == rows[word]


def _row_of(rows: dict[str, int], word: str) -> int | None:
    return next((rows[each] for each in spellings(word) if each in rows), None)


def _around(name: str, rows: dict[str, int], codes: Array, symbols: Sequence[str]) -> Generator:
    numbers = np.fromiter(rows.values(), np.uint32)
    classes = WordClasses(name, pack_words(rows), numbers, codes.astype(np.uint16), tuple(symbols))
    return Features(*(At(classes, offset) for offset in (-1, 0, 1)))
