"""Finds nested spans. Each span is tagged again as a sequence of its own, by one model that serves every depth."""

from dataclasses import dataclass, replace

import numpy as np

from tagger.corpora import Column, Corpus, Spans, nesting, schemes
from tagger.corpora.labelling import renamed
from tagger.corpora.tasks import UNKNOWN
from tagger.engine.linear import LinearModel
from tagger.features import At, Conjunction, InputColumn, Normal, Shape, Suffix
from tagger.features.sets import FeatureSpec
from tagger.support.arrays import Floats, Offsets, offsets_of, ranges
from tagger.text.batch import Batch
from tagger.text.strings import Strings

OUTER = "outer"  # The input column that has the BIOES labels of the span that is looked into.


@dataclass(frozen=True, eq=False)
class InnerModel:
    linear: LinearModel
    depth: int  # The most layers below the outermost that its training data had.

    def all_spans(self, words: Strings, outermost: Spans, threshold: float, bias: float, threads: int | None) -> Spans:
        """The given spans and those inside them. A span's confidence includes that of the span around it."""
        layers = [outermost]
        while len(outer := layers[-1]) and len(layers) <= self.depth:
            tokens, offsets, labels = _sequences(outer)
            batch = Batch(words.take(tokens), offsets, np.arange(len(offsets)), {OUTER: labels.strings()})
            found = self.linear.label_and_find(batch, bias=bias, threads=threads)[1]
            assert found.confidences is not None and outer.confidences is not None
            owners = offsets.searchsorted(found.starts, "right") - 1
            confidences = found.confidences * outer.confidences[owners]
            found = replace(
                found, starts=tokens[found.starts], ends=tokens[found.ends - 1] + 1, confidences=confidences
            )
            layers.append(found.take(confidences >= threshold))
        return Spans.merged(layers)

    def filled(self, corpus: Corpus) -> Corpus:
        """The corpus with the spans that this model finds inside its outermost ones."""
        assert corpus.labels is not None
        outermost = nesting.spans_in([renamed(corpus.labels, {UNKNOWN: "O"})], corpus.sentence_offsets)
        spans = self.all_spans(corpus.words.strings(), replace(outermost, confidences=np.ones(len(outermost))), 0, 0, 1)
        return replace(corpus, inner=nesting.layers_of(spans, corpus.sentence_offsets)[1:])


def inner_features() -> FeatureSpec:
    outer = InputColumn(OUTER)
    clues = Normal(), Shape(), Suffix(3, 1, normal=True), At(Normal(), -1), At(Normal(), 1)
    return ["ner", *(Conjunction(outer, clue) for clue in clues)]


def inner_corpus(corpus: Corpus, weights: Floats | None) -> tuple[Corpus, Floats | None]:
    """Each span as a sentence, labelled with the spans directly inside it, and the weight of each such sentence.

    Most spans hold none, which would make every name look like `O`. So each innermost span is also given alone, with
    no span around it. A sentence with unknown labels may lack inner spans, so it teaches only if it marks some.
    """
    assert corpus.labels is not None
    sentences, nothing = corpus.sentence_offsets, Column.compact(["O"], np.zeros_like(corpus.words.ids))
    is_open = np.logical_or.reduceat(corpus.labels.where(UNKNOWN.__eq__), sentences[:-1])
    is_open &= np.logical_and.reduceat(corpus.inner[0].where("O".__eq__), sentences[:-1])
    layers, parts, sources = [renamed(corpus.labels, {UNKNOWN: "O"}), *corpus.inner], [], []
    for outer, inner in zip(layers, [*layers[1:], nothing], strict=True):
        spans = nesting.spans_in([outer], sentences)
        owners = sentences.searchsorted(spans.starts, "right") - 1
        tokens, offsets, labels = _sequences(spans.take(~is_open[owners]))
        words, documents = corpus.words.take(tokens), np.arange(len(offsets))
        parts.append(Corpus(words, inner.take(tokens), offsets, documents, {OUTER: labels}, "ner"))
        sources.append(owners[~is_open[owners]])
    spans = nesting.spans_in(layers, sentences)
    innermost = spans.take(np.append(spans.starts[1:] >= spans.ends[:-1], True))
    tokens, offsets, labels = _sequences(innermost, "IOB2")
    documents, columns = np.arange(len(offsets)), {OUTER: nothing.take(tokens)}
    parts.append(Corpus(corpus.words.take(tokens), labels, offsets, documents, columns, "ner"))
    sources.append(sentences.searchsorted(innermost.starts, "right") - 1)
    return Corpus.concatenate(parts), None if weights is None else weights[np.concatenate(sources)]


def _sequences(spans: Spans, scheme: str = "BIOES") -> tuple[Offsets, Offsets, Column]:
    """The spans' tokens in turn, where each span starts among them, and their labels."""
    lengths = spans.ends - spans.starts
    offsets = offsets_of(lengths)
    labels = schemes.encode(replace(spans, starts=offsets[:-1], ends=offsets[1:]), offsets, scheme)
    return ranges(spans.starts, lengths), offsets, labels
