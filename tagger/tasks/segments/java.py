"""Text as OpenNLP sees it: UTF-16 units, and Java's idea of whitespace."""

from collections.abc import Callable
from functools import cache

import numpy as np

from tagger.support.arrays import Flags
from tagger.tasks.segments.segments import Segments, flags_for
from tagger.text.strings import Strings, text_of

Release = tuple[int, ...]
USUAL_RELEASE = (2, 1, 0)
_SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


@cache
def spaces_of(release: Release = USUAL_RELEASE) -> Flags:
    return flags_for(_SPACES + ("\x85" if release >= (3,) else "\x1c\x1d\x1e\x1f"))


def as_units(strings: Strings) -> Strings:
    """Convert strings to UTF-16 units: each character beyond U+FFFF becomes its two surrogates."""
    if not len(wide := np.flatnonzero(strings.chars > 0xFFFF)):
        return strings
    units = np.frombuffer(text_of(strings.chars).encode("utf-16-le", "surrogatepass"), "<u2").astype(np.uint32)
    return Strings(units, *(side + np.searchsorted(wide, side) for side in strings[1:]))


def in_units(split: Callable[[Strings], Segments], texts: Strings) -> Segments:
    """Split texts as units. A cut between the halves of a character has no offset, and is left out."""
    if (units := as_units(texts)) is texts:
        return split(texts)
    wide = np.flatnonzero(texts.chars > 0xFFFF)
    halves = wide + np.arange(len(wide)) + 1
    sides = (side[~np.isin(side, halves)] for side in split(units).parts[1:])
    return Segments.between(texts, *(side - np.searchsorted(halves, side) for side in sides))


def as_characters(units: str) -> str:
    return units if units.isascii() else units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def is_listed(units: str, entries: frozenset[str], case_sensitive: bool) -> bool:
    """Whether a string is in a dictionary, whose entries are in lower case if case does not matter."""
    return as_characters(units if case_sensitive else units.lower()) in entries
