"""Computes a `Matches` column: which listed phrases each token is part of."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.features.templates import Matches
from tagger.features.wordlist import packed_text
from tagger.kernels.features.phrases import TOKEN, Phrases, Reading, add_phrases, hash_tokens, mark_matches
from tagger.text.batch import Batch
from tagger.text.strings import Strings, code_points

_CHUNK = 1 << 15  # Characters hashed at a time, so that they and their keys stay in the cache.
_BYTES_PER_CELL = 32  # Of phrases, for 64 bits of filter.

# Threads, folds and explanations share one index, which lasts as long as its generator.
_indexes = WeakKeyDictionary[Matches, Phrases]()


class Matcher:
    def __init__(self, column: Matches, compiled: CompiledFeatures) -> None:
        self._lists = len(column.sizes)
        self._reading = Reading(compiled.maps, *map(compiled.map_number, (column.rewrite, column.needs_space)))
        if column not in _indexes:
            _indexes[column] = _indexed(column, compiled, self._reading)
        self._phrases = _indexes[column]

    def marks(self, batch: Batch) -> Strings:
        """The lexicon must have met the batch's words, for that is when their characters are mapped."""
        tokens = np.empty(batch.words.size, TOKEN)
        hash_tokens(self._reading, *batch.words, tokens)
        marks = np.empty(len(tokens) * self._lists, np.uint32)  # Ample: room that is never touched costs nothing.
        spans, offsets = np.zeros((self._lists, 2), np.int64), np.zeros(len(tokens) + 1, np.int64)
        mark_matches(self._phrases, tokens, batch.sentence_offsets, spans, marks, offsets)
        return Strings(marks, offsets[:-1], offsets[1:])


def index_phrases(compiled: CompiledFeatures) -> None:
    """Build the phrase indexes before threads start, or each would build the same ones at once."""
    for column in compiled.columns:
        if isinstance(column, Matches):
            Matcher(column, compiled)


def _indexed(column: Matches, compiled: CompiledFeatures, reading: Reading) -> Phrases:
    lists = np.repeat(np.arange(len(column.sizes), dtype=np.uint8), column.sizes)
    table_size, cells = (
        1 << (3 * len(lists) // 2).bit_length(),
        1 << (len(column.phrases) // _BYTES_PER_CELL).bit_length(),
    )
    phrases = Phrases(np.zeros(table_size, np.uint64), np.zeros(cells, np.uint64))
    done = 0
    for chunk in _chunks(packed_text(column.phrases)):
        chars = code_points(chunk)
        if not chunk.isascii():
            rare = chars[chars > 127]
            compiled.learn_characters(set(rare[compiled.maps[rare, 0] == 0].tolist()))
        done += add_phrases(phrases, reading, chars, lists[done:], np.empty(len(chars), np.uint64))
    return phrases


def _chunks(text: str) -> Iterator[str]:
    """Cut a packed list of phrases into chunks, without cutting any phrase."""
    start = 0
    while start < len(text):
        end = text.index("\0", min(start + _CHUNK, len(text) - 1)) + 1
        yield text[start:end]
        start = end
