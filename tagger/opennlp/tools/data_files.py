"""Labelled data as OpenNLP's tools see it. Its text is put into a form for which our readers give the same samples."""

import re
from dataclasses import replace
from io import BytesIO

import numpy as np

from tagger.corpora import Corpus, read
from tagger.corpora.source import Source
from tagger.opennlp.tools.flags import Flags
from tagger.tasks.segments.java import spaces_of

_TAGSETS = {"u": "upos", "x": "xpos"}
_ROW_OF_NO_WORD = re.compile(r"\n[0-9]+(?:\.[0-9]+|-([0-9]+))(?=\t)")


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


def tag_field(flags: Flags) -> str:
    return _TAGSETS[flags.choice("tagset", *_TAGSETS)]


def with_rows_as_words(text: str, empty: str = "_") -> str:
    """Rewrite CoNLL-U as OpenNLP sees it, where an empty node is a word, and so is a multiword token.

    That has its parts' lemmas and tags joined, as in AUX+PART, or `empty` if they have none.
    """
    text = f"\n{text}"
    pieces, done = [], 0
    for row in _ROW_OF_NO_WORD.finditer(text):
        if row.start() < done:
            continue
        pieces.append(text[done : row.start()])
        if row[1] and (last := _row_numbered(row[1]).match(text, row.end())):
            whole, *parts = (line.split("\t") for line in text[row.start() + 1 : last.end()].split("\n"))
            whole[2:5] = [
                "+".join(filter("_".__ne__, field)) or empty for field in list(zip(*parts, strict=False))[2:5]
            ]
            pieces.append("\n".join(["", "\t".join([parts[0][0], *whole[1:]]), *"#" * len(parts)]))
            done = last.end()
        else:
            pieces.append("\n0")
            done = row.end()
    return "".join([*pieces, text[done:]])[1:]


def _row_numbered(number: str) -> re.Pattern[str]:
    """Matches as far as the end of that row, if it is among the next few of the sentence."""
    return re.compile(rf".*(?:\n.+){{0,50}}?\n{number}\t.*")
