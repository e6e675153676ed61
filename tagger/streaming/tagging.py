"""From a file or stream, through a pipeline, to the bytes of the output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TypeAlias

from tagger.batch import Batch
from tagger.corpora import Corpus, Piece, Prediction, schemes
from tagger.corpora.refusals import refuse
from tagger.corpora.registry import Options, formats
from tagger.corpora.source import Location, Source
from tagger.corpora.tasks import SPAN_TASKS
from tagger.errors import TaggerError
from tagger.pipeline import Pipeline
from tagger.streaming.columns import options_for
from tagger.streaming.opening import Opened, open_inputs, whole
from tagger.streaming.ordering import results_in_order
from tagger.streaming.passage import Layer, Passage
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
    if scheme and schemes.scheme_named(scheme) and not any(model.task in SPAN_TASKS for model in pipeline.models):
        raise TaggerError(f"{scheme} is a scheme for spans, and this model gives plain tags. Leave it out.")
    options = Options(columns, label, overlaps=overlaps, label_names=label_names)
    inputs = open_inputs(source, format, documents, encoding, options)

    def jobs_of(each: Opened) -> Jobs:
        tagging = _Tagging(pipeline, each.name, each.format, options, to, scheme)
        if isinstance(each.content, Corpus):
            return tagging.of_pieces([whole(each.content)])
        if each.format in TEXT_FORMATS:
            return tagging.of_text(each.content, documents)
        # A file need not end in an empty line, but its last sentence must not run on into the next file.
        is_parted = not each.is_last and tagging.gives_back
        return chain(tagging.of_file(each.content), [lambda: b"\n"] * is_parted)

    jobs = chain(jobs_of(next(inputs)), chain.from_iterable(map(jobs_of, inputs)))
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
        is_wanted = self.to in (None, self.format) or (self.to, self.format) == ("tsv", "conll")
        return bool(known and known.stream and known.gives_back and is_wanted)

    def of_text(self, file: Source, documents: bool) -> Jobs:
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
        stream, models = formats()[self.format].stream, self.pipeline.models
        assert stream is not None
        given = replace(self.options, task=models[0].task, context_tokens=self.pipeline.context_tokens)
        if not self.gives_back:
            return self.of_pieces(stream(file, given))
        options = options_for(models, file, self.format, given)
        return (partial(self._given_back, piece, options) for piece in stream(file, options[0]))

    def of_pieces(self, pieces: Iterable[Piece]) -> Jobs:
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
        if writer.not_in_word:
            refuse(piece.corpus, piece.corpus.words, writer.not_in_word, writer.name)
        return self._written(writer, partial(Passage.of, piece, self.pipeline.inputs, is_first=is_first))

    def _given_back(self, piece: Piece, options: Sequence[Options]) -> bytes:
        layers = self._layers(Batch.of(piece.corpus, self.pipeline.inputs))
        found = zip(layers, options, strict=True)
        return piece.render(*(Prediction(layer.labels, each.task, each.label) for layer, each in found))
