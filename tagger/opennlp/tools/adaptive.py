"""A name finder's adaptive data: each word's latest outcome, which lasts until an empty line, however far off."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tagger.arrays import Ids
from tagger.batch import Batch, group_offsets
from tagger.corpora import Column
from tagger.kernels.program import OUTCOMES, WORDS
from tagger.model import Model
from tagger.strings import Strings


class AdaptiveTagger:
    """Labels a stream part by part as if it had come whole. Memory grows only with a document's distinct words."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._latest: dict[str, int] = {}  # Outcomes, as their entries in a lexicon.

    def label(self, lines: Batch, threads: int) -> Column:
        """`lines` has a sentence for each line, empty or not."""
        count = len(lines.sentence_offsets) - 1
        breaks = np.flatnonzero(np.diff(lines.sentence_offsets) == 0)
        parts = [*self._going_on(_lines(lines, 0, breaks[0] if len(breaks) else count))]
        if len(breaks):
            self._latest.clear()
            whole = _lines(lines, breaks[0], breaks[-1])._replace(document_offsets=breaks - breaks[0])
            parts += [self.model.label(whole, threads=threads), *self._going_on(_lines(lines, breaks[-1], count))]
        return Column.concatenate(parts)

    def _going_on(self, lines: Batch) -> Iterator[Column]:
        cuts = group_offsets(lines.sentence_offsets, self.model.decoder.batch_tokens)
        for first, end in pairwise(cuts.tolist()):
            if (part := _lines(lines, first, end)).words.size:
                yield self.model.label_set.column(self._decode(part))

    def _decode(self, part: Batch) -> Ids:
        """Put before the part a sentence of those of its words that were seen, with the outcomes that they got."""
        lane = self.model.decoder.borrow(2 * part.words.size + 1)
        entries = lane.workspace.layout.entries
        lane.workspace.load(part)
        _, from_end = np.unique(entries[WORDS, : part.words.size][::-1], return_index=True)
        lasts = part.words.size - 1 - from_end
        words = part.words.take(lasts).tolist()
        # With none seen, any other word shows that the document has begun.
        seen = [word for word in words if word in self._latest] or [next(iter(self._latest))] if self._latest else []
        known = np.fromiter(map(self._latest.__getitem__, seen), np.uint32, len(seen))
        sentences = np.concatenate([[0], part.sentence_offsets + len(seen)])
        batch = Batch(_joined(Strings.of(seen), part.words.packed()), sentences, np.array([0, len(sentences) - 1]), {})
        outcomes = lane.decode(batch, known)[len(seen) :]
        self._latest.update(zip(words, entries[OUTCOMES, lasts + len(seen)].tolist(), strict=True))
        self.model.decoder.give_back(lane)
        return outcomes


def _lines(lines: Batch, first: int, end: int) -> Batch:
    """These lines as one document."""
    offsets = lines.sentence_offsets[first : end + 1]
    return Batch(lines.words.take(slice(offsets[0], offsets[-1])), offsets - offsets[0], np.array([0, end - first]), {})


def _joined(first: Strings, second: Strings) -> Strings:
    starts, ends = (np.append(first[side], second[side] + len(first.chars)) for side in (1, 2))
    return Strings(np.append(first.chars, second.chars), starts, ends)
