"""From a batch of text to each token's outcome."""

import weakref
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.labels import LabelSet
from tagger.engine.phrases import index_phrases
from tagger.engine.tolerance import Tolerance, Uncased, View
from tagger.engine.weights import Weights, chain_of, transition_matrix
from tagger.engine.workspace import Workspace
from tagger.features.characters import lowered
from tagger.kernels.decode.beam import STEP, Beam, decode_beam
from tagger.kernels.decode.confidence import add_outcome_scores
from tagger.kernels.decode.scoring import decode_adaptive_chain, score_tokens
from tagger.kernels.decode.table import DENSE_WIDTH, WeightTable
from tagger.kernels.decode.viterbi import END, START, decode_chain
from tagger.kernels.features.program import ADAPTIVE, BLOCK, HISTORY, OUTCOMES, WORDS, Entries, Layout, Program, Scratch
from tagger.kernels.jit import Direct
from tagger.kernels.simd import padded, row_width, zeros
from tagger.support.arrays import Array, Flags, Floats, Ids, as_offsets
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch, LoneSentence
from tagger.text.strings import Strings

_LEXICON_BYTES = 96 << 20  # Per thread. A full lexicon is emptied, so memory stays flat on any stream.
_LEXICON_CHARACTERS = 1 << 24  # Long tokens fill it by their text, well before they do by their number.
_BATCH_TOKENS = 1 << 14
_BATCH_CHARACTERS = 1 << 20
_MOST_BYTES_PER_WORD = 4 << 20
_MOST_MASK_CELLS = 20_000_000
_UNLIKELY = -50.0  # The score of a hidden token at the edge of a span. It is finite, so that a pin can put it there.


@dataclass(frozen=True)
class Quirks:
    """Ways in which an imported model must behave as its origin does. A native model has none of them."""

    flatten: bool = False  # Scores are divided by the largest in size before they become probabilities.
    as_typed: bool = False  # Accents are not composed.
    endless_context: bool = False  # A document is never cut.
    open_ended: bool = False  # A sentence may end inside a span, which is then lost.
    word_tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # The only tags that these words may take,
    fold_case: bool = False  # looked up in lower case.

    def tags_for(self, word: str) -> tuple[str, ...] | None:
        return self.word_tags.get(lowered(word) if self.fold_case else word)


class Decoder:
    """Finds the best labels of a batch. Safe to call from many threads: each call borrows a `DecoderState`.

    No result depends on what a state has seen before.
    """

    def __init__(
        self,
        compiled: CompiledFeatures,
        labels: LabelSet,
        weights: Weights,
        beam: int,
        quirks: Quirks,
        tolerance: Tolerance | None = None,
    ) -> None:
        self.tolerance = None if beam or tolerance == Tolerance() else tolerance
        self.compiled, self.labels, self.weights, self.beam, self.quirks = compiled, labels, weights, beam, quirks
        self.width = padded(len(labels))
        # Only differences between a token's scores matter, so all can be measured from the last label's.
        self.row_width = row_width(len(labels)) if len(labels) <= DENSE_WIDTH and not quirks.flatten else self.width
        if not labels.parts:
            raise TaggerError("the model has no labels")
        narrowest = 1 if compiled.stages & HISTORY else 0
        if not (isinstance(beam, int) and narrowest <= beam <= BLOCK):
            raise TaggerError(f"the model has a beam of {beam!r}, which is not from 1 to {BLOCK}")
        bytes_per_word = compiled.folds * self.row_width * weights.values.itemsize + 64 * len(compiled.attributes) + 64
        tag_sets = dict.fromkeys(quirks.word_tags.values())
        if bytes_per_word > _MOST_BYTES_PER_WORD or len(tag_sets) * len(labels) > _MOST_MASK_CELLS:
            raise TaggerError(
                f"with {len(labels):,} labels, the model's windows or tag dictionary pass the limit on memory. "
                "Train with fewer labels, narrower windows or no tag dictionary."
            )
        self.table = weights.table(self.row_width)
        index_phrases(compiled)
        self.words = _LEXICON_BYTES // bytes_per_word
        self.batch_tokens = min(_BATCH_TOKENS, self.words // 4)
        self.mask_numbers = {None: 0} | {tags: number for number, tags in enumerate(tag_sets, 1)}
        self.masks = np.array([[tags is None or tag in tags for tag in labels.outcomes] for tags in self.mask_numbers])
        self.legal = labels.legal.copy()
        self.legal[END] |= quirks.open_ended
        if not self.masks.any(axis=1).all():
            raise TaggerError("the tag dictionary allows a word no tag that the model has")
        self._idle: list[DecoderState] = []  # Appending and popping are atomic, so no lock is left held across a fork.

    @cached_property
    def uncased(self) -> "Decoder":
        """Scores uncased sentences, from the same table."""
        twin = copy(self)
        twin.compiled, twin.tolerance, twin._idle = CompiledFeatures(Uncased(self.compiled.features)), None, []
        return twin

    @cached_property
    def hidden_scores(self) -> Floats | None:
        """A hidden token lies outside spans, or within one that goes on after it. None if it needs a tag."""
        if self.labels.outside < 0:
            return None
        scores = np.full(self.width, _UNLIKELY)
        scores[[self.labels.outside, *np.flatnonzero(~self.legal[START] & ~self.legal[END])]] = 0
        return scores

    def batch_size(self, tokens: int, characters: int) -> int:
        """How many tokens to take at once, of a text that has so many characters in so many tokens."""
        return min(self.batch_tokens, 1 + _BATCH_CHARACTERS * (tokens + 1) // (characters + 1))

    def pieces(self, batch: Batch) -> Iterable[Batch]:
        """Cut a batch whose tokens are much longer than the mean by which `batch_size` went."""
        return batch.split_by_characters(2 * _BATCH_CHARACTERS)

    def decode(self, batch: Batch) -> Ids:
        state = self.borrow(len(batch.words.starts))
        outcomes = state.decode(batch)
        self.give_back(state)
        return outcomes

    def decode_with_probabilities(self, batch: Batch) -> tuple[Ids, Floats]:
        """Decode by beam, and return the outcomes with the probability of each given those before it."""
        state = self.borrow(batch.words.size)
        outcomes = state.decode(batch)
        probabilities = state.probabilities[: len(outcomes)].copy()
        self.give_back(state)
        return outcomes, probabilities

    def masks_for(self, words: Strings) -> Flags:
        """[tokens, L]: the outcomes that the tag dictionary leaves to each word."""
        return self.masks[[self.mask_numbers[self.quirks.tags_for(word)] for word in words.tolist()]]

    def borrow(self, tokens: int) -> "DecoderState":
        """Lend a state with room for so many tokens. Give it back only after success, or it may be half-updated."""
        try:
            if tokens <= (state := self._idle.pop()).tokens:
                if tokens > state.room:
                    state.forget()
                return state
        except IndexError:
            pass
        return DecoderState(self, max(self.batch_tokens, tokens + tokens // 2))

    def give_back(self, state: "DecoderState") -> None:
        """Keep a state for later calls, unless one huge sentence or token has swollen it."""
        state.room, characters = state.workspace.lexicon.usage()
        if characters > _LEXICON_CHARACTERS:
            state.room = -1
        if state.tokens <= 2 * _BATCH_TOKENS and characters <= 2 * _LEXICON_CHARACTERS:
            self._idle.append(state)


class DecoderState:
    """All that one thread changes as it decodes."""

    def __init__(self, decoder: Decoder, tokens: int) -> None:
        compiled, labels, weights = decoder.compiled, decoder.labels, decoder.weights
        self.tokens, dtype = tokens, weights.values.dtype
        self.room = tokens  # The tokens that the lexicon could still take when the state was last given back.
        self.workspace = Workspace(
            compiled, labels.outcomes, tokens, tokens * (len(compiled.columns) - 1) + min(decoder.words, 1 << 17)
        )
        self._decoder: Decoder = weakref.proxy(decoder)  # A cycle would delay freeing a dropped model.
        self._tolerance = decoder.tolerance
        self._program, self._table, self._prior = compiled.program, decoder.table, weights.prior
        self._adapts, self._adapts_alone = compiled.stages & ADAPTIVE, compiled.adapts_alone
        self._score_tokens, self._decode_chain = Direct(score_tokens), Direct(decode_chain)
        self._history = compiled.stages & HISTORY
        self._folded = zeros(len(self.workspace.lexicon.entries.sources) * compiled.folds, decoder.row_width, dtype)
        self._scores = zeros(tokens, decoder.width, dtype)
        self.chain = chain_of(transition_matrix(labels.legal, dtype, weights.transitions))
        self.probabilities = np.zeros(tokens)  # Of each outcome that the beam last chose.
        self._labels, self._beam = labels, self._new_beam(decoder, tokens) if decoder.beam else None
        hides = self._tolerance is not None and self._tolerance.hidden
        self._is_plain = not (decoder.beam or self._adapts_alone or hides or self._prior is not None)
        self._quirks, self._mask_numbers, self._masked = decoder.quirks, decoder.mask_numbers, 0

    @property
    def steps(self) -> Array | None:
        """A beam's hypotheses for the sentence that it searched last, as in `Beam.kept`."""
        return None if self._beam is None else self._beam.kept

    def forget(self) -> None:
        entries = self.workspace.lexicon.entries
        self._folded[: entries.sizes["folded"][0] * (len(self._folded) // len(entries.sources))] = 0
        self._masked = 0
        self.workspace.forget()

    def _new_beam(self, decoder: Decoder, tokens: int) -> Beam:
        size, dtype, labels = decoder.beam, decoder.weights.values.dtype, len(decoder.labels)
        return Beam(
            legal=decoder.legal,
            masks=decoder.masks,
            word_masks=np.zeros(len(self.workspace.lexicon.entries.sources), np.uint32),
            allowed=decoder.masks[:0],
            label_entries=self.workspace.outcome_entries,
            flatten=decoder.quirks.flatten,
            stages=decoder.compiled.stages,
            kept=np.zeros((tokens + 1, size), STEP),
            queue=np.zeros(size * labels + 2, STEP),
            scores=zeros(size, decoder.width, dtype),
            highest=np.zeros(size, dtype),
            log_totals=np.zeros(size),
            items=np.zeros(size, np.uint32),
            groups=np.zeros(size, np.uint32),
            candidates=np.zeros(labels, np.uint32),
        )

    def score(self, batch: Batch) -> Floats:
        """[tokens or more, W]: the sums of all weights whose features read no outcome."""
        if type(batch) is LoneSentence and self._is_plain:
            return self._score_lone(batch)
        if self._tolerance is None:
            return self._score_as_it_is(batch, self._scores)
        views, hidden, is_covered = self._tolerance.views(batch)
        if not views:
            return self._score_as_it_is(batch, self._scores)
        if isinstance(views[0].tokens, slice) and not self._is_adaptive(batch):  # All of it, as for a lone query.
            return self._score_view(views[0])
        rows = [self._score_view(view)[: view.batch.words.size].copy() for view in views]
        hidden_scores = self._decoder.hidden_scores
        needs_tags = hidden is not None and hidden_scores is None
        if needs_tags or not is_covered or self._is_adaptive(batch):  # The search may read the batch's own layout.
            self._score_as_it_is(batch, self._scores)
        for view, scores in zip(views, rows, strict=True):
            self._scores[view.tokens] = scores
        if hidden is not None and not needs_tags:
            self._scores[hidden] = hidden_scores
        return self._scores

    def _score_lone(self, sentence: LoneSentence) -> Floats:
        """`score` in the fewest steps, since on one sentence they take longer than the kernels do."""
        if self._tolerance is not None and (uncased := self._tolerance.lone_view(sentence)) is not None:
            return self._score_view(View(uncased, slice(None), True))
        space, scores, (_, sentences, documents, _) = self.workspace, self._scores, sentence
        space.load(sentence)
        program, entries, table = self._program, space.lexicon.entries, self._table
        self._score_tokens.call(
            program, entries, table, space.layout, space.scratch, self._folded, sentences, documents, scores
        )
        return scores

    def _score_view(self, view: View) -> Floats:
        """Score a view of the batch into this state's scores, from their first row on."""
        decoder = self._decoder.uncased if view.is_uncased else self._decoder
        state = decoder.borrow(view.batch.words.size)
        state._score_as_it_is(view.batch, self._scores)
        decoder.give_back(state)
        return self._scores

    def _score_as_it_is(self, batch: Batch, scores: Floats) -> Floats:
        self.workspace.load(batch)
        sentences, documents = as_offsets(batch.sentence_offsets), as_offsets(batch.document_offsets)
        self._score_tokens.call(*self._text(), self._folded, sentences, documents, scores)
        if self._prior is not None:
            scores[: batch.words.size, : len(self._prior)] += self._prior
        return scores

    def decode(self, batch: Batch) -> Ids:
        return self.search(batch, self.score(batch))

    def search(self, batch: Batch, scores: Floats, known: Array | None = None, allowed: Flags | None = None) -> Ids:
        """Find the best outcomes, given what `score` returned.

        With `known`, the lexicon entries of its outcomes, the first sentence is only context.


        `allowed` gives each token's outcomes, and must hold no dead ends.
        """
        if allowed is not None and self._beam is None:
            scores[: len(allowed), : allowed.shape[1]][~allowed] = -np.inf
        sentences = batch.sentence_offsets
        outcomes = np.zeros(len(batch.words.starts), np.int32)
        if type(batch) is LoneSentence and self._is_plain:
            self._decode_chain.call(self.chain, scores, sentences, outcomes)
            return outcomes
        if self._beam is None and not self._is_adaptive(batch):
            self._decode_chain.call(self.chain, scores, as_offsets(sentences), outcomes)
            return outcomes
        workspace, text = self.workspace, self._text()
        if self._beam is None:
            decode_adaptive_chain(*text, self.chain, workspace.outcome_entries, scores, sentences, outcomes)
        else:
            if self._quirks.word_tags:
                self._mask_new_words(batch.words, self._beam.word_masks)
            if known is not None:
                workspace.layout.entries[OUTCOMES, : len(known)] = known
                sentences = sentences[1:]
            beam = self._beam if allowed is None else self._beam._replace(allowed=allowed)
            decode_beam(*text, beam, scores, sentences, outcomes, self.probabilities)
            if self._quirks.open_ended:
                self._labels.drop_unfinished(outcomes, sentences)
        return outcomes

    def complete(self, batch: Batch, scores: Floats) -> None:
        """After `search`, make a copy of the scores, a row for each token, into all that the chosen outcomes faced."""
        workspace, count = self.workspace, len(self._labels.outcomes)
        if stages := self._history | (ADAPTIVE if self._is_adaptive(batch) else 0):
            add_outcome_scores(*self._text(), stages, scores)
        if self._beam is not None and self._quirks.flatten:
            scores /= np.abs(scores[:, :count]).max(axis=1, keepdims=True, initial=1)
        if self._beam is not None and self._quirks.word_tags:
            masks = self._beam.masks[self._beam.word_masks[workspace.layout.entries[WORDS, : len(scores)]]]
            scores[:, :count][~masks] = -np.inf
        scores[:, count:] = -np.inf

    def _text(self) -> tuple[Program, Entries, WeightTable, Layout, Scratch]:
        """Return the first arguments of every scoring kernel. Loading a batch may replace some, so none is kept."""
        workspace = self.workspace
        return self._program, workspace.lexicon.entries, self._table, workspace.layout, workspace.scratch

    def _is_adaptive(self, batch: Batch) -> bool:
        """Whether any feature of the batch can depend on the outcomes of earlier sentences."""
        return bool(self._adapts if len(batch.document_offsets) < len(batch.sentence_offsets) else self._adapts_alone)

    def _mask_new_words(self, words: Strings, word_masks: Array) -> None:
        entries = self.workspace.layout.entries[WORDS, : words.size]
        tokens = np.flatnonzero(entries >= self._masked)
        new, firsts = np.unique(entries[tokens], return_index=True)
        word_masks[new] = [
            self._mask_numbers[self._quirks.tags_for(word)] for word in words.take(tokens[firsts]).tolist()
        ]
        self._masked = int((new + 1).max(initial=self._masked))
