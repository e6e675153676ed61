"""Clusters and vectors as features: a table that gives each word a few symbols, which the model keeps."""

import math
import unicodedata
from collections.abc import Sequence

import numpy as np

from tagger.arrays import Array, offsets_of
from tagger.corpora import Corpus
from tagger.embedding.centres import FITTED_ROWS, centres_of, directions, nearest_centres
from tagger.embedding.clusters import Clusters
from tagger.embedding.spelling import spellings
from tagger.embedding.vectors import Vectors
from tagger.errors import TaggerError, log
from tagger.features import At, Features, Generator, Mention, WordClasses
from tagger.features.templates import MOST_CODES
from tagger.features.wordlist import pack_words

MOST_WORDS = 1_000_000  # With vectors, they take about 40 MB of a model.
MOST_SYMBOLS = 0xFFFF
NEAREST = {50: 2, 200: 4, 800: 8}  # Of so many centres, a word is given so many.
_FEWEST_FITTED = 8_000  # Frequent words make up a smaller vocabulary.


def cluster_features(clusters: Clusters, name: str) -> Generator:
    symbols, firsts = _symbols(clusters.names)
    if len(symbols) > MOST_SYMBOLS or len(clusters.names) > MOST_CODES:
        raise TaggerError(f"the limit for a file of clusters is {MOST_SYMBOLS:,} clusters in {MOST_CODES} levels.")
    codes = np.where(clusters.levels < 0, 0, clusters.levels + firsts)
    return _at(_classes(name, _rows_by_word(clusters.words, range(len(clusters))), codes, symbols), -1, 0, 1)


def vector_features(vectors: Vectors, corpus: Corpus, threads: int | None = None) -> Generator:
    """A vector becomes the names of its nearest centres, which serve about as well as its numbers, in less room.

    The training data's words place the centres, which are then densest where that data can tell them apart.
    """
    rows = _rows_by_word(vectors.words, vectors.rows.tolist())
    vocabulary = [corpus.words.vocabulary[number] for number in np.unique(corpus.words.ids)]
    known = [row for word in vocabulary if (row := _row_of(rows, word)) is not None]
    if not known:
        raise TaggerError("no word of the training data has a vector. Check that the vectors are for its language.")
    used, numbers = np.unique(list(rows.values()), return_inverse=True)
    fitted = list(dict.fromkeys([*known, *vectors.rows[: max(0, _FEWEST_FITTED - len(set(known)))].tolist()]))
    levels = centres_of(directions(vectors.matrix[fitted[:FITTED_ROWS]]), list(NEAREST), threads=threads)
    counts = [min(count, math.ceil(len(level) / 10)) for level, count in zip(levels, NEAREST.values(), strict=True)]
    nearest = nearest_centres(vectors.matrix, used, levels, counts, threads)
    symbols, firsts = _symbols([range(len(level)) for level in levels])
    codes = np.hstack(nearest) + np.repeat(firsts, counts)
    codes[np.count_nonzero(vectors.matrix, axis=1)[used] == 0] = 0  # A vector of zeros says nothing.
    classes = _classes("vector", dict(zip(rows, numbers.tolist(), strict=True)), codes, symbols)
    mentions = ("previous", "next") if corpus.task == "ner" and corpus.has_documents else ()
    return Features(_at(classes, -1, 0, 1), *(Mention(_at(classes, -1, 1), which) for which in mentions))


def _symbols(levels: Sequence[Sequence[object]]) -> tuple[list[str], Array]:
    """The names of all levels' clusters, and the code of each level's first."""
    symbols = [f"{number}:{name}" for number, names in enumerate(levels, 1) for name in names]
    return symbols, offsets_of(map(len, levels))[:-1] + 1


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


def _classes(name: str, rows: dict[str, int], codes: Array, symbols: Sequence[str]) -> Generator:
    numbers = np.fromiter(rows.values(), np.uint32)
    return WordClasses(name, pack_words(rows), numbers, codes.astype(np.uint16), tuple(symbols))


def _at(classes: Generator, *offsets: int) -> Generator:
    return Features(*(At(classes, offset) for offset in offsets))
