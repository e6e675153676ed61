"""A model that gives a whole text one label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tagger.corpora import Column
from tagger.corpora.documents import Documents, texts_of
from tagger.engine.labels import TAGS
from tagger.evaluation import Scores, score_labels
from tagger.evaluation.labels import check_shared_labels
from tagger.features.bags import Bag
from tagger.kernels.features.bags import add_scores
from tagger.support.arrays import Array, Floats
from tagger.support.errors import TaggerError
from tagger.support.threads import map_in_threads
from tagger.tasks.documents.extraction import Extractor, parts_of
from tagger.tasks.documents.vocabulary import Rows, Vocabulary
from tagger.tasks.documents.weighting import values_of
from tagger.tasks.storage import model_of
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import resolve_corpus
from tagger.tasks.untagging import Untagging

LANGUAGE_SAMPLE = 100_000  # Characters. In more, stray runs of other languages would outnumber the usual ones.


@dataclass(frozen=True, eq=False, repr=False)
class Categorizer(Untagging, Model):
    """Every call takes raw text."""

    features: Bag

    def categorize(self, text: str) -> str:
        """The likeliest label."""
        return self.label_set.outcomes[self.scores_of(_alone(text)).argmax()]

    def categorize_many(self, texts: Documents | Iterable[str], *, threads: int | None = None) -> list[str]:
        labels: list[str] = self.label_set.public.take(self._best(texts, threads)).tolist()
        return labels

    def probabilities(self, text: str) -> dict[str, float]:
        """Of every label, the likeliest first."""
        row = softmax(self.scores_of(_alone(text)) / self.temperature)[0]
        order = np.argsort(-row, kind="stable")
        return dict(zip(self.label_set.public[order].tolist(), row[order].tolist(), strict=True))

    def probability_table(self, texts: Documents | Iterable[str], *, threads: int | None = None) -> Floats:
        """With a row for each text and a column for each of `labels`."""
        return softmax(self.score_table(texts, threads=threads) / self.temperature)

    def score_table(self, texts: Documents | Iterable[str], *, threads: int | None = None) -> Floats:
        """The sums of weights, from which the probabilities follow."""
        parts = map_in_threads(self.scores_of, parts_of(texts_of(texts)), threads)
        return np.concatenate([np.empty((0, len(self.label_set))), *parts])

    def evaluate(
        self, data: Any, *, threshold: float = 0, bias: float = 0, threads: int | None = None, **columns: Any
    ) -> Scores:
        """On `Documents`, (text, label) pairs or "corpus:NAME"."""
        self._refuse_token_options(threshold, bias, **columns)
        gold = Documents.of(resolve_corpus(data, "test", self.task))
        check_shared_labels(gold.labels.vocabulary, self.labels, spans=False)
        predicted = Column(self.labels, self._best(gold, threads).astype(np.int32))
        return replace(score_labels(gold.labels, predicted, np.arange(len(gold) + 1), spans=False), mode="documents")

    def scores_of(self, texts: Sequence[str]) -> Floats:
        """For one text or more, on this thread."""
        sums = self.sums_of(self.rows_of(texts))
        if self.quirks.flatten:
            sums /= np.abs(sums).max(axis=1, keepdims=True, initial=1)
        return sums if self.weights.prior is None else sums + self.weights.prior

    def rows_of(self, texts: Sequence[str]) -> Rows:
        texts = [text[:LANGUAGE_SAMPLE] for text in texts] if self.task == "language" else texts
        offsets, keys, counts, _ = self.extractor.find(texts).tally
        return Rows(offsets, self.vocabulary.numbers(keys), values_of(self.features.weighting, offsets, counts))

    def sums_of(self, rows: Rows) -> Floats:
        weights, sums = self.weights, np.zeros((len(rows.offsets) - 1, len(self.label_set)))
        add_scores(*rows, weights.offsets, weights.outcomes, weights.values, sums)
        return sums

    @property
    def inputs(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.features)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.weights.names)

    def _best(self, texts: Documents | Iterable[str], threads: int | None) -> Array:
        parts = map_in_threads(lambda part: self.scores_of(part).argmax(axis=1), parts_of(texts_of(texts)), threads)
        return np.concatenate([np.empty(0, np.intp), *parts])


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def rebuild(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Categorizer:
    model = model_of(manifest, arrays, Categorizer)
    if type(model.features) is not Bag or model.label_set.scheme != TAGS or not 1e-6 <= model.temperature <= 1e6:
        raise ValueError(f"its features, labels or temperature do not suit the task {model.task}")
    _ = model.extractor
    return model


def _alone(text: str) -> Sequence[str]:
    if not isinstance(text, str):
        raise TaggerError(f"this takes one raw text, not {type(text).__name__}. For several use `categorize_many`.")
    return (text,)
