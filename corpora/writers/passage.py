"""What writers write: a whole corpus, or one part of a tagged stream."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.records.batch import Records
from tagger.corpora.spans import Spans
from tagger.corpora.texts import Texts
from tagger.corpora.words import Words
from tagger.support.arrays import Offsets, offsets_of
from tagger.text.cutter import GAP
from tagger.text.strings import Strings

NOWHERE: Offsets = np.empty(0, np.int64)


class Layer(NamedTuple):
    """A corpus's labels, or what one model found."""

    task: str
    labels: Column  # In the scheme that was asked for.
    spans: Spans | None = None  # For a writer that shows spans.


@dataclass(frozen=True)
class Passage:
    """Tokens with their labels, and how output is to lay them out. All offsets are into tokens."""

    words: Column | Strings  # Strings are slices of `text`.
    sentences: Offsets
    documents: Offsets
    place: Callable[[int], str]  # Of a token, for a message.
    lines: Offsets  # What gets a line of output: a sentence, or a line of the input.
    breaks: Offsets  # The tokens that an empty line goes before.
    layers: Sequence[Layer] = ()
    inner: Sequence[Column] = ()  # The labels of the spans that lie inside those of the last layer.
    inputs: Mapping[str, Column] = field(default_factory=dict)  # Further columns to write, such as "pos".
    corpus: Corpus | None = None  # That the words came from, if they did.
    is_whole: bool = False  # Whether it is all of `corpus`, to be read back as it is.
    text: str | None = None
    records: Records | None = None  # Whose texts `text` joins, if any. Each is one of `lines`.
    start: int = 0  # Of `text`, in the whole input.
    by_line: bool = False  # Whether `lines` are the lines of `text`.
    categories: Sequence[tuple[str, float]] = ()  # For each of `lines`, a categorizer's label and its probability.
    multiwords: Words | None = None  # If `words` are the places of these, which may be spelled otherwise.
    is_open: bool = False  # Whether the last line goes on in the next passage.
    kept: set[str] = field(default_factory=set)  # The names of the corpus's other fields that have been written.

    @classmethod
    def of(cls, corpus: Corpus, breaks: Offsets) -> "Passage":
        """The corpus's words, yet to be labelled."""
        sentences = corpus.sentence_offsets
        documents = sentences[corpus.document_offsets]
        return cls(corpus.words, sentences, documents, corpus.place, sentences, breaks, corpus=corpus)

    @property
    def size(self) -> int:
        return int(self.sentences[-1])

    @property
    def openers(self) -> Offsets:
        """The tokens that a document mark goes before."""
        if self.corpus is None:
            return np.unique(self.documents)[:-1]
        return self.documents[:-1] if self.is_whole and self.corpus.has_documents else self.breaks

    @property
    def is_draft(self) -> bool:
        """Whether the labels are a model's, for an annotator to correct."""
        return self.corpus is None or self.corpus.is_draft or not self.is_whole

    @property
    def layer_names(self) -> list[str]:
        """The names of all layers but the last, after their tasks: "pos", "ner", "ner2"."""
        tasks = [layer.task for layer in self.layers[:-1]]
        counts = [tasks[: number + 1].count(task) for number, task in enumerate(tasks)]
        return [f"{task}{count if count > 1 else ''}" for task, count in zip(tasks, counts, strict=True)]

    def fields(self, offsets: Offsets, holds: Callable[[str], object]) -> list[dict[str, Any]]:
        """For each run of tokens, the other fields that the format holds and that all its records agree on."""
        if (
            self.corpus is None
            or not (fields := self.corpus.fields)
            or not (names := set(filter(holds, fields.names())))
        ):
            return [{} for _ in offsets[1:]]
        found, lost = [], set[str]()
        for records in fields.over(offsets):
            first, *others = ({key: value for key, value in each.items() if key in names} for each in records)
            agreed = {key: value for key, value in first.items() if all(each.get(key) == value for each in others)}
            lost.update(*(each.keys() - agreed.keys() for each in (first, *others)))
            found.append(agreed)
        self.kept.update((names - lost) & set().union(*found))
        return found

    def word_column(self) -> Column:
        return self.words if isinstance(self.words, Column) else Column.of(self.words.tolist())

    def texts(self, offsets: Offsets) -> Strings:
        """The stretches of `text` that the offsets bound, or its lines if it was read by line."""
        assert isinstance(self.words, Strings)
        assert self.text is not None
        if not self.by_line:
            return self.words.runs(offsets[:-1], offsets[1:])
        chars = self.words.chars[: len(self.text)]
        ends = np.append(np.flatnonzero(chars == ord("\n")), len(chars))[: len(self.lines) - 1]
        return Strings(chars, np.append(0, ends + 1)[:-1], ends)

    def own_texts(self, offsets: Offsets) -> list[str] | None:
        """What the corpus's raw texts have for each run of tokens, if it is whole and has any."""
        if not (texts := self.is_whole and self.corpus is not None and self.corpus.texts):
            return None
        if np.array_equal(offsets, texts.token_offsets):
            return list(texts.strings)
        owners, starts, ends = texts.owners.tolist(), texts.starts.tolist(), texts.ends.tolist()
        runs = pairwise(offsets.tolist())
        return [texts.strings[owners[at]][starts[at] : ends[end - 1]] if at < end else "" for at, end in runs]

    def as_corpus(self) -> Corpus:
        """Make a corpus with the last layer's labels. Raw text keeps each paragraph or line as it was typed."""
        corpus = self.corpus
        if corpus is None:
            assert isinstance(self.words, Strings)
            offsets = self.lines if self.by_line or self.records else np.unique(self.documents)
            if self.records:
                strings = self.records.texts()
                starts = offsets_of(len(text) + len(GAP) for text in strings)[:-1]
            else:
                found = self.texts(offsets)
                strings, starts = found.tolist(), found.starts
            origins, sentences = np.repeat(starts, np.diff(offsets)), np.unique(self.sentences)
            texts = Texts(strings, offsets, self.words.starts - origins, self.words.ends - origins)
            documents = np.searchsorted(sentences, np.unique(offsets))
            corpus = Corpus(self.word_column(), None, sentences, documents, texts=texts)
        if self.is_whole:
            return corpus
        task, labels, _ = self.layers[-1]
        return replace(corpus.with_labels(labels, task), inner=self.inner)
