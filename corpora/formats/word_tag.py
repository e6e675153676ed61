"""A sentence a line, each token as `word_TAG`, which is OpenNLP's format, or as `word/TAG` or `word|TAG`."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.tables.lines import pieces, sentence_per_line, spaces
from tagger.corpora.tables.pieces import Piece
from tagger.corpora.tables.rows import TokenRows
from tagger.corpora.tasks import holds_spans
from tagger.corpora.writers.joining import join_utf8, spelled
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import NOT_A_WORD, Writer, each
from tagger.support.errors import TaggerError

TAGGED = re.compile(rb"(?!.*://).+[/|][^0-9/|][^/|]*")  # Dates and addresses have slashes too.


def first_items(source: Source) -> list[bytes]:
    return b" ".join(source.sample())[: 1 << 14].split()


def separator_of(items: list[bytes]) -> str:
    return max("_/|", key=lambda separator: sum(separator.encode() in item[1:-1] for item in items))


def likeness(source: Source) -> int:
    items = first_items(source)
    if separator_of(items) == "_":
        return 2 * (3 * sum(b"_" in item[1:-1] for item in items) >= 2 * len(items) > 0)
    are_sentences = source.suffix != ".csv" and any(b" " in line for line in source.sample())
    return 4 * (are_sentences and 10 * sum(map(bool, map(TAGGED.fullmatch, items))) >= 9 * len(items))


def parser_for(source: Source) -> partial[tuple[TokenRows, Corpus]]:
    items = first_items(source)
    separator = separator_of(items)
    has_pos = separator == "|" and all(item[1:].count(b"|") >= 2 for item in items[:-1] or items)
    return partial(parse, separator, has_pos)


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    _, corpus = parser_for(source)(*sentence_per_line(source))
    if options.task == "pos" and (tags := corpus.labels) and len(tags.vocabulary) > 1 and holds_spans(tags):
        raise TaggerError(f"{source.name}: the file holds span labels, not pos labels. Choose another --task.")
    return corpus, ""


def stream(source: Source, options: Options) -> Iterator[Piece]:
    return pieces(source, options.context_tokens, parser_for(source))


def parse(separator: str, has_pos: bool, rows: TokenRows, items: Column) -> tuple[TokenRows, Corpus]:
    """With `has_pos`, an item is word|POS|label."""

    def split(column: Column) -> list[Column]:
        before = column.map(lambda item: item.rpartition(separator)[0])
        return [before, column.map(lambda item: item.rpartition(separator)[2])]

    words, tags = split(items)
    inputs = {}
    if has_pos and holds_spans(tags):
        words, inputs["pos"] = split(words)
    corpus = rows.corpus(words, tags, inputs)
    bad = np.flatnonzero(~(words.where(bool) & tags.where(bool)))
    remedy = f"is not word{separator}TAG. Give each word a {separator} and a tag."
    faults.report(bad, lambda at: f"{corpus.place(at)}: {items[at]!r:.80} {remedy}")
    return rows, corpus.without_sentences_of(bad)


def write(passage: Passage) -> bytes:
    return join_utf8(passage.words, spaces(passage), after=[spelled(passage.layers[-1].labels, "_".__add__)])


WRITER = Writer("word_tag", each(write), NOT_A_WORD, NOT_A_WORD + "|_", needs_labels=True, one_layer=True)
FORMAT = Format("word_tag", likeness, read, WRITER, stream, gives_back=False)
