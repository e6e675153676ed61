"""A decoder's scores as probabilities, in proportion to exp(score / temperature).

A chain's are over all legal labellings of a sentence. A beam's are over one token's legal labels, given those chosen
before it. In both, features that read outcomes are given those that the search chose.
"""

from typing import NamedTuple

import numpy as np

from tagger.corpora import Column
from tagger.engine.decode_options import DEFAULT_OPTIONS, DecodeOptions, keeping_spans
from tagger.engine.decoder import Decoder, DecoderState
from tagger.engine.nbest import chain_paths, incoming_of, path_scores
from tagger.engine.weights import transition_matrix
from tagger.kernels.decode.confidence import span_confidences
from tagger.kernels.decode.posteriors import Lattice, new_lattice, refresh_factors
from tagger.kernels.decode.sparse_chain import SparseChain, sparse_chain
from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.jit import Direct
from tagger.kernels.simd import zeros
from tagger.support.arrays import Floats, Ids, Offsets, as_offsets
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch

TEMPERATURES = 1e-3, 1e6  # The lowest and the highest.
MOST_PATHS = 1000
_SHORT = 128  # Tokens. A lattice for so few takes longer to make than to fill, so it is kept.


class Posteriors(NamedTuple):
    outcomes: Ids
    confidences: Floats  # Per token: the probability of its span, or of its tag. 0 outside spans.
    marginals: Floats  # [tokens, L] if they were asked for, and then
    log_z: float  # a chain's sum of log Z over the sentences.


class PosteriorDecoder:
    """Decodes with probabilities: confidences, marginals and n-best lists. Safe to call from many threads."""

    def __init__(self, decoder: Decoder, temperature: float) -> None:
        if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
            raise TaggerError(f"a temperature must be from {TEMPERATURES[0]} to {TEMPERATURES[1]:,.0f}")
        self._decoder, self._labels, self._temperature = decoder, decoder.labels, float(temperature)
        weights = decoder.weights
        self._transitions = transition_matrix(decoder.legal, weights.values.dtype, weights.transitions)
        self._transitions /= self._temperature
        self._factors: Floats | None = None  # Made on first use, which a bias alone never comes to.
        self._sparse: SparseChain | None = None
        self._lattices: list[Lattice] = []
        self._span_confidences, self._no_marginals = Direct(span_confidences), self._transitions[:0]

    def decode(self, batch: Batch, options: DecodeOptions) -> Ids:
        if options.threshold:
            return self.posteriors(batch, options).outcomes
        state = self._decoder.borrow(batch.words.size)
        outcomes = self._search(state, batch, state.score(batch), options)
        self._decoder.give_back(state)
        return outcomes

    def posteriors(
        self, batch: Batch, options: DecodeOptions = DEFAULT_OPTIONS, with_marginals: bool = False
    ) -> Posteriors:
        found = self.posteriors_from(batch, *self.scored(batch, options), with_marginals)
        if options.threshold:
            is_weak = found.confidences < options.threshold
            if options.allowed is not None:  # A span stays if one of its tokens may not be O.
                spans = np.cumsum(self._labels.legal[START, found.outcomes])
                is_weak &= ~np.isin(spans, spans[~options.allowed[:, self._labels.outside]])
            found.outcomes[is_weak], found.confidences[is_weak] = self._labels.outside, 0
        return found

    def marginals(self, batch: Batch, options: DecodeOptions = DEFAULT_OPTIONS) -> Floats:
        """[tokens, public labels]: several outcomes may stand for one label, as S-X and B-X do."""
        by_outcome, public = self.posteriors(batch, options, True).marginals, Column.of(self._labels.public.tolist())
        table = np.zeros((len(public.vocabulary), len(by_outcome)), by_outcome.dtype)
        for outcome, label in enumerate(public.ids):
            table[label] += by_outcome[:, outcome]
        return np.minimum(table.T, 1, order="C")

    def nbest(self, batch: Batch, n: int, options: DecodeOptions) -> tuple[Ids, Floats]:
        """Return the n best labellings of a batch of one sentence, and their probabilities."""
        if self._decoder.beam:
            raise TaggerError("only a chain has an exact n-best, and this model is decoded by a beam. Train a crf.")
        if not batch.words.size:
            return np.empty((1, 0), np.int32), np.ones(1)
        outcomes, scores = self.scored(batch, options)
        log_z = self.posteriors_from(batch, outcomes, scores, True).log_z
        scores, transitions = scores / self._temperature, self._transitions
        paths = chain_paths(incoming_of(transitions), scores, n).outcomes
        paths = np.vstack([outcomes, paths[(paths != outcomes).any(axis=1)]])[:n]  # Of equals, the decoder's is first.
        return paths, np.exp(np.minimum(path_scores(scores, transitions, paths) - log_z, 0))

    def scored(self, batch: Batch, options: DecodeOptions = DEFAULT_OPTIONS) -> tuple[Ids, Floats]:
        """The outcomes, and every token's scores given them. The bias picks outcomes, but stays out of the scores."""
        state = self._decoder.borrow(batch.words.size)
        scores = (searched := state.score(batch))[: batch.words.size].copy()  # A search overwrites them.
        outcomes = self._search(state, batch, searched, options)
        state.complete(batch, scores)
        self._decoder.give_back(state)
        if options.allowed is not None:
            scores[:, : len(self._labels)][~options.allowed] = -np.inf
        return outcomes, scores

    def posteriors_from(self, batch: Batch, outcomes: Ids, scores: Floats, with_marginals: bool = False) -> Posteriors:
        """Compute confidences from the outcomes and scores that `scored` gave, which no temperature changes."""
        labels, sentences, width = self._labels, batch.sentence_offsets, scores.shape[1]
        if self._decoder.beam:
            return self._token_by_token(sentences, outcomes, scores)
        longest = len(scores) if len(scores) <= _SHORT else int(np.diff(sentences).max())
        lattice, confidences = self._lattice(longest), np.zeros(len(scores))
        marginals = zeros(len(scores), width, scores.dtype) if with_marginals else self._no_marginals
        given = self._transitions, lattice, self._sparse, scores, self._temperature, as_offsets(sentences), outcomes
        log_z = self._span_confidences.call(*given, labels.outside, confidences, marginals)
        if longest <= _SHORT:
            self._lattices.append(lattice)
        return Posteriors(outcomes, confidences, marginals[:, : len(labels.outcomes)], log_z)

    def _lattice(self, longest: int) -> Lattice:
        try:
            if longest <= _SHORT:
                return self._lattices.pop()
        except IndexError:
            pass
        if self._factors is None:
            refresh_factors(self._transitions, factors := np.empty_like(self._transitions))
            self._sparse, self._factors = sparse_chain(self._transitions, self._labels.outside), factors
        lattice = new_lattice(max(longest, _SHORT), len(self._labels), self._decoder.width, self._transitions.dtype)
        return lattice._replace(factors=self._factors)

    def _token_by_token(self, sentences: Offsets, outcomes: Ids, scores: Floats) -> Posteriors:
        """A span's probability is the product of its labels', and of the next label's not continuing it."""
        legal, is_filled = self._decoder.legal, np.diff(sentences) > 0
        before = np.roll(outcomes, 1)
        before[sentences[:-1][is_filled]] = START
        possible = legal[before]
        possible[sentences[1:][is_filled] - 1] &= legal[END]
        chances = np.where(possible, scores[:, : len(self._labels)], -np.inf)
        chances = np.exp((chances - chances.max(axis=1, keepdims=True)) / self._temperature)
        chances /= chances.sum(axis=1, keepdims=True)
        starts = np.flatnonzero(legal[START, outcomes])
        products = np.multiply.reduceat(chances[np.arange(len(outcomes)), outcomes].astype(float), starts)
        products[:-1] *= np.maximum(1 - chances[starts[1:]][:, ~legal[START]].sum(axis=1), 0)
        confidences = np.repeat(
            products * (outcomes[starts] != self._labels.outside), np.diff(starts, append=len(before))
        )
        return Posteriors(outcomes, confidences, chances, 0.0)

    def _search(self, state: DecoderState, batch: Batch, scores: Floats, options: DecodeOptions) -> Ids:
        """Below 0, the bias weighs on each token in a span. Above 0, it is paid once for each further span."""
        labels, allowed, own = self._labels, options.allowed, scores[: batch.words.size]
        if options.bias < 0:
            own[:, labels.outside] -= options.bias * self._temperature
        elif options.bias > 0:  # Left to one search, a bias would stretch or split the spans that were right.
            biased, opens = own.copy(), np.flatnonzero(labels.legal[START])
            biased[:, opens[opens != labels.outside]] += options.bias * self._temperature
            allowed = keeping_spans(labels, state.search(batch, scores, allowed=allowed), allowed)
            own[:] = biased
        return state.search(batch, scores, allowed=allowed)
