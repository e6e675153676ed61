"""A model that finds multiword tokens. It tags each piece of text with its mark, or with an edit that gives it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any, NoReturn

import numpy as np

from tagger.corpora import Column
from tagger.corpora.words import ALONE, CONTINUES, JOINS, Words, replaced
from tagger.engine.labels import TAGS
from tagger.features import At, Conjunction, Features, InputColumn, Normal, OutcomePrior, Shape, Suffix
from tagger.support.errors import TaggerError
from tagger.tasks.families import MULTIWORDS
from tagger.tasks.storage import Contents, linear_of
from tagger.tasks.trained import Weighted
from tagger.text.batch import Batch

GAP = "gap"  # The input column that says what precedes a piece: "none", "space", or "other" at a sentence's start.
GAPS = "none", "space", "other"
MOST_EDITS = 250  # The commonest are learned. Time grows with their number.
_WORD, _TO = "word", ">"


def features() -> Features:
    word, gap, ending = Normal(), InputColumn(GAP), Suffix(3, normal=True)
    neighbours = [At(each, side) for each in (word, Shape(), Suffix(2, 2, normal=True)) for side in (-1, 1)]
    return Features(
        OutcomePrior(),
        gap,
        Suffix(4, normal=True),
        *(Conjunction(gap, each) for each in (word, Shape(), At(word, -1), At(Shape(), -1), At(ending, -1))),
        Conjunction(gap, Shape(collapse=False), At(Shape(collapse=False), -1)),
        *(Conjunction(word, each) for each in (*neighbours, At(word, -2), At(word, 2))),
        *(Conjunction(word, At(Suffix(size, size, normal=True), -1)) for size in (1, 3)),
    )


def labels_for(pieces: Sequence[str], marks: Sequence[str]) -> list[str]:
    """What the model learns for each piece. An edit replaces an ending: "u>e le" turns du into de le."""
    labels = [_edit(piece, mark) if " " in mark else mark or _WORD for piece, mark in zip(pieces, marks, strict=True)]
    common = {label for label, _ in Counter(labels).most_common(MOST_EDITS)}
    return [label if label in common else _WORD for label in labels]


def _edit(piece: str, words: str) -> str:
    kept = len(commonprefix([piece.lower(), words.lower()]))  # noqa: RUF071
    return f"{piece.lower()[kept:]}{_TO}{words.lower()[kept:]}"


def _edited(pair: str) -> str:
    """The mark of a piece, given its edit, a tab and itself. An edit that does not fit leaves it alone."""
    edit, _, piece = pair.partition("\t")
    ending, _, new = edit.partition(_TO)
    if not piece.lower().endswith(ending):
        return ALONE
    words = " ".join((piece[: len(piece) - len(ending)] + new).split())
    words = words.upper() if piece.isupper() else words[:1].upper() + words[1:] if piece[0].isupper() else words
    return words if " " in words else ALONE


@dataclass(frozen=True, eq=False, repr=False)
class Multiwords(Weighted):
    """The member of a pipeline that turns the pieces of raw text into words."""

    def words(self, batch: Batch, threads: int | None) -> Words:
        chars, starts, ends = batch.words
        spaces = starts - np.roll(ends, 1)
        is_plain = (spaces == 1) & np.isin(chars[starts - 1], (0x20, 0xA0, 0x202F))
        gaps = np.where(spaces == 0, 0, np.where(is_plain, 1, 2)).astype(np.int32)
        gaps[batch.sentence_offsets[batch.sentence_offsets < len(gaps)]] = 2
        labels = self.linear.label(batch._replace(columns={GAP: Column(GAPS, gaps).strings()}), threads=threads)
        edited = np.flatnonzero(labels.where(lambda label: _TO in label))
        joins, continues = labels.where(JOINS.__eq__) & (gaps == 0), labels.where(CONTINUES.__eq__) & (gaps == 1)
        continues[edited[edited + 1 < len(gaps)] + 1] = False
        pairs = Column.joined([labels.take(edited), Column.of(batch.words.take(edited).tolist())], "\t")
        marks = Column([ALONE, JOINS, CONTINUES], (joins + 2 * continues).astype(np.int32))
        return Words(batch.words, replaced(marks, edited, pairs.map(_edited)))

    def evaluate(self, data: Any, *, threads: int | None = None) -> NoReturn:
        raise TaggerError("this model is scored as a part of its pipeline. Evaluate that.")


def rebuild(contents: Contents) -> Multiwords:
    """The model in a file."""
    linear = linear_of(contents)
    if linear.label_set.scheme != TAGS or set(linear.inputs) - {GAP}:
        raise ValueError(f"its features or labels do not suit the task {MULTIWORDS}")
    return Multiwords(MULTIWORDS, linear, contents.manifest["record"])
