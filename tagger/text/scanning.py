"""Runs the kernels that find tokens, lines and sentences."""

from collections.abc import Callable

import numpy as np

from tagger.kernels.jit import Direct
from tagger.kernels.text.sentences import LAST, split_sentences
from tagger.kernels.text.tokenizer import Splits, tokenize
from tagger.support.arrays import Chars, Offsets
from tagger.text.batch import Batch, one_run
from tagger.text.conventions import Conventions
from tagger.text.layout import line_endings
from tagger.text.strings import Strings, code_points
from tagger.text.tables import lexicon_for, traits_for

_NO_PLACES, _ONE_LINE = np.empty(0, np.int64), np.array([LAST], np.int64)


class Rules:
    """The tables for one set of conventions. No sentence gets more than `longest` tokens."""

    def __init__(self, conventions: Conventions, longest: int) -> None:
        self._traits, self._lexicon, self._longest = (
            traits_for(np.empty(0, np.uint32)),
            lexicon_for(conventions),
            longest,
        )
        self._splits = Splits(*(bool(getattr(conventions, f"split_{name}")) for name in Splits._fields))
        self._tokenize = Direct(tokenize)

    def segment(self, text: str, by_line: bool) -> Batch:
        chars, traits, beyond_ascii = code_points(text), self._traits, _NO_PLACES
        if not text.isascii():
            beyond_ascii = np.flatnonzero(chars > 127)
            traits_for(chars[beyond_ascii])
        words, breaks = scan(chars, self._tokenize.call, traits, self._lexicon, self._splits)
        _, starts, ends = words
        if is_one_line := len(starts) and not len(breaks):  # As a query is. It has no layout to read.
            line_ends, endings = one_run(len(starts))[1:], _ONE_LINE
        else:
            lines = line_offsets(words, breaks)
            has_tokens = lines[1:] > lines[:-1]
            line_ends = lines[1:][has_tokens]
            document_ends = lines[1:] if by_line else lines[1:][has_tokens & np.append(~has_tokens[1:], True)]
            endings = line_endings(words, traits, beyond_ascii, line_ends, document_ends)
        room = np.zeros(len(starts) + 1, np.int64)
        size = split_sentences(chars, traits, self._lexicon, starts, ends, line_ends, endings, self._longest, room[1:])
        if is_one_line:
            return Batch(words, room[: size + 1], np.array((0, size), np.int64), {})
        sentences = room[: size + 1].copy()
        return Batch(words, sentences, np.searchsorted(sentences, np.append(0, document_ends)), {})


def scan(chars: Chars, scanner: Callable[..., tuple[int, int]], *tables: object) -> tuple[Strings, Offsets]:
    """The tokens that a kernel finds, and how many come before each line break."""
    # Room for the worst case. The part that is never written takes no memory.
    most = len(chars)
    starts, ends, breaks = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.int64)
    size, break_count = scanner(chars, *tables, starts, ends, breaks)
    starts.resize(size, refcheck=False)
    ends.resize(size, refcheck=False)
    return Strings(chars, starts, ends), breaks[:break_count]


def line_offsets(words: Strings, breaks: Offsets) -> Offsets:
    """The offsets of lines into tokens."""
    lines = np.append(0, breaks)
    is_unended = len(words.chars) > 0 and chr(words.chars[-1]) not in "\r\n\ufeff"
    return np.append(lines, words.size) if is_unended or words.size > lines[-1] else lines
