"""A labelled corpus made ready for a learner: its generators, outcomes and rows of features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tagger.arrays import Array, Ids
from tagger.batch import Batch
from tagger.corpora import Column, Corpus
from tagger.corpora.tasks import SPAN_TASKS
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import MAX_OUTCOMES, SPAN_SCHEMES, TAGS, LabelSet
from tagger.engine.printing import fingerprints, users_generators
from tagger.errors import TaggerError, log
from tagger.features import ChunkerContext, OutcomeHistory
from tagger.features.registry import generators_in
from tagger.features.sets import FeatureSpec, feature_set
from tagger.features.templates import WORD, Generator
from tagger.kernels.program import ADAPTIVE, DOCUMENT, HISTORY
from tagger.kernels.vectors import padded
from tagger.learners.problem import Problem
from tagger.model import CONTEXT_TOKENS

MOST_WEIGHTS = 120_000_000  # A learner holds two or three float32 tables of this size.
_AMPLE_FEATURES = 1_000_000  # Unless the user sets a cutoff. Only a corpus of over half a million tokens has more.
LONGEST_TOKEN = 100_000  # Characters. Each feature of a token may hold a copy of it.
_PROBE_WORDS = 48
_SCHEMES = {OutcomeHistory: "opennlp", ChunkerContext: "iob2"}  # OpenNLP's history features go with its outcomes.


@dataclass(frozen=True, eq=False)
class Examples:
    corpus: Corpus
    features: Generator
    labels: LabelSet
    outcomes: Ids

    @classmethod
    def of(
        cls, corpus: Corpus, features: FeatureSpec | None, scheme: str | None, with_history: bool = False
    ) -> "Examples":
        if corpus.labels is None or corpus.task is None:
            raise TaggerError(
                f"{corpus.place(0)}: the data has no labels. If it has a label column, name it with --columns."
            )
        if scheme is not None and (scheme not in SPAN_SCHEMES or corpus.task not in SPAN_TASKS):
            raise TaggerError(
                f"the inner scheme is for span labels, and one of {', '.join(SPAN_SCHEMES)}; not {scheme!r}"
            )
        _check_tokens(corpus)
        generators = feature_set(corpus.task if features is None else features, corpus, with_history)
        spans = next((_SCHEMES[type(each)] for each in generators_in(generators) if type(each) in _SCHEMES), "bioes")
        default = spans if corpus.task in SPAN_TASKS else TAGS
        return cls(corpus, generators, *encoded_labels(corpus, corpus.labels, scheme or default))

    @cached_property
    def compiled(self) -> CompiledFeatures:
        return CompiledFeatures(self.features)

    @property
    def has_history(self) -> bool:
        return bool(self.compiled.stages & HISTORY)

    @property
    def batch(self) -> Batch:
        return Batch.of(self.corpus, self.compiled.inputs).composed().with_context_cut(CONTEXT_TOKENS)

    def index(self, cutoff: int | None) -> tuple[FeatureIndex, Problem]:
        """Keeps the features seen `cutoff` times or more; of those, the most frequent that fit in memory."""
        if self.compiled.stages & (ADAPTIVE | DOCUMENT) and not self.corpus.has_documents:
            log.warning("The data marks no documents, so generators such as PreviousMap have nothing to learn from.")
        index = FeatureIndex(self.compiled, self.batch, self.labels, self.outcomes)
        chosen = by_falling_count(index.counts)[: np.count_nonzero(index.counts >= (cutoff or 1))]
        most = min(MOST_WEIGHTS // padded(len(self.labels)), _AMPLE_FEATURES if cutoff is None else len(chosen))
        if len(chosen) > most:
            log.info(f"Keeping the {most:,} most frequent of {len(chosen):,} features, to bound memory.")
            chosen = chosen[:most]
        if not len(chosen):
            raise TaggerError(
                f"no feature occurs {cutoff} times or more. Lower --cutoff, or give more data or generators."
            )
        is_context = index.needs_documents[chosen]
        index.keep(np.concatenate([chosen[~is_context], chosen[is_context]]))
        words = self.corpus.words.ids
        return index, Problem(
            index.events,
            len(index),
            self.labels.legal,
            context_features=int(np.count_nonzero(is_context)),
            parts=() if self.labels.scheme == TAGS else self.labels.parts,
            word_counts=np.bincount(words).clip(max=0xFFFF).astype(np.uint16)[words],
            feature_counts=index.counts,
        )

    def probe(self) -> dict[str, Any]:
        """For a user's own generators: a made-up sentence of common words, and digests of what they give on it."""
        if not users_generators(self.features):
            return {}
        columns = {WORD: self.corpus.words} | {name: self.corpus.columns[name] for name in self.compiled.inputs}
        sentence = {name: _common_values(column) for name, column in columns.items()}
        return {"columns": sentence, "digests": fingerprints(self.features, sentence)}


def encoded_labels(corpus: Corpus, labels: Column, scheme: str) -> tuple[LabelSet, Ids]:
    """`LabelSet.encode`, within the limit."""
    if len(labels.vocabulary) > MAX_OUTCOMES or len((encoded := LabelSet.encode(labels, scheme))[0]) > MAX_OUTCOMES:
        raise _too_many_labels(corpus, labels)
    return encoded


def by_falling_count(counts: Array) -> Array:
    """Frequent features then share cache lines and pages. On 16 bits, NumPy sorts in linear time."""
    return np.argsort(~counts.clip(max=0xFFFF).astype(np.uint16), kind="stable")


def _check_tokens(corpus: Corpus) -> None:
    words = corpus.words
    is_long = np.fromiter(map(len, words.vocabulary), np.int64) > LONGEST_TOKEN
    if is_long.any() and len(found := np.flatnonzero(is_long[words.ids])):
        raise TaggerError(
            f"{corpus.place(int(found[0]))}: a token of over {LONGEST_TOKEN:,} characters, the limit for training. "
            "Split it or remove it."
        )


def _common_values(column: Column) -> list[str]:
    common = by_falling_count(np.bincount(column.ids))[: 20 * _PROBE_WORDS]
    return [column.vocabulary[common[i]] for i in np.linspace(0, len(common) - 1, _PROBE_WORDS, dtype=int)]


def _too_many_labels(corpus: Corpus, labels: Column) -> TaggerError:
    return TaggerError(
        f"{corpus.place(0)}: {len(labels.vocabulary):,} distinct labels, such as {', '.join(labels.vocabulary[:4])}; "
        f"the limit is {MAX_OUTCOMES:,} tags or {MAX_OUTCOMES // 4 - 1:,} span types. "
        "If these are the words, name the columns with --columns."
    )
