"""The words of Universal Dependencies, where they differ from the pieces that text was cut into.

Each piece has a mark:

    ALONE       the piece is a word
    JOINS       it is a further word of the token before it: do|n't
    CONTINUES   it is the rest of the word before it, after a space: 10 000
    "de le"     it stands for these words: du
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.spans import Spans
from tagger.support.arrays import Flags, Offsets, ranges
from tagger.text.batch import Batch
from tagger.text.strings import Strings

ALONE, JOINS, CONTINUES = "", "+", "_"
PLUS = "+"  # Between the labels of one piece's words, as in ADP+DET.


@dataclass(frozen=True, eq=False)
class Words:
    """Pieces of text, with the mark of each."""

    pieces: Strings
    marks: Column

    @cached_property
    def counts(self) -> Offsets:
        """How many words start in each piece."""
        counts = [0 if mark == CONTINUES else mark.count(" ") + 1 for mark in self.marks.vocabulary]
        return np.array(counts, np.int64)[self.marks.ids]

    @cached_property
    def origins(self) -> Offsets:
        """The piece in which each word starts."""
        return np.repeat(np.arange(self.pieces.size), self.counts)

    @cached_property
    def places(self) -> Strings:
        """The text of each word. Words that are not spelled out there each have the whole token."""
        lasts = np.append(np.flatnonzero(self.counts), self.pieces.size)[1:] - 1
        ends = np.repeat(self.pieces.ends[lasts], self.counts[self.counts > 0])
        return Strings(self.pieces.chars, self.pieces.starts[self.origins], ends)

    @cached_property
    def forms(self) -> Strings:
        """How each word is spelled."""
        if not len(self._shared):
            return self.places
        spelled = self._parted(self.marks, " ").strings()
        chars, starts, ends = self.places.chars, self.places.starts.copy(), self.places.ends.copy()
        starts[self._inner], ends[self._inner] = spelled.starts + len(chars), spelled.ends + len(chars)
        return Strings(np.concatenate([chars, spelled.chars]), starts, ends)

    @cached_property
    def joins(self) -> Flags:
        """Which words are in the same token as the word before."""
        joins: Flags = self.marks.where(JOINS.__eq__)[self.origins] | (np.diff(self.origins, prepend=-1) == 0)
        return joins

    def moved(self, offsets: Offsets) -> Offsets:
        """Convert offsets that count pieces to offsets that count words."""
        return self.origins.searchsorted(offsets)

    def spans(self, of_pieces: Spans) -> Spans:
        """Convert spans of pieces to spans of words. A word belongs to the span in which it starts."""
        spans = replace(of_pieces, starts=self.moved(of_pieces.starts), ends=self.moved(of_pieces.ends))
        return spans.take(spans.starts < spans.ends)

    def batch(self, of_pieces: Batch) -> Batch:
        return Batch(self.forms, self.moved(of_pieces.sentence_offsets), of_pieces.document_offsets, {})

    def cut_further(self, pieces: Strings) -> "Words":
        """The words once rules have cut some pieces. Each part of those is a word of its own."""
        origins = self.pieces.starts.searchsorted(pieces.starts, "right") - 1
        is_cut = np.bincount(origins)[origins] > 1
        is_cut[1:] |= is_cut[:-1] & self.marks.where(CONTINUES.__eq__)[origins[1:]]
        marks = Column(self.marks.vocabulary, self.marks.ids[origins])
        return Words(pieces, replaced(marks, np.flatnonzero(is_cut), Column.of([ALONE] * int(is_cut.sum()))))

    def of_pieces(self, labels: Column) -> Column:
        """Convert the words' labels to one for each piece."""
        firsts = np.cumsum(self.counts) - np.maximum(self.counts, 1)
        own = iter(labels.take(self._inner).tolist())
        joined = [PLUS.join(next(own) for _ in range(count)) for count in self.counts[self._shared].tolist()]
        return replaced(Column(labels.vocabulary, labels.ids[firsts]), self._shared, Column.of(joined))

    def of_words(self, labels: Column, *, are_spans: bool) -> Column:
        """Convert the pieces' labels to one for each word. Span labels are IOB2."""
        spread = Column(labels.vocabulary, labels.ids[self.origins])
        if not are_spans:
            return replaced(spread, self._inner, self._parted(labels, PLUS))
        later = np.flatnonzero(np.diff(self.origins, prepend=-1) == 0)
        return replaced(spread, later, spread.take(later).map(lambda label: "I" + label[1:] if label != "O" else label))

    @cached_property
    def _shared(self) -> Offsets:
        """The pieces that stand for several words."""
        return np.flatnonzero(self.counts > 1)

    @cached_property
    def _inner(self) -> Offsets:
        """The words of those pieces."""
        return ranges(self.moved(self._shared), self.counts[self._shared])

    def _parted(self, values: Column, separator: str) -> Column:
        pairs = zip(values.take(self._shared).tolist(), self.counts[self._shared].tolist(), strict=True)
        return Column.of([part for value, count in pairs for part in value.split(separator, count - 1)])


def replaced(column: Column, tokens: Offsets, values: Column) -> Column:
    """The column with other values at these tokens."""
    if not len(tokens):
        return column
    both, sources = Column.concatenate([column, values]), np.arange(len(column))
    sources[tokens] = len(column) + np.arange(len(tokens))
    return both.take(sources)
