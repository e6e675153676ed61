"""From a string to a batch: first tokens and lines, then documents, then sentences."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tagger.support.arrays import Chars, Offsets
from tagger.text.batch import Batch
from tagger.text.conventions import Conventions
from tagger.text.strings import Strings, code_points

LONGEST_SENTENCE = 1000  # Tokens.

_USUAL = Conventions()


def segment(text: str, conventions: Conventions = _USUAL, *, by_line: bool = False) -> Batch:
    """Cut raw text into documents, sentences and tokens by rule.

    Args:
        text: The raw text.
        conventions: Where to cut tokens. By default `Conventions()`.
        by_line: Whether each line is a document, even an empty one. By default a document is a paragraph, which an
            empty line ends.

    Returns:
        A `Batch`, whose tokens have offsets into `text`.

    Example:
        >>> batch = segment("Ada left. Bo didn't.")
        >>> batch.words.tolist(), batch.sentence_offsets.tolist()
        (['Ada', 'left', '.', 'Bo', 'did', "n't", '.'], [0, 3, 7])
    """
    from tagger.kernels.text.sentences import split_sentences
    from tagger.kernels.text.tokenizer import Splits, tokenize
    from tagger.text.layout import line_endings
    from tagger.text.tables import lexicon_for, traits_for

    chars = code_points(text)
    beyond_ascii = np.empty(0, np.int64) if text.isascii() else np.flatnonzero(chars > 127)
    traits = traits_for(chars[beyond_ascii])
    tables = chars, traits, lexicon_for(conventions)
    splits = Splits(*(getattr(conventions, f"split_{name}") for name in Splits._fields))
    words, lines = _scan(chars, partial(tokenize, *tables, splits))

    has_tokens = lines[1:] > lines[:-1]
    line_ends = lines[1:][has_tokens]
    document_ends = lines[1:] if by_line else lines[1:][has_tokens & np.append(~has_tokens[1:], True)]
    endings = line_endings(words, traits, beyond_ascii, line_ends, document_ends)

    ends = np.empty(words.size, np.int64)
    size = split_sentences(*tables, words.starts, words.ends, line_ends, endings, LONGEST_SENTENCE, ends)
    sentence_offsets = np.append(0, ends[:size])
    return Batch(words, sentence_offsets, np.searchsorted(sentence_offsets, np.append(0, document_ends)), {})


def split_tokens(text: str, *, documents: bool = False) -> Batch:
    """Read text that is already cut into sentences and tokens.

    Args:
        text: Each line is a sentence, even an empty one, and spaces and tabs part its tokens.
        documents: Whether a document runs up to and including an empty line. By default each sentence is a document.

    Returns:
        A `Batch`, whose tokens have offsets into `text`.

    Example:
        >>> split_tokens("Ada left .").words.tolist()
        ['Ada', 'left', '.']
    """
    from tagger.kernels.text.tokenizer import split_at_blanks

    chars = code_points(text)
    words, lines = _scan(chars, partial(split_at_blanks, chars))
    ends_document = lines[1:] == lines[:-1] if documents else np.ones(len(lines) - 1, np.bool_)
    ends_document[-1:] = True
    return Batch(words, lines, np.append(0, np.flatnonzero(ends_document) + 1), {})


def _scan(chars: Chars, scanner: Callable[[Offsets, Offsets, Offsets], tuple[int, int]]) -> tuple[Strings, Offsets]:
    """The tokens that a kernel finds, and the offsets of lines into them."""
    # Room for the worst case. The part that is never written takes no memory.
    starts, ends, breaks = (np.empty(len(chars), np.int64) for _ in range(3))
    size, break_count = scanner(starts, ends, breaks)
    for offsets in starts, ends:
        offsets.resize(size, refcheck=False)
    lines = np.append(0, breaks[:break_count])
    is_unended = len(chars) > 0 and chr(chars[-1]) not in "\r\n\ufeff"
    return Strings(chars, starts, ends), np.append(lines, size) if is_unended or size > lines[-1] else lines
