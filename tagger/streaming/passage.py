"""The unit in which a stream is tagged and written."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tagger.arrays import Offsets
from tagger.batch import Batch
from tagger.corpora import Column, Piece, Spans, schemes
from tagger.corpora.tasks import SPAN_TASKS
from tagger.model import Model


@dataclass(frozen=True)
class Passage:
    """Tokens whose labels depend on nothing outside them, and how output is to lay them out."""

    batch: Batch
    place: Callable[[int], str]  # Of a token, for a message.
    records: Offsets  # Into tokens. A record is what gets a line of output: a sentence, or a line of the input.
    breaks: Offsets = field(default_factory=lambda: np.empty(0, np.int64))  # Tokens that an empty line goes before.
    is_open: bool = False  # Whether the last record goes on in the next passage.
    text: str | None = None  # The input that the words are slices of, if they are.
    start: int = 0  # Of `text`, in the whole input.
    by_line: bool = False  # Whether the records are the lines of `text`.

    @classmethod
    def of(cls, piece: Piece, inputs: tuple[str, ...], *, is_first: bool) -> "Passage":
        corpus, breaks = piece.corpus, piece.openers[piece.openers >= int(is_first)]
        return cls(Batch.of(corpus, inputs), corpus.place, corpus.sentence_offsets, breaks)


@dataclass(frozen=True)
class Layer:
    """What one model found in a passage."""

    model: Model
    predicted: Column  # IOB2 labels, or tags.
    sentence_offsets: Offsets
    scheme: str | None
    found: Spans | None = None  # With their confidences, for a writer that shows them.

    @cached_property
    def spans(self) -> Spans:
        return self.model.spans_in(self.predicted, self.sentence_offsets) if self.found is None else self.found

    @property
    def labels(self) -> Column:
        """In the scheme that was asked for."""
        if self.scheme and self.model.task in SPAN_TASKS:
            return schemes.encode(self.spans, self.sentence_offsets, self.scheme)
        return self.predicted
