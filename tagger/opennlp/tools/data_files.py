"""Labelled data as OpenNLP's tools see it. Its text is put into a form for which our readers give the same samples."""

import re
from dataclasses import replace
from io import BytesIO

import numpy as np

from tagger.corpora import Corpus, read
from tagger.corpora.source import Source
from tagger.opennlp.tools.flags import Flags
from tagger.tasks.segments.java import spaces_of


def data_text(flags: Flags) -> str:
    return b"".join(block.data for block in Source(flags["data"], flags.encoding).blocks()).decode()


def spaced_text(flags: Flags) -> str:
    """Read the data file with all whitespace but line ends as spaces, for formats in which any parts tokens."""
    others = set(map(chr, np.flatnonzero(spaces_of()).tolist())) - {" ", "\n"}
    return re.sub(f"[{''.join(others)}]", " ", data_text(flags))


def corpus_of(
    text: str, flags: Flags, format: str, task: str, *, columns: str | None = None, label: str | None = None
) -> Corpus:
    """Parse the data file's text as a corpus. The text must have kept the file's line numbers."""
    stream = BytesIO(text.encode())
    stream.name = flags["data"]
    return read(stream, format=format, task=task, columns=columns, label=label)


def with_documents_at_empty_lines(corpus: Corpus) -> Corpus:
    """Start a document after each empty line, in data that has a sentence a line."""
    assert corpus.origins is not None
    openers = np.flatnonzero(np.diff(corpus.origins.lines[corpus.sentence_offsets[:-1]], prepend=-1) > 1)
    return replace(corpus, document_offsets=np.append(openers, len(corpus)))
