"""A model that gives a whole text one label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from tagger.corpora import Column
from tagger.corpora.catalogue import file_of
from tagger.corpora.document_files import read_documents
from tagger.corpora.documents import Documents, texts_of
from tagger.engine.linear import LinearModel
from tagger.evaluation import Scores, score_labels
from tagger.evaluation.labels import check_shared_labels
from tagger.features.bags import Bag
from tagger.kernels.features.bags import add_scores
from tagger.support.arrays import Array, Floats, Offsets, offsets_of, ranges
from tagger.support.errors import TaggerError
from tagger.support.threads import map_in_threads
from tagger.tasks.documents.extraction import Extractor, parts_of
from tagger.tasks.documents.vocabulary import FeatureRows, Vocabulary
from tagger.tasks.documents.weighting import values_of
from tagger.tasks.trained import Weighted

LANGUAGE_SAMPLE = 100_000  # Characters. In more, stray runs of other languages would outnumber the usual ones.
_BULK = 50_000  # Features in one call, from which filling rows pays.
_FILLED_SHARE, _SHORT_ROW = 6, 16


@dataclass(frozen=True, eq=False, repr=False)
class Categorizer(Weighted):
    """A trained model that gives a whole text one label: its category or its language. `train` and `load` give one."""

    def categorize(self, text: str) -> str:
        """Label one text.

        Args:
            text: The raw text.

        Returns:
            The likeliest label.

        Example:
            >>> pairs = [("win a prize", "spam"), ("see you at lunch", "ham")] * 5
            >>> tagger.train(pairs, task="categorize").categorize("a prize")
            'spam'
        """
        return self.linear.label_set.outcomes[self._scorer.scores_of(_alone(text)).argmax()]

    def categorize_many(self, texts: Documents | Iterable[str], *, threads: int | None = None) -> list[str]:
        """Label many texts.

        Args:
            texts: The raw texts, or `Documents`.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            The likeliest label of each.
        """
        labels: list[str] = self.linear.label_set.public.take(self._best(texts, threads)).tolist()
        return labels

    def probabilities(self, text: str) -> dict[str, float]:
        """Compute how likely each label is for one text.

        Args:
            text: The raw text.

        Returns:
            The probability of every label, the likeliest first.
        """
        row = softmax(self._scorer.scores_of(_alone(text)) / self.temperature)[0]
        order = np.argsort(-row, kind="stable")
        return dict(zip(self.linear.label_set.public[order].tolist(), row[order].tolist(), strict=True))

    def probability_table(self, texts: Documents | Iterable[str], *, threads: int | None = None) -> Floats:
        """Compute how likely each label is for many texts.

        Args:
            texts: The raw texts, or `Documents`.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            An array with a row for each text and a column for each of `labels`.
        """
        return softmax(self.score_table(texts, threads=threads) / self.temperature)

    def score_table(self, texts: Documents | Iterable[str], *, threads: int | None = None) -> Floats:
        """Compute the raw scores of many texts: the sums of weights from which the probabilities follow.

        Args:
            texts: The raw texts, or `Documents`.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            An array with a row for each text and a column for each of `labels`.
        """
        parts = map_in_threads(self._scorer.scores_of, parts_of(texts_of(texts)), threads)
        return np.concatenate([np.empty((0, len(self.linear.label_set))), *parts])

    def evaluate(
        self, data: Documents | Iterable[tuple[str, str | int]] | str, *, threads: int | None = None
    ) -> Scores:
        """Score the model on labelled documents.

        Args:
            data: `Documents`, (text, label) pairs, or "corpus:NAME" for its test split.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            The `Scores`, in all and for each label.
        """
        gold = read_documents(file_of(data, "test"), task=self.task) if isinstance(data, str) else Documents.of(data)
        check_shared_labels(gold.labels.vocabulary, self.labels, spans=False)
        predicted = Column(self.labels, self._best(gold, threads).astype(np.int32))
        return replace(score_labels(gold.labels, predicted, np.arange(len(gold) + 1), spans=False), mode="documents")

    @cached_property
    def _scorer(self) -> "DocumentScorer":
        return DocumentScorer(self.linear, LANGUAGE_SAMPLE if self.task == "language" else None)

    def _best(self, texts: Documents | Iterable[str], threads: int | None) -> Array:
        parts = map_in_threads(
            lambda part: self._scorer.scores_of(part).argmax(axis=1), parts_of(texts_of(texts)), threads
        )
        return np.concatenate([np.empty(0, np.intp), *parts])


@dataclass(frozen=True, eq=False)
class DocumentScorer:
    """Sums a categorizer's weights over the features of texts."""

    linear: LinearModel
    longest: int | None  # The characters of a text that count.

    def scores_of(self, texts: Sequence[str]) -> Floats:
        """Score each label for one text or more, on this thread."""
        sums = self.sums_of(self.rows_of(texts))
        if self.linear.quirks.flatten:
            sums /= np.abs(sums).max(axis=1, keepdims=True, initial=1)
        return sums if self.linear.weights.prior is None else sums + self.linear.weights.prior

    def rows_of(self, texts: Sequence[str]) -> FeatureRows:
        texts = [text[: self.longest] for text in texts] if self.longest else texts
        offsets, keys, counts, _ = self.extractor.find(texts).tally
        return FeatureRows(offsets, self.vocabulary.numbers(keys), values_of(self.bag.weighting, offsets, counts))

    def sums_of(self, rows: FeatureRows) -> Floats:
        weights, sums = self.linear.weights, np.zeros((len(rows.offsets) - 1, len(self.linear.label_set)))
        table = self._filled if len(rows.features) > _BULK else (weights.offsets, weights.outcomes, weights.values)
        add_scores(*rows, *table, sums)
        return sums

    @cached_property
    def _filled(self) -> tuple[Offsets, Array, Floats]:
        """The weights, with zeros added to rows that have many of the labels: a full row is summed in vectors."""
        weights, count = self.linear.weights, len(self.linear.label_set)
        sizes = np.diff(weights.offsets)
        is_filled = (sizes > max(count // _FILLED_SHARE, _SHORT_ROW)) & (sizes < count)
        if not is_filled.any():
            return weights.offsets, weights.outcomes, weights.values
        offsets = offsets_of(np.where(is_filled, count, sizes))
        places, chosen = ranges(offsets[:-1], sizes), np.flatnonzero(is_filled)
        cells = ranges(weights.offsets[chosen], sizes[chosen])
        places[cells] = np.repeat(offsets[chosen], sizes[chosen]) + weights.outcomes[cells]
        outcomes, values = np.zeros(offsets[-1], np.uint16), np.zeros(offsets[-1], weights.values.dtype)
        outcomes[places], values[places] = weights.outcomes, weights.values
        return offsets, outcomes, values

    @property
    def bag(self) -> Bag:
        return cast(Bag, self.linear.features)

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.bag)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.linear.weights.names, self.linear.weights.hashes)


def scorer_of(model: Categorizer) -> DocumentScorer:
    """The steps from texts to scores, for code that needs more than the result."""
    return model._scorer


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def _alone(text: str) -> Sequence[str]:
    if not isinstance(text, str):
        raise TaggerError(f"this takes one raw text, not {type(text).__name__}. For several use `categorize_many`.")
    return (text,)
