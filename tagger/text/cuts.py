"""Further cuts inside the tokens that the rules give, and how to learn them from the edges of gold spans.

A kind of cut is written as an example of it, in which 0 is any digit:

    "0a", "a0"        between a digit and a letter: 15|kg
    "aA", "xx", "00"  between two letters, which are small (a), capital (A) or without case (x), or two digits
    "0:0"             on both sides of this symbol, between digits: 10.0.0.1|:|80
    " #a", "a. "      beside this symbol, when it starts or ends its token
    "a-a"             on both sides of this symbol, anywhere else
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from tagger.support.arrays import Offsets
from tagger.text.strings import Strings

MOST_KINDS = 64
RAREST = 0.002  # The share of the gold spans that must need a kind of cut, however little else it cuts.
DEAREST = 0.3  # The share that must need one which cuts everything to pieces.


def places_in(words: Strings, kinds: Sequence[str] = ()) -> tuple[Offsets, Offsets]:
    """The places inside the words that are of these kinds, or else of any, and the number of each one's kind."""
    from tagger.kernels.text.cuts import POINT_BITS, find_places
    from tagger.text.tables import traits_for

    wanted = np.array([reduce(lambda key, char: key << POINT_BITS | ord(char), kind, 0) for kind in kinds], np.int64)
    places, found = (np.empty(2 * len(words.chars), np.int64) for _ in range(2))
    traits = traits_for(words.chars[words.chars > 127])
    size = find_places(words.chars, traits, words.starts, words.ends, wanted, places, found)
    return places[:size], found[:size]


def cut_at(words: Strings, places: Offsets) -> Strings:
    """The words, cut further at these places inside them, which are in order and may repeat."""
    places = places[np.diff(places, prepend=-1) > 0]
    return Strings(words.chars, *(np.sort(np.concatenate([side, places]), kind="stable") for side in words[1:]))


def learn_cuts(words: Strings, edges: Offsets) -> tuple[str, ...]:
    """The kinds of cut that are worth making, given where the gold spans start and end.

    Needless cuts turn words into pieces that say less. So the more of them a kind makes, the more spans must need it.
    """
    from tagger.kernels.text.cuts import POINT_BITS

    places, keys = places_in(words)
    is_needed = np.isin(places, edges)
    kinds, needed = np.unique(keys[is_needed], return_counts=True)
    others = np.sort(keys[~is_needed])
    needless = np.searchsorted(others, kinds, side="right") - np.searchsorted(others, kinds)
    least_share = np.maximum(RAREST, DEAREST * (needless / (needless + words.size)) ** 2)
    order = np.argsort(-needed, kind="stable")
    chosen = kinds[order[(needed >= least_share * len(edges) / 2)[order]]][:MOST_KINDS].tolist()
    spelled = ("".join(chr(key >> POINT_BITS * at & (1 << POINT_BITS) - 1) for at in (2, 1, 0)) for key in chosen)
    return tuple(sorted(kind.lstrip("\0") for kind in spelled))
