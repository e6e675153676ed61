"""What is to be tagged, opened one input at a time with its format settled."""

import io
from collections.abc import Iterable, Iterator
from os import PathLike
from typing import NamedTuple

from tagger.corpora import Corpus, Piece
from tagger.corpora.document_files import texts_in
from tagger.corpora.inputs import Input, inputs_of
from tagger.corpora.reading import choose_format, read_as_written
from tagger.corpora.registry import Options, formats
from tagger.corpora.source import Location, Source, suffix_of
from tagger.errors import TaggerError, log
from tagger.streaming.guessing import guess_format, whole_texts_in
from tagger.streaming.text import TEXT_FORMATS


class Opened(NamedTuple):
    name: str
    format: str
    content: Source | Corpus  # A corpus if the format has no stream, and was read whole.
    is_last: bool


def open_inputs(
    source: Location | Iterable[Location], format: str | None, documents: bool, encoding: str, options: Options
) -> Iterator[Opened]:
    if format not in (None, *TEXT_FORMATS) and format not in formats():
        raise TaggerError(f"unknown format {format!r}. Choose from {', '.join([*TEXT_FORMATS, *formats()])}.")
    format = format or ("conll" if options.columns else "conllu" if options.label else "tokens" if documents else None)
    if documents and format != "tokens":
        raise TaggerError(f"--documents is for --format tokens: {format} has documents of its own. Leave it out.")
    inputs = inputs_of(source, "conll" if format in TEXT_FORMATS else format, "test")
    return (Opened(*_opened(each, format, encoding, options), each is inputs[-1]) for each in inputs)


def whole(corpus: Corpus) -> Piece:
    openers = corpus.sentence_offsets[corpus.document_offsets[:-1]]
    return Piece(corpus, openers if corpus.has_documents else openers[:0])


def _opened(each: Input, format: str | None, encoding: str, options: Options) -> tuple[str, str, Source | Corpus]:
    if each.format and (format or suffix_of(str(each.location)) != ".txt"):  # A .txt file alone is text to tag.
        name, _, corpus, _ = read_as_written(each, format, encoding, options)
        return name, each.format.name, corpus
    chosen = format or (None if isinstance(each.location, str | PathLike) else "text")
    file = Source(each.location, encoding, at_once=chosen in TEXT_FORMATS)
    if chosen is None:
        chosen = guess_format(file)
        if names := whole_texts_in(file, chosen):
            log.info(f"{file.name}: raw text in column {names.index('text') + 1}. For tokens, name its --format.")
            lines = (" ".join(text.splitlines()) + "\n" for text in texts_in(file, None, names))
            return file.name, "lines", Source(io.BytesIO("".join(lines).encode()))
        if chosen == "text":
            log.info(f"{file.name}: raw text. If it is not, name its --format.")
    if chosen in TEXT_FORMATS:
        if options.columns or options.label:
            raise TaggerError(f"--columns and --label do not apply to {chosen}. Drop them, or change --format.")
    elif not (known := choose_format(file, chosen, options)).stream:
        return file.name, chosen, known.read(file, options)[0]
    return file.name, chosen, file
