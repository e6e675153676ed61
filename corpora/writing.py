"""Writing a corpus in any registered format."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from tagger.corpora import schemes
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus, need_corpus
from tagger.corpora.outputs import data_output, write_files
from tagger.corpora.registry import format_for, format_named, writer_named
from tagger.corpora.source import BOM, STANDARD
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN
from tagger.corpora.writers.passage import NOWHERE, Layer, Passage
from tagger.support.errors import TaggerError, log

HOLD_UNKNOWNS = ("conll", "conllu", "jsonl", "parquet", "csv", "tsv", "parallel", "word_tag")
HOLD_NESTED = ("conll", "jsonl", "doccano", "prodigy", "label_studio", "brat")


def write(
    corpus: Corpus,
    target: str | os.PathLike[str] | IO[str],
    format: str | None = None,
    *,
    scheme: str = "IOB2",
    check: Callable[[Path], None] = lambda path: None,
) -> None:
    """Write a corpus in a format and label scheme. A file appears whole or not at all.

    Args:
        corpus: The tokens and labels to write.
        target: A path, "-" for standard output, or a text stream.
        format: Such as "jsonl" or "brat". By default the one that the ending of the path shows, or else "conll".
        scheme: How to spell span labels: "IOB2" (the default), "IOB1", "IO", "BIOES", "BILOU" or "BMES".
        check: A format of several files calls this with each path before it writes any, so that it can raise. By
            default it does nothing.

    Example:
        >>> from io import StringIO
        >>> write(Corpus.of([(["Ada", "left"], ["B-PER", "O"])]), out := StringIO(), scheme="BILOU")
        >>> out.getvalue().split()
        ['Ada', 'U-PER', 'left', 'O']
    """
    need_corpus(corpus, "write")
    name = (format_for(str(target), format) if isinstance(target, str | os.PathLike) else format) or "conll"
    writer, bundle = writer_named(name), format_named(name).bundle
    if corpus.labels is not None and UNKNOWN in corpus.labels.vocabulary and corpus.task in SPAN_TASKS:
        check_holds_unknowns(name, scheme)
    other_scheme = None if schemes.scheme_named(scheme) == "IOB2" else scheme
    if objection := writer.objection([] if corpus.labels is None else [(corpus.task or "pos", ())], other_scheme):
        raise writer.refusal(objection)
    labels, *further = labels_in(corpus, scheme) if other_scheme else [corpus.labels, *corpus.inner]
    inner = [each for each in further if each is not None]
    if inner and name not in HOLD_NESTED:
        log.warning(f"{name} gets only the outermost spans. These formats hold them all: {', '.join(HOLD_NESTED)}")
    spans = corpus.spans() if writer.spans_only else None
    layers = [] if labels is None else [Layer(corpus.task or "pos", labels, spans)]
    closers = corpus.sentence_offsets[corpus.document_offsets[1:]] if corpus.has_documents else NOWHERE
    inputs = {key: column for key, column in corpus.columns.items() if writer.holds_input(key)}
    passage = writer.checked(
        replace(Passage.of(corpus, closers), layers=layers, inner=inner, inputs=inputs, is_whole=True)
    )
    if not isinstance(target, str | os.PathLike):
        if name == "parquet":
            raise TaggerError("Parquet is not text, so it cannot go to a text stream. Give a path.")
        target.writelines(map(bytes.decode, keeping_bom(writer.write([passage]))))
    elif bundle and target != STANDARD:
        files = bundle.write(passage, Path(target))
        for path in files:
            check(path)
        write_files({path: b"".join(keeping_bom([data])) for path, data in files.items()}, Path(target))
    else:
        with data_output(target) as stream:
            stream.writelines(keeping_bom(writer.write([passage])))
    if corpus.fields and (lost := [key for key in corpus.fields.names() if key not in passage.kept]):
        log.warning(f"left out, as {name} has no place for them: {', '.join(lost):.400}")


def check_holds_unknowns(format: str, scheme: str = "IOB2") -> None:
    if format not in HOLD_UNKNOWNS:
        raise TaggerError(f"{format} cannot hold unknown labels. Choose --to from {', '.join(HOLD_UNKNOWNS)}.")
    if schemes.scheme_named(scheme) != "IOB2":
        raise TaggerError(f"spans beside unknown labels cannot be written in {scheme}. Leave out the scheme.")


def labels_in(corpus: Corpus, scheme: str) -> list[Column]:
    if corpus.task not in SPAN_TASKS:
        raise TaggerError(f"{scheme} is a scheme for spans, and this corpus has none. Leave it out.")
    sentences = corpus.sentence_offsets
    layers = [
        schemes.decode(labels, sentences).spans for labels in (corpus.labels, *corpus.inner) if labels is not None
    ]
    for spans in layers:
        if schemes.scheme_named(scheme) == "IO" and len(joined := schemes.touching(spans, sentences)):
            place = corpus.place(spans.starts[joined[0]])
            raise TaggerError(f"{place}: IO would join this span to the one before it. Choose another scheme.")
    return [schemes.encode(spans, sentences, scheme) for spans in layers]


def keeping_bom(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Reading drops one byte-order mark, which must not be a token's."""
    parts = iter(parts)
    first = next(parts, b"")
    yield BOM.encode() + first if first.startswith(BOM.encode()) else first
    yield from parts
