"""From a string to a batch: first tokens and lines, then documents, then sentences."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tagger.text.batch import Batch
from tagger.text.conventions import Conventions
from tagger.text.strings import code_points

if TYPE_CHECKING:
    from tagger.text.scanning import Rules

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
    return _rules_for(conventions).segment(text, by_line)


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
    from tagger.text.scanning import line_offsets, scan

    chars = code_points(text)
    words, breaks = scan(chars, split_at_blanks)
    lines = line_offsets(words, breaks)
    ends_document = lines[1:] == lines[:-1] if documents else np.ones(len(lines) - 1, np.bool_)
    ends_document[-1:] = True
    return Batch(words, lines, np.append(0, np.flatnonzero(ends_document) + 1), {})


@lru_cache(maxsize=16)
def _rules_for(conventions: Conventions) -> "Rules":
    """Import the kernels late, so that reading and converting data do not wait for Numba."""
    from tagger.text.scanning import Rules

    return Rules(conventions, LONGEST_SENTENCE)
