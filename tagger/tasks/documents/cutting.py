"""Cuts many texts into words at once."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from tagger.features.bags import Cutting
from tagger.kernels.features.bags import ALONE, GAP, JOINS, Cut, cut_words
from tagger.kernels.text import characters
from tagger.support.arrays import Array, Offsets, offsets_of
from tagger.text.strings import Strings, code_points
from tagger.text.tables import traits_for

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai, Lao, Burmese and Khmer.
_PLAIN = {"’": "'", "‘": "'", "“": '"', "”": '"'}  # What an editor puts in place of the typed sign.


def cut(texts: Sequence[str], cutting: Cutting) -> Cut:
    texts = list(map(cutting.prepare, texts)) if cutting.prepare else texts
    chars, ends = code_points("".join(texts)), offsets_of(map(len, texts))[1:]
    room, roles = len(chars) + len(texts) + 1, _roles(cutting.at, cutting.rewrite)
    out = Cut(np.empty(2 * room, np.uint32), np.empty(room, np.int64), np.empty(len(texts) + 1, np.int64))
    while not cut_words(chars, ends, roles, ord(cutting.separator), out):
        new = np.unique(chars[roles[chars] == 0])
        for point, traits in zip(new.tolist(), traits_for(new)[new].tolist(), strict=True):
            roles[point] = _role(chr(point), traits, cutting)
    return out


def words_in(text: Cut) -> tuple[Strings, Offsets]:
    """Find the words, and each text's range of them. A mark ends each text: a string that ends before it starts."""
    bounds = text.bounds[: text.firsts[-1]]
    ends = np.empty_like(bounds)
    ends[:-1] = bounds[1:]
    ends[text.firsts[1:] - 1] = 0
    return Strings(text.chars, bounds + 1, ends), text.firsts


def characters_in(text: Cut, edges: bool) -> tuple[Strings, Offsets]:
    """Find the characters, and each text's range of them, with marks as in `words_in`.

    Without `edges`, each text's outer separators are marks. So is that of a text with no words.
    """
    firsts, lasts = text.bounds[text.firsts[:-1]], text.bounds[text.firsts[1:] - 1]
    starts = np.arange(lasts[-1] + 1)
    ends, is_bare = starts + 1, (firsts == lasts) | (not edges)
    ends[firsts[is_bare]] = ends[lasts[is_bare]] = -1
    return Strings(text.chars, starts, ends), np.append(firsts, len(starts))


@cache
def _roles(at: str, rewrite: Callable[[str], str] | None) -> Array:
    """Filled as characters are met, so only a few pages of it take memory. Threads can only write equal values."""
    return np.zeros(0x110000, np.uint32)


def _role(char: str, traits: int, cutting: Cutting) -> int:
    if cutting.at == "whole" or (cutting.at == "java-spaces" and char == "\x85"):
        role = JOINS
    elif cutting.at in ("spaces", "java-spaces"):
        role = GAP if (cutting.rewrite or str)(char).isspace() else JOINS
    elif traits & (characters.SPACE | characters.INVISIBLE):
        role = GAP
    elif traits & characters.WORD:
        role = ALONE if _UNSPACED.match(char) else JOINS
    else:
        role = ALONE if cutting.at == "words" or unicodedata.category(char)[0] in "LN" else GAP
        char = _PLAIN.get(char, char)
    return role | ord(cutting.rewrite(char) if cutting.rewrite else char)
