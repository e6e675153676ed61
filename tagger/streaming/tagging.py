"""From a file or stream, through a pipeline, to the bytes of the output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from typing import TypeAlias

from tagger.batch import Batch
from tagger.corpora import Corpus, Piece, Prediction, schemes
from tagger.corpora.access import choose_format, read_as_written
from tagger.corpora.checks import NOT_A_WORD, refuse
from tagger.corpora.inputs import Input, inputs_of
from tagger.corpora.registry import Options, formats
from tagger.corpora.source import Location, Source, suffix_of
from tagger.corpora.tasks import SPAN_TASKS
from tagger.errors import TaggerError, log
from tagger.pipeline import Pipeline
from tagger.streaming.columns import options_for
from tagger.streaming.ordering import results_in_order
from tagger.streaming.passage import Layer, Passage
from tagger.streaming.sources import guess_format
from tagger.streaming.text import TEXT_FORMATS, WINDOW, TextReader
from tagger.streaming.writers import Writer, choose_writer, unlabelled_writer
from tagger.threads import default_threads

Jobs: TypeAlias = Iterator[Callable[[], bytes]]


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
    label: str | None = None,
    label_names: str | None = None,
    overlaps: str | None = None,
    threads: int | None = None,
) -> Iterator[bytes]:
    """The tagged input as UTF-8, part by part. `source` is as for `read`; options are `tagger tag`'s."""
    if format not in (None, *TEXT_FORMATS) and format not in formats():
        raise TaggerError(f"unknown format {format!r}. Choose from {', '.join([*TEXT_FORMATS, *formats()])}.")
    if scheme and schemes.scheme_named(scheme) and not any(model.task in SPAN_TASKS for model in pipeline.models):
        raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
    format = format or ("conll" if columns else "conllu" if label else "tokens" if documents else None)
    if documents and format != "tokens":
        raise TaggerError(f"--documents is for --format tokens: {format} has documents of its own. Leave it out.")
    inputs = inputs_of(source, "conll" if format in TEXT_FORMATS else format, "test")
    options = Options(columns, label, overlaps=overlaps, label_names=label_names)

    def jobs_of(each: Input) -> Jobs:
        if each.format and (format or suffix_of(str(each.location)) != ".txt"):  # A .txt file alone is text to tag.
            name, _, corpus, _ = read_as_written(each, format, encoding, options)
            return _Tagging(pipeline, name, each.format.name, Options(), to, scheme).of_corpus(corpus)
        chosen = format or (None if isinstance(each.location, str | PathLike) else "text")
        file = Source(each.location, encoding, at_once=chosen in TEXT_FORMATS)
        if chosen is None:
            chosen = guess_format(file)
            if chosen == "text":
                log.info(f"{file.name}: raw text. If it is not, name its --format.")
        tagging = _Tagging(pipeline, file.name, chosen, options, to, scheme)
        jobs = tagging.of_text(file, documents) if chosen in TEXT_FORMATS else tagging.of_file(file)
        # A file need not end in an empty line, but its last sentence must not run on into the next file.
        is_parted = each is not inputs[-1] and tagging.gives_back
        return chain(jobs, [lambda: b"\n"] * is_parted)

    jobs = chain(jobs_of(inputs[0]), chain.from_iterable(map(jobs_of, inputs[1:])))
    return results_in_order(jobs, threads or default_threads())


@dataclass(frozen=True)
class _Tagging:
    """Makes jobs, each of which tags and writes one part of the input on one thread."""

    pipeline: Pipeline
    name: str
    format: str
    options: Options
    to: str | None
    scheme: str | None

    def __post_init__(self) -> None:
        if self.pipeline.segmenters and self.format not in ("text", "lines"):
            raise TaggerError(
                f"{self.name}: {self.format} is already cut into sentences and tokens. "
                "Leave out the models that cut text, or say --format text."
            )

    @property
    def gives_back(self) -> bool:
        """Whether the output is the input's own lines, with the predictions added."""
        known = None if self.format in TEXT_FORMATS else formats()[self.format]
        return bool(known and known.stream and known.gives_back and self.to in (None, self.format))

    def of_text(self, file: Source, documents: bool) -> Jobs:
        if self.options.columns or self.options.label:
            raise TaggerError(f"--columns and --label do not apply to {self.format}. Drop them, or change --format.")
        if needed := self.pipeline.inputs:
            raise TaggerError(
                f"the model needs the input column {needed[0]!r} beside the words. Name a model that predicts it "
                "first, as in `tagger tag pos.model chunk.model`, or give a column file that has it."
            )
        models, segmenters = self.pipeline.models, self.pipeline.segmenters
        writer = choose_writer(self.to, models, self.scheme) if models else unlabelled_writer(self.to, segmenters)
        conventions, context = self.pipeline.conventions, self.pipeline.context_tokens
        reader = TextReader(self.name, self.format, documents, conventions, WINDOW, segmenters, context)
        return (partial(self._written, writer, passage) for passage in reader.passages(file.texts()))

    def of_file(self, file: Source) -> Jobs:
        chosen, models = choose_format(file, self.format, self.options), self.pipeline.models
        if not chosen.stream:
            return self.of_corpus(chosen.read(file, self.options)[0])
        given = replace(self.options, task=models[0].task, context_tokens=self.pipeline.context_tokens)
        if not self.gives_back:
            return self._of_pieces(chosen.stream(file, given))
        options = options_for(models, file, self.format, given)
        return (partial(self._given_back, piece, options) for piece in chosen.stream(file, options[0]))

    def of_corpus(self, corpus: Corpus) -> Jobs:
        openers = corpus.sentence_offsets[corpus.document_offsets[:-1]]
        return self._of_pieces([Piece(corpus, openers if corpus.has_documents else openers[:0])])

    def _of_pieces(self, pieces: Iterable[Piece]) -> Jobs:
        writer = choose_writer(self.to, self.pipeline.models, self.scheme)
        filled = (piece for piece in pieces if len(piece.corpus))
        return (partial(self._converted, writer, piece, number == 0) for number, piece in enumerate(filled))

    def _layers(self, batch: Batch) -> list[Layer]:
        found = zip(self.pipeline.models, self.pipeline.label(batch, threads=1), strict=True)
        return [Layer(model, labels, batch.sentence_offsets, self.scheme) for model, labels in found]

    def _written(self, writer: Writer, make_passage: Callable[[], Passage]) -> bytes:
        passage = make_passage()
        if not writer.shows_confidence:
            return writer.write(passage, self._layers(passage.batch))
        found = zip(self.pipeline.models, self.pipeline.label_and_find(passage.batch, threads=1), strict=True)
        sentences = passage.batch.sentence_offsets
        layers = [Layer(model, labels, sentences, self.scheme, spans) for model, (labels, spans) in found]
        return writer.write(passage, layers)

    def _converted(self, writer: Writer, piece: Piece, is_first: bool) -> bytes:
        if writer.is_inline:
            refuse(piece.corpus, piece.corpus.words, NOT_A_WORD, writer.name)
        return self._written(writer, partial(Passage.of, piece, self.pipeline.inputs, is_first=is_first))

    def _given_back(self, piece: Piece, options: Sequence[Options]) -> bytes:
        layers = self._layers(Batch.of(piece.corpus, self.pipeline.inputs))
        found = zip(layers, options, strict=True)
        return piece.render(*(Prediction(layer.labels, each.task, each.label) for layer, each in found))
