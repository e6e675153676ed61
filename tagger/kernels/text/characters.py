"""What the tokenizer and the sentence splitter know of a character and of a word, and how they look it up."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tagger.kernels.jit import inline, subroutine
from tagger.support.arrays import Chars

# By code point: the traits below, and from bit FOLDED up the character without its case and accents.
Traits: TypeAlias = NDArray[np.int64]
FOLDED = 32

SPACE = 1 << 0
LETTER = 1 << 1
UPPER = 1 << 2
LOWER = 1 << 3
DIGIT = 1 << 4
MARK = 1 << 5  # Belongs to the character before it: accents, joiners, skin tones.
IDEOGRAPH = 1 << 6  # A token by itself.
STOP = 1 << 7  # May end a sentence.
FIRM = 1 << 8  # A stop with no other use, which needs no space after it.
PAUSE = 1 << 9  # Cannot start a sentence: , ; :
CLOSER = 1 << 10
QUOTE = 1 << 11  # Opens or closes, by its place.
EMOJI = 1 << 12
FLAG_HALF = 1 << 13
INVISIBLE = 1 << 14
REPEATS = 1 << 15  # A run of it is one token.
BULLET = 1 << 16
IN_URL = 1 << 17
IN_ADDRESS = 1 << 18  # Of an e-mail address.
IN_NUMBER = 1 << 19
EYES = 1 << 20  # May start an emoticon.
SIGIL = 1 << 21  # @ and #
ALPHANUMERIC = LETTER | DIGIT
WORD = ALPHANUMERIC | MARK

# A hash table with linear probing. An entry is a folded word's key above ROLE_BITS bits of roles; 0 is a free slot.
Lexicon: TypeAlias = NDArray[np.int64]
ROLE_BITS = 16
KEY_FACTOR = 1_000_003
KEY_MASK = (1 << 43) - 1

TITLE = 1 << 0
ABBREVIATION = 1 << 1
BEFORE_NUMBER = 1 << 2
STARTER = 1 << 3
CONNECTIVE = 1 << 4
CLITIC = 1 << 5
ELISION = 1 << 6
PREFIX = 1 << 7
INVERTED = 1 << 8
EMOTICON = 1 << 9
NEEDS_CAPITAL = 1 << 10  # Is an abbreviation only as "Mass.", not as "mass.".
CLOCK = 1 << 11
FRONTED = 1 << 12
WHOLE_WORD = 1 << 13
NUMBERED = 1 << 14
ORDINAL = 1 << 15

DOT, HYPHEN, APOSTROPHE, SLASH, COLON, AT, AMPERSAND, ELLIPSIS, DEGREE = map(ord, ".-'/:@&…°")
LF, CR, BLANK, TAB, BOM, JOINER = map(ord, "\n\r \t\ufeff\u200d")


@inline
def at(chars: Chars, traits: Traits, position: int) -> int:
    """The traits of a character. Beyond the text's ends all is space."""
    inside = np.uint64(position) < np.uint64(len(chars))
    found: int = traits[chars[np.uint64(position)]] if inside else SPACE
    return found


@inline
def word_end(chars: Chars, traits: Traits, position: int) -> int:
    while at(chars, traits, position) & WORD:
        position += 1
    return position


@subroutine
def roles_of(chars: Chars, traits: Traits, lexicon: Lexicon, start: int, end: int) -> int:
    """The roles that the lexicon gives to chars[start:end], whatever its case and accents."""
    if end - start > 32:
        return 0
    key = 0
    while start < end:
        char = at(chars, traits, start)
        if not char & MARK:
            key = (key * KEY_FACTOR + (char >> FOLDED)) & KEY_MASK
        start += 1
    slot = key & (len(lexicon) - 1)
    while lexicon[slot] and lexicon[slot] >> ROLE_BITS != key:
        slot = (slot + 1) & (len(lexicon) - 1)
    roles: int = lexicon[slot] & ((1 << ROLE_BITS) - 1)
    return roles


@subroutine
def abbreviation_role(chars: Chars, traits: Traits, lexicon: Lexicon, start: int, dot: int) -> int:
    """TITLE or ABBREVIATION if the word from `start` owns the dot after it, else 0."""
    roles = roles_of(chars, traits, lexicon, start, dot)
    if roles & NEEDS_CAPITAL and not at(chars, traits, start) & UPPER:
        return 0
    after = at(chars, traits, dot + 1)
    if roles & BEFORE_NUMBER and (after | at(chars, traits, dot + 2)) & DIGIT:
        return TITLE
    if roles & ORDINAL:
        following = roles_of(chars, traits, lexicon, dot + 2, word_end(chars, traits, dot + 2))
        char = at(chars, traits, dot + 2)
        return TITLE if after & SPACE and char & LETTER and not (char & UPPER and following & STARTER) else 0
    last = dot - 1
    while last > start and at(chars, traits, last) & MARK:
        last -= 1
    letter, before = at(chars, traits, last), at(chars, traits, last - 1) >> FOLDED
    if roles & TITLE:
        return ABBREVIATION if letter & UPPER else TITLE  # MS and V are other things too.
    is_initial = letter & UPPER if last == start else 0
    is_dotted = letter & LETTER if before == DOT else 0  # U.S. and e.g.
    return ABBREVIATION if roles & ABBREVIATION | is_initial | is_dotted else 0
