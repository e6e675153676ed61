"""Reads a text once, counts its words, and keeps it on disk as numbers for further passes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np

from tagger.embedding.word_lists import is_word, with_zeros
from tagger.support.arrays import Ids
from tagger.text.batch import Batch

EDGE, RARE = -2, -1  # In place of a word's number: the edge of a sentence, and a word that was not kept.
REACH = 2  # Tokens to either side that are a word's context. As many edges part two sentences.
MOST_COUNTED = 2_000_000  # Distinct words. Beyond this, the rarer half is forgotten.
STRETCH_TOKENS = 2_000_000
LONGEST_WORD = 100  # Characters.


class Numbered(NamedTuple):
    """Sentences as word numbers, with an edge marker around each."""

    spellings: list[str]  # May repeat. "" is for tokens that no file could hold as a word.
    tokens: Ids  # Into the spellings, or EDGE.

    @classmethod
    def of(cls, batch: Batch) -> "Numbered":
        keys = batch.words.keys()
        distinct, numbers = np.unique(keys, return_inverse=True)
        examples = np.empty(len(distinct), np.int64)
        examples[numbers] = np.arange(len(numbers))
        tokens = batch.words.take(examples).tolist()
        words = [word if len(word) <= LONGEST_WORD and is_word(word) else "" for word in tokens]
        spellings = with_zeros(unicodedata.normalize("NFC", "\n".join(words))).split("\n")
        return cls(spellings, np.insert(numbers.astype(np.int32), batch.sentence_offsets.repeat(REACH), EDGE))


class Tally:
    """A text's most frequent words and their counts, with its tokens kept as numbers in a scratch file."""

    def __init__(self, blocks: Iterable[Numbered], scratch: IO[bytes], min_count: int, max_words: int) -> None:
        self._scratch, self._saved, self.tokens = scratch, 0, 0
        seen = Counter[str]()
        for spellings, tokens in blocks:
            np.save(scratch, np.frombuffer("\n".join(spellings).encode(), np.uint8))
            np.save(scratch, tokens)
            counts = np.bincount(tokens[tokens != EDGE], minlength=len(spellings))
            for word, count in zip(spellings, counts.tolist(), strict=True):
                seen[word] += count
            if len(seen) > MOST_COUNTED:
                seen = Counter(dict(seen.most_common(MOST_COUNTED // 2)))
            self._saved, self.tokens = self._saved + 1, self.tokens + int(counts.sum())
        kept = sorted((-count, word) for word, count in seen.items() if word and count >= min_count)[:max_words]
        self.words, self.counts = [word for _, word in kept], [-count for count, _ in kept]

    def blocks(self) -> Iterator[Ids]:
        """The text again, in long runs of sentences, as numbers of words, RARE and EDGE."""
        number_of = {word: number for number, word in enumerate(self.words)}
        self._scratch.seek(0)
        held, size = [], 0
        for left in reversed(range(self._saved)):
            spellings = np.load(self._scratch).tobytes().decode().split("\n")
            numbers = np.array([*(number_of.get(word, RARE) for word in spellings), EDGE, RARE], np.int32)
            held.append(numbers[np.load(self._scratch)])
            size += len(held[-1])
            if size >= STRETCH_TOKENS or not left:
                yield np.concatenate(held)
                held, size = [], 0
