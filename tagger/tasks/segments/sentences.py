"""Our own sentence detector. It judges the gap after every token, since many sentences end without a stop."""

from collections.abc import Iterator

import numpy as np

from tagger.features.characters import NORMAL, kind, normal
from tagger.features.registry import generator
from tagger.features.templates import WORD, Attribute, Spelling, Template
from tagger.support.arrays import Flags, Offsets, ranges
from tagger.tasks.segments.model import Decide, conjunctions, places
from tagger.tasks.segments.rules import cut_by_rule
from tagger.tasks.segments.segments import Segments
from tagger.text import Conventions
from tagger.text.batch import Batch
from tagger.text.strings import Strings

_NEIGHBOURS = {"a": -2, "b": -1, WORD: 0, "x": 1, "y": 2, "z": 3}  # The gap lies between the word and x.
_TOGETHER = 4  # Paragraphs that make one training text.
_GAPS = Strings.of(["joined", "spaced", "joined,end", "spaced,end"])
_LENGTHS = np.array([1, 2, 3, 4, 6, 9, 14, 22])
_DIGITS = Strings.of("012345678")
_FEATURES = """
    gap  gap,left  gap,right  gap,left,right  gap,X,right  gap,W,X,left
    a b w x y z  b,w w,x x,y  gap,w gap,x  w,X W,x x,X b,W,X w,X,Y X,y W,X,y W,x,X x,X,y b,w,X x,y,z
    gap,W gap,X gap,W,X gap,B,W,X gap,W,X,Y A,B,W,X W,X,Y,Z B,W,X,Y  ending ending,X  next_ending,W,X  raw
"""


@generator("sentence-detector")
class SentenceGaps:
    def templates(self) -> Iterator[Template]:
        attributes = {name: Attribute(column=name) for name in ("gap", "left", "right")}
        for column in _NEIGHBOURS:
            attributes[column[0]] = Attribute(NORMAL.function, column)
            attributes[column[0].upper()] = Attribute(Spelling(kind, collapse=True), column)
        ending = Spelling(normal, last=3)
        further = {"ending": Attribute(ending), "next_ending": Attribute(ending, "x"), "raw": Attribute(column="x")}
        return conjunctions(_FEATURES, attributes | further)

    def split(self, texts: Strings, decide: Decide) -> Segments:
        tokens, is_last = cut_by_rule(texts, Conventions())
        gaps = _open_gaps(tokens, is_last)
        is_last[gaps] = decide(_places(tokens, is_last, gaps).composed())
        return tokens.joined_up_to(is_last)

    def examples(self, gold: Segments) -> tuple[Batch, Flags]:
        tokens, is_last = cut_by_rule(_run_together(gold.texts), Conventions())
        gaps = _open_gaps(tokens, is_last)
        return _places(tokens, is_last, gaps), np.isin(tokens.parts.ends[gaps], gold.parts.ends)


def _run_together(texts: Strings) -> Strings:
    """Headings and greetings end paragraphs, so only this shows them in text that has lost its layout."""
    chars, starts, ends = texts
    chars = chars.copy()
    chars[ranges(ends[:-1], starts[1:] - ends[:-1])] = ord(" ")
    return Strings(chars, starts[::_TOGETHER].copy(), np.append(ends[:-1][_TOGETHER - 1 :: _TOGETHER], ends[-1:]))


def _open_gaps(tokens: Segments, is_last: Flags) -> Offsets:
    """Training data has no layout to learn from, so a line break that ends a sentence by rule is not put in doubt."""
    chars, starts, _ = tokens.parts
    is_settled = np.zeros(len(starts) + 1, np.bool_)
    is_settled[np.searchsorted(starts, np.flatnonzero((chars == ord("\n")) | (chars == ord("\r"))))] = True
    is_settled[tokens.offsets] = True
    return np.flatnonzero(~(is_settled[1:] & is_last))


def _places(tokens: Segments, is_last: Flags, gaps: Offsets) -> Batch:
    (chars, starts, ends), owners = tokens.parts, tokens.owners[gaps]
    first, last = tokens.offsets[owners], tokens.offsets[owners + 1] - 1
    columns = {}
    for name, distance in _NEIGHBOURS.items():
        near = (gaps + distance).clip(first, last)
        columns[name] = Strings(chars, starts[near], np.where(near == gaps + distance, ends[near], starts[near]))
    columns["gap"] = _GAPS.take((starts[gaps + 1] > ends[gaps]) + 2 * is_last[gaps])
    stops = np.append(-1, np.flatnonzero(is_last))
    columns["left"] = _DIGITS.take(np.searchsorted(_LENGTHS, gaps - stops[np.searchsorted(stops, gaps) - 1]))
    columns["right"] = _DIGITS.take(np.searchsorted(_LENGTHS, stops[np.searchsorted(stops, gaps + 1)] - gaps))
    return places(columns)
