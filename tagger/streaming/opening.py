"""What is to be tagged, opened one input at a time with its format settled."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from typing import NamedTuple

from tagger.corpora import Corpus, Piece
from tagger.corpora.detection import TEXT, TREES, detect
from tagger.corpora.inputs import Input, inputs_of
from tagger.corpora.reading import choose_format, read_as_written
from tagger.corpora.records.batch import Records
from tagger.corpora.records.fields import FieldChoice
from tagger.corpora.records.objects import shows
from tagger.corpora.registry import Options, formats
from tagger.corpora.source import Location, Source, suffix_of
from tagger.corpora.tables.headings import HEAD_ROWS
from tagger.streaming.text import TEXT_FORMATS
from tagger.support.errors import TaggerError, log


class Opened(NamedTuple):
    name: str
    format: str
    content: Source | Corpus | Iterator[Records]  # A corpus if the format has no stream, and was read whole.
    is_last: bool

    @property
    def has_records(self) -> bool:
        return not isinstance(self.content, Source | Corpus)


def open_inputs(
    source: Location | Iterable[Location],
    format: str | None,
    documents: bool,
    encoding: str,
    options: Options,
    *,
    own_tokens: bool = True,
) -> Iterator[Opened]:
    """With `own_tokens`, records that have tokens beside their text are read as those tokens."""
    if format not in (None, *TEXT_FORMATS) and format not in formats():
        raise TaggerError(f"unknown format {format!r}. Choose from {', '.join([*TEXT_FORMATS, *formats()])}.")
    names = options.columns.split(",") if isinstance(options.columns, str) else options.columns or []
    wanted = FieldChoice(options.text, options.columns if "text" in names and "word" not in names else None)
    format = format or ("conllu" if options.label else "tokens" if documents else None)
    if documents and format != "tokens":
        raise TaggerError(f"--documents is for --format tokens: {format} has documents of its own. Leave it out.")
    has_no_bundles = format in TEXT_FORMATS or (not format and bool(options.columns or options.text))
    inputs = inputs_of(source, "conll" if has_no_bundles else format, "test", prose=format in (None, *TEXT_FORMATS))

    def opened(each: Input) -> tuple[str, str, Source | Corpus | Iterator[Records]]:
        if each.format and (format or suffix_of(str(each.location)) != ".txt"):  # A .txt file alone is text to tag.
            name, _, corpus, _ = read_as_written(each, format, encoding, options)
            return name, each.format.name, corpus
        file = Source(each.location, encoding, at_once=True)
        chosen, holds_texts = format or TEXT, False
        if format not in TEXT_FORMATS:
            is_typed = not (format or options.columns or isinstance(each.location, str | PathLike))
            file.wait_for(1 if is_typed or shows(file) else HEAD_ROWS)
            chosen, holds_texts = detect(file, "typed" if is_typed else "text", format, wanted)
            if chosen in (TEXT, TREES):
                chosen = "conll" if options.columns else TEXT
                if chosen == TEXT and not is_typed:
                    log.info(f"{file.name}: raw text. If it is not, name its --format.")
        is_tokenized = own_tokens and not options.text and shows(file, rb'"tokens"\s*:\s*\[')
        if holds_texts and not is_tokenized and (read_records := formats()[chosen].read_records):
            return file.name, chosen, read_records(file, wanted)
        if chosen in TEXT_FORMATS:
            if options.columns or options.label or options.text:
                raise TaggerError(
                    f"{file.name}: --text, --columns and --label do not apply to {chosen}. Name the --format."
                )
        elif not (known := choose_format(file, chosen, options)).stream:
            return file.name, chosen, known.read(file, replace(options, ignores_labels=True))[0]
        return file.name, chosen, file

    return (Opened(*opened(each), each is inputs[-1]) for each in inputs)


def whole(corpus: Corpus) -> Piece:
    openers = corpus.sentence_offsets[corpus.document_offsets[:-1]]
    return Piece(corpus, openers if corpus.has_documents else openers[:0])
