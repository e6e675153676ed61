"""Whether a file's offsets count characters or, as doccano's do, UTF-16 units, of which an emoji has two."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from tagger.corpora.standoff.marks import EMOJI, AnnotatedText, CharSpan, agrees
from tagger.corpora.standoff.tokenizing import tokens_and_breaks
from tagger.support.arrays import offsets_of
from tagger.support.errors import TaggerError
from tagger.text.cutter import GAP

CHARACTERS, UTF16 = "characters", "utf-16"


def character_offsets(text: str) -> Callable[[int], int]:
    """Make the function that turns an offset in UTF-16 units into an index of `text`."""
    places = [at + number for number, at in enumerate(_emojis(text))]
    return lambda at: at - bisect_left(places, at)


def in_characters(marked: AnnotatedText) -> AnnotatedText:
    """Convert a text's spans from UTF-16 units to characters."""
    return _moved(marked, character_offsets(marked.text))


def in_units(marked: AnnotatedText) -> AnnotatedText:
    """Convert a text's spans from characters to UTF-16 units."""
    places = _emojis(marked.text)
    return _moved(marked, lambda at: at + bisect_left(places, at))


def _emojis(text: str) -> list[int]:
    return [] if text.isascii() else [found.start() for found in re.finditer(EMOJI, text)]


def _moved(marked: AnnotatedText, moved: Callable[[int], int]) -> AnnotatedText:
    if not _emojis(marked.text):
        return marked
    return marked._replace(marks=[mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in marked.marks])


def counted(texts: Sequence[AnnotatedText], unit: str | None) -> list[AnnotatedText]:
    """The texts with offsets in characters. Without a `unit`, the spans that the two counts disagree on settle it."""
    readings = {CHARACTERS: list(texts), UTF16: list(map(in_characters, texts))}
    doubtful = [at for at, marked in enumerate(texts) if marked.marks != readings[UTF16][at].marks]
    if not doubtful:
        return readings[CHARACTERS]
    if unit is None:
        differing = {
            name: [_without(readings[name][at], readings[other][at]) for at in doubtful]
            for name, other in ((CHARACTERS, UTF16), (UTF16, CHARACTERS))
        }
        fitting = [name for name, each in differing.items() if _fit(each)]
        if not fitting and all(mark.quote is not None for each in differing[UTF16] for mark in each.marks):
            return readings[CHARACTERS]  # The fault is another, which the spans' texts will show.
        if len(fitting) != 1:
            one, other = (each[0] for each in differing.values())
            raise TaggerError(
                f"{one.place}: a span is {_text(one, one.marks[0])!r:.60} if an emoji counts as one character, and "
                f"{_text(other, other.marks[0])!r:.60} if as two (UTF-16), and the file does not show which is meant. "
                f"Say --offsets {UTF16} for an export of doccano's, or else --offsets {CHARACTERS}."
            )
        unit = fitting[0]
    chosen = readings[unit]
    for at in doubtful:
        chosen[at] = with_quotes(chosen[at])
    return chosen


def with_quotes(marked: AnnotatedText) -> AnnotatedText:
    """Spans that have their text are not doubted again."""
    marks = [mark._replace(quote=mark.quote or _text(marked, mark)) for mark in marked.marks]
    return marked._replace(marks=marks)


def _text(marked: AnnotatedText, mark: CharSpan) -> str:
    return marked.text[mark.start : mark.end]


def _without(marked: AnnotatedText, other: AnnotatedText) -> AnnotatedText:
    return marked._replace(marks=[mark for mark, twin in zip(marked.marks, other.marks, strict=True) if mark != twin])


def _fit(texts: Sequence[AnnotatedText]) -> bool:
    """Whether each span has the text that it quotes or, lacking that, is whole tokens."""
    if not all(agrees(marked.text, mark) for marked in texts for mark in marked.marks):
        return False
    bases = offsets_of(len(marked.text) + len(GAP) for marked in texts)
    starts, ends, _ = (set(edges.tolist()) for edges in tokens_and_breaks(texts, bases))
    for marked, base in zip(texts, bases.tolist(), strict=False):
        for mark in marked.marks:
            found = _text(marked, mark)
            start, end = mark.end - len(found.lstrip()), mark.start + len(found.rstrip())
            if mark.quote is None and not (start < end and base + start in starts and base + end in ends):
                return False
    return True
