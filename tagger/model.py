"""A trained tagger: immutable, thread-safe and picklable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain, pairwise
from os import PathLike
from typing import Any, TypeAlias

import numpy as np

from tagger.annotation import Annotation
from tagger.arrays import Floats, Ids, Offsets, group_offsets, offsets_of
from tagger.batch import Batch
from tagger.collector import collector_paused
from tagger.corpora import Column, Corpus, Span, Spans, read, schemes, spans_of
from tagger.corpora.catalogue import file_of
from tagger.corpora.tasks import UPOS
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.decoder import Decoder
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.quirks import Quirks
from tagger.engine.weights import Weights
from tagger.errors import TaggerError
from tagger.evaluation import Scores, score_labels
from tagger.features.templates import Generator
from tagger.text import Conventions, segment
from tagger.threads import map_in_threads

Tokens: TypeAlias = Sequence[str]

CONTEXT_TOKENS = 5000  # Document context reaches no further, so that memory stays flat on a stream.
_ONE_DOCUMENT = np.array([0, 1])


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Every tagging call takes further input columns by name, shaped as the tokens are: `tag(tokens, pos=tags)`."""

    task: str
    features: Generator
    label_set: LabelSet
    weights: Weights
    beam: int = 0  # 0: the model is a chain, and is decoded exactly.
    conventions: Conventions = field(default_factory=Conventions)  # How raw text is cut.
    record: Mapping[str, Any] = field(default_factory=dict)  # How it was trained.
    probe: Mapping[str, Any] = field(default_factory=dict)  # What its user's own generators gave on a few words.
    quirks: Quirks = field(default_factory=Quirks)

    def tag(self, tokens: Tokens, *, scheme: str | None = None, **columns: Tokens) -> list[str]:
        """One label per token. Span labels are IOB2, or in the `scheme` asked for."""
        if scheme or columns or type(tokens) is not list:
            lists = {name: [column] for name, column in columns.items()}
            return self._tag_lists([tokens], False, scheme, 1, lists)[0]
        batch = Batch.of_lists((tokens,), np.array((0, len(tokens))), _ONE_DOCUMENT, {}, self.quirks.as_typed)
        labels: list[str] = self.label_set.public.take(self.decoder.decode(batch)).tolist()
        return labels

    def tag_many(
        self,
        sentences: Iterable[Tokens],
        *,
        scheme: str | None = None,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> list[list[str]]:
        """Each sentence on its own."""
        return self._tag_lists(sentences, False, scheme, threads, columns)

    def tag_document(
        self,
        sentences: Iterable[Tokens],
        *,
        scheme: str | None = None,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> list[list[str]]:
        """The sentences of one document, which give each other context."""
        return self._tag_lists(sentences, True, scheme, threads, columns)

    def spans(self, tokens: Tokens, **columns: Tokens) -> list[Span]:
        if self.label_set.scheme == TAGS:
            raise TaggerError("this model gives each token a tag, and finds no spans. Use `tag`.")
        return spans_of(self.tag(tokens, scheme=None, **columns))

    def annotate(self, text: str, *, threads: int | None = None) -> Annotation:
        """Cut raw text into sentences and tokens, and tag it. Each paragraph is a document."""
        if not isinstance(text, str):
            raise TaggerError(
                f"annotate takes raw text, not {type(text).__name__}. For tokens use `tag` or `tag_many`."
            )
        batch = segment(text, self.conventions)
        labels = self.label(batch, threads=threads)
        spans = self.spans_in(labels, batch.sentence_offsets)
        return Annotation(text, batch.words.starts, batch.words.ends, batch.sentence_offsets, labels, spans)

    def predict(self, corpus: Corpus, *, threads: int | None = None) -> Corpus:
        """The corpus with this model's labels in place of its own."""
        return corpus.with_labels(self.label(Batch.of(corpus, self.inputs), threads=threads), self.task)

    def evaluate(
        self,
        data: Corpus | Iterable[tuple[Tokens, Tokens]] | str,
        *,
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
        predicted = self.label(Batch.of(corpus, self.inputs), threads=threads)
        return score_labels(corpus.labels, predicted, corpus.sentence_offsets, spans=has_spans)

    def label(self, batch: Batch, *, threads: int | None = None) -> Column:
        """IOB2 labels or tags for a batch of any size."""
        outcomes = map_in_threads(self.decoder.decode, self._parts(batch), threads)
        return self.label_set.column(np.concatenate([np.empty(0, np.int32), *outcomes]))

    def label_with_probabilities(self, batch: Batch, *, threads: int | None = None) -> tuple[Column, Floats]:
        """With each label's probability given those before it, which is what OpenNLP reports."""
        if not self.beam:
            raise TaggerError("only a model that is decoded by a beam gives each label a probability of its own")
        parts = list(map_in_threads(self.decoder.decode_with_probabilities, self._parts(batch), threads))
        outcomes, probabilities = map(np.concatenate, zip((np.empty(0, np.int32), np.empty(0)), *parts, strict=True))
        return self.label_set.column(outcomes), probabilities

    def spans_in(self, labels: Column, sentence_offsets: Offsets) -> Spans:
        return Spans.of([]) if self.label_set.scheme == TAGS else schemes.decode(labels, sentence_offsets).spans

    def save(self, path: str | PathLike[str]) -> None:
        from tagger.storage import save

        save(self, path)

    @property
    def labels(self) -> list[str]:
        """The labels that `tag` can give."""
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
        return Decoder(CompiledFeatures(self.features), self.label_set, self.weights, self.beam, self.quirks)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(getattr(self, member.name) for member in fields(self))

    def __repr__(self) -> str:
        return f"<Model: {self.task}, {len(self.labels):,} labels, {len(self.weights):,} features>"

    def _parts(self, batch: Batch) -> list[Batch]:
        batch = batch if self.quirks.as_typed else batch.composed()
        return list(batch.with_context_cut(self.context_tokens).split(self.decoder.batch_tokens))

    def _tag_lists(
        self,
        given: Iterable[Tokens],
        as_document: bool,
        scheme: str | None,
        threads: int | None,
        given_columns: Mapping[str, Iterable[Tokens]],
    ) -> list[list[str]]:
        sentences, lengths = _checked(given)
        columns = {name: _checked(column, name, lengths)[0] for name, column in given_columns.items()}
        offsets = offsets_of(lengths)
        documents = group_offsets(offsets, self.context_tokens) if as_document else np.arange(len(offsets))
        decoder = self.decoder

        def tag_part(part: tuple[int, int]) -> list[list[str]]:
            first, end = documents[part[0]], documents[part[1]]
            bounds = offsets[first : end + 1] - offsets[first]
            inputs = {name: column[first:end] for name, column in columns.items()}
            batch = Batch.of_lists(
                sentences[first:end], bounds, documents[part[0] : part[1] + 1] - first, inputs, self.quirks.as_typed
            )
            labels = self._spelled(decoder.decode(batch), bounds, scheme)
            return [labels[start:stop] for start, stop in pairwise(bounds.tolist())]

        parts = list(pairwise(group_offsets(offsets[documents], decoder.batch_tokens).tolist()))
        with collector_paused():
            return list(chain.from_iterable(map_in_threads(tag_part, parts, threads)))

    def _spelled(self, outcomes: Ids, sentence_offsets: Offsets, scheme: str | None) -> list[str]:
        if scheme is None:
            labels: list[str] = self.label_set.public.take(outcomes).tolist()
            return labels
        if self.label_set.scheme == TAGS:
            raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
        spans = self.spans_in(self.label_set.column(outcomes), sentence_offsets)
        return schemes.encode(spans, sentence_offsets, scheme).tolist()


def _checked(
    given: Iterable[Tokens], column: str = "", expected: Offsets | None = None
) -> tuple[list[Tokens], Offsets]:
    """The sentences as a list, and their lengths."""
    sentences = list(given) if isinstance(given, Iterable) else [given]
    kinds = set(map(type, sentences))
    if isinstance(given, str) or any(issubclass(kind, str | bytes) or not issubclass(kind, Iterable) for kind in kinds):
        raise TaggerError("a sentence must be a list of tokens. For raw text use `annotate`; for one sentence, `tag`.")
    if not kinds <= {list, tuple}:
        sentences = list(map(list, sentences))
    lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
    if expected is not None and not np.array_equal(lengths, expected):
        raise TaggerError(f"the column {column!r} must have one value for each token")
    return sentences, lengths


def _kinds(labels: Sequence[str], has_spans: bool) -> set[str]:
    return (
        {label[2:] if label[:2] in ("B-", "I-", "B", "I") else label for label in labels if label != "O"}
        if has_spans
        else set(labels)
    )


def _some(names: set[str]) -> str:
    return ", ".join(sorted(names)[:6]) + ", ..." * (len(names) > 6)
