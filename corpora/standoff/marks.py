"""Character spans as annotation tools give them, checked against their text and against each other."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tagger.corpora import faults
from tagger.corpora.nesting import CROSSING_REMEDY, NESTED, crossings, without_overlaps
from tagger.corpora.records.objects import SURROGATE, Place
from tagger.support.errors import TaggerError

EMOJI = "[\U00010000-\U0010ffff]"  # And whatever else UTF-16 counts as two.

# Other ways to count characters: which ones differ, and by how much.
MISCOUNTS = {
    "counts an emoji as two characters (UTF-16)": (re.compile(EMOJI), 1),
    "counts a CRLF line end as one character": (re.compile("\r\n"), -1),
    "counted CRLF line ends, which have since become LF": (re.compile("(?<!\r)\n"), 1),
}


class CharSpan(NamedTuple):
    """A labelled range of a text's characters, with the place in a file that gave it."""

    start: int
    end: int
    label: str
    place: Place
    quote: str | None = None  # What the tool says the span's text is.


class AnnotatedText(NamedTuple):
    """A text with its spans. Without `token_edges`, it is cut by rule."""

    text: str
    marks: Sequence[CharSpan]
    place: Place
    token_edges: Sequence[int] | None = None  # The start and end of each token in turn.
    sentence_starts: Sequence[int] = ()  # Into tokens.
    unknown: Sequence[tuple[int, int]] = ()  # Stretches in which a token outside the spans has no known label.

    @property
    def tokens(self) -> list[tuple[int, int]]:
        edges = self.token_edges or ()
        return list(zip(edges[::2], edges[1::2], strict=True))


def mark_of(start: object, end: object, label: object, place: Place, quote: object = None) -> CharSpan:
    if type(start) is int and type(end) is int and type(label) is str and (quote is None or type(quote) is str):
        return tuple.__new__(CharSpan, (start, end, label, place, quote))  # Skips a call in Python.
    return CharSpan(
        place.expect(as_offset(start), int, "a span's start"),
        place.expect(as_offset(end), int, "a span's end"),
        place.expect(label, str, "a span's label"),
        place,
        None if quote is None else place.expect(quote, str, "a span's text"),
    )


def as_offset(value: object) -> object:
    """Data frames and scripts leave offsets such as 3.0 and "3"."""
    match = re.fullmatch(r"([0-9]{1,12})(\.0)?", str(value)) if isinstance(value, float | str) else None
    return int(match[1]) if match else value


def agrees(text: str, mark: CharSpan) -> bool:
    if not 0 <= mark.start < mark.end <= len(text):
        return False
    found = text[mark.start : mark.end]
    if mark.quote is None or mark.quote == found:
        return True
    return found.split() in (mark.quote.split(), mark.quote.replace("\\n", " ").split())  # Label Studio writes \n so.


def recounted(text: str, marks: Sequence[CharSpan]) -> Iterator[tuple[str, list[CharSpan]]]:
    """The marks as they would be meant under each other way of counting."""
    for cause, (pattern, extra) in MISCOUNTS.items():
        if places := [match.start() + extra * number for number, match in enumerate(pattern.finditer(text))]:
            moved = [[at - extra * bisect_left(places, at) for at in (mark.start, mark.end)] for mark in marks]
            yield cause, [mark._replace(start=start, end=end) for mark, (start, end) in zip(marks, moved, strict=True)]


def check_offsets(text: str, marks: Sequence[CharSpan]) -> Sequence[CharSpan]:
    """Reports the marks that disagree with the text, and returns the others."""
    bad = [mark for mark in marks if not agrees(text, mark)]
    if not bad:
        return marks
    faults.report(bad, partial(disagreement, text))
    return [mark for mark in marks if agrees(text, mark)]


def disagreement(text: str, mark: CharSpan) -> str:
    guesses = [*recounted(text, [mark])]
    if mark.quote is not None:
        guesses.append(("includes the character at the end offset", [mark._replace(end=mark.end + 1)]))
    cause = next((f"the tool {c}" for c, (other,) in guesses if agrees(text, other)), "the text was changed")
    if not 0 <= mark.start < mark.end:
        return f"{mark.place}: the offsets {mark.start}-{mark.end} need 0 <= start < end. Correct them."
    fault = f"run past the text's {len(text):,} characters"
    if mark.end <= len(text):
        fault = f"give {text[mark.start : mark.end]!r:.60}, but the file says {mark.quote!r:.60}"
    return (
        f"{mark.place}: the offsets {mark.start}-{mark.end} {fault}. Likely cause: {cause}. "
        "Correct the offsets to count the characters of the text as it is."
    )


def hidden_miscount(text: str, marks: Sequence[CharSpan]) -> str | None:
    """For spans with no quotes, find a way of counting under which those that cut words all become whole words."""
    if text.isascii() and "\r" not in text:
        return None
    if any(mark.quote is not None or mark.end > len(text) for mark in marks):
        return None

    def cuts_word(mark: CharSpan) -> bool:
        return any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (mark.start, mark.end))

    def is_whole(mark: CharSpan) -> bool:
        return agrees(text, mark) and not (
            cuts_word(mark) or text[mark.start].isspace() or text[mark.end - 1].isspace()
        )

    if not any(map(cuts_word, marks)):
        return None
    return next((c for c, others in recounted(text, marks) if "since" not in c and all(map(is_whole, others))), None)


def settle_marks(marked: AnnotatedText, policy: str | None, counts: Counter[str]) -> list[CharSpan]:
    """The marks in order, trimmed, and with none that cross. `counts` gains what was done, worded for a notice."""
    text, trimmed = marked.text, {}
    if not text.isascii() and re.search(SURROGATE, text):
        raise TaggerError(f"{marked.place}: the text holds half of an emoji (a lone surrogate). Remove it.")
    is_settled = _are_settled(text, marked.marks)
    sound = marked.marks if is_settled else check_offsets(text, marked.marks)
    if marked.token_edges is None and (cause := hidden_miscount(text, sound)):
        raise TaggerError(
            f"{marked.place}: the spans cut words, and would not if shifted. Likely cause: the tool {cause}. "
            "Correct the offsets to count the characters of the text as it is."
        )
    if is_settled:
        return list(sound)
    for mark in sound:
        found = text[mark.start : mark.end]
        if found.isspace():
            counts["spans of only space dropped"] += 1
            continue
        kept = mark
        if found != (bare := found.strip()):
            counts["spans trimmed of space at an edge"] += 1
            kept = mark._replace(start=mark.start + found.index(bare), end=mark.start + len(found.rstrip()))
        trimmed[kept[:3]] = kept
    marks = sorted(trimmed.values(), key=lambda mark: (mark.start, -mark.end))
    apart = without_overlaps(marks, policy or NESTED)
    if policy is None:
        faults.report(crossings(marks), partial(clash, text))
    else:
        counts["overlapping spans dropped"] += len(marks) - len(apart)
    return apart


def _are_settled(text: str, marks: Sequence[CharSpan]) -> bool:
    """Whether the marks are in order, apart, trimmed and true to the text, as nearly all are."""
    reached = 0
    for start, end, _, _, quote in marks:
        found = text[start:end]
        if not (reached <= start < end and len(found.strip()) == end - start and (quote is None or quote == found)):
            return False
        reached = end
    return True


def clash(text: str, pair: tuple[CharSpan, CharSpan]) -> str:
    first, second = (f"{m.label} {text[m.start : m.end]!r:.60} at {m.start}-{m.end}" for m in pair)
    return f"{pair[1].place}: {second} overlaps {first}, and neither lies inside the other. {CROSSING_REMEDY}"
