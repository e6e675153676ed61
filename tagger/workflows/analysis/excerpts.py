"""Errors in their context, as the report's page shows them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tagger.corpora import Corpus, Spans
from tagger.workflows.analysis.matching import Matching, touching

_CONTEXT = 7  # Tokens on each side of an error.


class Piece(NamedTuple):
    text: str
    type: int | None = None


class Excerpt(NamedTuple):
    kind: str
    place: str
    gold: list[Piece]
    predicted: list[Piece]


def excerpts(corpus: Corpus, matching: Matching, errors: Mapping[str, Spans], most: int) -> Iterator[Excerpt]:
    """Excerpts of the text around the first `most` errors of each kind, in the order of the text."""
    words = corpus.words.tolist()
    listed = (
        (span.start, span.end, kind)
        for kind, spans in errors.items()
        for span in spans.take(np.arange(len(spans))[:most])
    )
    for start, end, kind in sorted(listed):
        window = window_of(corpus, start, end)
        sides = (_pieces(words, window, side, start, end) for side in (matching.gold, matching.predicted))
        yield Excerpt(kind, corpus.place(start), *sides)


def window_of(corpus: Corpus, start: int, end: int) -> range:
    """The tokens from `start` to `end`, and their neighbours in the sentence."""
    sentences = corpus.sentence_offsets
    sentence = int(sentences.searchsorted(start, side="right"))
    return range(max(sentences[sentence - 1], start - _CONTEXT), min(sentences[sentence], end + _CONTEXT))


def _pieces(words: list[str], window: range, spans: Spans, start: int, end: int) -> list[Piece]:
    """The window's words, with those spans marked that overlap the tokens from `start` to `end`."""
    pieces, done = [], window.start
    if (spans.starts[1:] < spans.ends[:-1]).any():  # Of nested spans, show those inside the error, or else around it.
        near = spans.take((spans.starts < end) & (spans.ends > start))
        within = near.take((near.starts >= start) & (near.ends <= end))
        spans = (within or near).outermost()
    for number in range(*touching(spans, start, end)):
        first, last = max(spans.starts[number], window.start), min(spans.ends[number], window.stop)
        pieces += [Piece(" ".join(words[done:first])), Piece(" ".join(words[first:last]), int(spans.type_ids[number]))]
        done = last
    return [*pieces, Piece(" ".join(words[done : window.stop]))]
