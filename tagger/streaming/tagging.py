"""From a file or stream, through a pipeline, to the bytes of the output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby
from typing import Any, TypeAlias

import numpy as np

from tagger.api import Pipeline
from tagger.corpora import Column, Corpus, Piece, Prediction, Spans, nesting, schemes
from tagger.corpora.corpus import batch_of
from tagger.corpora.formats import opennlp, tsv
from tagger.corpora.records.batch import Records
from tagger.corpora.registry import Options, formats, writer_named
from tagger.corpora.source import Location, Source
from tagger.corpora.tables import lines
from tagger.corpora.tasks import SPAN_TASKS, TOKENIZE
from tagger.corpora.words import Words
from tagger.corpora.writers.passage import Layer, Passage
from tagger.corpora.writers.writer import Writer
from tagger.streaming.columns import options_for
from tagger.streaming.opening import Opened, open_inputs, whole
from tagger.streaming.records import VIEWS, need_only_text, record_formats, tag_records, tokens_of, unlike
from tagger.streaming.text import TEXT_FORMATS, WINDOW, TextReader, Untagged
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError
from tagger.support.ordering import results_in_order
from tagger.support.threads import default_threads
from tagger.tasks.pipeline.model import runner_of
from tagger.tasks.pipeline.rules import spaced_out
from tagger.tasks.pipeline.runner import Found
from tagger.text.batch import Batch
from tagger.text.cutter import stretches
from tagger.text.strings import Strings

Result: TypeAlias = bytes | Passage  # A passage is left for a writer that must take them in order.
Jobs: TypeAlias = Iterator[Callable[[], Result]]
_TREEBANK = "conllu"  # The only default format whose writer is serial.


def tag_stream(
    pipeline: Pipeline,
    source: Location | Iterable[Location],
    *,
    format: str | None = None,
    to: str | None = None,
    documents: bool = False,
    scheme: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    text: str | None = None,
    label: str | None = None,
    label_names: str | None = None,
    overlaps: str | None = None,
    offsets: str | None = None,
    threads: int | None = None,
) -> Iterator[bytes]:
    """Tag files or streams of any length, as `tagger tag` does, a part at a time.

    Args:
        pipeline: The models and rules to run.
        source: A file, folder or zip, "corpus:NAME", "-" for standard input, a binary stream, or a list of these.
        format: "text", "lines", "tokens", or a data format such as "conll" or "jsonl". By default each input shows its
            own.
        to: The format of the output, such as "jsonl", "spans" or "redacted". By default columns and records come back
            with the prediction added, and text with its labels inline.
        documents: Whether the input has a tokenised sentence a line, and an empty line after each document. By default
            not.
        scheme: How to spell span labels, such as "BILOU". By default "IOB2".
        encoding: The encoding of the text. By default "utf-8".
        columns: What each column holds, such as "word,pos,_,label". By default the header or the values show it.
        text: The field that holds each record's text. By default it is found by its name.
        label: The CoNLL-U field that gets the tags, such as "xpos". By default the model settles it.
        label_names: Names for numbered labels, in order, or new names, as in "OTHER=O". By default labels stay as they
            are.
        overlaps: Which of two overlapping spans to keep, as in `read`. By default they may nest, but not cross.
        offsets: What the offsets of spans count, "characters" or "utf-16". By default the file must show it, and brat
            files count characters.
        threads: How many parts to tag at once. By default one for each core, up to 4.

    Returns:
        The bytes of the output, part by part and in order. Text is UTF-8.

    Example:
        >>> from io import BytesIO
        >>> pipeline = Pipeline([], rules={"YEAR": "[0-9]{4}"})
        >>> b"".join(tag_stream(pipeline, BytesIO(b"Born in 1815."), format="text", to="redacted")).strip()
        b'Born in [YEAR].'
    """
    if (
        scheme
        and schemes.scheme_named(scheme)
        and not any(model.task in SPAN_TASKS for model in runner_of(pipeline).steps)
    ):
        raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
    options, threads = (
        Options(columns, label, None, overlaps, label_names, text=text, offsets=offsets),
        threads or default_threads(),
    )
    as_records = to is None or to.partition(".")[0] in (*VIEWS, *record_formats())
    inputs = open_inputs(source, format, documents, encoding, options, own_tokens=not as_records)
    first = next(inputs)
    has_writer = (
        to in formats() and formats()[to].writer and not (to == "parquet" and first.format in ("text", "lines"))
    )
    if as_records and (first.has_records or (to and not has_writer)):
        if scheme:
            raise TaggerError("records get spans, which have no label scheme. Leave out --scheme, or say --to conll.")
        return tag_records(pipeline, first, inputs, to, threads)

    def jobs_of(each: Opened) -> Jobs:
        if runner_of(pipeline).segmenters and not (each.has_records or each.format in ("text", "lines")):
            raise TaggerError(
                f"{each.name}: {each.format} is already cut into sentences and tokens. "
                "Leave out the models that cut text, or say --format text."
            )
        tagging = _Tagging(pipeline, each.name, each.format, options, to, scheme)
        if isinstance(each.content, Corpus):
            return tagging.of_pieces([whole(each.content)])
        if not isinstance(each.content, Source):
            if to and as_records:
                raise unlike(first, each)
            return tagging.of_records(each.content)
        if each.format in TEXT_FORMATS:
            return tagging.of_text(each.content, documents)
        # A file need not end in an empty line, but its last sentence must not run on into the next file.
        is_parted = not each.is_last and tagging.gives_back
        return chain(tagging.of_file(each.content), [lambda: b"\n"] * is_parted)

    jobs = chain(jobs_of(first), chain.from_iterable(map(jobs_of, inputs)))
    return _written_in_turn(results_in_order(jobs, threads), to)


def _written_in_turn(results: Iterable[Result], to: str | None) -> Iterator[bytes]:
    for kind, run in groupby(results, type):
        write: Callable[[Any], Iterator[bytes]] = writer_named(to or _TREEBANK).write if kind is Passage else iter
        yield from write(run)


def _in_words(passage: Passage, words: Words, scheme: str | None) -> Passage:
    """The passage with a token for each word."""
    layers, changed = [], _with_split_tokens(passage, words.places, words.origins)
    for layer in passage.layers:
        if layer.task not in SPAN_TASKS:
            layers.append(layer._replace(labels=words.of_words(layer.labels, are_spans=False)))
            continue
        spans = schemes.decode(layer.labels, passage.sentences).spans if layer.spans is None else layer.spans
        spans = words.spans(spans)
        layers.append(Layer(layer.task, schemes.encode(spans, changed.sentences, scheme or "IOB2"), spans))
    return replace(changed, layers=layers, multiwords=words)


def _with_split_tokens(passage: Passage, tokens: Strings, origins: Offsets) -> Passage:
    """The passage with other tokens, each of which starts in the old token that `origins` names."""
    moved = {
        name: origins.searchsorted(getattr(passage, name)) for name in ("sentences", "documents", "lines", "breaks")
    }
    return replace(passage, words=tokens, place=lambda token: passage.place(int(origins[token])), **moved)


@dataclass(frozen=True)
class _Tagging:
    """Makes jobs, each of which tags and writes one part of the input on one thread."""

    pipeline: Pipeline
    name: str
    format: str
    options: Options
    to: str | None
    scheme: str | None

    @property
    def gives_back(self) -> bool:
        """Whether the output is the input's own lines, with the predictions added."""
        known = None if self.format in TEXT_FORMATS else formats()[self.format]
        is_wanted = self.to in (None, self.format) or (self.to, self.format) == ("tsv", "conll")
        return bool(known and known.stream and known.gives_back and is_wanted)

    def of_text(self, file: Source, documents: bool) -> Jobs:
        need_only_text(self.pipeline)
        writer = self._writer()
        cutter, context = self.pipeline.cutter, self.pipeline.context_tokens
        reader = TextReader(self.name, self.format, documents, cutter, WINDOW, context)
        return (partial(self._written, writer, passage) for passage in reader.passages(file.texts()))

    def of_records(self, batches: Iterable[Records]) -> Jobs:
        need_only_text(self.pipeline)
        writer, cutter = self._writer(), self.pipeline.cutter
        return (partial(self._written, writer, partial(tokens_of, cutter, each)) for each in batches if len(each))

    def of_file(self, file: Source) -> Jobs:
        stream, models = formats()[self.format].stream, runner_of(self.pipeline).steps
        assert stream is not None
        given = replace(self.options, task=models[0].task, context_tokens=self.pipeline.context_tokens)
        if not self.gives_back:
            return self.of_pieces(stream(file, given))
        options = options_for(models, file, self.format, given)
        return (partial(self._given_back, piece, options) for piece in stream(file, options[0]))

    def of_pieces(self, pieces: Iterable[Piece]) -> Jobs:
        writer = self._writer()
        filled = (piece for piece in pieces if len(piece.corpus))
        return (partial(self._converted, writer, piece, number == 0) for number, piece in enumerate(filled))

    def _writer(self) -> Writer:
        """Choose the writer: by default inline labels where that can show them all, and else columns."""
        models = runner_of(self.pipeline).steps
        layers = [(model.task, model.labels) for model in models]
        if self.to is None:
            if runner_of(self.pipeline).categorizer:
                return writer_named("jsonl")
            if runner_of(self.pipeline).is_of_treebank:
                return writer_named(_TREEBANK)
            if not models:
                return lines.TOKENS if TOKENIZE in runner_of(self.pipeline).segmenters else lines.SENTENCES
            inline = opennlp.ESCAPING if models[-1].task in SPAN_TASKS else writer_named("word_tag")
            return writer_named("conll") if inline.objection(layers, self.scheme) else inline
        writer = writer_named(self.to)
        if formats()[self.to].bundle:
            raise TaggerError(f"{self.to} takes several files. Tag with --to jsonl, and run `tagger convert` on that.")
        if writer.one_layer:  # Labels that the last model has read need not be shown.
            layers = [layer for layer in layers[:-1] if layer[0] not in models[-1].inputs] + layers[-1:]
        if writer.one_layer and not models:
            raise writer.refusal("needs labels, and these models give no labels")
        if objection := writer.objection(layers, self.scheme):
            raise writer.refusal(objection)
        return writer

    def _layers(
        self, batch: Batch, writer: Writer | None = None, ruled: Found | None = None, words: Words | None = None
    ) -> list[Layer]:
        """Make the layers to write, with spans and confidences only if the writer shows them."""
        found: Iterable[tuple[Column, Spans | None]]
        if ruled is not None:
            found = ruled
        elif writer and (writer.shows_confidence or any(model.inner for model in runner_of(self.pipeline).models)):
            found = runner_of(self.pipeline).label_and_find(batch, threads=1, words=words)
        else:
            found = ((labels, None) for labels in runner_of(self.pipeline).label(batch, threads=1, words=words))
        layers, sentences = [], batch.sentence_offsets
        for model, (labels, given) in zip(runner_of(self.pipeline).steps, found, strict=True):
            if model.task in SPAN_TASKS and (given is not None or self.scheme or (writer and writer.spans_only)):
                spans = schemes.decode(labels, sentences).spans if given is None else given
                shown = schemes.encode(spans, sentences, self.scheme) if self.scheme else labels
                layers.append(Layer(model.task, shown, spans))
            else:
                layers.append(Layer(model.task, labels))
        return layers

    def _written(self, writer: Writer, untagged: Callable[[], Untagged]) -> Result:
        (batch, passage), ruled = untagged(), None
        is_raw = passage.text is not None and self.format != "tokens"
        words = runner_of(self.pipeline).words_in(batch, 1) if is_raw else None
        if self.pipeline.rules and is_raw:
            texts = stretches(batch.words, np.unique(passage.documents if self.format == "text" else passage.lines))
            batch, origins, ruled = runner_of(self.pipeline).label_text(batch, texts, threads=1, words=words)
            passage, words = _with_split_tokens(passage, batch.words, origins), words and words.cut_further(batch.words)
        passage = replace(writer.checked(passage), layers=self._layers(batch, writer, ruled, words))
        if passage.layers and (spans := passage.layers[-1].spans) and not spans.is_outermost.all():
            inner = nesting.layers_of(spans, batch.sentence_offsets, self.scheme or "IOB2")[1:]
            passage = replace(passage, inner=inner)
        if runner_of(self.pipeline).categorizer and writer.name == "jsonl":
            texts = spaced_out(batch)[1] if passage.text is None else passage.texts(passage.lines)
            passage = replace(passage, categories=runner_of(self.pipeline).categories(texts.tolist(), threads=1) or ())
        if words and writer.name in ("conllu", "jsonl"):  # Other formats keep the tokens as they were typed.
            passage = _in_words(passage, words, self.scheme)
        return passage if writer.is_serial else b"".join(writer.write([passage]))

    def _converted(self, writer: Writer, piece: Piece, is_first: bool) -> Result:
        passage = Passage.of(piece.corpus, piece.openers[piece.openers >= int(is_first)])
        return self._written(writer, partial(Untagged, batch_of(piece.corpus, self.pipeline.inputs), passage))

    def _given_back(self, piece: Piece, options: Sequence[Options]) -> bytes:
        layers = self._layers(batch_of(piece.corpus, self.pipeline.inputs))
        found = zip(layers, options, strict=True)
        rows = piece.render(*(Prediction(layer.labels, each.task, each.label) for layer, each in found))
        return tsv.without_formulas(rows) if (self.to, self.format) == ("tsv", "conll") else rows
