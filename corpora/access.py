"""Reading and writing corpora in any registered format."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import IO, Any

from tagger.corpora import schemes
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.labelling import check_spellings
from tagger.corpora.registry import Format, Options, format_named, format_of
from tagger.corpora.rows import Piece
from tagger.corpora.source import Location, Source
from tagger.corpora.tasks import SPAN_TASKS, check_task
from tagger.errors import TaggerError, log
from tagger.files import atomic_write

BOM = "\ufeff"
LONG_SENTENCE = 200


def read(
    source: Location | Iterable[Location],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | Sequence[str] | None = None,
    label: str | None = None,
    task: str | None = None,
    strict: bool = False,
    scheme: str | None = None,
) -> Corpus:
    """Read one file or several, each a path or a binary stream.

    An ill-formed span is repaired by conlleval's rule, or dropped if `strict`. Strict reading takes a span that opens
    with I- for ill-formed unless `scheme` is "IO" or "IOB1", so give a prediction the scheme of its gold corpus.
    """
    options = Options(columns, label, task)
    locations: list[Any] = list(source) if isinstance(source, Iterable) and not is_location(source) else [source]
    if not locations or not all(map(is_location, locations)):
        raise TaggerError("read takes one or more paths or binary streams. For (tokens, labels) pairs, use Corpus.of.")
    parts = []
    for location in locations:
        file = Source(location, encoding)
        chosen = choose_format(file, format, options)
        corpus, taken = chosen.read(file, options)
        corpus = corpus.settled(task or corpus.task, strict=strict, scheme=scheme)
        log.info(f"{file.name}: {', '.join(filter(None, [chosen.name, taken]))}; {corpus.summary()}")
        if len(corpus) == 1 and len(corpus.words) > LONG_SENTENCE:
            log.warning(f"{file.name}: no sentence breaks, so its {len(corpus.words):,} tokens are one sentence")
        parts.append(corpus)
    corpus = Corpus.concatenate(parts)
    if len(parts) > 1 and corpus.labels is not None and corpus.task in SPAN_TASKS:
        check_spellings(corpus.labels, corpus.place)
    return corpus


def is_location(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or (hasattr(value, "read") and not isinstance(value, io.TextIOBase))


def choose_format(source: Source, name: str | None, options: Options) -> Format:
    check_task(options.task)
    chosen = format_of(source) if name is None else format_named(name)
    for option in ("columns", "label"):
        if getattr(options, option) is not None and option not in chosen.options:
            raise TaggerError(
                f"{source.name}: --{option} does not apply to {chosen.name}. Drop it, or name another --format."
            )
    return chosen


def read_pieces(
    source: Location,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | Sequence[str] | None = None,
    label: str | None = None,
    task: str | None = None,
) -> Iterator[Piece]:
    """Stream a column file to be tagged, whole documents at a time. `task` and `label` say what will be predicted."""
    file, options = Source(source, encoding), Options(columns, label, task)
    chosen = choose_format(file, format, options)
    if chosen.stream is None:
        raise TaggerError(f"{file.name}: {chosen.name} is not a column format. Convert the file to conll.")
    return chosen.stream(file, options)


def write(
    corpus: Corpus, target: str | os.PathLike[str] | IO[str], format: str = "conll", *, scheme: str = "IOB2"
) -> None:
    """Write a corpus to a text stream, or to a path, where it appears whole or not at all."""
    chosen = format_named(format)
    if schemes.scheme_named(scheme) != "IOB2":
        if not chosen.has_schemes:
            raise TaggerError(f"the {format} format has no label scheme. Leave out {scheme}.")
        corpus = replace(corpus, labels=labels_in(corpus, scheme))
    texts = chosen.write(corpus)
    first = next(texts, "")
    with atomic_write(target) if isinstance(target, str | os.PathLike) else nullcontext(target) as stream:
        stream.write(BOM + first if first.startswith(BOM) else first)  # Reading drops one, which must not be a token's.
        stream.writelines(texts)


def labels_in(corpus: Corpus, scheme: str) -> Column:
    if corpus.task not in SPAN_TASKS:
        raise TaggerError(f"{scheme} is a scheme for spans, and this corpus has none. Leave it out.")
    spans = corpus.spans()
    if schemes.scheme_named(scheme) == "IO" and len(joined := schemes.touching(spans, corpus.sentence_offsets)):
        place = corpus.place(spans.starts[joined[0]])
        raise TaggerError(f"{place}: IO would join this span to the one before it. Choose another scheme.")
    return schemes.encode(spans, corpus.sentence_offsets, scheme)
