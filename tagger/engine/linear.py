"""A linear model as the engine sees it: its parts, and the way from a batch to columns of labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

import numpy as np

from tagger.corpora import Column, Spans, schemes
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.confidence import PosteriorDecoder
from tagger.engine.decode_options import DEFAULT_OPTIONS, DecodeOptions
from tagger.engine.decoder import Decoder, Quirks
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.tolerance import Tolerance
from tagger.engine.weights import Weights
from tagger.features.templates import Generator
from tagger.support.arrays import Floats, Ids, Offsets
from tagger.support.errors import TaggerError
from tagger.support.threads import map_in_threads
from tagger.text.batch import Batch

CONTEXT_TOKENS = 5000  # Document context reaches no further, so that memory stays flat on a stream.


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel:
    """Features and their weights, which every kind of model holds. It takes batches, and no user's values."""

    features: Generator
    label_set: LabelSet
    weights: Weights
    beam: int = 0  # 0: the model is a chain, and is decoded exactly.
    probe: Mapping[str, Any] = field(default_factory=dict)  # What its user's own generators gave on a few words.
    quirks: Quirks = field(default_factory=Quirks)
    temperature: float = 1.0  # Scores are divided by it before they become probabilities.
    tolerance: Tolerance = field(default_factory=Tolerance)

    @property
    def labels(self) -> list[str]:
        """The tags or IOB2 labels that the outcomes stand for."""
        return list(dict.fromkeys(self.label_set.public))

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that the model needs beside the words."""
        return self.decoder.compiled.inputs

    @property
    def context_tokens(self) -> int:
        """How far into a document a label's causes may reach."""
        return 1 << 62 if self.quirks.endless_context and self.decoder.compiled.program.links.size else CONTEXT_TOKENS

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(
            CompiledFeatures(self.features), self.label_set, self.weights, self.beam, self.quirks, self.tolerance
        )

    @cached_property
    def posterior_decoder(self) -> PosteriorDecoder:
        return PosteriorDecoder(self.decoder, self.temperature)

    def label(self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Column:
        """IOB2 labels or tags for a batch of any size."""
        decode = partial(self.outcomes, DecodeOptions.of(self.label_set, threshold, bias))
        outcomes = map_in_threads(decode, self.parts(batch), threads)
        return self.label_set.column(np.concatenate([np.empty(0, np.int32), *outcomes]))

    def label_and_find(
        self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None
    ) -> tuple[Column, Spans]:
        """`label` and `find` in one pass. Plain tags have no spans."""
        if self.label_set.scheme == TAGS:
            return self.label(batch, threshold=threshold, bias=bias, threads=threads), Spans.of([])
        posteriors_of = partial(
            self.posterior_decoder.posteriors, options=DecodeOptions.of(self.label_set, threshold, bias)
        )
        outcomes, confidences = _joined(part[:2] for part in map_in_threads(posteriors_of, self.parts(batch), threads))
        return self.label_set.column(outcomes), self.label_set.spans(outcomes, confidences)

    def label_with_probabilities(self, batch: Batch, *, threads: int | None = None) -> tuple[Column, Floats]:
        """Return the labels, and the probability of each given those before it, which is what OpenNLP reports."""
        if not self.beam:
            raise TaggerError("only a model that is decoded by a beam gives each label a probability of its own")
        outcomes, chances = _joined(map_in_threads(self.decoder.decode_with_probabilities, self.parts(batch), threads))
        return self.label_set.column(outcomes), chances

    def spans_in(self, labels: Column, sentence_offsets: Offsets) -> Spans:
        return Spans.of([]) if self.label_set.scheme == TAGS else schemes.decode(labels, sentence_offsets).spans

    def parts(self, batch: Batch) -> list[Batch]:
        """The batch as the decoder takes it."""
        batch = batch if self.quirks.as_typed else batch.composed()
        size = self.decoder.batch_size(batch.words.size, int(batch.words.ends.sum() - batch.words.starts.sum()))
        parts = batch.with_context_cut(self.context_tokens).split(size)
        return [piece for part in parts for piece in self.decoder.pieces(part)]

    def outcomes(self, options: DecodeOptions, batch: Batch) -> Ids:
        """The best outcome of each token of one of the `parts`."""
        is_plain = options.allowed is None and options == DEFAULT_OPTIONS
        return self.decoder.decode(batch) if is_plain else self.posterior_decoder.decode(batch, options)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Pickle the fields, and not the decoders."""
        return type(self), tuple(getattr(self, member.name) for member in fields(self))


def _joined(parts: Iterable[tuple[Ids, Floats]]) -> tuple[Ids, Floats]:
    outcomes, numbers = map(np.concatenate, zip((np.empty(0, np.int32), np.empty(0)), *parts, strict=True))
    return outcomes, numbers
