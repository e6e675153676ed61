"""A trained tagger: immutable, thread-safe and picklable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from tagger.annotation import Annotation
from tagger.arrays import Floats, Ids, Offsets
from tagger.batch import Batch
from tagger.corpora import Column, Corpus, Span, Spans, read, schemes
from tagger.corpora.catalogue import file_of
from tagger.corpora.tasks import UPOS
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.confidence import MOST_PATHS, Weigher
from tagger.engine.decoder import Decoder
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.lists import ONE_DOCUMENT, batch_of_one, tag_lists
from tagger.engine.lists import Tokens as Tokens
from tagger.engine.quirks import Quirks
from tagger.engine.steering import UNSTEERED, LabelsAt, Steering, allowed_outcomes, without_dead_ends
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.evaluation import Scores, score_labels
from tagger.features.templates import Generator
from tagger.text import Conventions, segment
from tagger.threads import map_in_threads

CONTEXT_TOKENS = 5000  # Document context reaches no further, so that memory stays flat on a stream.


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Every tagging call takes further input columns by name, shaped as the tokens are: `tag(tokens, pos=tags)`.

    A `threshold` drops the spans of lower confidence. A positive `bias` finds more spans, a negative one fewer.
    `pin` and `forbid` name labels by position, as in `pin={3: "B-PER"}`.
    """

    task: str
    features: Generator
    label_set: LabelSet
    weights: Weights
    beam: int = 0  # 0: the model is a chain, and is decoded exactly.
    conventions: Conventions = field(default_factory=Conventions)  # How raw text is cut.
    record: Mapping[str, Any] = field(default_factory=dict)  # How it was trained.
    probe: Mapping[str, Any] = field(default_factory=dict)  # What its user's own generators gave on a few words.
    quirks: Quirks = field(default_factory=Quirks)
    temperature: float = 1.0  # Scores are divided by it before they become probabilities.

    def tag(
        self,
        tokens: Tokens,
        *,
        scheme: str | None = None,
        threshold: float = 0,
        bias: float = 0,
        pin: LabelsAt | None = None,
        forbid: LabelsAt | None = None,
        **columns: Tokens,
    ) -> list[str]:
        """One label per token. Span labels are IOB2, or in the `scheme` asked for."""
        if scheme or columns or threshold or bias or pin or forbid or type(tokens) is not list:
            return self._spelled(scheme, *self._sentence(tokens, columns, threshold, bias, pin, forbid))
        batch = Batch.of_lists((tokens,), np.array((0, len(tokens))), ONE_DOCUMENT, {}, self.quirks.as_typed)
        labels: list[str] = self.label_set.public.take(self.decoder.decode(batch)).tolist()
        return labels

    def tag_many(
        self,
        sentences: Iterable[Tokens],
        *,
        scheme: str | None = None,
        threshold: float = 0,
        bias: float = 0,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> list[list[str]]:
        """Each sentence on its own."""
        spelled = partial(self._spelled, scheme, Steering.of(self.label_set, threshold, bias))
        return tag_lists(spelled, self.decoder, sentences, columns, 0, threads)

    def tag_document(
        self,
        sentences: Iterable[Tokens],
        *,
        scheme: str | None = None,
        threshold: float = 0,
        bias: float = 0,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> list[list[str]]:
        """The sentences of one document, which give each other context."""
        spelled = partial(self._spelled, scheme, Steering.of(self.label_set, threshold, bias))
        return tag_lists(spelled, self.decoder, sentences, columns, self.context_tokens, threads)

    def spans(
        self,
        tokens: Tokens,
        *,
        threshold: float = 0,
        bias: float = 0,
        pin: LabelsAt | None = None,
        forbid: LabelsAt | None = None,
        **columns: Tokens,
    ) -> list[Span]:
        """Each with its confidence: the probability of just that span, with its boundaries and type."""
        self._need_spans()
        steering, batch = self._sentence(tokens, columns, threshold, bias, pin, forbid)
        outcomes, confidences, *_ = self.weigher.weigh(batch, steering)
        return list(self.spans_in(self.label_set.column(outcomes), batch.sentence_offsets, confidences))

    def marginals(
        self, tokens: Tokens, *, pin: LabelsAt | None = None, forbid: LabelsAt | None = None, **columns: Tokens
    ) -> list[dict[str, float]]:
        """For each token, the probability of each label."""
        steering, batch = self._sentence(tokens, columns, 0, 0, pin, forbid)
        labels = self.labels
        return [dict(zip(labels, row, strict=True)) for row in self.weigher.marginals(batch, steering).tolist()]

    def nbest(
        self, tokens: Tokens, n: int, *, pin: LabelsAt | None = None, forbid: LabelsAt | None = None, **columns: Tokens
    ) -> list[tuple[list[str], float]]:
        """The `n` likeliest labellings, or all if there are fewer, each with its probability."""
        if not (isinstance(n, Integral) and 1 <= n <= MOST_PATHS):
            raise TaggerError(f"n must be a whole number from 1 to {MOST_PATHS:,}, not {n!r}")
        steering, batch = self._sentence(tokens, columns, 0, 0, pin, forbid)
        paths, probabilities = self.weigher.nbest(batch, n, steering)
        return list(zip(self.label_set.public.take(paths).tolist(), probabilities.tolist(), strict=True))

    def annotate(self, text: str, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Annotation:
        """Cut raw text into sentences and tokens, and tag it. Each paragraph is a document."""
        if not isinstance(text, str):
            raise TaggerError(
                f"annotate takes raw text, not {type(text).__name__}. For tokens use `tag` or `tag_many`."
            )
        batch = segment(text, self.conventions)
        labels, spans = self.label_and_find(batch, threshold=threshold, bias=bias, threads=threads)
        return Annotation(text, batch.words.starts, batch.words.ends, batch.sentence_offsets, labels, spans)

    def predict(self, corpus: Corpus, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Corpus:
        """The corpus with this model's labels in place of its own."""
        labels = self.label(self._batch(corpus), threshold=threshold, bias=bias, threads=threads)
        return corpus.with_labels(labels, self.task)

    def find(self, data: Corpus | Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Spans:
        """All the spans of a corpus, as arrays, with their `confidences`."""
        self._need_spans()
        return self.label_and_find(self._batch(data), threshold=threshold, bias=bias, threads=threads)[1]

    def marginal_table(self, data: Corpus | Batch, *, threads: int | None = None) -> Floats:
        """Probabilities, with a row for each token and a column for each of `labels`."""
        parts = map_in_threads(self.weigher.marginals, self.parts(self._batch(data)), threads)
        return np.concatenate([np.empty((0, len(self.labels)), np.float32), *parts])

    def evaluate(
        self,
        data: Corpus | Iterable[tuple[Tokens, Tokens]] | str,
        *,
        threshold: float = 0,
        bias: float = 0,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> Scores:
        if isinstance(data, str):
            file = file_of(data, "test")
            is_xpos = self.task == "pos" and file.suffix == ".conllu" and not UPOS.issuperset(self.labels)
            data = read(file, task=self.task, label="xpos" if is_xpos else None)
        corpus = data if isinstance(data, Corpus) else Corpus.of(data, task=self.task, **columns)
        if corpus.labels is None:
            raise TaggerError(f"{corpus.place(0)}: the data has no labels to score against. Name them with --columns.")
        has_spans = self.label_set.scheme != TAGS
        theirs, ours = (_kinds(labels, has_spans) for labels in (corpus.labels.vocabulary, self.labels))
        if theirs and ours and not theirs & ours:
            raise TaggerError(
                f"{corpus.place(0)}: the data's labels ({_some(theirs)}) share none with the model's ({_some(ours)}). "
                "Check that this is the right model, and choose the label column with --columns or --label."
            )
        predicted = self.label(self._batch(corpus), threshold=threshold, bias=bias, threads=threads)
        return score_labels(corpus.labels, predicted, corpus.sentence_offsets, spans=has_spans)

    def label(self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Column:
        """IOB2 labels or tags for a batch of any size."""
        decode = partial(self._outcomes, Steering.of(self.label_set, threshold, bias))
        outcomes = map_in_threads(decode, self.parts(batch), threads)
        return self.label_set.column(np.concatenate([np.empty(0, np.int32), *outcomes]))

    def label_and_find(
        self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None
    ) -> tuple[Column, Spans]:
        """`label` and `find` in one pass. Plain tags have no spans."""
        if self.label_set.scheme == TAGS:
            return self.label(batch, threshold=threshold, bias=bias, threads=threads), Spans.of([])
        weigh = partial(self.weigher.weigh, steering=Steering.of(self.label_set, threshold, bias))
        labels, confidences = self._joined(part[:2] for part in map_in_threads(weigh, self.parts(batch), threads))
        return labels, self.spans_in(labels, batch.sentence_offsets, confidences)

    def label_with_probabilities(self, batch: Batch, *, threads: int | None = None) -> tuple[Column, Floats]:
        """With each label's probability given those before it, which is what OpenNLP reports."""
        if not self.beam:
            raise TaggerError("only a model that is decoded by a beam gives each label a probability of its own")
        return self._joined(map_in_threads(self.decoder.decode_with_probabilities, self.parts(batch), threads))

    def spans_in(self, labels: Column, sentence_offsets: Offsets, confidences: Floats | None = None) -> Spans:
        spans = Spans.of([]) if self.label_set.scheme == TAGS else schemes.decode(labels, sentence_offsets).spans
        return spans if confidences is None else replace(spans, confidences=confidences[spans.starts])

    def parts(self, batch: Batch) -> list[Batch]:
        """The batch as the decoder takes it."""
        batch = batch if self.quirks.as_typed else batch.composed()
        return list(batch.with_context_cut(self.context_tokens).split(self.decoder.batch_tokens))

    def save(self, path: str | PathLike[str]) -> None:
        from tagger.storage import save

        save(self, path)

    @property
    def labels(self) -> list[str]:
        """The labels that `tag` can give."""
        return list(dict.fromkeys(self.label_set.public))

    @property
    def history(self) -> list[dict[str, Any]]:
        """Each training iteration's number, loss and dev score."""
        return [dict(row) for row in self.record.get("history", ())]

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
        return Decoder(CompiledFeatures(self.features), self.label_set, self.weights, self.beam, self.quirks)

    @cached_property
    def weigher(self) -> Weigher:
        return Weigher(self.decoder, self.temperature)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(getattr(self, member.name) for member in fields(self))

    def __repr__(self) -> str:
        return f"<Model: {self.task}, {len(self.labels):,} labels, {len(self.weights):,} features>"

    def _batch(self, data: Corpus | Batch) -> Batch:
        if not isinstance(data, Corpus | Batch):
            raise TaggerError(f"this takes a Corpus, not {type(data).__name__}. Make one with `read` or `Corpus.of`.")
        return data if isinstance(data, Batch) else Batch.of(data, self.inputs)

    def _sentence(
        self,
        tokens: Tokens,
        columns: Mapping[str, Tokens],
        threshold: float,
        bias: float,
        pin: LabelsAt | None,
        forbid: LabelsAt | None,
    ) -> tuple[Steering, Batch]:
        batch, allowed = batch_of_one(tokens, columns, self.quirks.as_typed), None
        if pin or forbid:
            allowed = allowed_outcomes(self.label_set, batch.words.size, pin, forbid)
            allowed = without_dead_ends(allowed & self.decoder.masks_for(batch.words), self.label_set.legal)
        return Steering.of(self.label_set, threshold, bias, allowed), batch

    def _need_spans(self) -> None:
        if self.label_set.scheme == TAGS:
            raise TaggerError("this model gives each token a tag, and finds no spans. Use `tag` or `marginals`.")

    def _outcomes(self, steering: Steering, batch: Batch) -> Ids:
        is_plain = steering.allowed is None and steering == UNSTEERED
        return self.decoder.decode(batch) if is_plain else self.weigher.decode(batch, steering)

    def _joined(self, parts: Iterable[tuple[Ids, Floats]]) -> tuple[Column, Floats]:
        outcomes, numbers = map(np.concatenate, zip((np.empty(0, np.int32), np.empty(0)), *parts, strict=True))
        return self.label_set.column(outcomes), numbers

    def _spelled(self, scheme: str | None, steering: Steering, batch: Batch) -> list[str]:
        outcomes, sentence_offsets = self._outcomes(steering, batch), batch.sentence_offsets
        if scheme is None:
            labels: list[str] = self.label_set.public.take(outcomes).tolist()
            return labels
        if self.label_set.scheme == TAGS:
            raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
        spans = self.spans_in(self.label_set.column(outcomes), sentence_offsets)
        return schemes.encode(spans, sentence_offsets, scheme).tolist()


def _kinds(labels: Sequence[str], has_spans: bool) -> set[str]:
    return (
        {label[2:] if label[:2] in ("B-", "I-", "B", "I") else label for label in labels if label != "O"}
        if has_spans
        else set(labels)
    )


def _some(names: set[str]) -> str:
    return ", ".join(sorted(names)[:6]) + ", ..." * (len(names) > 6)
