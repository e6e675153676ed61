"""A name finder's adaptive data: each word's latest outcome, which lasts until an empty line, however far off."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from operator import call

import numpy as np

from tagger.arrays import Ids, Offsets
from tagger.batch import Batch, group_offsets
from tagger.corpora import Column
from tagger.engine.decoder import Lane
from tagger.kernels.program import OUTCOMES, WORDS
from tagger.model import Model
from tagger.streaming.ordering import results_in_order
from tagger.strings import Strings


class AdaptiveTagger:
    """Labels a stream part by part as if it had come whole. Memory grows only with a document's distinct words."""

    def __init__(self, model: Model, threads: int) -> None:
        self.model, self.threads = model, threads
        self._latest: dict[str, int] = {}  # Outcomes, as their entries in a lexicon.

    def label(self, lines: Batch) -> Column:
        """`lines` has a sentence for each line, empty or not."""
        count = len(lines.sentence_offsets) - 1
        breaks = np.flatnonzero(np.diff(lines.sentence_offsets) == 0)
        parts = [*self._going_on(_lines(lines, 0, breaks[0] if len(breaks) else count))]
        if len(breaks):
            self._latest.clear()
            whole = _lines(lines, breaks[0], breaks[-1])._replace(document_offsets=breaks - breaks[0])
            parts += [self.model.label(whole, threads=self.threads), *self._going_on(_lines(lines, breaks[-1], count))]
        return Column.concatenate(parts)

    def _going_on(self, lines: Batch) -> Iterator[Column]:
        """Parts are decoded in turn, but the next one's words can be looked up meanwhile."""
        cuts = group_offsets(lines.sentence_offsets, self.model.decoder.batch_tokens).tolist()
        parts = (_lines(lines, first, end) for first, end in pairwise(cuts))
        jobs = [partial(self._looked_up, part) for part in parts if part.words.size]
        for found in results_in_order(jobs, 1) if self.threads > 1 and len(jobs) > 1 else map(call, jobs):
            yield self.model.label_set.column(self._decode(*found))

    def _looked_up(self, part: Batch) -> tuple[Batch, Lane, list[str], Offsets]:
        """With a lane that knows its words, the distinct ones, and where each last occurs."""
        lane = self.model.decoder.borrow(2 * part.words.size + 1)
        lane.workspace.load(part)
        _, from_end = np.unique(lane.workspace.layout.entries[WORDS, : part.words.size][::-1], return_index=True)
        lasts = part.words.size - 1 - from_end
        return part, lane, part.words.take(lasts).tolist(), lasts

    def _decode(self, part: Batch, lane: Lane, words: list[str], lasts: Offsets) -> Ids:
        """Put before the part a sentence of those of its words that were seen, with the outcomes that they got."""
        # With none seen, any other word shows that the document has begun.
        seen = [*filter(self._latest.__contains__, words)] or [*islice(self._latest, 1)]
        known = np.fromiter(map(self._latest.__getitem__, seen), np.uint32, len(seen))
        sentences = np.concatenate([[0], part.sentence_offsets + len(seen)])
        batch = Batch(_joined(Strings.of(seen), part.words.packed()), sentences, np.array([0, len(sentences) - 1]), {})
        outcomes = lane.decode(batch, known)[len(seen) :]
        latest = lane.workspace.layout.entries[OUTCOMES, lasts + len(seen)]
        self._latest.update(zip(words, latest.tolist(), strict=True))
        self.model.decoder.give_back(lane)
        return outcomes


def _lines(lines: Batch, first: int, end: int) -> Batch:
    """These lines as one document."""
    offsets = lines.sentence_offsets[first : end + 1]
    return Batch(lines.words.take(slice(offsets[0], offsets[-1])), offsets - offsets[0], np.array([0, end - first]), {})


def _joined(first: Strings, second: Strings) -> Strings:
    chars, shift = np.append(first.chars, second.chars), len(first.chars)
    return Strings(chars, np.append(first.starts, second.starts + shift), np.append(first.ends, second.ends + shift))
