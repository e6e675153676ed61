"""OpenNLP's part-of-speech format: a sentence a line, each token as `word_TAG`."""

from collections.abc import Iterator

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.lines import pieces, sentence_per_line, spaces
from tagger.corpora.passage import Passage
from tagger.corpora.pieces import Piece
from tagger.corpora.refusals import NOT_A_WORD
from tagger.corpora.registry import Format, Options
from tagger.corpora.rows import Rows
from tagger.corpora.source import Source
from tagger.corpora.tasks import holds_spans
from tagger.corpora.weaving import spelled, weave
from tagger.corpora.writer import Writer, each
from tagger.errors import TaggerError


def likeness(source: Source) -> int:
    items = b" ".join(source.sample())[: 1 << 14].split()
    return 2 * (3 * sum(b"_" in item[1:-1] for item in items) >= 2 * len(items) > 0)


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    _, corpus = parse(*sentence_per_line(source))
    if options.task == "pos" and (tags := corpus.labels) and len(tags.vocabulary) > 1 and holds_spans(tags):
        raise TaggerError(f"{source.name}: the file holds span labels, not pos labels. Choose another --task.")
    return corpus, ""


def stream(source: Source, options: Options) -> Iterator[Piece]:
    return pieces(source, options.context_tokens, parse)


def parse(rows: Rows, items: Column) -> tuple[Rows, Corpus]:
    tags = items.map(lambda item: item.rpartition("_")[2])
    corpus = rows.corpus(items.map(lambda item: item.rpartition("_")[0]), tags, {})
    bad = np.flatnonzero(items.where(lambda item: not all(item.rpartition("_"))))
    faults.report(
        bad, lambda at: f"{corpus.place(at)}: {items[at]!r:.80} is not word_TAG. Give each word a _ and a tag."
    )
    return rows, corpus.without_sentences_of(bad)


def write(passage: Passage) -> bytes:
    return weave(passage.words, spaces(passage), after=[spelled(passage.layers[-1].labels, "_".__add__)])


WRITER = Writer("word_tag", each(write), NOT_A_WORD, NOT_A_WORD + "|_", needs_labels=True, one_layer=True)
FORMAT = Format("word_tag", likeness, read, WRITER, stream, gives_back=False)
