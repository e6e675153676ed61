"""Writing a corpus in any registered format."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO

from tagger.corpora import schemes
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus, need_corpus
from tagger.corpora.outputs import data_output
from tagger.corpora.registry import format_for, format_named
from tagger.corpora.source import BOM, STANDARD
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN
from tagger.errors import TaggerError

OPEN_FILES = 100
HOLD_UNKNOWNS = ("conll", "conllu", "jsonl", "csv", "tsv", "parallel", "word_tag")


def write(
    corpus: Corpus,
    target: str | os.PathLike[str] | IO[str],
    format: str | None = None,
    *,
    scheme: str = "IOB2",
    check: Callable[[Path], None] | None = None,
) -> None:
    """Write a corpus to a text stream, or to a path, where it appears whole or not at all.

    The format is by default the one that the path's ending shows, or else conll. A format of several files
    shows `check` each path before it writes any.
    """
    need_corpus(corpus, "write")
    shown = format_for(str(target)) if isinstance(target, str | os.PathLike) else None
    chosen = shown if shown and not format else format_named(format or "conll")
    if corpus.labels is not None and UNKNOWN in corpus.labels.vocabulary and corpus.task in SPAN_TASKS:
        check_holds_unknowns(chosen.name, scheme)
    if schemes.scheme_named(scheme) != "IOB2":
        if not chosen.has_schemes:
            raise TaggerError(f"the {chosen.name} format has no label scheme. Leave out {scheme}.")
        corpus = replace(corpus, labels=labels_in(corpus, scheme))
    if not isinstance(target, str | os.PathLike):
        target.writelines(keeping_bom(chosen.write(corpus)))
    elif chosen.bundle and target != STANDARD:
        write_files(chosen.bundle.write(corpus, Path(target)), check)
    else:
        with data_output(target) as stream:
            stream.writelines(map(str.encode, keeping_bom(chosen.write(corpus))))


def check_holds_unknowns(format: str, scheme: str = "IOB2") -> None:
    if format not in HOLD_UNKNOWNS:
        raise TaggerError(f"{format} cannot hold unknown labels. Choose --to from {', '.join(HOLD_UNKNOWNS)}.")
    if schemes.scheme_named(scheme) != "IOB2":
        raise TaggerError(f"spans beside unknown labels cannot be written in {scheme}. Leave out the scheme.")


def write_files(texts: Mapping[Path, str], check: Callable[[Path], None] | None) -> None:
    for path in texts:
        if check:
            check(path)
        try:
            path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise TaggerError(f"{path.parent}: cannot write: {error.strerror}. Choose another output path.") from None
    paths = list(texts)
    for start in range(0, len(paths), OPEN_FILES):
        with ExitStack() as stack:  # Files that belong together are replaced only once all are written.
            for path in paths[start : start + OPEN_FILES]:
                stream = stack.enter_context(data_output(path))
                stream.writelines(map(str.encode, keeping_bom([texts[path]])))
                stream.flush()


def labels_in(corpus: Corpus, scheme: str) -> Column:
    if corpus.task not in SPAN_TASKS:
        raise TaggerError(f"{scheme} is a scheme for spans, and this corpus has none. Leave it out.")
    spans = corpus.spans()
    if schemes.scheme_named(scheme) == "IO" and len(joined := schemes.touching(spans, corpus.sentence_offsets)):
        place = corpus.place(spans.starts[joined[0]])
        raise TaggerError(f"{place}: IO would join this span to the one before it. Choose another scheme.")
    return schemes.encode(spans, corpus.sentence_offsets, scheme)


def keeping_bom(texts: Iterable[str]) -> Iterator[str]:
    """Reading drops one byte-order mark, which must not be a token's."""
    texts = iter(texts)
    first = next(texts, "")
    yield BOM + first if first.startswith(BOM) else first
    yield from texts
