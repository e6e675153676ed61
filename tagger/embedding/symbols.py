"""Clusters and vectors as features: a table that gives each word a few symbols, which the model keeps."""

import math
import unicodedata
from collections.abc import Sequence

import numpy as np

from tagger.corpora import Corpus
from tagger.embedding.centres import FITTED_ROWS, best_by, centres_of, directions, nearest_centres
from tagger.embedding.clusters import Clusters
from tagger.embedding.vectors import Vectors
from tagger.embedding.word_lists import spellings
from tagger.features import At, Features, Generator, Mention, WordClasses
from tagger.features.templates import MOST_CODES
from tagger.features.wordlist import pack_words
from tagger.support.arrays import Array, Floats, offsets_of
from tagger.support.errors import TaggerError, log

MOST_WORDS, MOST_VECTORS = 1_000_000, 400_000  # Together they take under 50 MB of a model.
MOST_SYMBOLS = 0xFFFF
NEAREST = {50: 2, 200: 4, 800: 8}  # Of so many centres, a word is given so many.
EXTREMES = 24
_FEWEST_FITTED = 8_000  # Frequent words make up a smaller vocabulary.


def cluster_features(clusters: Clusters, name: str) -> Generator:
    symbols, firsts = _symbols(clusters.names)
    if len(symbols) > MOST_SYMBOLS or len(clusters.names) > MOST_CODES:
        raise TaggerError(f"the limit for a file of clusters is {MOST_SYMBOLS:,} clusters in {MOST_CODES} levels.")
    codes = np.where(clusters.levels < 0, 0, clusters.levels + firsts)
    rows = _rows_by_word(clusters.words, range(len(clusters)), len(clusters))
    numbers = np.fromiter(rows.values(), np.uint32)
    return _at(WordClasses(name, pack_words(rows), numbers, codes.astype(np.uint16), tuple(symbols)), -1, 0, 1)


def vector_features(vectors: Vectors, corpus: Corpus, threads: int | None = None) -> Generator:
    """A vector becomes the names of its nearest centres and of its most extreme dimensions.

    Those serve about as well as its numbers, take a fraction of the room, and suit every learner.
    """
    rows = _rows_by_word(vectors.words, vectors.rows.tolist(), _first_words(vectors))
    used, numbers = np.unique(list(rows.values()), return_inverse=True)
    points = directions(vectors.matrix[_fitted_rows(vectors, rows, corpus)])
    words, is_zero = pack_words(rows), np.count_nonzero(vectors.matrix, axis=1)[used] == 0
    numbers = numbers.astype(np.uint32)

    def classes(name: str, symbols: list[str], codes: Array) -> Generator:
        codes[is_zero] = 0  # Such a vector says nothing.
        return WordClasses(name, words, numbers, codes.astype(np.uint16), tuple(symbols))

    near = classes("vector", *_nearest(points, vectors.matrix, used, threads))
    extreme = classes("dimension", *_extremes(points, vectors.matrix, used, threads))
    mentions = ("previous", "next") if corpus.task == "ner" and corpus.has_documents else ()
    return Features(extreme, _at(near, -1, 0, 1), *(Mention(_at(near, -1, 1), which) for which in mentions))


def _first_words(vectors: Vectors) -> int:
    """How many words come before the first vector that there is no room for."""
    firsts = np.sort(np.unique(vectors.rows, return_index=True)[1])
    return int(firsts[MOST_VECTORS]) if len(firsts) > MOST_VECTORS else len(vectors)


def _fitted_rows(vectors: Vectors, rows: dict[str, int], corpus: Corpus) -> list[int]:
    """Choose the vectors to fit centres on: those of the training data's words.

    Centres are then densest where that data can tell them apart.
    """
    vocabulary = [corpus.words.vocabulary[number] for number in np.unique(corpus.words.ids)]
    known = dict.fromkeys(row for word in vocabulary if (row := _row_of(rows, word)) is not None)
    if not known:
        raise TaggerError("no word of the training data has a vector. Check that the vectors are for its language.")
    return list(known | dict.fromkeys(vectors.rows[: max(0, _FEWEST_FITTED - len(known))].tolist()))[:FITTED_ROWS]


def _nearest(points: Floats, matrix: Floats, rows: Array, threads: int | None) -> tuple[list[str], Array]:
    levels = centres_of(points, list(NEAREST), threads=threads)
    counts = [min(count, math.ceil(len(level) / 10)) for level, count in zip(levels, NEAREST.values(), strict=True)]
    symbols, firsts = _symbols([range(len(level)) for level in levels])
    return symbols, np.hstack(nearest_centres(matrix, rows, levels, counts, threads)) + np.repeat(firsts, counts)


def _extremes(points: Floats, matrix: Floats, rows: Array, threads: int | None) -> tuple[list[str], Array]:
    """The dimensions in which a vector is furthest from the mean, in standard deviations: +17, -204."""
    mean, spread, size = points.mean(axis=0), points.std(axis=0).clip(1e-6), points.shape[1]

    def distances(chunk: Floats) -> Floats:
        above = (chunk - mean) / spread
        return np.hstack([above, -above])

    [chosen] = best_by([distances], [min(EXTREMES, math.ceil(size / 4))], matrix, rows, threads)
    return [f"{sign}{dimension}" for sign in "+-" for dimension in range(size)], chosen + 1


def _symbols(levels: Sequence[Sequence[object]]) -> tuple[list[str], Array]:
    """The names of all levels' clusters, and the code of each level's first."""
    symbols = [f"{number}:{name}" for number, names in enumerate(levels, 1) for name in names]
    return symbols, offsets_of(map(len, levels))[:-1] + 1


def _rows_by_word(words: Sequence[str], rows: Sequence[int], count: int) -> dict[str, int]:
    """Map the first `count` words to their rows. One listed only with capitals stands for its other spellings too."""
    if (count := min(count, MOST_WORDS)) < len(words):
        log.warning(f"Of {len(words):,} words, the model keeps the first {count:,}.")
    composed = [unicodedata.normalize("NFC", word) for word in words[:count]]
    listed = dict(zip(reversed(composed), reversed(rows[:count]), strict=True))
    lowered = {word.lower(): row for word, row in listed.items()} | listed
    return {word: row for word, row in lowered.items() if word == word.lower() or not _is_implied(lowered, word)}


def _is_implied(rows: dict[str, int], word: str) -> bool:
    """Whether the word would come to the same row if it were not listed."""
    return word.isascii() and word.isalpha() and rows[word.lower()] == rows[word]


def _row_of(rows: dict[str, int], word: str) -> int | None:
    return next((rows[each] for each in spellings(word) if each in rows), None)


def _at(classes: Generator, *offsets: int) -> Generator:
    return Features(*(At(classes, offset) for offset in offsets))
