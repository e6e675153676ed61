"""Labelled stretches of tokens: one at a time for users, and as arrays for bulk work."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from tagger.corpora.column import Column
from tagger.support.arrays import Array, Flags, Floats, Ids, Offsets
from tagger.support.errors import TaggerError


@dataclass(frozen=True, slots=True)
class Span:
    """The tokens `[start:end]`, with a label.

    Attributes:
        start: The index of the first token.
        end: The index after the last token.
        label: A type such as "PER", or "" for bare B and I labels.
        confidence: A model's probability for the span, which comparisons ignore. By default None.

    Example:
        >>> Span(0, 2, "PER") == Span(0, 2, "PER", confidence=0.9)
        True
    """

    start: int
    end: int
    label: str
    confidence: float | None = field(default=None, compare=False)  # So that a found span can equal a gold one.

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise TaggerError(f"a span needs 0 <= start < end, but has start={self.start} and end={self.end}")


@dataclass(frozen=True, eq=False)
class Spans:
    """Spans in order, each before those inside it. Positions count the tokens of the whole corpus."""

    starts: Offsets
    ends: Offsets
    type_ids: Ids
    types: Sequence[str]
    confidences: Floats | None = None  # Where a model found the spans.

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Spans":
        """Gather single spans into arrays.

        Args:
            spans: Spans in any order, of which no two overlap.

        Returns:
            The spans, sorted by their start.
        """
        ordered = sorted(spans, key=lambda span: span.start)
        starts = np.array([span.start for span in ordered], np.int64)
        ends = np.array([span.end for span in ordered], np.int64)
        for at in np.flatnonzero(starts[1:] < ends[:-1]):
            raise TaggerError(f"{ordered[at]} overlaps {ordered[at + 1]}. A token has one label: drop one of them.")
        types = Column.of([span.label for span in ordered])
        return cls(starts, ends, types.ids, types.vocabulary)

    @classmethod
    def merged(cls, parts: Sequence["Spans"]) -> "Spans":
        """Put several sets of spans into one order.

        Args:
            parts: One set or more. Of two spans with the same tokens, that of the earlier set comes first.

        Returns:
            Each distinct span once, with confidences if all the sets that have spans have them.
        """
        if len(filled := list(filter(len, parts))) <= 1:
            return (filled or parts)[0]
        starts, ends = np.concatenate([[part.starts, part.ends] for part in filled], axis=1)
        types = Column.concatenate([Column(part.types, part.type_ids) for part in filled])
        given = [part.confidences for part in filled if part.confidences is not None]
        whole = cls(
            starts, ends, types.ids, types.vocabulary, np.concatenate(given) if len(given) == len(filled) else None
        )
        firsts = np.unique(np.column_stack([starts, ends, types.ids]), axis=0, return_index=True)[1]
        return whole.take(firsts[np.lexsort((firsts, -ends[firsts], starts[firsts]))])

    @property
    def is_outermost(self) -> Flags:
        """Whether each span lies inside no other."""
        return np.greater_equal(self.starts, np.maximum.accumulate(np.append(0, self.ends))[:-1])

    def outermost(self) -> "Spans":
        """Return the spans that lie inside no other."""
        return self.take(self.is_outermost) if (self.starts[1:] < self.ends[:-1]).any() else self

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Span]:
        labels = Column(self.types, self.type_ids).tolist()
        confidences = repeat(None) if self.confidences is None else self.confidences.tolist()
        return map(Span, self.starts.tolist(), self.ends.tolist(), labels, confidences)

    def take(self, which: Array) -> "Spans":
        """Take some of the spans.

        Args:
            which: Their indices, or a flag for each span.

        Returns:
            The chosen spans.
        """
        confidences = None if self.confidences is None else self.confidences[which]
        return Spans(self.starts[which], self.ends[which], self.type_ids[which], self.types, confidences)
