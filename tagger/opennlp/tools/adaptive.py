"""A name finder's adaptive data: each word's latest outcome, which lasts until an empty line, however far off."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, repeat
from operator import call
from typing import NamedTuple

import numpy as np

from tagger.corpora import Column
from tagger.engine.decoder import DecoderState
from tagger.kernels.features.program import NOTHING, OUTCOMES, WORDS
from tagger.support.arrays import Floats, Ids, Offsets, group_offsets
from tagger.support.ordering import results_in_order
from tagger.tasks.tokens.model import Model
from tagger.text.batch import Batch


class _Scored(NamedTuple):
    batch: Batch
    lane: DecoderState
    scores: Floats
    words: list[str]  # The distinct ones,
    lasts: Offsets  # and where in the batch each last occurs.


class AdaptiveTagger:
    """Labels a stream part by part as if it had come whole. Memory grows only with a document's distinct words."""

    def __init__(self, model: Model, threads: int) -> None:
        self.model, self.threads = model, threads
        self._latest: dict[str, int] = {}  # Outcomes, as their entries in a lexicon.
        refs = model.linear.decoder.compiled.program.token_refs
        self._unseen = int(refs["unlinked"][refs["column"] == OUTCOMES].max(initial=NOTHING))  # The entry for "null".

    def label(self, lines: Batch) -> Column:
        """Label the next part of the stream. `lines` has a sentence for each line, empty or not."""
        count = len(lines.sentence_offsets) - 1
        breaks = np.flatnonzero(np.diff(lines.sentence_offsets) == 0)
        parts = [*self._going_on(_lines(lines, 0, breaks[0] if len(breaks) else count))]
        if len(breaks):
            self._latest.clear()
            whole = _lines(lines, breaks[0], breaks[-1])._replace(document_offsets=breaks - breaks[0])
            parts += [
                self.model.linear.label(whole, threads=self.threads),
                *self._going_on(_lines(lines, breaks[-1], count)),
            ]
        return Column.concatenate(parts)

    def _going_on(self, lines: Batch) -> Iterator[Column]:
        """Parts are searched in turn, but the next one can be scored meanwhile."""
        cuts = group_offsets(lines.sentence_offsets, self.model.linear.decoder.batch_tokens).tolist()
        parts = [part for first, end in pairwise(cuts) if (part := _lines(lines, first, end)).words.size]
        jobs = [partial(self._scored, part, bool(number or self._latest)) for number, part in enumerate(parts)]
        for scored in results_in_order(jobs, 1) if self.threads > 1 and len(jobs) > 1 else map(call, jobs):
            yield self.model.linear.label_set.column(self._search(scored))

    def _scored(self, part: Batch, has_begun: bool) -> _Scored:
        """Inside a document, a sentence of the part's distinct words goes before it, to stand for all that has been."""
        lane = self.model.linear.decoder.borrow(2 * part.words.size)
        lane.workspace.load(part)
        _, from_end = np.unique(lane.workspace.layout.entries[WORDS, : part.words.size][::-1], return_index=True)
        lasts = part.words.size - 1 - from_end
        context = lasts if has_begun else lasts[:0]
        words = part.words.take(np.concatenate([context, np.arange(part.words.size)]))
        sentences = np.concatenate([[0], part.sentence_offsets + len(context)])
        batch = Batch(words, sentences, np.array([0, len(sentences) - 1]), {})
        return _Scored(batch, lane, lane.score(batch), part.words.take(lasts).tolist(), lasts + len(context))

    def _search(self, scored: _Scored) -> Ids:
        batch, lane, scores, words, lasts = scored
        size = batch.sentence_offsets[1]
        known = np.fromiter(map(self._latest.get, words, repeat(self._unseen)), np.uint32, size)
        outcomes = lane.search(batch, scores, known)[size:]
        self._latest.update(zip(words, lane.workspace.layout.entries[OUTCOMES, lasts].tolist(), strict=True))
        self.model.linear.decoder.give_back(lane)
        return outcomes


def _lines(lines: Batch, first: int, end: int) -> Batch:
    """These lines as one document."""
    offsets = lines.sentence_offsets[first : end + 1]
    return Batch(lines.words.take(slice(offsets[0], offsets[-1])), offsets - offsets[0], np.array([0, end - first]), {})
