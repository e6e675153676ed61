"""OpenNLP's name format: a sentence a line, spans as `<START:type> ... <END>`, a blank line between documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tagger.corpora import faults, schemes
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.faults import refuse
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.spans import Spans
from tagger.corpora.tables.lines import pieces, sentence_per_line, spaces
from tagger.corpora.tables.pieces import Piece
from tagger.corpora.tables.rows import TokenRows
from tagger.corpora.writers.joining import join_utf8, marks, spelled
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import NOT_A_WORD, Writer, each
from tagger.support.arrays import Array, offsets_of
from tagger.support.errors import TaggerError, log

START = re.compile(r"<START(:[^:>\s]+)?>")
END = "<END>"
MARKUP = re.compile(r"<START[:>]|<END>|\A<START\Z|\A<start:\w+>\Z")
MAYBE_MARKUP = re.compile("<(START|END>|start:)")


def likeness(source: Source) -> int:
    has_start = b"<" in source.head and re.search(rb"<(START:|(?<= <)END>)", source.head) is not None
    return 2 * has_start


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    if options.task == "pos":
        raise TaggerError(f"{source.name}: the opennlp format holds spans, not tags. Tags need the word_tag format.")
    return parse(*sentence_per_line(source))[1], ""


def stream(source: Source, options: Options) -> Iterator[Piece]:
    return pieces(source, options.context_tokens, parse)


def parse(rows: TokenRows, items: Column) -> tuple[TokenRows, Corpus]:
    marked = rows.corpus(items, None, {})
    if len(bad := check_marks(marked)):
        kept = np.flatnonzero(~np.isin(rows.tokens, rows.tokens[bad]))
        rows, items = rows._replace(tokens=rows.tokens[kept]), items.take(kept)
    opens, closes = items.where(START.fullmatch), items.where(END.__eq__)

    is_word = ~(opens | closes)
    words_before = offsets_of(is_word)
    types = items.take(np.flatnonzero(opens)).map(lambda mark: mark[len("<START:") : -1])
    spans = Spans(words_before[:-1][opens], words_before[:-1][closes], types.ids, types.vocabulary)
    rows = rows._replace(tokens=rows.tokens[is_word])
    corpus = rows.corpus(items.take(np.flatnonzero(is_word)), None, {})
    return rows, replace(corpus, labels=schemes.encode(spans, corpus.sentence_offsets))


def check_marks(marked: Corpus) -> Array:
    """Reports the first faulty item of each line, and returns those items."""
    items, offsets = marked.words, marked.sentence_offsets
    opens, closes = items.where(START.fullmatch), items.where(END.__eq__)
    before = offsets_of(opens.astype(np.int32) - closes)
    depth = before[1:] - np.repeat(before[offsets[:-1]], np.diff(offsets))
    ends_line = np.zeros(len(items), bool)
    ends_line[marked.sentence_offsets[1:] - 1] = True
    is_misspelled = items.where(MARKUP.search) & ~(opens | closes)
    causes = {
        "is not a mark. Write <START:type> and <END> with a space on each side": is_misspelled,
        "opens a span inside another. Close the first with <END>": depth > 1,
        "closes no span. Add a <START:type>, or remove it": depth < 0,
        "ends the line inside a span. Add the missing <END>": ends_line & (depth > 0),
        "opens an empty span. Remove it": opens & np.append(closes[1:], False),
    }
    found = np.flatnonzero(np.logical_or.reduce(list(causes.values())))
    bad: Array = found[np.diff(np.searchsorted(offsets, found, side="right"), prepend=0) != 0]
    faults.report(
        bad,
        lambda at: f"{marked.place(at)}: {items[at]!r:.80} {next(cause for cause, has in causes.items() if has[at])}.",
    )
    return bad


def write(passage: Passage, *, escapes_marks: bool = False) -> bytes:
    words = passage.words
    if passage.text is None or MAYBE_MARKUP.search(passage.text):
        words = passage.word_column()
        if not escapes_marks:
            refuse(passage, words, MARKUP.pattern, "opennlp")
        elif (token := words.first(MARKUP.search)) is not None:
            log.warning(f"{passage.place(token)}: {words[token]!r:.80} looks like a mark, so its < is written as &lt;")
            words = spelled(words, lambda word: word.replace("<", "&lt;") if MARKUP.search(word) else word)
    spans = ((passage.layers and passage.layers[-1].spans) or Spans.of([])).outermost()
    opens = np.zeros(passage.size, np.int32)
    opens[spans.starts] = 1 + spans.type_ids
    starts = Column(["", *(f"<START{':' * bool(kind)}{kind}> " for kind in spans.types)], opens)
    return join_utf8(words, spaces(passage), [starts], [marks(f" {END}", spans.ends - 1, passage.size)])


WRITER = Writer("opennlp", each(write), NOT_A_WORD, r"[:>\s]", spans_only=True, one_layer=True)
ESCAPING = replace(WRITER, write=each(partial(write, escapes_marks=True)))  # For a user who did not choose this format.
FORMAT = Format("opennlp", likeness, read, WRITER, stream, gives_back=False)
