"""Raw or tokenised text as passages. Where they are cut never depends on how the input arrived."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.corpora.writers.passage import NOWHERE, Passage
from tagger.engine.linear import CONTEXT_TOKENS
from tagger.support.arrays import group_offsets
from tagger.text import Cutter, split_tokens
from tagger.text.batch import Batch

TEXT_FORMATS = ("text", "lines", "tokens")
WINDOW = 1 << 20  # Characters. A longer document is taken in parts.

# Each matches up to the end of the last whole document.
_LAST_LINE = re.compile(r".*\n", re.DOTALL)
_LAST_PARAGRAPH = re.compile(r"(?:.*\n)?(?:[^\S\n]|\ufeff)*\n", re.DOTALL)
_LAST_GROUP_OF_LINES = re.compile(r"(?:.*\n)?[ \t\ufeff]*\n", re.DOTALL)
_VISIBLE = re.compile(r"[^\s\ufeff]")


class Part(NamedTuple):
    """Whole documents, or the head of a long one."""

    text: str
    start: int
    line: int
    follows_document: bool
    head: Batch | None  # Only the head of a long document has been cut into tokens already.


class Untagged(NamedTuple):
    """The same tokens, as models take them and as writers do."""

    batch: Batch
    passage: Passage


@dataclass(frozen=True)
class TextReader:
    name: str
    format: str
    documents: bool
    cutter: Cutter
    window: int = WINDOW
    context_tokens: int = CONTEXT_TOKENS

    def passages(self, chunks: Iterable[str]) -> Iterator[Callable[[], Untagged]]:
        """Each passage as soon as the chunks hold it, and as a job, so that other threads can cut it into tokens."""
        held, start, line, has_tokens, is_inside = "", 0, 1, False, False
        for chunk in chain(chunks, [None]):
            held += chunk or ""
            while held and (taken := self._take(held, is_last=chunk is None)):
                text, head = taken
                yield partial(self._passage, Part(text, start, line, has_tokens and not is_inside, head))
                held, start, line = held[len(text) :], start + len(text), line + text.count("\n")
                has_tokens, is_inside = has_tokens or bool(_VISIBLE.search(text)), head is not None

    def _take(self, held: str, is_last: bool) -> tuple[str, Batch | None] | None:
        ending = _LAST_PARAGRAPH if self.format == "text" else _LAST_GROUP_OF_LINES if self.documents else _LAST_LINE
        is_one_record = self.format == "text" and self.cutter.keeps_records
        if not is_one_record and (whole := ending.match(held, 0, self.window)):
            return whole[0], None
        if len(held) > self.window:
            return self._head(held[: self.window])
        return (held, None) if is_last else None

    def _split(self, text: str) -> Batch:
        if self.format == "tokens":
            return split_tokens(text, documents=self.documents)
        return self.cutter.cut(text, by_line=self.format == "lines", threads=1)

    def _head(self, text: str) -> tuple[str, Batch]:
        """Cut where the model cuts context anyway, well before the window's edge; failing that, before the last
        sentence or token, which may go on."""
        words, sentences, _, _ = self._split(text)
        context_cuts = sentences[group_offsets(sentences, self.context_tokens)[1:-1]]
        choices = chain(context_cuts[-2:], sentences[1:-1][-1:], range(words.size)[-1:])
        size = next((token for token in choices if token < words.size and words.starts[token]), words.size)
        sentences = np.concatenate([[0], sentences[(sentences > 0) & (sentences < size)], [size]])
        head = Batch(words.take(slice(size)), sentences, np.array([0, len(sentences) - 1]), {})
        return text[: words.starts[size]] if size < words.size else text, head

    def _passage(self, part: Part) -> Untagged:
        batch = part.head or self._split(part.text)
        sentences, is_head = batch.sentence_offsets, part.head is not None
        documents = sentences[batch.document_offsets]

        def place(token: int) -> str:
            line = part.line + part.text.count("\n", 0, batch.words.starts[token])
            return f"{self.name}:{line}"

        passage = partial(Passage, batch.words, sentences, documents, place, text=part.text, start=part.start)
        if self.format == "text":
            openers = np.unique(documents)[int(not part.follows_document) : -1]
            return Untagged(batch, passage(np.unique(sentences), openers))
        lines = documents if self.format == "lines" else sentences
        is_open = is_head and part.text.count("\n") < len(lines) - 1
        return Untagged(batch, passage(lines, NOWHERE, is_open=is_open, by_line=True))
