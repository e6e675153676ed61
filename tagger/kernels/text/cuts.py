"""The places inside tokens where a further cut may fall, each with its kind. `text/cuts.py` says what the kinds are."""

from tagger.kernels.jit import inline, kernel
from tagger.kernels.text.characters import ALPHANUMERIC, DIGIT, LOWER, UPPER, Traits, at
from tagger.kernels.text.tokenizer import cluster_end
from tagger.support.arrays import Chars, Offsets

POINT_BITS = 21  # A kind is up to three code points in one number.
SYMBOL, NUMERAL, SMALL, CAPITAL, CASELESS, EDGE, UNDERSCORE = map(ord, "\0" + "0aAx _")


@inline
def _class_of(chars: Chars, traits: Traits, position: int) -> int:
    char = at(chars, traits, position)
    if not char & ALPHANUMERIC or chars[position] == UNDERSCORE:
        return SYMBOL
    return NUMERAL if char & DIGIT else SMALL if char & LOWER else CAPITAL if char & UPPER else CASELESS


@inline
def _is_wanted(wanted: Offsets, kind: int) -> bool:
    index = 0
    while index < len(wanted) and wanted[index] != kind:
        index += 1
    return index < len(wanted) or not len(wanted)


@kernel
def find_places(
    chars: Chars, traits: Traits, starts: Offsets, ends: Offsets, wanted: Offsets, places: Offsets, kinds: Offsets
) -> int:
    """Fill in the places of the wanted kinds, or of all if none is named, in order. Return how many there are.

    A place between two symbols is given once for each.
    """
    size = 0
    for token in range(len(starts)):
        position, end, left = starts[token], ends[token], EDGE
        while position < end:
            following, own = cluster_end(chars, traits, position), _class_of(chars, traits, position)
            kind = 0
            if own == SYMBOL:
                right = EDGE if following >= end else _class_of(chars, traits, following)
                other = NUMERAL if left == right == NUMERAL else SMALL
                kind = ((EDGE if left == EDGE else other) << POINT_BITS | chars[position]) << POINT_BITS
                kind |= EDGE if right == EDGE else other
            elif (left == NUMERAL) != (own == NUMERAL) and left not in (EDGE, SYMBOL):
                kind = NUMERAL << POINT_BITS | SMALL if left == NUMERAL else SMALL << POINT_BITS | NUMERAL
            elif left not in (EDGE, SYMBOL):
                kind = left << POINT_BITS | own
            if kind and _is_wanted(wanted, kind):
                if left != EDGE:
                    places[size], kinds[size] = position, kind
                    size += 1
                if own == SYMBOL and following < end:
                    places[size], kinds[size] = following, kind
                    size += 1
            position, left = following, own
    return size
