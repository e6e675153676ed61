"""Indexes a large corpus in two passes over its pieces: the first counts features, the second writes folded rows."""

from collections.abc import Callable, Iterator

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex, rehashed
from tagger.engine.labels import LabelSet
from tagger.kernels.features.listings import fill_rows
from tagger.kernels.features.program import FOLDED, NONE, PLACE
from tagger.kernels.hashing import new_table
from tagger.kernels.learn.census import BANDS, TALLY, add_up, in_bands, look_up
from tagger.kernels.learn.events import Events
from tagger.kernels.learn.folding import Runs, fold_rows
from tagger.support.arrays import Array, Hashes, Ids, lazy_zeros, offsets_of, with_room
from tagger.support.memory import release_freed
from tagger.support.threads import map_in_threads, stop_if_abandoned
from tagger.text.batch import Batch
from tagger.text.strings import Strings

PIECE = 1 << 17  # Tokens.
_MOST_THREADS = 2  # Each holds a piece.


class FoldedIndex:
    """Holds the features that `choose` picks by their counts, in its order, with those of documents last."""

    def __init__(
        self,
        compiled: CompiledFeatures,
        batch: Batch,
        labels: LabelSet,
        gold: Ids,
        choose: Callable[[Array], Array],
        threads: int = 1,
    ) -> None:
        parts, step = list(batch.split(PIECE)), min(threads, _MOST_THREADS)
        bounds = offsets_of(part.words.size for part in parts)

        def piece(number: int) -> FeatureIndex:
            return FeatureIndex(compiled, parts[number], labels, gold[bounds[number] : bounds[number + 1]], True)

        def pieces() -> Iterator[FeatureIndex]:
            release_freed()
            for first in range(0, len(parts), step):
                stop_if_abandoned()
                yield from map_in_threads(piece, range(len(parts))[first : first + step], step)
            release_freed()

        program = compiled.program
        is_folded = program.templates["stage"] == FOLDED
        refs = program.slots["ref"][program.templates["first_slot"][is_folded]]
        self._fold_of = np.full(len(is_folded), NONE, np.int32)
        self._fold_of[is_folded] = np.unique(refs, return_inverse=True)[1]
        census, own = self._count(pieces())
        chosen = choose(census["count"])
        chosen = chosen[np.argsort(census["needs_documents"][chosen], kind="stable")]
        keys, self.counts, self.needs_documents = (
            census[field][chosen] for field in ("key", "count", "needs_documents")
        )
        del census
        offsets, rows = self._fold(pieces(), keys, len(gold), own)
        self.events = Events(offsets, rows, np.empty(0, np.float32), gold, batch.sentence_offsets)

    def __len__(self) -> int:
        return len(self.counts)

    def names(self, which: Array) -> Strings:
        places = self._spelled[which]
        lengths, chars = self._lengths[places], []
        for first, (text, offsets) in self._texts.items():
            local = places[(first <= places) & (places < first + len(offsets) - 1)] - first
            is_wanted = np.zeros(len(offsets) - 1, np.bool_)
            is_wanted[local] = True
            chars.append(text[np.repeat(is_wanted, np.diff(offsets))])
        distinct, inverse = np.unique(places, return_inverse=True)
        starts = offsets_of(self._lengths[distinct])[inverse]
        return Strings(np.concatenate(chars, dtype=np.uint32), starts, starts + lengths)

    def _count(self, pieces: Iterator[FeatureIndex]) -> tuple[Array, int]:
        """Return a tally for each distinct feature, and how often those that are in no run occur."""
        found, own = [], 0
        for index in pieces:
            tallies, bounds = lazy_zeros((len(index),), TALLY), np.zeros(BANDS + 1, np.int64)
            in_bands(index.places, np.ascontiguousarray(index.counts), index.needs_documents, bounds, tallies)
            found.append((tallies, bounds))
            own += int(np.bincount(index.templates, index.counts, len(self._fold_of))[self._fold_of == NONE].sum())
            del index  # Before the next is made.
        census, size = lazy_zeros((sum(len(tallies) for tallies, _ in found),), TALLY), 0
        for band in range(BANDS):
            parts = [tallies[bounds[band] : bounds[band + 1]] for tallies, bounds in found]
            table = new_table(PLACE, sum(map(len, parts)))
            for part in parts:
                size = add_up(part, table, census, size)
        return census[:size], own

    def _fold(self, pieces: Iterator[FeatureIndex], keys: Hashes, tokens: int, own: int) -> tuple[Array, Array]:
        """Each feature is spelled in the piece where it first occurs, since no piece is kept."""
        folds, chosen = int(self._fold_of.max()) + 1, new_table(PLACE, len(keys))
        hashes = np.zeros(folds, np.uint64)
        fill_rows(keys, np.arange(len(keys), dtype=np.int32), chosen)
        offsets, rows = np.zeros(tokens + 1, np.int64), np.empty(own + folds * tokens + 1, np.uint32)
        table, self.runs = new_table(PLACE, 0), Runs(folds, np.zeros(0, np.uint32))
        self._spelled, self._lengths = np.full(len(keys), NONE, np.int32), np.zeros(len(keys), np.int32)
        self._texts: dict[int, tuple[Array, Array]] = {}
        done = used = known = spelled = 0
        for index in pieces:
            look_up(index.places, chosen, new_ids := np.empty(len(index), np.int32))
            new = np.flatnonzero((new_ids != NONE) & (self._spelled.take(new_ids) == NONE))
            if len(new):
                chars, starts, ends = index.names(new)
                narrow = _apart(chars.astype(np.min_scalar_type(chars.max(initial=0))))
                self._texts[spelled] = narrow, _apart(np.append(starts, ends[-1]))
                self._spelled[new_ids[new]] = spelled + np.arange(len(new))
                self._lengths[spelled : spelled + len(new)] = ends - starts
                spelled += len(new)
            fold_of, most_runs = self._fold_of[index.templates], folds * index.entry_count
            if 2 * (known + most_runs) >= len(table):
                table = rehashed(table, known + most_runs)
            room = used + most_runs + len(index.events.features)
            self.runs = Runs(folds, with_room(self.runs.features, room))
            used, known = fold_rows(
                index.events, new_ids, fold_of, hashes, table, self.runs, used, known, offsets[done:], rows
            )
            done += len(index.events.labels)
            del index
        self.runs = Runs(folds, self.runs.features[:used].copy())
        return offsets, rows[: offsets[-1]]


def _apart(array: Array) -> Array:
    """A copy outside the heap, where it would keep the system from taking back what is freed around it."""
    copy = lazy_zeros(array.shape, array.dtype)
    copy[:] = array
    return copy
