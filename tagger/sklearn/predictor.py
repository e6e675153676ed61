"""Labels and marginals from a CRFsuite model, in which any label may follow any other."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from tagger.engine.learners.crfsuite_file import Contents, model_bytes
from tagger.engine.weights import chain_of, transition_matrix
from tagger.kernels.decode.attributes import add_scores, label_sequence, to_marginals
from tagger.kernels.decode.posteriors import new_lattice, refresh_factors
from tagger.kernels.decode.viterbi import Chain, decode_chain
from tagger.kernels.jit import Direct
from tagger.sklearn.entries import ModelTables
from tagger.sklearn.interface import by_sequence
from tagger.sklearn.items import ItemReader, Rows
from tagger.support.arrays import Array, Floats, Ids, Offsets
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError


class RowDecoder:
    """Decodes rows of features. It sums in float64, as CRFsuite does, so that close calls fall the same way."""

    def __init__(self, model: Contents) -> None:
        count, pairs = len(model.labels), model.transitions
        self._states = model.states
        self._rows = np.searchsorted(model.states["source"], np.arange(len(model.attributes) + 1))
        transitions = np.zeros((count, count))
        transitions[pairs["source"], pairs["label"]] = pairs["value"]
        self._chain = chain_of(transition_matrix(np.ones((count + 2, count), bool), np.float64, transitions))
        self._width, self._label_sequence = self._chain.outgoing.shape[1], Direct(label_sequence)
        self._spare_chains: list[Chain] = []

    def decode(self, rows: Rows) -> Ids:
        scores = self._scores(rows)
        chain, labels = self._borrow_chain(), np.empty(len(scores), np.int32)
        decode_chain(chain, scores, rows.sequences, labels)
        self._spare_chains.append(chain)
        return labels

    def decode_one(self, offsets: Offsets, entries: Array) -> Ids:
        length = len(offsets) - 1
        labels = np.empty(length, np.int32)
        if length:
            chain, scores = self._borrow_chain(), np.zeros((length, self._width))
            self._label_sequence.call(offsets, entries, self._rows, self._states, chain, scores, labels)
            self._spare_chains.append(chain)
        return labels

    def _borrow_chain(self) -> Chain:
        """A search writes to its chain's slack, so each thread needs its own."""
        try:
            return self._spare_chains.pop()
        except IndexError:
            return self._chain._replace(slack=self._chain.slack.copy())

    def marginals(self, rows: Rows) -> Floats:
        scores, transitions, count = self._scores(rows), self._chain.outgoing, len(self._chain.incoming)
        lattice = new_lattice(int(np.diff(rows.sequences).max(initial=1)), count, scores.shape[1], np.float64)
        refresh_factors(transitions, lattice.factors)
        to_marginals(transitions, lattice, rows.sequences, scores)
        return scores[:, :count]

    def _scores(self, rows: Rows) -> Floats:
        scores = np.zeros((len(rows.offsets) - 1, self._width))
        add_scores(rows.offsets, rows.entries, self._rows, self._states, scores)
        return scores


class Predictor:
    """A model, ready for feature items. Threads may share it."""

    def __init__(self, model: Contents) -> None:
        self.model, self._labels = model, np.array(model.labels, object)
        self._reader, self._decoder = ItemReader(ModelTables(model.attributes)), RowDecoder(model)

    def __reduce__(self) -> tuple[type, tuple[Contents]]:
        return type(self), (self.model,)

    def labels(self, sequences: Iterable[Any]) -> list[list[str]]:
        found = []
        with collector_paused():
            for rows in self._reader.parts(sequences):
                found += by_sequence(self._labels.take(self._decoder.decode(rows)).tolist(), rows.sequences)
        return found

    def labels_of_one(self, sequence: Any) -> list[str]:
        found: list[str] = self._labels.take(self._decoder.decode_one(*self._reader.one(sequence))).tolist()
        return found

    def marginals(self, sequences: Iterable[Any]) -> list[list[dict[str, float]]]:
        found = []
        with collector_paused():
            for rows in self._reader.parts(sequences):
                table = self._decoder.marginals(rows).tolist()
                tokens = [dict(zip(self.model.labels, row, strict=False)) for row in table]
                found += by_sequence(tokens, rows.sequences)
        return found

    @cached_property
    def file(self) -> bytes:
        try:
            return model_bytes(self.model)
        except UnicodeEncodeError as error:
            raise TaggerError(f"a model file holds UTF-8, which cannot spell {error.object!r:.60}") from None

    @cached_property
    def tagger(self) -> Any:
        """A python-crfsuite tagger for this model. It trusts its file, so it is given ours and never the user's."""
        from pycrfsuite import Tagger

        tagger = type("Tagger", (Tagger,), {})()
        tagger.file = self.file  # It reads these bytes in place, but keeps no reference to them.
        tagger.open_inmemory(tagger.file)
        return tagger

    @cached_property
    def state_features(self) -> dict[tuple[str, str], float]:
        return self._by_name(self.model.attributes, self.model.states)

    @cached_property
    def transition_features(self) -> dict[tuple[str, str], float]:
        return self._by_name(self.model.labels, self.model.transitions)

    def _by_name(self, sources: list[str], weights: Array) -> dict[tuple[str, str], float]:
        return {(sources[source], self.model.labels[label]): value for _, source, label, value in weights.tolist()}
