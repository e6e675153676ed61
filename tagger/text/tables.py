"""Build the tables in which the kernels look up characters and words."""

import unicodedata

import numpy as np

from tagger.kernels.text import characters as c
from tagger.support.arrays import Chars
from tagger.text import words
from tagger.text.conventions import Conventions

_BY_CATEGORY = {
    "Lu": c.LETTER | c.UPPER, "Lt": c.LETTER | c.UPPER, "Ll": c.LETTER | c.LOWER, "Lm": c.LETTER, "Lo": c.LETTER,
    "Nd": c.DIGIT, "Nl": c.DIGIT, "No": c.DIGIT, "Mn": c.MARK, "Mc": c.MARK, "Me": c.MARK,
    "Pc": c.LETTER, "Pe": c.CLOSER, "Pf": c.CLOSER | c.QUOTE, "Pi": c.QUOTE, "Cf": c.INVISIBLE, "Cc": c.INVISIBLE,
}  # fmt: skip

# These replace the traits of the category.
_BY_RANGE = (
    (0x00AD, 0x00AD, c.MARK),  # Soft hyphen.
    (0x05F3, 0x05F4, c.LETTER),  # Hebrew geresh.
    (0x1160, 0x11FF, c.MARK),  # The rest of a decomposed Hangul syllable.
    (0x180E, 0x180E, c.MARK),  # Mongolian vowel separator.
    (0x200C, 0x200D, c.MARK),  # Joiners.
    (0x2060, 0x2060, c.MARK),
    (0x2600, 0x27BF, c.EMOJI),
    (0x2B00, 0x2BFF, c.EMOJI),
    (0x2194, 0x2195, c.EMOJI),
    (0x3005, 0x3007, c.IDEOGRAPH),
    (0x3041, 0x3096, c.IDEOGRAPH),  # Hiragana, which has no spaces either.
    (0x3400, 0x9FFF, c.IDEOGRAPH),
    (0xF900, 0xFAFF, c.IDEOGRAPH),
    (0xFEFF, 0xFEFF, c.SPACE),  # Byte-order mark.
    (0x1F1E6, 0x1F1FF, c.EMOJI | c.FLAG_HALF),
    (0x1F3FB, 0x1F3FF, c.MARK),  # Skin tones.
    (0x1F000, 0x1FAFF, c.EMOJI),
    (0x20000, 0x3FFFF, c.IDEOGRAPH),
    (0xE0020, 0xE007F, c.MARK),  # The tags in flags of regions.
)

_FURTHER = (
    (".!?…‼⁇⁈⁉‽．", c.STOP),
    ("。｡！？।॥۔؟։።፧။។៕།᙮᠃꓿꘎᱾꯫", c.STOP | c.FIRM),
    (",;:，、；：،؛", c.PAUSE),
    ("\"'", c.QUOTE),
    ("-=*+~#<>/\\|^`'—$", c.REPEATS),
    ("-*•‣⁃◦▪●", c.BULLET),
    ("-.~:/?#@!$&'()*+,;=%", c.IN_URL),
    (".-+", c.IN_ADDRESS),
    (".,:/٫٬．", c.IN_NUMBER),
    (":;=<>^-", c.EYES),
    ("@#", c.SIGIL),
)
_VARIANTS = {"’": "'", "´": "'", "‐": "-", "‑": "-"}


def _fold(char: str) -> int:
    return ord(_VARIANTS.get(char) or unicodedata.normalize("NFD", char)[0].lower()[0])


def _classify(point: int) -> int:
    char = chr(point)
    ranged = (traits for first, last, traits in _BY_RANGE if first <= point <= last)
    traits = c.SPACE if char.isspace() else next(ranged, _BY_CATEGORY.get(unicodedata.category(char), 0))
    return traits | sum(further for members, further in _FURTHER if char in members) | _fold(char) << c.FOLDED


# Filled as characters are met, so only a few pages of it ever take memory. Threads can only write equal values.
_TRAITS = np.zeros(0x110000, np.int64)
_TRAITS[:128] = [_classify(point) for point in range(128)]


def traits_for(chars: Chars) -> c.Traits:
    """The table of traits, complete for ASCII and these characters."""
    for point in np.flatnonzero(np.bincount(chars[_TRAITS[chars] == 0])).tolist():
        _TRAITS[point] = _classify(point)
    return _TRAITS


def lexicon_for(conventions: Conventions) -> c.Lexicon:
    lists = (
        (words.TITLES, c.TITLE),
        (words.ABBREVIATIONS, c.ABBREVIATION),
        (" ".join(conventions.abbreviations), c.ABBREVIATION),
        (words.BEFORE_NUMBERS, c.BEFORE_NUMBER),
        (words.STARTERS, c.STARTER),
        (words.CONNECTIVES, c.CONNECTIVE),
        (words.CLOCKS, c.CLOCK),
        (words.FRONTED, c.FRONTED),
        (words.WHOLE_WORDS, c.WHOLE_WORD),
        (words.NUMBERED, c.NUMBERED),
        (words.ORDINALS * conventions.ordinals, c.ORDINAL),
        (words.EMOTICONS, c.EMOTICON),
        (words.NEGATIONS * conventions.split_negation, c.CLITIC),
        (words.CLITICS * conventions.split_clitics, c.CLITIC),
        (words.ELISIONS * conventions.split_elisions, c.ELISION),
        (words.INVERSIONS * conventions.split_elisions, c.INVERTED),
        (words.PREFIXES * (not conventions.split_prefixes), c.PREFIX),
    )
    entries = [
        (_key(word), role | c.NEEDS_CAPITAL * word[0].isupper()) for listed, role in lists for word in listed.split()
    ]
    slots = [0] * (4 << len(entries).bit_length())
    for key, role in entries:
        slot = key % len(slots)
        while slots[slot] and slots[slot] >> c.ROLE_BITS != key:
            slot = (slot + 1) % len(slots)
        slots[slot] |= key << c.ROLE_BITS | role
    return np.array(slots, np.int64)


def _key(word: str) -> int:
    """The key that `roles_of` computes."""
    key = 0
    for point in word.lower().encode() if word.isascii() else _folded_points(word):
        key = (key * c.KEY_FACTOR + point) & c.KEY_MASK
    return key


def _folded_points(word: str) -> list[int]:
    return [traits >> c.FOLDED for traits in map(_classify, map(ord, word)) if not traits & c.MARK]
