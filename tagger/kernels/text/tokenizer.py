"""Cut text into tokens by rule. A function named `..._end` gives the position after the thing that it names.

Time is linear: a rule either takes what it has read, or looks a bounded distance ahead.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.text.characters import (
    ALPHANUMERIC,
    AMPERSAND,
    APOSTROPHE,
    AT,
    BLANK,
    BOM,
    CLITIC,
    COLON,
    CR,
    DEGREE,
    DIGIT,
    DOT,
    ELISION,
    EMOJI,
    EMOTICON,
    EYES,
    FLAG_HALF,
    FOLDED,
    HYPHEN,
    IN_ADDRESS,
    IN_NUMBER,
    IN_URL,
    INVERTED,
    JOINER,
    LETTER,
    LF,
    LOWER,
    MARK,
    PAUSE,
    PREFIX,
    QUOTE,
    REPEATS,
    SIGIL,
    SLASH,
    SPACE,
    STOP,
    TAB,
    UPPER,
    WORD,
    Lexicon,
    Traits,
    abbreviation_role,
    at,
    roles_of,
    word_end,
)
from tagger.support.arrays import Chars, Offsets

LONGEST_MAILBOX = 64
OPENING, CLOSING = map(ord, "()")


class Splits(NamedTuple):
    """The conventions that the lexicon does not express."""

    hyphens: bool
    slashes: bool
    numbers: bool
    abbreviations: bool
    mentions: bool


@inline
def _ends_line(chars: Chars, position: int) -> bool:
    char = chars[position]
    ends: bool = char == LF or (char == CR and (position + 1 == len(chars) or chars[position + 1] != LF))
    return ends


@subroutine
def _url_end(chars: Chars, traits: Traits, position: int) -> int:
    """A URL leaves out the punctuation after it, and a bracket that it did not open."""
    end, depth = position + 1, 0
    while True:
        char = at(chars, traits, position)
        depth += (char >> FOLDED == OPENING) - (char >> FOLDED == CLOSING)
        if depth < 0 or not char & (WORD | IN_URL):
            return end
        position += 1
        if not char & (STOP | PAUSE | QUOTE):
            end = position


@subroutine
def _is_mailbox(chars: Chars, traits: Traits, position: int) -> bool:
    """Whether the text from here runs up to the @ of an e-mail address."""
    limit = position + LONGEST_MAILBOX
    while position < limit and at(chars, traits, position) & (ALPHANUMERIC | IN_ADDRESS | MARK):
        position += 1
    return at(chars, traits, position) >> FOLDED == AT and at(chars, traits, position + 1) & ALPHANUMERIC != 0


@subroutine
def _hyphen_joins(chars: Chars, traits: Traits, lexicon: Lexicon, split: bool, start: int, hyphen: int) -> bool:
    end = word_end(chars, traits, hyphen + 1)
    if not split:
        return not roles_of(chars, traits, lexicon, hyphen, end) & INVERTED
    if at(chars, traits, start) & at(chars, traits, hyphen + 1) & DIGIT:
        # Dates and telephone numbers stay whole; ranges do not.
        is_third_part = HYPHEN in (at(chars, traits, hyphen - 2) >> FOLDED, at(chars, traits, hyphen - 3) >> FOLDED)
        ends_telephone = end - hyphen == 5 and hyphen - start in (3, 7)
        return is_third_part or ends_telephone or at(chars, traits, end) >> FOLDED == HYPHEN
    return roles_of(chars, traits, lexicon, start, hyphen) & PREFIX != 0


@subroutine
def _compound_end(chars: Chars, traits: Traits, lexicon: Lexicon, splits: Splits, start: int, end: int) -> int:
    """Extend the word chars[start:end] over each character that joins it to a further word."""
    is_address = is_host = False
    while True:
        base = end - 1
        while base > start and at(chars, traits, base) & MARK:
            base -= 1
        before, char, after = at(chars, traits, base), at(chars, traits, end), at(chars, traits, end + 1)
        link = char >> FOLDED
        if (link == SLASH and is_host) or (link == COLON and after >> FOLDED == SLASH and before & LETTER):
            return _url_end(chars, traits, end)
        if not after & ALPHANUMERIC:
            return end
        following = word_end(chars, traits, end + 1)
        if link == APOSTROPHE:
            if roles_of(chars, traits, lexicon, base, following) & CLITIC:  # do|n't
                return base if base > start else following
            if roles_of(chars, traits, lexicon, end, following) & CLITIC:  # it|'s
                return end
            if roles_of(chars, traits, lexicon, start, end + 1) & ELISION:  # l'|eau
                return end + 1
            joins = True
        elif link == AT or (char & IN_ADDRESS and (is_address or _is_mailbox(chars, traits, end))):
            joins = is_address = True
        elif char & IN_NUMBER and before & after & DIGIT:
            joins = not splits.numbers
        elif link == DOT:  # example.org and U.S, but not a stop that lacks its space.Like this.
            second = end + 2
            while at(chars, traits, second) & MARK:
                second += 1
            joins = not (splits.numbers or (after & UPPER != 0 and at(chars, traits, second) & LOWER != 0))
            is_host = after & at(chars, traits, second) & LOWER != 0
        elif link == HYPHEN:
            joins = is_host or _hyphen_joins(chars, traits, lexicon, splits.hyphens, start, end)
        elif link == SLASH:
            joins = not splits.slashes
        else:
            joins = link == AMPERSAND and before & after & UPPER != 0
        if not joins:
            return end
        end = following


@subroutine
def cluster_end(chars: Chars, traits: Traits, start: int) -> int:
    """Return the end of one character as a reader sees it: with its marks, or a flag, or emoji that are joined."""
    end = start + 1
    if at(chars, traits, start) & at(chars, traits, end) & FLAG_HALF:
        end += 1
    while at(chars, traits, end) & (MARK | EMOJI * (chars[end - 1] == JOINER)):
        end += 1
    return end


@subroutine
def _symbol_end(chars: Chars, traits: Traits, lexicon: Lexicon, splits: Splits, start: int) -> int:
    """The end of a token that does not start with a letter or digit."""
    before, char, after = at(chars, traits, start - 1), at(chars, traits, start), at(chars, traits, start + 1)
    symbol = char >> FOLDED
    if char & EYES:
        end = start + 4
        while end > start + 1:
            if not at(chars, traits, end) & WORD and roles_of(chars, traits, lexicon, start, end) & EMOTICON:
                return end
            end -= 1
    if after & ALPHANUMERIC and (char & SIGIL or symbol in (APOSTROPHE, HYPHEN, DOT, DEGREE)):
        end = word_end(chars, traits, start + 1)
        if after & LETTER and (symbol == DEGREE or (char & SIGIL and not splits.mentions)):
            return end
        if (
            symbol == DOT and (before & SPACE or before >> FOLDED == OPENING) and after & DIGIT and not splits.numbers
        ):  # .45
            return end
        is_quoted = not before & WORD and at(chars, traits, end) >> FOLDED == APOSTROPHE  # 'd'
        if not is_quoted and roles_of(chars, traits, lexicon, start, end) & (CLITIC | INVERTED):
            is_linking = end == start + 2 and at(chars, traits, end) >> FOLDED == symbol == HYPHEN  # -t-il
            return word_end(chars, traits, end + 1) if is_linking else end
    while char & after & STOP or (char & REPEATS and after == char):
        start += 1
        after = at(chars, traits, start + 1)
    return cluster_end(chars, traits, start)


@kernel
def tokenize(
    chars: Chars, traits: Traits, lexicon: Lexicon, splits: Splits, starts: Offsets, ends: Offsets, lines: Offsets
) -> tuple[int, int]:
    """Fill in the tokens' offsets, and the number of tokens before each line break. Return how many of each."""
    position: Any = np.int64(0)  # A literal would have each subroutine compiled twice.
    size = breaks = 0
    while position < len(chars):
        char = at(chars, traits, position)
        if char & ALPHANUMERIC:
            end = word_end(chars, traits, position + 1)
            if not at(chars, traits, end) & SPACE:
                end = _compound_end(chars, traits, lexicon, splits, position, end)
                has_dot = at(chars, traits, end) >> FOLDED == DOT != at(chars, traits, end + 1) >> FOLDED
                if has_dot and not splits.abbreviations and abbreviation_role(chars, traits, lexicon, position, end):
                    end += 1
        elif char & SPACE:
            if _ends_line(chars, position):
                lines[breaks] = size
                breaks += 1
            position += 1
            continue
        else:
            end = _symbol_end(chars, traits, lexicon, splits, position)
        starts[size], ends[size] = position, end
        size += 1
        position = end + (at(chars, traits, end) >> FOLDED == BLANK)
    return size, breaks


@kernel
def split_at_blanks(chars: Chars, starts: Offsets, ends: Offsets, lines: Offsets) -> tuple[int, int]:
    """Find the tokens of text in which spaces and tabs already part them. The results are as from `tokenize`."""
    start = size = breaks = 0
    for position in range(len(chars)):
        char = chars[position]
        if (char <= BLANK and char in (BLANK, TAB, LF, CR)) or (char == BOM and position == start):
            if start < position:
                starts[size], ends[size] = start, position
                size += 1
            start = position + 1
            if _ends_line(chars, position):
                lines[breaks] = size
                breaks += 1
    if start < len(chars):
        starts[size], ends[size] = start, len(chars)
        size += 1
    return size, breaks
