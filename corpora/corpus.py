"""A corpus as columns: ids into vocabularies, with sentence and document offsets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, TypeAlias, overload

import numpy as np

from tagger.corpora import nesting
from tagger.corpora.column import Column
from tagger.corpora.fields import Fields
from tagger.corpora.labelling import renamed, settle_labels
from tagger.corpora.pairs import Sample, columns_of, is_doc, is_text_pair, listed
from tagger.corpora.spans import Spans
from tagger.corpora.standoff.marks import AnnotatedText
from tagger.corpora.standoff.text_pairs import tokenize_pairs
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN, infer_task
from tagger.corpora.texts import Origins, Texts
from tagger.support.arrays import Array, Offsets, offsets_of, ranges
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch

Selection: TypeAlias = slice | Sequence[int] | Array  # A slice, indices, or one flag per item.


@dataclass(frozen=True, eq=False)
class Corpus:
    """Tokens with their labels, in sentences and documents. Make one with `read` or `Corpus.of`.

    Span labels are always IOB2 here, whatever scheme the file used. `len` counts sentences, iterating gives a (tokens,
    labels) pair for each, a slice is a corpus, and `+` joins two. Where spans are nested, `labels` has the outermost,
    `inner` has the layers below, and `spans` gives them all.
    """

    words: Column
    labels: Column | None
    sentence_offsets: Offsets  # Into tokens.
    document_offsets: Offsets  # Into sentences. Without document marks, each sentence is a document.
    columns: Mapping[str, Column] = field(default_factory=dict)  # Further inputs, such as "pos".
    task: str | None = None  # "ner" or "chunk" for span labels, "pos" for plain tags, None without labels.
    scheme: str | None = None  # The scheme that the span labels came in.
    origins: Origins | None = None
    texts: Texts | None = None  # The raw texts, if the tokens were cut from any.
    is_draft: bool = False  # Whether the labels are a model's, for an annotator to correct.
    fields: Fields | None = None  # What else the records held, such as ids.
    layout: str | None = None  # The `columns` that the file was read with, which a model remembers.
    skipped: Sequence[AnnotatedText] = ()  # Texts of the file that an annotator turned down.
    as_written: Column | None = None  # The span labels before reading made them well-formed IOB2, if that changed any.
    inner: Sequence[Column] = ()  # IOB2 labels of nested spans. Each layer's lie inside those of the one before.

    @classmethod
    def of(cls, samples: Iterable[Any], *, task: str | None = None, **columns: Iterable[Sequence[str]]) -> "Corpus":
        """Make a corpus of Python values.

        Args:
            samples: (tokens, labels) pairs in any scheme; or (text, spans) pairs, with (start, end, label) for each
                span; or spaCy's Docs.
            task: "ner", "chunk" or "pos". By default the labels show it.
            **columns: Further inputs, such as `pos=`, with one list for each sentence. By default none.

        Returns:
            A corpus in which each sample is a document.

        Example:
            >>> list(Corpus.of([("Ada left.", [(0, 3, "PER")])]))
            [(['Ada', 'left', '.'], ['B-PER', 'O', 'O'])]
        """
        samples = listed(samples, "the data, as (tokens, labels) pairs,")
        if samples and (is_doc(samples[0]) or is_text_pair(samples[0])):
            if columns:
                raise TaggerError(f"unknown option {next(iter(columns))!r}. Raw texts take no input columns.")
            return cls(**tokenize_pairs(samples, task)._asdict()).normalize_labels(task)
        words, labels, inputs, offsets = columns_of(samples, columns)
        return cls(words, labels, offsets, np.arange(len(offsets)), inputs).normalize_labels(task)

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[Iterable[Sample]],
        *,
        task: str | None = None,
        **columns: Iterable[Iterable[Sequence[str]]],
    ) -> "Corpus":
        """Make a corpus of sentences that are grouped by document.

        Args:
            documents: For each document, its (tokens, labels) pairs.
            task: "ner", "chunk" or "pos". By default the labels show it.
            **columns: Further inputs, such as `pos=`, grouped in the same way. By default none.

        Returns:
            A corpus with those documents.
        """
        groups = [listed(document, "a document") for document in listed(documents, "the documents")]
        flat = {name: [sentence for group in column for sentence in group] for name, column in columns.items()}
        corpus = cls.of((sample for group in groups for sample in group), task=task, **flat)
        return replace(corpus, document_offsets=offsets_of(len(group) for group in groups if group))

    @classmethod
    def concatenate(cls, parts: Sequence["Corpus"]) -> "Corpus":
        """Join corpora whose labels are of one kind.

        Args:
            parts: One corpus or more, in order.

        Returns:
            One corpus, with the further columns that all the parts have.
        """
        first = parts[0]
        if len(parts) == 1:
            return first
        for part in parts:
            if not _are_alike(first, part):
                raise TaggerError(
                    f"{part.place(0)} has {part.task or 'no'} labels, but {first.place(0)} has {first.task or 'no'} "
                    "labels. Use data of one kind, or choose the labels with --task or --columns."
                )
        labels = [part.labels for part in parts if part.labels is not None]
        written = [each for part in parts if (each := part.as_written or part.labels) is not None]
        origins = [part.origins for part in parts if part.origins is not None]
        shared = [name for name in first.columns if all(name in part.columns for part in parts)]
        return cls(
            Column.concatenate([part.words for part in parts]),
            Column.concatenate(labels) if labels else None,
            offsets_of(np.concatenate([np.diff(part.sentence_offsets) for part in parts])),
            offsets_of(np.concatenate([np.diff(part.document_offsets) for part in parts])),
            {name: Column.concatenate([part.columns[name] for part in parts]) for name in shared},
            "chunk" if any(part.task == "chunk" for part in parts) else first.task,
            first.scheme,
            Origins(Column.concatenate([o.files for o in origins]), np.concatenate([o.lines for o in origins]))
            if len(origins) == len(parts)
            else None,
            _texts_of(parts),
            fields=Fields.concatenate([part.fields for part in parts], [len(part.words) for part in parts]),
            layout=first.layout,
            skipped=[marked for part in parts for marked in part.skipped],
            as_written=Column.concatenate(written) if any(part.as_written is not None for part in parts) else None,
            inner=[
                Column.concatenate([part._inner_layer(depth) for part in parts])
                for depth in range(max(len(part.inner) for part in parts))
            ],
        )

    def _inner_layer(self, depth: int) -> Column:
        return self.inner[depth] if depth < len(self.inner) else Column.compact(["O"], np.zeros_like(self.words.ids))

    def __add__(self, other: "Corpus") -> "Corpus":
        return Corpus.concatenate([self, other])

    def __len__(self) -> int:
        return len(self.sentence_offsets) - 1

    def __iter__(self) -> Iterator[tuple[list[str], list[str] | None]]:
        labels = [None] * len(self) if self.labels is None else self.by_sentence(self.labels)
        return zip(self.by_sentence(self.words), labels, strict=True)

    @overload
    def __getitem__(self, which: int) -> tuple[list[str], list[str] | None]: ...
    @overload
    def __getitem__(self, which: Selection) -> "Corpus": ...
    def __getitem__(self, which: int | Selection) -> "tuple[list[str], list[str] | None] | Corpus":
        return next(iter(self.select([which]))) if isinstance(which, int | np.integer) else self.select(which)

    def __repr__(self) -> str:
        return f"<Corpus: {self.summary()}>"

    def summary(self) -> str:
        """Return a line that gives the size, task, label scheme and input columns."""
        facts = [f"{len(self):,} sentences", f"{len(self.words):,} tokens"]
        if self.has_documents:
            facts.append(f"{self.document_count:,} documents")
        facts.append(f"task {self.task}" if self.labels is not None else "no labels")
        if self.scheme:
            facts.append(f"scheme {self.scheme}")
        if self.inner:
            facts.append(f"spans nested in {1 + len(self.inner)} layers")
        return ", ".join(facts + [f"input column {name}" for name in self.columns])

    @property
    def document_count(self) -> int:
        """The number of documents. Without document marks, each sentence is one."""
        return len(self.document_offsets) - 1

    @property
    def has_documents(self) -> bool:
        """Whether any sentence shares its document with another."""
        return self.document_count < len(self)

    def by_sentence(self, column: Column) -> list[list[str]]:
        """Group a column's values by sentence.

        Args:
            column: One value for each token, such as `corpus.words`.

        Returns:
            A list of strings for each sentence.
        """
        values = column.tolist()
        return [values[start:end] for start, end in pairwise(self.sentence_offsets.tolist())]

    def place(self, token: int) -> str:
        """Say where a token came from, for a message.

        Args:
            token: Its index in the whole corpus.

        Returns:
            Such as "train.conll:12", or "sentence 3, token 2" if it came from no file.
        """
        if self.origins is not None:
            return self.origins.place(token)
        sentence = int(np.searchsorted(self.sentence_offsets, token, side="right"))
        return f"sentence {sentence}, token {token - self.sentence_offsets[sentence - 1] + 1}"

    def spans(self) -> Spans:
        """Return all spans, nested ones too. Positions count the tokens of the whole corpus. Plain tags have none."""
        if self.labels is None or self.task not in SPAN_TASKS:
            return Spans.of([])
        return nesting.spans_in([self.labels, *self.inner], self.sentence_offsets)

    def select(self, sentences: Selection) -> "Corpus":
        """Take some of the sentences.

        Args:
            sentences: A slice, indices, or a flag for each sentence.

        Returns:
            A corpus of them, in the order asked for. Neighbours from one document stay one document.
        """
        chosen = indices(sentences, len(self))
        documents = np.searchsorted(self.document_offsets, chosen, side="right")
        opens = np.diff(documents, prepend=-1) != 0
        opens[1:] |= chosen[1:] == chosen[:-1]
        return self._take(chosen, np.append(np.flatnonzero(opens), len(chosen)))

    def without_sentences_of(self, tokens: Array) -> "Corpus":
        """Leave out the sentences that hold certain tokens.

        Args:
            tokens: Indices into the whole corpus.

        Returns:
            A corpus of the other sentences.
        """
        keep = np.ones(len(self), bool)
        keep[np.searchsorted(self.sentence_offsets, tokens, side="right") - 1] = False
        return self.select(keep) if len(tokens) else self

    def select_documents(self, documents: Selection) -> "Corpus":
        """Take some of the documents.

        Args:
            documents: A slice, indices, or a flag for each document.

        Returns:
            A corpus of them, in the order asked for.
        """
        chosen = indices(documents, self.document_count)
        sizes = np.diff(self.document_offsets)[chosen]
        return self._take(ranges(self.document_offsets[chosen], sizes), offsets_of(sizes))

    def _take(self, sentences: Array, document_offsets: Offsets) -> "Corpus":
        lengths = self.sentence_offsets[sentences + 1] - self.sentence_offsets[sentences]
        tokens = ranges(self.sentence_offsets[sentences], lengths)
        return replace(
            self,
            words=self.words.take(tokens),
            labels=None if self.labels is None else self.labels.take(tokens),
            sentence_offsets=offsets_of(lengths),
            document_offsets=document_offsets,
            columns={name: column.take(tokens) for name, column in self.columns.items()},
            origins=self.origins and Origins(self.origins.files.take(tokens), self.origins.lines[tokens]),
            texts=self.texts and self.texts.take(tokens),
            fields=self.fields and self.fields.take(tokens),
            as_written=self.as_written and self.as_written.take(tokens),
            inner=[layer for each in self.inner if set((layer := each.take(tokens)).vocabulary) - {"O"}],
        )

    def with_labels(self, labels: Column, task: str | None = None) -> "Corpus":
        """Give the same tokens other labels.

        Args:
            labels: One for each token, in IOB2 or as plain tags. They are stored as given.
            task: "ner", "chunk" or "pos". By default that of this corpus, or else the one that the labels show.

        Returns:
            A new corpus.
        """
        if len(labels) != len(self.words):
            raise TaggerError(f"{len(labels):,} labels for {len(self.words):,} tokens. Give one label per token.")
        task = task or self.task or infer_task(labels)
        return replace(
            self,
            labels=labels,
            task=task,
            scheme="IOB2" if task in SPAN_TASKS else None,
            is_draft=False,
            as_written=None,
            inner=(),
        )

    def with_spans(self, spans: Spans, task: str | None = None) -> "Corpus":
        """Give the same tokens other spans.

        Args:
            spans: Spans that may lie inside each other, but do not cross. Positions count the tokens of the corpus.
            task: "ner" or "chunk". By default that of this corpus, or else the one that the labels show.

        Returns:
            A new corpus.
        """
        labels, *inner = nesting.layers_of(spans, self.sentence_offsets)
        return replace(self.with_labels(labels, task), inner=inner)

    def normalize_labels(
        self, task: str | None = None, *, strict: bool = False, scheme: str | None = None, overlaps: str | None = None
    ) -> "Corpus":
        """Check labels as a user gave them, and turn span labels into IOB2.

        Args:
            task: "ner", "chunk" or "pos". By default the labels show it.
            strict: Whether to drop ill-formed spans. By default they are repaired.
            scheme: With `strict`, "IO" or "IOB1" lets a span open with I-. By default none.
            overlaps: What to do where the spans of several layers overlap, as in `read`. By default they may nest.

        Returns:
            A corpus with its `task` and `scheme` set, or this one if it has no labels.
        """
        if self.labels is None:
            return self
        if self.inner:
            return self._with_layers_sorted([self.labels, *self.inner], task, strict, scheme, overlaps)
        labels, task, scheme = settle_labels(self.labels, self.sentence_offsets, self.place, task, strict, scheme)
        is_same = strict or task not in SPAN_TASKS or _are_equal(labels, self.labels)
        return replace(self, labels=labels, task=task, scheme=scheme, as_written=None if is_same else self.labels)

    def _with_layers_sorted(
        self, given: Sequence[Column], task: str | None, strict: bool, scheme: str | None, overlaps: str | None
    ) -> "Corpus":
        task = task or infer_task(Column.concatenate(given))
        if task not in SPAN_TASKS:
            raise TaggerError(f"{self.place(0)}: only spans can have several label columns. Name `label` once.")
        settled = [settle_labels(each, self.sentence_offsets, self.place, task, strict, scheme) for each in given]
        known = [renamed(labels, {UNKNOWN: "O"}) for labels, _, _ in settled]
        labels, *inner = nesting.nest(known, self.sentence_offsets, self.place, overlaps)
        is_unknown = settled[0][0].where(UNKNOWN.__eq__) & labels.where("O".__eq__)
        labels = Column.compact([*labels.vocabulary, UNKNOWN], np.where(is_unknown, len(labels.vocabulary), labels.ids))
        return replace(self, labels=labels, inner=inner, task=task, scheme=settled[0][2], as_written=None)


def batch_of(corpus: Corpus, inputs: tuple[str, ...] = ()) -> Batch:
    """The corpus as models take it, with those of its further columns that `inputs` names."""
    columns = {name: corpus.columns[name].strings() for name in inputs if name in corpus.columns}
    return Batch(corpus.words.strings(), corpus.sentence_offsets, corpus.document_offsets, columns)


def need_corpus(data: object, user: str) -> Corpus:
    if not isinstance(data, Corpus):
        raise TaggerError(f"{user} takes a Corpus, not {type(data).__name__}. Make one with `read` or `Corpus.of`.")
    return data


def _are_equal(first: Column, second: Column) -> bool:
    ids = Column.concatenate([first, second]).ids
    return np.array_equal(ids[: len(first)], ids[len(first) :])


def _texts_of(parts: Sequence[Corpus]) -> Texts | None:
    """Beside raw texts, bare tokens get a text too, so that the raw ones are still cut as they are served."""
    if not any(part.texts for part in parts):
        return None
    return Texts.concatenate([part.texts or spaced_out(part) for part in parts])


def _are_alike(one: Corpus, other: Corpus) -> bool:
    """A file of only O shows no task, so it goes with chunks as well as with entities."""
    if one.task in SPAN_TASKS and other.task in SPAN_TASKS:
        return one.task == other.task or not (len(one.spans()) and len(other.spans()))
    return one.task == other.task if one.labels is not None and other.labels is not None else one.labels is other.labels


def indices(which: Selection, size: int) -> Array:
    return np.arange(size)[which if isinstance(which, slice | np.ndarray) else list(which)]


def spaced_out(corpus: Corpus) -> Texts:
    """A text for each document, with a line for each sentence and a space between tokens."""
    lines = list(map(" ".join, corpus.by_sentence(corpus.words)))
    strings = ["\n".join(lines[first:end]) for first, end in pairwise(corpus.document_offsets.tolist())]
    lengths = np.array(list(map(len, corpus.words.vocabulary)), np.int64)[corpus.words.ids]
    token_offsets, starts = corpus.sentence_offsets[corpus.document_offsets], offsets_of(lengths + 1)
    starts = starts[:-1] - np.repeat(starts[token_offsets[:-1]], np.diff(token_offsets))
    return Texts(strings, token_offsets, starts, starts + lengths)
