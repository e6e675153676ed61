"""A file as pieces that can be tagged in turn, so that memory does not grow with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.source import Block, Source
from tagger.corpora.tables.rows import TokenRows, is_early
from tagger.support.arrays import Offsets, group_offsets
from tagger.support.errors import TaggerError

WHOLE_DOCUMENTS = 1 << 62
SENTENCE_PART = 100_000  # Tokens. A file with no sentence breaks is taken in parts of this length.


class Prediction(NamedTuple):
    """One label per token. In CoNLL-U, `task` and `label` choose the field."""

    labels: Column
    task: str | None = None
    label: str | None = None


@dataclass(frozen=True)
class Piece:
    """Whole documents, or a stretch of a long one."""

    corpus: Corpus  # It is empty if the piece has only comments.
    openers: Offsets  # The tokens that follow a document mark.
    add_predictions: Callable[[Sequence[Prediction]], bytes] | None = None

    def render(self, *predictions: Column | Prediction) -> bytes:
        """Add predictions to the lines that the piece was read from.

        Args:
            *predictions: For each model, one label for each token of `corpus`.

        Returns:
            The lines as UTF-8.
        """
        if self.add_predictions is None:
            raise TaggerError("this format has no columns to add a prediction to. Convert the file to conll.")
        given = [Prediction(each) if isinstance(each, Column) else each for each in predictions]
        for labels, _, _ in given:
            if len(labels) != len(self.corpus.words):
                raise TaggerError(f"{len(labels):,} predictions for {len(self.corpus.words):,} tokens")
        return self.add_predictions(given)


def parts(
    source: Source, locate: Callable[[Block], TokenRows], context_tokens: int
) -> Iterator[tuple[Block, TokenRows]]:
    """Blocks with their rows. Each ends with a document, or where a model with this much context cuts one."""
    held, marks, is_inside, retry_at = Block(source.name, 1, b""), np.empty(0, np.int64), False, 0
    blocks = source.blocks()
    block = next(blocks, None)
    for following in chain(blocks, [None]) if block else ():
        held = held._replace(data=held.data + (block.data if block else b""))
        block = following
        if following and len(held.data) < retry_at:
            continue
        rows = locate(held)
        rows = rows._replace(marks=np.union1d(marks, rows.marks), is_inside=is_inside)
        if not following:
            yield held, rows
            return
        if not (size := last_cut(rows, context_tokens)):
            retry_at = 2 * len(held.data)  # Doubling keeps the time linear.
            continue
        end = int(rows.tokens[size - 1]) + 1
        length = int(np.flatnonzero(np.frombuffer(held.data, np.uint8) == ord("\n"))[end - held.first_line - 1]) + 1
        taken = TokenRows(rows.file, rows.tokens[:size], rows.breaks, rows.marks[rows.marks < end], rows.opens_inside)
        yield held._replace(data=held.data[:length]), taken
        held, marks, retry_at = Block(held.file, end, held.data[length:]), rows.marks[rows.marks >= end], 0
        is_inside = taken.is_inside or bool(len(taken.marks))


def last_cut(rows: TokenRows, context_tokens: int) -> int:
    """How many tokens can be tagged, whatever follows them."""
    if not len(rows.tokens) or (not rows.opens_inside and is_early(rows.tokens[-1])):
        return 0  # A mark may yet make one document of these sentences.
    sentences = rows.sentence_offsets()
    last_document = sentences[rows.document_offsets(sentences)[-2] :]
    size = int(last_document[group_offsets(last_document, context_tokens)[-2]])
    overlong = int(sentences[-2] + (sentences[-1] - sentences[-2] - 1) // SENTENCE_PART * SENTENCE_PART)
    return overlong if overlong > sentences[-2] and rows.tokens[overlong] > rows.tokens[overlong - 1] else size
