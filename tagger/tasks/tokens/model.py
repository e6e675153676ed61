"""A trained tagger, and the calls that its users make."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from tagger.corpora import Column, Corpus, Span, Spans, read, schemes
from tagger.corpora.catalogue import file_of
from tagger.corpora.corpus import batch_of, need_corpus
from tagger.corpora.standoff.alignment import has_raw_text, on_common_tokens, recut
from tagger.corpora.tasks import UPOS
from tagger.engine.confidence import MOST_PATHS
from tagger.engine.decode_options import DEFAULT_OPTIONS, DecodeOptions, LabelsAt, allowed_outcomes, without_dead_ends
from tagger.engine.labels import TAGS
from tagger.engine.lists import Tokens as Tokens
from tagger.engine.lists import batch_of_one, tag_lists
from tagger.evaluation import Scores, score_labels
from tagger.evaluation.labels import check_shared_labels
from tagger.support.arrays import Floats
from tagger.support.errors import TaggerError, check_number
from tagger.support.threads import MOST_THREADS, map_in_threads
from tagger.tasks.storage import PRUNED_TO, Contents, contents_of
from tagger.tasks.tokens.annotation import Annotation
from tagger.tasks.tokens.annotations import Annotations, many_texts, one_text
from tagger.tasks.tokens.inner import InnerModel
from tagger.tasks.tokens.layers import Decoded, Layer
from tagger.tasks.trained import Weighted
from tagger.text import Conventions, Cutter
from tagger.text.batch import Batch, LoneSentence, lone_sentence

_SHORT_TEXT = 2000  # Characters: too few to share among threads, or to pass the reach of context.


@dataclass(frozen=True, eq=False, repr=False)
class Model(Weighted):
    """A trained model that labels tokens: with entities, chunks or parts of speech. `train` and `load` give one.

    Attributes:
        cutter: How it cuts raw text into sentences and tokens.
        inner: What finds the spans inside others, or None if the training data had no nested spans.
    """

    cutter: Cutter = field(default_factory=Cutter)
    inner: InnerModel | None = None

    @property
    def conventions(self) -> Conventions:
        """Where the rules cut tokens for this model."""
        return self.cutter.conventions

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the columns that the model needs beside the words."""
        return self.linear.inputs

    @property
    def context_tokens(self) -> int:
        """How far into a document the causes of a label may reach."""
        return self.linear.context_tokens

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
        """Tag one tokenized sentence.

        Args:
            tokens: One sentence, as a list of strings.
            scheme: How span labels are written, such as "BIOES". By default IOB2.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            pin: Labels that tokens must get, by position, as in `{3: "B-PER"}`. By default none.
            forbid: Labels that tokens must not get, by position. By default none.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            A label for each token.

        Example:
            >>> model = tagger.train([(["Ada", "left", "."], ["B-PER", "O", "O"])] * 20)
            >>> model.tag(["Ada", "left", "."], scheme="BIOES")
            ['S-PER', 'O', 'O']
        """
        if scheme or columns or threshold or bias or pin or forbid or type(tokens) is not list:
            return self._spelled(scheme, *self._sentence(tokens, columns, threshold, bias, pin, forbid))
        linear = self.linear
        outcomes = linear.decoder.decode(lone_sentence(tokens, linear.quirks.as_typed))
        labels: list[str] = linear.label_set.public.take(outcomes).tolist()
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
        """Tag many tokenized sentences, without document context.

        Args:
            sentences: The sentences, each a list of strings.
            scheme: How span labels are written, such as "BIOES". By default IOB2.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            A list of labels for each sentence.

        Example:
            >>> model = tagger.train([(["Ada", "left", "."], ["B-PER", "O", "O"])] * 20)
            >>> model.tag_many([["Ada", "left", "."], []])
            [['B-PER', 'O', 'O'], []]
        """
        spelled = partial(self._spelled, scheme, DecodeOptions.of(self.linear.label_set, threshold, bias))
        return tag_lists(spelled, self.linear.decoder, sentences, columns, 0, threads)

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
        """Tag the tokenized sentences of one document, which give each other context.

        Args:
            sentences: The sentences, each a list of strings.
            scheme: How span labels are written, such as "BIOES". By default IOB2.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            A list of labels for each sentence.
        """
        spelled = partial(self._spelled, scheme, DecodeOptions.of(self.linear.label_set, threshold, bias))
        return tag_lists(spelled, self.linear.decoder, sentences, columns, self.context_tokens, threads)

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
        """Find the spans in one tokenized sentence. Nested ones follow the span that they lie in.

        Args:
            tokens: One sentence, as a list of strings.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            pin: Labels that tokens must get, by position, as in `{3: "B-PER"}`. By default none.
            forbid: Labels that tokens must not get, by position. By default none.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            Each `Span`, counting tokens. Its confidence is the probability of just those boundaries and that type.
        """
        self._need_spans()
        if columns or threshold or bias or pin or forbid or type(tokens) is not list:
            decoding, batch = self._sentence(tokens, columns, threshold, bias, pin, forbid)
        else:
            decoding, batch = DEFAULT_OPTIONS, lone_sentence(tokens, self.linear.quirks.as_typed)
        outcomes, confidences, _, _ = self.linear.posterior_decoder.posteriors(batch, decoding)
        if self.inner:
            outermost = self.linear.label_set.spans(outcomes, confidences)
            return list(self.inner.all_spans(batch.words, outermost, threshold, bias, 1))
        return list(starmap(Span, self.linear.label_set.few_spans(outcomes, confidences)))

    def marginals(
        self, tokens: Tokens, *, pin: LabelsAt | None = None, forbid: LabelsAt | None = None, **columns: Tokens
    ) -> list[dict[str, float]]:
        """Compute how likely each label is at each token of one sentence.

        Args:
            tokens: One sentence, as a list of strings.
            pin: Labels that tokens must get, by position, as in `{3: "B-PER"}`. By default none.
            forbid: Labels that tokens must not get, by position. By default none.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            For each token, the probability of each label.
        """
        decoding, batch = self._sentence(tokens, columns, 0, 0, pin, forbid)
        labels = self.labels
        return [
            dict(zip(labels, row, strict=True))
            for row in self.linear.posterior_decoder.marginals(batch, decoding).tolist()
        ]

    def nbest(
        self, tokens: Tokens, n: int, *, pin: LabelsAt | None = None, forbid: LabelsAt | None = None, **columns: Tokens
    ) -> list[tuple[list[str], float]]:
        """Find the likeliest labellings of one sentence.

        Args:
            tokens: One sentence, as a list of strings.
            n: How many to find.
            pin: Labels that tokens must get, by position, as in `{3: "B-PER"}`. By default none.
            forbid: Labels that tokens must not get, by position. By default none.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            Up to `n` pairs of labels and their probability, best first.
        """
        check_number("n", n, 1, MOST_PATHS, required=True)
        decoding, batch = self._sentence(tokens, columns, 0, 0, pin, forbid)
        paths, probabilities = self.linear.posterior_decoder.nbest(batch, n, decoding)
        return list(zip(self.linear.label_set.public.take(paths).tolist(), probabilities.tolist(), strict=True))

    def annotate(self, text: str, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Annotation:
        """Cut one raw text into sentences and tokens, and tag it. Each paragraph is a document.

        Args:
            text: The raw text.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            An `Annotation`, whose offsets count the characters of `text`.

        Example:
            >>> model = tagger.train([(["Ada", "left", "."], ["B-PER", "O", "O"])] * 20)
            >>> model.annotate("Ada left.").redact()
            '[PER] left.'
        """
        if type(text) is not str or len(text) > _SHORT_TEXT or self.inner:
            return self.annotate_many(one_text(text), threshold=threshold, bias=bias, threads=threads)[0]
        if threads is not None:
            check_number("threads", threads, 0, MOST_THREADS)
        linear, cut = self.linear, self.cutter.cut(text, threads=1)
        decoding = DecodeOptions.of(linear.label_set, threshold, bias)
        batch = cut if text.isascii() or linear.quirks.as_typed else cut.composed()
        if len(cut.sentence_offsets) == 2 and self.cutter.is_plain:
            batch = tuple.__new__(LoneSentence, batch)
        if linear.label_set.scheme == TAGS:
            outcomes, confidences = linear.decoder.decode(batch), None
        else:
            outcomes, confidences, _, _ = linear.posterior_decoder.posteriors(batch, decoding)
        layers = Decoded(self.task, linear.label_set, outcomes, confidences, cut.words)
        return Annotation(text, cut.words.starts, cut.words.ends, cut.sentence_offsets, layers)

    def annotate_many(
        self, texts: Iterable[str | None], *, threshold: float = 0, bias: float = 0, threads: int | None = None
    ) -> Annotations:
        """Annotate many raw texts in one pass, each on its own.

        Args:
            texts: Any iterable of strings, or a column of pandas, polars or Arrow. A missing value is an empty text.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            `Annotations`: an `Annotation` for each text, in order.

        Example:
            >>> model = tagger.train([(["Ada", "left", "."], ["B-PER", "O", "O"])] * 20)
            >>> model.annotate_many([None, "Ada left."]).table()["row"]
            [1]
        """
        strings = many_texts(texts)
        cut = self.cutter.cut_many(strings, threads=threads)
        labels, spans = label_and_find(self, cut.batch, threshold=threshold, bias=bias, threads=threads)
        return Annotations(strings, cut, [Layer.of(self.task, labels, spans, cut.batch.words)])

    def predict(self, corpus: Corpus, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Corpus:
        """Label a corpus. Raw texts are cut anew, as `annotate` cuts them.

        Args:
            corpus: What `read` gives.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            A copy of the corpus, with the model's labels in place of its own.
        """
        corpus = cut_corpus(self, need_corpus(corpus, "this"), threads=threads)
        if self.inner:
            return corpus.with_spans(self.find(corpus, threshold=threshold, bias=bias, threads=threads), self.task)
        labels = self.linear.label(self._batch(corpus), threshold=threshold, bias=bias, threads=threads)
        return corpus.with_labels(labels, self.task)

    def find(self, data: Corpus | Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Spans:
        """Find all the spans of a corpus.

        Args:
            data: A corpus.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            `Spans`, with the arrays `starts`, `ends`, `type_ids` and `confidences`.
        """
        self._need_spans()
        return label_and_find(self, self._batch(data), threshold=threshold, bias=bias, threads=threads)[1]

    def marginal_table(self, data: Corpus | Batch, *, threads: int | None = None) -> Floats:
        """Compute how likely each label is at each token of a corpus.

        Args:
            data: A corpus.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            An array with a row for each token and a column for each of `labels`.
        """
        parts = map_in_threads(self.linear.posterior_decoder.marginals, self.linear.parts(self._batch(data)), threads)
        return np.concatenate([np.empty((0, len(self.labels)), np.float32), *parts])

    def evaluate(
        self,
        data: Corpus | Iterable[Any] | str,
        *,
        threshold: float = 0,
        bias: float = 0,
        threads: int | None = None,
        **columns: Iterable[Tokens],
    ) -> Scores:
        """Score the model on labelled data.

        Raw texts are cut and tagged as by `annotate`, and a span is right if its characters and its type are.

        Args:
            data: A corpus, "corpus:NAME" for its test split, (tokens, labels) pairs, (text, spans) pairs or spaCy's
                Docs.
            threshold: Spans of a lower confidence are left out. By default 0, which keeps all.
            bias: Above 0 finds more spans, and below 0 fewer. By default 0.
            threads: The most threads to use. By default one per core, up to 4.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            The `Scores`, in all and for each label.

        Example:
            >>> model = tagger.train([(["Ada", "left", "."], ["B-PER", "O", "O"])] * 20)
            >>> model.evaluate([(["Ada", "left", "."], ["B-PER", "O", "O"])]).f1
            1.0
        """
        predict = partial(self.predict, threshold=threshold, bias=bias, threads=threads)
        gold = gold_corpus(data, self.task, self.labels, columns)
        return scored(gold, predict, self.labels, has_spans=self.linear.label_set.scheme != TAGS)

    def _contents(self) -> Contents:
        contents = contents_of(self.task, self.linear, self.record, self.cutter)
        for task, segmenter in self.cutter.segmenters.items():
            assert isinstance(segmenter, Weighted)
            contents.arrays[f"{task}.model"] = segmenter._contents().to_array()
        if self.inner:
            record = {key: value for key, value in self.record.items() if key == PRUNED_TO}
            contents.arrays["inner.model"] = contents_of(self.task, self.inner.linear, record).to_array()
            contents.manifest["inner_layers"] = self.inner.depth
        return contents

    def _batch(self, data: Corpus | Batch) -> Batch:
        return data if isinstance(data, Batch) else batch_of(need_corpus(data, "this"), self.inputs)

    def _sentence(
        self,
        tokens: Tokens,
        columns: Mapping[str, Tokens],
        threshold: float,
        bias: float,
        pin: LabelsAt | None,
        forbid: LabelsAt | None,
    ) -> tuple[DecodeOptions, Batch]:
        batch, allowed = batch_of_one(tokens, columns, self.linear.quirks.as_typed), None
        if pin or forbid:
            allowed = allowed_outcomes(self.linear.label_set, batch.words.size, pin, forbid)
            allowed = without_dead_ends(
                allowed & self.linear.decoder.masks_for(batch.words), self.linear.label_set.legal
            )
        return DecodeOptions.of(self.linear.label_set, threshold, bias, allowed), batch

    def _need_spans(self) -> None:
        if self.linear.label_set.scheme == TAGS:
            raise TaggerError("this model gives each token a tag, and finds no spans. Use `tag` or `marginals`.")

    def _spelled(self, scheme: str | None, decoding: DecodeOptions, batch: Batch) -> list[str]:
        outcomes, sentence_offsets = self.linear.outcomes(decoding, batch), batch.sentence_offsets
        if scheme is None:
            labels: list[str] = self.linear.label_set.public.take(outcomes).tolist()
            return labels
        if self.linear.label_set.scheme == TAGS:
            raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
        spans = self.linear.spans_in(self.linear.label_set.column(outcomes), sentence_offsets)
        return schemes.encode(spans, sentence_offsets, scheme).tolist()


def label_and_find(
    model: Model, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None
) -> tuple[Column, Spans]:
    """A label for each token, which shows the outermost spans, and all the spans."""
    labels, spans = model.linear.label_and_find(batch, threshold=threshold, bias=bias, threads=threads)
    return labels, model.inner.all_spans(batch.words, spans, threshold, bias, threads) if model.inner else spans


def cut_corpus(model: Model, corpus: Corpus, *, threads: int | None = None) -> Corpus:
    """A corpus of raw texts in the model's own tokens, without labels. Any other comes back as it is."""
    is_cut = model.linear.label_set.scheme != TAGS and has_raw_text(corpus)
    return recut(corpus, model.cutter, threads) if is_cut else corpus


def gold_corpus(data: Any, task: str | None, labels: Iterable[str], columns: Mapping[str, Iterable[Tokens]]) -> Corpus:
    """What `evaluate` was given, as a corpus for a model of this task and these labels."""
    if isinstance(data, str):
        file = file_of(data, "test")
        is_xpos = task == "pos" and file.suffix == ".conllu" and not UPOS.issuperset(labels)
        data = read(file, task=task, label="xpos" if is_xpos else None)
    if isinstance(data, Corpus) and columns:
        raise TaggerError(f"unknown option {next(iter(columns))!r}. A corpus brings its own input columns.")
    return data if isinstance(data, Corpus) else Corpus.of(data, task=task, **columns)


def scored(gold: Corpus, predict: Callable[[Corpus], Corpus], labels: Sequence[str], has_spans: bool) -> Scores:
    """The scores of a prediction that can give these labels."""
    if gold.labels is None:
        raise TaggerError(f"{gold.place(0)}: the data has no labels to score against. Name them with --columns.")
    check_shared_labels(gold.labels.vocabulary, labels, spans=has_spans, place=gold.place(0))
    predicted = predict(gold)
    if has_spans and has_raw_text(gold):
        gold, predicted = on_common_tokens(gold, predicted)
    assert gold.labels is not None and predicted.labels is not None
    return score_labels(
        gold.labels,
        predicted.labels,
        gold.sentence_offsets,
        spans=has_spans,
        words=gold.words,
        inner=(gold.inner, predicted.inner),
    )
