"""Numbers features, and so turns texts into sparse rows of counts."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.features.bags import number_keys
from tagger.kernels.features.program import PLACE
from tagger.kernels.hashing import new_table
from tagger.support.arrays import Array, Floats, Hashes, Ids, Offsets, offsets_of, ranges
from tagger.support.threads import map_in_threads
from tagger.tasks.documents.extraction import Extractor, joined, parts_of
from tagger.text.strings import Strings


class FeatureRows(NamedTuple):
    """Text t has features[offsets[t]:offsets[t + 1]], each once and with its value. -1 is an unknown feature."""

    offsets: Offsets
    features: Ids
    values: Floats

    @classmethod
    def concatenate(cls, parts: Sequence["FeatureRows"]) -> "FeatureRows":
        empty = cls(np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))
        offsets, features, values = zip(empty, *parts, strict=True)
        return cls(offsets_of(np.concatenate(list(map(np.diff, offsets)))), *map(np.concatenate, (features, values)))

    def select(self, texts: Array) -> "FeatureRows":
        lengths = np.diff(self.offsets)[texts]
        entries = ranges(self.offsets[:-1][texts], lengths)
        return FeatureRows(offsets_of(lengths), self.features[entries], self.values[entries])

    def keeping(self, features: Array, size: int) -> "FeatureRows":
        """Keep only these of the `size` features, numbered in this order."""
        new_ids = np.full(size + 1, -1, np.int32)
        new_ids[features] = np.arange(len(features))
        return self._replace(features=new_ids.take(self.features)).known()

    def known(self) -> "FeatureRows":
        kept = np.flatnonzero(self.features >= 0)
        return FeatureRows(np.searchsorted(kept, self.offsets), self.features.take(kept), self.values.take(kept))

    def matrix(self, size: int) -> Any:
        """SciPy's csr_matrix, with a column for each of the `size` features."""
        from scipy.sparse import csr_matrix

        offsets, features, values = self.known()
        matrix = csr_matrix((values, features, offsets), (len(offsets) - 1, size))
        matrix.sort_indices()
        return matrix


class Vocabulary:
    """Feature f is called names[f]. Where strings are gone, `hashes` gives every feature's key."""

    def __init__(self, names: Strings, hashes: Hashes | None = None) -> None:
        self.names, self._hashes = names, hashes

    @classmethod
    def learn(cls, extractor: Extractor, texts: Sequence[str]) -> tuple["Vocabulary", FeatureRows]:
        """Build the vocabulary of every feature in the texts, and give it with their rows of counts."""
        table, size = new_table(PLACE, 0), 0
        keys, names, rows = [np.empty(0, np.uint64)], [Strings.of([])], []
        for found in map(extractor.find, parts_of(texts)):
            tally, known = found.tally, size
            if 2 * (size + len(tally.keys)) >= len(table):
                table = _table_of(np.concatenate(keys), 2 * (size + len(tally.keys)))
            ids = np.empty(len(tally.keys), np.int32)
            size = number_keys(table, tally.keys, size, ids)
            # New features are numbered as they come, so each first occurs where the highest number rises.
            firsts = np.flatnonzero(np.diff(np.maximum.accumulate(ids.clip(known - 1)), prepend=known - 1))
            keys.append(tally.keys[firsts])
            names.append(found.names(firsts))
            rows.append(FeatureRows(tally.offsets, ids, tally.counts.copy()))
        return cls(joined(names)), FeatureRows.concatenate(rows)

    def counts(self, extractor: Extractor, texts: Sequence[str], threads: int | None = None) -> FeatureRows:
        def of_part(part: Sequence[str]) -> FeatureRows:
            tally = extractor.find(part).tally
            return FeatureRows(tally.offsets, self.numbers(tally.keys), tally.counts)

        return FeatureRows.concatenate(map_in_threads(of_part, parts_of(texts), threads))

    def numbers(self, keys: Hashes) -> Ids:
        ids = np.empty(len(keys), np.int32)
        number_keys(self._table, keys, -1, ids)
        return ids

    def __len__(self) -> int:
        return self.names.size

    def __reduce__(self) -> tuple[type, tuple[Strings, Hashes | None]]:
        return Vocabulary, (self.names.packed(), self._hashes)

    @cached_property
    def _table(self) -> Array:
        return _table_of(self.names.keys() if self._hashes is None else self._hashes, len(self))


def _table_of(keys: Hashes, capacity: int) -> Array:
    table = new_table(PLACE, capacity)
    number_keys(table, keys, 0, np.empty(len(keys), np.int32))
    return table
