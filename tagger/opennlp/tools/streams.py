"""Standard input as Java reads it, in runs of whole lines, and lines of tokens going in and out."""

import codecs
import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from tagger.corpora import Column, Spans
from tagger.corpora.source import Location, Source
from tagger.corpora.writers.joining import gaps, join_utf8
from tagger.support.arrays import Chars, Offsets, offsets_of
from tagger.support.errors import log
from tagger.support.ordering import results_in_order
from tagger.support.threads import default_threads
from tagger.tasks.segments.java import spaces_of
from tagger.tasks.segments.segments import pieces_of
from tagger.text.batch import Batch
from tagger.text.strings import Strings, code_points


class _JavaSource(Source):
    """Refuses nothing: a zero byte and a byte-order mark are text, and what is not UTF-8 becomes U+FFFD."""

    def decode(self, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        yield b""  # The head, from which a byte-order mark would be taken.
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
        has_warned = False
        for raw in chain(chunks, [b""]):
            text = decoder.decode(raw, final=not raw)
            if not has_warned and "\ufffd" in text and "\ufffd".encode() not in raw:
                has_warned = True
                log.warning(f"{self.name}: not UTF-8. As in OpenNLP, bad bytes become U+FFFD. Convert it with iconv.")
            yield text.encode()


def whole_units(location: Location, ending: str = "\n") -> Iterator[str]:
    """The input as soon as it arrives, cut only after an `ending`, which is one line end or two."""
    held: list[str] = []
    for text in filter(None, _JavaSource(location, "utf-8", at_once=True).texts()):
        before = held[-1][-1:] if held else ""
        head, found, tail = (before + text).rpartition(ending)
        if found:
            yield "".join([*held, (head + found)[len(before) :]])
            held.clear()
        held += filter(None, [tail if found else text])
    if held:
        yield "".join(held).removesuffix("\n") + ending


def answers(answer: Callable[[str], bytes], location: Location, ending: str = "\n") -> Iterator[bytes]:
    """Answer the input's units on several threads, in order. They must not depend on each other."""
    return results_in_order((partial(answer, text) for text in whole_units(location, ending)), default_threads())


def lines_of(chars: Chars) -> Strings:
    """Split text into lines, without their ends. Every line must have one."""
    ends = np.flatnonzero(chars == ord("\n"))
    return Strings(chars, np.append(0, ends[:-1] + 1), ends)


def split_lines(text: str) -> Batch:
    """Each line, empty or not, is a sentence and a document."""
    _, tokens, lines = pieces_of(lines_of(code_points(text)), spaces_of())
    return Batch(tokens, lines, np.arange(len(lines)), {})


def split_tagged_lines(text: str) -> tuple[Strings, Batch]:
    """The `word_TAG` items, and their words and tags. A line with an untagged word is left out."""
    items, lines, _, _ = split_lines(text)
    underscores = np.append(-1, np.flatnonzero(items.chars == ord("_")))
    joints = underscores[np.searchsorted(underscores, items.ends) - 1]
    if (is_untagged := joints < items.starts).any():
        is_good = np.diff(offsets_of(is_untagged)[lines]) == 0
        for line in lines_of(items.chars).take(~is_good).tolist():
            log.warning(f"Invalid format:\n{line}")
        kept = np.repeat(is_good, np.diff(lines))
        items, joints, lines = items.take(kept), joints[kept], offsets_of(np.diff(lines)[is_good])
    batch = Batch(items._replace(ends=joints), lines, np.arange(len(lines)), {"pos": items._replace(starts=joints + 1)})
    return items, batch


def join_lines(
    words: Strings | Column, lines: Offsets, before: Sequence[Column] = (), after: Sequence[Column] = ()
) -> bytes:
    return join_utf8(words, gaps(int(lines[-1]), " ", lines[1:]), before, after)


def join_paragraphs(lines: Strings | Column, paragraphs: Offsets, after: Sequence[Column] = ()) -> bytes:
    """End each line, and put an empty one after each paragraph."""
    size = int(paragraphs[-1])
    return join_utf8(lines, gaps(size, "", np.append(np.arange(1, size + 1), paragraphs[1:])), after=after)


def join_marked(
    words: Strings, lines: Offsets, spans: Spans, openings: Sequence[str], closing: str, last_closing: str
) -> bytes:
    """Join tokens into lines, with marks around the spans.

    `openings` has one for each type. OpenNLP leaves a space after a token that is alone on its line.
    """
    opens, closes = np.zeros(words.size, np.int32), np.zeros(words.size, np.int32)
    opens[spans.starts], closes[spans.ends - 1] = spans.type_ids + 1, 1
    lengths = np.diff(lines)
    closes[lines[1:][lengths > 1] - 1] += 2
    closes[lines[:-1][lengths == 1]] += 4
    before = Column(["", *openings], opens)
    after = Column(["", closing, "", last_closing, " ", " " + last_closing], closes)
    return join_lines(words, lines, [before], [after])
