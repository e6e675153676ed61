"""The states that gold derivations pass through, as the rows of feature ids that learners take."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from tagger.corpora import Column
from tagger.kernels.features.indexing import rehash
from tagger.kernels.features.program import PLACE
from tagger.kernels.hashing import new_table
from tagger.kernels.parse.contexts import Context, Templates, list_contexts, number_keys
from tagger.kernels.parse.nodes import COMPLETES, MOVES, STARTS, replay
from tagger.support.arrays import Array, Offsets, offsets_of
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.oracle import Derivation
from tagger.tasks.trees.sets import ParserFeatures
from tagger.tasks.trees.symbols import Symbols, new_nodes
from tagger.tasks.trees.templates import new_context, room_for
from tagger.text.batch import Batch
from tagger.text.strings import Strings

_BLOCK_SYMBOLS = 1 << 22


class States:
    """The parser's training states: one for build and one for check in each move."""

    def __init__(self, derivations: Sequence[Derivation], features: ParserFeatures, head_rules: HeadRules) -> None:
        words, tags, chunks, labels, completes = zip(*derivations, strict=True)
        tagged, chunked, self.labels = (Column.of(list(chain.from_iterable(each))) for each in (tags, chunks, labels))
        self.completes = np.fromiter(chain.from_iterable(completes), np.int32)
        parts = [(chunk[0], chunk[2:]) for chunk in chunked.vocabulary]
        kinds = [kind for role, kind in parts if role != "O"]
        self.symbols = symbols = Symbols(features, head_rules, tagged.vocabulary, kinds, self.labels.vocabulary)
        sentences, ids = offsets_of(map(len, words)), self.labels.ids
        self._texts, self._hashes = symbols.with_words(Batch.of_lists(words, sentences, sentences, {}).words)
        moves = ids * MOVES + symbols.grammar.labels[ids, 2] * STARTS + self.completes * COMPLETES
        self.nodes = new_nodes(1 + 2 * len(tagged) + 3 * len(words) + 2 * len(moves))
        tag_ids = np.array(list(symbols.tags.values()), np.int32)[tagged.ids]
        text = len(symbols.texts), tag_ids, symbols.chunk_codes(parts)[chunked.ids], sentences
        rows = np.zeros((len(moves), 2), np.int64)
        replay(symbols.grammar, self.nodes, *text, moves, offsets_of(map(len, labels)), rows)
        self.build, self.check = np.ascontiguousarray(rows.T)

    def index(self, program: Templates, states: Array) -> tuple[Offsets, Array]:
        """Each state's range of the feature ids, which are numbered as they first appear."""
        table, known, sizes, ids = new_table(PLACE, 0), 0, [], []
        for offsets, context in self._blocks(program, states):
            if 2 * (known + offsets[-1]) > len(table):
                full, table = table, new_table(PLACE, known + int(offsets[-1]))
                rehash(full, table)
            sizes.append(np.diff(offsets))
            ids.append(np.empty(offsets[-1], np.uint32))
            known = number_keys(context.keys[: offsets[-1]], table, known, ids[-1])
        return offsets_of(np.concatenate(sizes)), np.concatenate(ids)

    def names(self, program: Templates, states: Array, places: Array) -> Strings:
        """The strings of the features at these places among all that the states have, in that order."""
        order, done, chars, lengths = np.argsort(places), 0, [], []
        ascending = places[order]
        for offsets, context in self._blocks(program, states):
            own = ascending[slice(*np.searchsorted(ascending, [done, done + offsets[-1]]))] - done
            symbols, starts, ends = Strings(context.spelling, context.ends[own], context.ends[own + 1]).packed()
            pieces = self._texts.take(symbols).packed()
            bounds = np.append(0, pieces.ends)
            chars.append(pieces.chars)
            lengths.append(bounds[ends] - bounds[starts])
            done += offsets[-1]
        bounds = offsets_of(np.concatenate(lengths))
        return Strings(np.concatenate(chars), bounds[:-1], bounds[1:]).take(np.argsort(order))

    def _blocks(self, program: Templates, states: Array) -> Iterator[tuple[Offsets, Context]]:
        features, symbols = room_for(program)
        size = max(1, _BLOCK_SYMBOLS // max(symbols, 1))
        context = new_context(size * features, size * symbols)
        for first in range(0, len(states), size):
            block = states[first : first + size]
            offsets = np.zeros(len(block) + 1, np.int64)
            list_contexts(self.symbols.grammar, program, self._hashes, self.nodes, block, context, offsets)
            yield offsets, context


def first_places(ids: Array) -> Array:
    """Where each feature first appears."""
    return np.searchsorted(np.maximum.accumulate(ids), np.arange(ids.max() + 1, dtype=ids.dtype))
