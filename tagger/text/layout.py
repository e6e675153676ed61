"""Tell a line that was wrapped at the margin from one that its writer ended: a headline, an item, a paragraph."""

import numpy as np

from tagger.kernels.text.characters import CLOSER, DIGIT, LOWER, MARK, QUOTE, STOP, UPPER, Traits
from tagger.kernels.text.sentences import BROKEN, LAST, WRAPPED
from tagger.support.arrays import Array, Offsets
from tagger.text.strings import Strings

NARROWEST_MARGIN, WIDEST_MARGIN = 32, 132
FULL = 0.8  # Of the margin. Lines wrapped by hand or in a proportional font are ragged.
NEIGHBOURS = 3  # The lines on each side that show where the margin is.


def line_endings(
    words: Strings, traits: Traits, beyond_ascii: Offsets, line_ends: Offsets, document_ends: Offsets
) -> Array:
    """WRAPPED, BROKEN or LAST for each line with tokens.

    `beyond_ascii` holds the positions of such characters. Both kinds of end count tokens.
    """
    chars, starts, ends = words
    firsts = np.concatenate([[0], line_ends])[:-1]
    documents = np.searchsorted(document_ends, line_ends)
    first_char, last_char = traits[chars[starts[firsts]]], traits[chars[ends[line_ends - 1] - 1]]
    is_closed = last_char & (STOP | CLOSER | QUOTE) != 0
    is_lower = first_char & LOWER != 0

    marks = beyond_ascii[traits[chars[beyond_ascii]] & MARK != 0]
    left, first_word_right, right = (
        positions - np.searchsorted(marks, positions)  # Marks take no room.
        for positions in (starts[firsts], ends[firsts], ends[line_ends - 1])
    )
    widths = right - left
    margins = _largest_nearby(widths, documents)
    is_full = widths + 1 + _of_next_line(first_word_right - left) > FULL * margins
    # Headlines, one under another, fill their lines too. But none is closed, and all start with a capital.
    near_closed = _largest_nearby(is_closed, documents)
    paragraph_is_closed = is_closed[np.searchsorted(line_ends, document_ends[documents])]
    is_prose = near_closed | paragraph_is_closed | _largest_nearby(first_char & (UPPER | DIGIT) == 0, documents)
    is_wrapped = is_full & is_prose & (margins >= NARROWEST_MARGIN) & (margins <= WIDEST_MARGIN)
    is_chat = is_lower & (widths < NARROWEST_MARGIN) & ~(is_full & near_closed)
    runs_on = ~is_closed & _of_next_line(is_lower) & ~is_chat
    return np.where(document_ends[documents] == line_ends, LAST, np.where(is_wrapped | runs_on, WRAPPED, BROKEN))


def _of_next_line(values: Array) -> Array:
    return np.concatenate([values[1:], values[:1]])


def _largest_nearby(values: Array, documents: Array) -> Array:
    largest = values.copy()
    for distance in range(1, min(NEIGHBOURS + 1, len(values))):
        together = documents[distance:] == documents[:-distance]
        largest[distance:] = np.maximum(largest[distance:], values[:-distance] * together)
        largest[:-distance] = np.maximum(largest[:-distance], values[distance:] * together)
    return largest
