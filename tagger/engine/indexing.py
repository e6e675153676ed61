"""From a labelled batch to the rows of feature ids that learners take."""

from copy import copy

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.labels import LabelSet
from tagger.engine.workspace import Workspace
from tagger.kernels.features.indexing import FEATURE, FeatureRows, index_tokens, rehash, renumber, spell_features
from tagger.kernels.features.program import BLOCK, NONE, OUTCOMES, PLACE, Scratch
from tagger.kernels.hashing import new_table
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Array, Flags, Ids, offsets_of, with_room
from tagger.text.batch import Batch
from tagger.text.strings import Strings

_MOST_LOAD = 0.7


class FeatureIndex:
    """Numbers every feature of the batch. A token's row is in the order that the generators declare."""

    def __init__(
        self, compiled: CompiledFeatures, batch: Batch, labels: LabelSet, gold: Ids, keyed: bool = False
    ) -> None:
        self._program, self._needs_document = compiled.program, compiled.needs_document
        workspace = Workspace(compiled, labels.outcomes, len(gold), len(gold) * (len(compiled.columns) - 1))
        workspace.load(batch)
        workspace.layout.entries[OUTCOMES, : len(gold)] = workspace.outcome_entries[gold]
        self._entries, self._layout, scratch = workspace.lexicon.entries, workspace.layout, workspace.scratch
        del workspace  # Frees its table of words before the larger one of features is made.
        self._features, rows, table = self._index(batch, scratch)
        self.places = table if keyed else new_table(PLACE, 0)  # From each feature's key to its first number.
        ids = rows.ids[: rows.offsets[-1]]
        self.events = Events(rows.offsets, ids, np.empty(0, np.float32), gold, batch.sentence_offsets)

    def _index(self, batch: Batch, scratch: Scratch) -> tuple[Array, FeatureRows, Array]:
        tokens = batch.words.size
        table = new_table(PLACE, min(2 * tokens, 1 << 21) + BLOCK)
        features = np.zeros(int(len(table) * _MOST_LOAD), FEATURE)
        per_token = 2 * len(self._program.templates)  # Ample: room that is never touched costs nothing.
        ids, pending = np.empty(tokens * per_token, np.uint32), np.empty((BLOCK * per_token, 2), np.uint32)
        rows = FeatureRows(np.zeros(tokens + 1, np.int64), ids, pending)
        text = (self._entries, self._layout, scratch, batch.sentence_offsets, batch.document_offsets)
        done = known = 0
        while True:
            done, known, size, block_size = index_tokens(self._program, *text, table, features, rows, done, known)
            if done == tokens:
                return features[:known], rows, table
            rows = FeatureRows(
                rows.offsets, with_room(rows.ids, rows.offsets[done] + block_size), with_room(rows.pending, block_size)
            )
            if known + size > len(features):
                table = rehashed(table, max(known + size, len(table) // 2))
                capacity = int(len(table) * _MOST_LOAD)
                features = with_room(features[:known], capacity)[:capacity]

    def __len__(self) -> int:
        return len(self._features)

    @property
    def counts(self) -> Array:
        return self._features["count"]

    @property
    def templates(self) -> Array:
        """The template that first gave each feature."""
        return self._features["template"]

    @property
    def entry_count(self) -> int:
        """How many distinct strings the batch's columns have, edges included."""
        return int(self._entries.sizes["entries"][0])

    @property
    def needs_documents(self) -> Array:
        """Whether each feature is one that a lone sentence never has."""
        return self._needs_document.take(self.templates)

    def keep(self, chosen: Array) -> None:
        """Drop all features but these, and number them in this order."""
        new_ids = np.full(len(self), NONE, np.int32)
        new_ids[chosen] = np.arange(len(chosen))
        renumber(self.events.offsets, self.events.features, new_ids)
        self.events = self.events._replace(features=self.events.features[: self.events.offsets[-1]])
        self._features = self._features.take(chosen)

    def part(self, sentences: Flags) -> "FeatureIndex":
        """Return a copy of the index that has only these sentences."""
        part = copy(self)
        part.keep_sentences(sentences)
        return part

    def keep_sentences(self, sentences: Flags) -> None:
        """Drop the rows of all others, and count features in these alone."""
        events = self.events
        lengths, sizes = np.diff(events.sequences), np.diff(events.offsets)
        tokens = np.repeat(sentences, lengths)
        is_kept = np.repeat(tokens, sizes)
        self._features = self._features.copy()
        self._features["count"] = self.counts - np.bincount(events.features[~is_kept], minlength=len(self))
        ids = events.features[is_kept]
        self.events = Events(
            offsets_of(sizes[tokens]), ids, events.values, events.labels[tokens], offsets_of(lengths[sentences])
        )

    def names(self, which: Array) -> Strings:
        features, offsets = self._features.take(which), np.zeros(len(which) + 1, np.int64)
        text = (self._program, self._entries, self._layout, features, offsets)
        spell_features(*text, chars := np.empty(32 * len(which), np.uint32))
        if offsets[-1] > len(chars):
            spell_features(*text, chars := np.empty(offsets[-1], np.uint32))
        return Strings(chars[: offsets[-1]], offsets[:-1], offsets[1:])


def rehashed(table: Array, capacity: int) -> Array:
    larger = new_table(PLACE, capacity)
    rehash(table, larger)
    return larger
