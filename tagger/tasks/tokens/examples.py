"""A labelled corpus made ready for a learner: its generators, outcomes and rows of features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.tasks import SPAN_TASKS, refuse_word_task
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.folding import FoldedIndex
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import SPAN_SCHEMES, TAGS, LabelSet
from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Problem
from tagger.engine.linear import CONTEXT_TOKENS
from tagger.engine.options import Options
from tagger.engine.printing import fingerprints, users_generators
from tagger.engine.rarity import COMMON
from tagger.engine.tolerance import Uncased
from tagger.features import ChunkerContext, OutcomeHistory
from tagger.features.characters import kind, lowered
from tagger.features.custom import refusing_slips
from tagger.features.registry import generators_in
from tagger.features.sets import FeatureSpec, feature_set
from tagger.features.templates import WORD, Generator
from tagger.kernels.features.program import ADAPTIVE, DOCUMENT, HISTORY
from tagger.kernels.simd import padded
from tagger.support.arrays import Array, Flags, Floats, Ids
from tagger.support.errors import TaggerError, log
from tagger.tasks.tokens.continuing import base_of, check_start, open_types, with_spans_of
from tagger.tasks.tokens.model import Model
from tagger.tasks.tokens.outcomes import gold_of
from tagger.tasks.tokens.silver import joined
from tagger.tasks.training.options import choose_learner
from tagger.tasks.training.selection import CountTable, Selection, count_table
from tagger.text.batch import Batch
from tagger.text.strings import Strings

MOST_WEIGHTS = 120_000_000  # A learner holds two or three float32 tables of this size.
_AMPLE_FEATURES = 1_000_000  # Unless the user sets a cutoff. Only a corpus of over half a million tokens has more.
LONGEST_TOKEN = 100_000  # Characters. Each feature of a token may hold a copy of it.
_STAND_INS = ("the", "Example", "of", "42", "well-known", "USA", "reading", ".")
_PROBE_WORDS = 48
_SILVER_WEIGHT = 0.25  # Of a machine-labelled sentence, against the average gold one.
_UNSURE = "\ufdd0"  # A noncharacter: the label that generators see where the gold one is not certain.
_SCHEMES = {OutcomeHistory: "opennlp", ChunkerContext: "iob2"}  # OpenNLP's history features go with its outcomes.


@dataclass(frozen=True, eq=False)
class Examples:
    corpus: Corpus
    features: Generator
    labels: LabelSet
    outcomes: Ids
    label_sets: Flags | None = None  # As in `Problem`.
    weights: Floats | None = None  # Per sentence.
    start: Model | None = None
    kept: frozenset[str] = frozenset()  # The start model's types that the data leaves open.
    silver_sentences: int = 0  # The last so many were labelled by a machine,
    open_in_silver: frozenset[str] = frozenset()  # whose `O` says nothing about these types.

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        features: FeatureSpec | None,
        scheme: str | None,
        with_history: bool = False,
        weights: Floats | None = None,
        start: Model | None = None,
        further: Sequence[Generator] = (),
    ) -> "Examples":
        if corpus.labels is None or corpus.task is None:
            raise TaggerError(
                f"{corpus.place(0)}: the data has no labels. If it has a label column, name it with --columns."
            )
        if scheme is not None and (scheme not in SPAN_SCHEMES or corpus.task not in SPAN_TASKS):
            raise TaggerError(
                f"the inner scheme is for span labels, and one of {', '.join(SPAN_SCHEMES)}; not {scheme!r}"
            )
        refuse_word_task(corpus.task, "this")
        _check_tokens(corpus)
        if start is not None:
            check_start(start, corpus.task, further or features, scheme)
            _check_columns(corpus, start.linear.features)
            if kept := open_types(start, corpus):
                log.info(f"Not labelled in this data, so kept as the start model has them: {', '.join(sorted(kept))}")
            filled = with_spans_of(start, kept, corpus) if kept else corpus
            assert filled.labels is not None
            gold = gold_of(filled, filled.labels, start.linear.label_set.scheme, start.linear.label_set.outcomes)
            if new := [label for label in dict.fromkeys(gold.labels.public) if label not in start.labels]:
                log.info(f"New to the start model: {', '.join(new[:12])}{', ...' * (len(new) > 12)}")
            return cls(filled, start.linear.features, *gold, weights, start, kept)
        spec = corpus.task if features is None else features
        generators = feature_set([spec, *further] if further else spec, corpus, with_history)
        _check_columns(corpus, generators)
        spans = next((_SCHEMES[type(each)] for each in generators_in(generators) if type(each) in _SCHEMES), "bioes")
        default = spans if corpus.task in SPAN_TASKS else TAGS
        return cls(corpus, generators, *gold_of(corpus, corpus.labels, scheme or default), weights)

    def with_silver(self, silver: Corpus) -> "Examples":
        corpus, left_open = joined(self.corpus, silver, self.compiled.inputs)
        if self.start and self.kept:
            corpus = with_spans_of(self.start, self.kept, corpus)
        assert corpus.labels is not None
        gold = gold_of(corpus, corpus.labels, self.labels.scheme, self.labels.outcomes)
        own = np.ones(len(self.corpus)) if self.weights is None else self.weights
        weights = np.append(own, np.full(len(silver), _SILVER_WEIGHT * own.mean()))
        left_open -= self.kept
        return Examples(corpus, self.features, *gold, weights, self.start, self.kept, len(silver), left_open)

    @property
    def gold_sentences(self) -> int:
        return len(self.corpus) - self.silver_sentences

    @cached_property
    def compiled(self) -> CompiledFeatures:
        return CompiledFeatures(self.features)

    @property
    def has_history(self) -> bool:
        return bool(self.compiled.stages & HISTORY)

    @property
    def batch(self) -> Batch:
        """Each distinct string is composed once, so that no token becomes a Python object."""
        corpus = self.corpus
        columns = {name: corpus.columns[name] for name in self.compiled.inputs if name in corpus.columns}
        distinct = {name: Strings.of(column.vocabulary) for name, column in columns.items()}
        offsets = corpus.sentence_offsets, corpus.document_offsets
        words, _, _, distinct_columns = Batch(Strings.of(corpus.words.vocabulary), *offsets, distinct).composed()
        inputs = {name: distinct_columns[name].take(column.ids) for name, column in columns.items()}
        return Batch(words.take(corpus.words.ids), *offsets, inputs).with_context_cut(CONTEXT_TOKENS)

    def uncased(self) -> "Examples":
        """The same in lower case, with the features that score uncased sentences."""
        corpus = replace(self.corpus, words=self.corpus.words.map(lowered))
        return replace(self, corpus=corpus, features=Uncased(self.features))

    @property
    def visible_labels(self) -> LabelSet:
        """What generators see for each gold label, sets included."""
        sets = 0 if self.label_sets is None else len(self.label_sets)
        return LabelSet((*self.labels.outcomes, *[_UNSURE] * sets)) if sets else self.labels

    def learner(self, options: Options) -> Learner:
        """The one that the options ask for, if it can learn from these examples."""
        learner = token_learner(options, self.has_history, self.start)
        is_chain = learner.learns_chains and not self.has_history
        if is_chain and options.beam:
            raise TaggerError(
                f"this {learner.algorithm} model is decoded exactly, and has no use for --beam. Leave it out."
            )
        if self.label_sets is not None and not (learner.takes_supervision and is_chain):
            raise TaggerError(
                f"{learner.name} cannot sum out unknown labels. Use --algorithm crf, without outcome history, "
                "or leave out the partly annotated sentences."
            )
        if self.open_in_silver and not is_chain:
            raise TaggerError(
                f"{learner.name} cannot leave open the types that the silver data lacks. "
                "Use --algorithm crf, without outcome history."
            )
        given = {"silver": self.silver_sentences or None, "weights": self.weights, "start": self.start}
        for option, value in given.items():
            if value is not None and not learner.takes_supervision:
                raise TaggerError(f"{learner.name} cannot take --{option}. Use crf or maxent, by adagrad or lbfgs.")
        if self.start and is_chain == bool(self.start.linear.beam):
            raise TaggerError(f"the start model is of another kind than {learner.algorithm}. Leave out --algorithm.")
        return learner

    def full_index(self) -> FeatureIndex:
        """Index every feature, except those that read a label which is not certain."""
        self._warn_of_no_documents()
        with refusing_slips():
            index = FeatureIndex(self.compiled, self.batch, self.visible_labels, self.outcomes)
        if self.label_sets is None or not self.compiled.stages & (ADAPTIVE | HISTORY):
            return index
        everything = np.arange(len(index))
        chars, _, ends = index.names(everything)
        index.keep(np.delete(everything, np.searchsorted(ends, np.flatnonzero(chars == ord(_UNSURE)), "right")))
        return index

    def _warn_of_no_documents(self) -> None:
        is_chosen = not (self.start or isinstance(self.features, Uncased))
        if self.compiled.stages & (ADAPTIVE | DOCUMENT) and not self.corpus.has_documents and is_chosen:
            log.warning("The data marks no documents, so generators such as PreviousMap have nothing to learn from.")

    def folded(self, cutoff: int | None, threads: int = 1) -> tuple[FoldedIndex, Problem]:
        """Index a large corpus in little memory. It has no start model and no unknown labels."""
        self._warn_of_no_documents()

        def choose(counts: Array) -> Array:
            return affordable(frequent(counts, cutoff), len(self.labels), _AMPLE_FEATURES if cutoff is None else None)

        with refusing_slips():
            index = FoldedIndex(self.compiled, self.batch, self.labels, self.outcomes, choose, threads)
        return index, replace(self._posed(index, slice(None), self._token_weights(slice(None))), runs=index.runs)

    def part(self, documents: Flags, index: FeatureIndex) -> tuple["Examples", FeatureIndex]:
        """The examples and the full index that these documents would give alone."""
        sentences = np.repeat(documents, np.diff(self.corpus.document_offsets))
        corpus, index = self.corpus.select_documents(documents), index.part(sentences)
        assert corpus.labels is not None
        gold = gold_of(
            corpus, corpus.labels, self.labels.scheme, self.start.linear.label_set.outcomes if self.start else ()
        )
        index.events = index.events._replace(labels=gold.outcomes)
        weights = None if self.weights is None else self.weights[sentences]
        return Examples(corpus, self.features, *gold, weights, self.start, self.kept), index

    def problem(self, index: FeatureIndex, cutoff: int | None, selection: Selection | None = None) -> Problem:
        """Has the index keep the features seen `cutoff` times or more; of those, the selected ones that fit."""
        tokens = self._without_mere_context(index)
        weights = self._token_weights(tokens)
        base = base_of(self.start.linear.weights, index, self.labels, self.kept) if self.start else None
        chosen = frequent(index.counts, cutoff)
        if selection:
            chosen = selection.best(chosen, *self._count_table(index, weights))
        is_users_number = cutoff is not None or selection is not None
        chosen = affordable(chosen, len(self.labels), None if is_users_number else _AMPLE_FEATURES)
        is_context = index.needs_documents[chosen]
        index.keep(np.concatenate([chosen[~is_context], chosen[is_context]]))
        return replace(self._posed(index, tokens, weights), base=base)

    def _token_weights(self, tokens: Flags | slice) -> Floats | None:
        return None if self.weights is None else self.weights.repeat(np.diff(self.corpus.sentence_offsets))[tokens]

    def _posed(self, index: FeatureIndex | FoldedIndex, tokens: Flags | slice, weights: Floats | None) -> Problem:
        words, events, sets = self.corpus.words.ids, index.events, self.label_sets
        is_silver = np.zeros(len(words), bool)
        is_silver[self.corpus.sentence_offsets[self.gold_sentences] :] = True
        if self.open_in_silver:  # Only the learner sees this set of labels, so the rows may still be folded.
            outside = np.array([[role == "O" or kind in self.open_in_silver for role, kind in self.labels.parts]])
            sets, labels = outside if sets is None else np.vstack([sets, outside]), events.labels.copy()
            labels[is_silver[tokens] & (labels == self.labels.outside)] = len(self.labels) + len(sets) - 1
            events = events._replace(labels=labels)
        return Problem(
            events,
            len(index),
            self.labels.legal,
            context_features=int(np.count_nonzero(index.needs_documents)),
            parts=() if self.labels.scheme == TAGS else self.labels.parts,
            word_counts=np.bincount(words).clip(max=0xFFFF).astype(np.uint16)[words[tokens]],
            initials=_initials(self.corpus.words)[tokens],
            feature_counts=index.counts,
            weights=weights,
            label_sets=sets,
            silver_tokens=int(np.count_nonzero(is_silver[tokens])),
        )

    def _without_mere_context(self, index: FeatureIndex) -> Flags | slice:
        """Has the index drop the sentences with no known label, which teach nothing. Returns the tokens that stay."""
        if self.label_sets is None:
            return slice(None)
        offsets = self.corpus.sentence_offsets
        is_labelled = np.logical_or.reduceat(self.outcomes != len(self.labels), offsets[:-1])
        if not is_labelled.all():  # Dropping copies every row.
            index.keep_sentences(is_labelled)
        return is_labelled.repeat(np.diff(offsets))

    def _count_table(self, index: FeatureIndex, weights: Floats | None) -> tuple[CountTable, Floats]:
        """A set of labels counts as a label of its own. A token that might have any label does not count."""
        events = index.events
        weights = np.ones(len(events.labels)) if weights is None else weights
        if self.label_sets is not None:
            weights = weights * ~np.isin(events.labels, len(self.labels) + np.flatnonzero(self.label_sets.all(axis=1)))
        return count_table(events.offsets, events.features, events.labels, weights, len(index))

    def probe(self) -> dict[str, Any]:
        """For a user's own generators: a made-up sentence of common words, and digests of what they give on it."""
        if not users_generators(self.features):
            return {}
        columns = {WORD: self.corpus.words} | {name: self.corpus.columns[name] for name in self.compiled.inputs}
        sentence = {name: _common_values(column) for name, column in columns.items()}
        return {"columns": sentence, "digests": fingerprints(self.features, sentence)}


def token_learner(options: Options, has_history: bool, start: Model | None) -> Learner:
    if options.weighting is not None:
        raise TaggerError("--weighting is for documents, as with --task categorize. Leave it out.")
    if options.head_rules is not None:
        raise TaggerError("--head-rules is for a parser, as with --task parse. Leave it out.")
    algorithm = options.algorithm or ("maxent" if getattr(start, "beam", 0) else None)
    return choose_learner(options._replace(algorithm=algorithm), has_history)


def frequent(counts: Array, cutoff: int | None) -> Array:
    """The features whose counts reach the cutoff, from the most frequent down."""
    if not counts.any():
        raise TaggerError("the data gives no features. Check that it holds text, or give other generators.")
    size = np.count_nonzero(counts >= (cutoff or 1))
    if not size:
        raise TaggerError(f"no feature occurs {cutoff} times or more. Lower --cutoff, or give more data or generators.")
    return by_falling_count(counts)[:size]


def affordable(features: Array, label_count: int, most: int | None = None) -> Array:
    """The first of these features: as many as a learner's table can hold, and at `most` that many."""
    size = min(MOST_WEIGHTS // padded(label_count), most or len(features))
    if len(features) > size:
        log.info(f"Keeping the {size:,} most frequent of {len(features):,} features, to bound memory.")
    return features[:size]


def by_falling_count(counts: Array) -> Array:
    """Frequent features then share cache lines and pages. On 16 bits, NumPy sorts in linear time."""
    return np.argsort(~counts.clip(max=0xFFFF).astype(np.uint16), kind="stable")


def _initials(words: Column) -> Array:
    letters = Column.of([word[:1] for word in words.vocabulary])
    kinds = Column.of([kind(letter) if letter.isalpha() else "" for letter in letters.vocabulary])
    return kinds.ids.astype(np.uint8)[letters.ids][words.ids]


def _check_columns(corpus: Corpus, features: Generator) -> None:
    given = [name for name in corpus.columns if name != "pos"]  # Tags come with much data that does not need them.
    if given and (unread := [name for name in given if name not in CompiledFeatures(features).inputs]):
        raise TaggerError(
            f"no feature reads the input column {unread[0]!r}. Leave it out, as `_` in --columns, "
            f"or train a new model whose features include the set {corpus.task!r} or InputColumn({unread[0]!r})."
        )


def _check_tokens(corpus: Corpus) -> None:
    words = corpus.words
    is_long = np.fromiter(map(len, words.vocabulary), np.int64) > LONGEST_TOKEN
    if is_long.any() and len(found := np.flatnonzero(is_long[words.ids])):
        raise TaggerError(
            f"{corpus.place(int(found[0]))}: a token of over {LONGEST_TOKEN:,} characters, the limit for training. "
            "Split it or remove it."
        )


def _common_values(column: Column) -> list[str]:
    """The file holds these as text, so made-up values stand in if too few are common."""
    counts = np.bincount(column.ids)
    ranked = by_falling_count(counts)[: 20 * _PROBE_WORDS]
    common = [column.vocabulary[value] for value in ranked[counts[ranked] >= COMMON]]
    common += _STAND_INS[len(common) :]
    return [common[i] for i in np.linspace(0, len(common) - 1, _PROBE_WORDS, dtype=int)]
