"""From a file or stream, through a pipeline, to the bytes of the output."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import TypeAlias

from tagger.batch import Batch
from tagger.corpora import Corpus, Piece, schemes
from tagger.corpora.access import choose_format
from tagger.corpora.checks import NOT_A_WORD, refuse
from tagger.corpora.registry import Options, formats
from tagger.corpora.source import Location, Source
from tagger.corpora.tasks import SPAN_TASKS
from tagger.errors import TaggerError, log
from tagger.pipeline import Pipeline
from tagger.streaming.columns import options_for, rendered
from tagger.streaming.ordering import results_in_order
from tagger.streaming.passage import Layer, Passage
from tagger.streaming.sources import guess_format
from tagger.streaming.text import TEXT_FORMATS, WINDOW, TextReader
from tagger.streaming.writers import Writer, choose_writer, unlabelled_writer
from tagger.threads import default_threads

Jobs: TypeAlias = Iterator[Callable[[], bytes]]


def tag_stream(
    pipeline: Pipeline,
    source: Location,
    *,
    format: str | None = None,
    to: str | None = None,
    documents: bool = False,
    scheme: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    label: str | None = None,
    threads: int | None = None,
) -> Iterator[bytes]:
    """The tagged input as UTF-8, part by part. `source` is a path or binary stream; options are `tagger tag`'s."""
    if format not in (None, *TEXT_FORMATS) and format not in formats():
        raise TaggerError(f"unknown format {format!r}. Choose from {', '.join([*TEXT_FORMATS, *formats()])}.")
    if scheme and schemes.scheme_named(scheme) and not any(model.task in SPAN_TASKS for model in pipeline.models):
        raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
    format = format or ("conll" if columns else "conllu" if label else "tokens" if documents else None)
    if documents and format != "tokens":
        raise TaggerError(f"--documents is for --format tokens: {format} has documents of its own. Leave it out.")
    if format is None and not isinstance(source, str | PathLike):
        format = "text"
    file = Source(source, encoding, at_once=format in TEXT_FORMATS)
    if format is None:
        format = guess_format(file)
        if format == "text":
            log.info(f"{file.name}: raw text. If it is not, name its --format.")

    if pipeline.segmenters and format not in ("text", "lines"):
        raise TaggerError(
            f"{file.name}: {format} is already cut into sentences and tokens. "
            "Leave out the models that cut text, or say --format text."
        )

    tagging = _Tagging(pipeline, file, format, Options(columns, label), to, scheme)
    jobs = tagging.of_text(documents) if format in TEXT_FORMATS else tagging.of_corpus()
    return results_in_order(jobs, threads or default_threads())


@dataclass(frozen=True)
class _Tagging:
    """Makes jobs, each of which tags and writes one part of the input on one thread."""

    pipeline: Pipeline
    file: Source
    format: str
    options: Options
    to: str | None
    scheme: str | None

    def of_text(self, documents: bool) -> Jobs:
        if self.options != Options():
            raise TaggerError(f"--columns and --label do not apply to {self.format}. Drop them, or change --format.")
        if needed := self.pipeline.inputs:
            raise TaggerError(
                f"the model needs the input column {needed[0]!r} beside the words. Name a model that predicts it "
                "first, as in `tagger tag pos.model chunk.model`, or give a column file that has it."
            )
        models, segmenters = self.pipeline.models, self.pipeline.segmenters
        writer = choose_writer(self.to, models, self.scheme) if models else unlabelled_writer(self.to, segmenters)
        conventions, context = self.pipeline.conventions, self.pipeline.context_tokens
        reader = TextReader(self.file.name, self.format, documents, conventions, WINDOW, segmenters, context)
        return (partial(self._written, writer, passage) for passage in reader.passages(self.file.texts()))

    def of_corpus(self) -> Jobs:
        chosen = choose_format(self.file, self.format, self.options)
        if chosen.stream and self.to in (None, self.format):
            options = options_for(self.pipeline.models, self.file, self.format, self.options)
            return (partial(self._given_back, piece, options) for piece in chosen.stream(self.file, options[0]))
        writer = choose_writer(self.to, self.pipeline.models, self.scheme)
        if chosen.stream:
            pieces = chosen.stream(self.file, replace(self.options, task=self.pipeline.models[0].task))
            corpora = filter(len, (piece.corpus for piece in pieces))
        else:
            corpora = filter(len, [chosen.read(self.file, self.options)[0]])
        return (partial(self._converted, writer, corpus, number == 0) for number, corpus in enumerate(corpora))

    def _layers(self, batch: Batch) -> list[Layer]:
        found = zip(self.pipeline.models, self.pipeline.label(batch, threads=1), strict=True)
        return [Layer(model, labels, batch.sentence_offsets, self.scheme) for model, labels in found]

    def _written(self, writer: Writer, make_passage: Callable[[], Passage]) -> bytes:
        passage = make_passage()
        return writer.write(passage, self._layers(passage.batch))

    def _converted(self, writer: Writer, corpus: Corpus, is_first: bool) -> bytes:
        if writer.is_inline:
            refuse(corpus, corpus.words, NOT_A_WORD, writer.name)
        return self._written(writer, partial(Passage.of, corpus, self.pipeline.inputs, is_first=is_first))

    def _given_back(self, piece: Piece, options: Sequence[Options]) -> bytes:
        layers = self._layers(Batch.of(piece.corpus, self.pipeline.inputs))
        return rendered(piece, self.format, options, [layer.labels for layer in layers])
