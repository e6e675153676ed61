"""What the first lines of a table show: its delimiter, its header, and what the header's names mean."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np

from tagger.corpora.cells import Cells
from tagger.corpora.layout import HEADINGS, LABEL_NAMES, WORD_NAMES
from tagger.corpora.source import Block, Source

HEAD_LINES = 200
TITLE_LINES = 10
PREDICTION = "prediction"
SENTENCE_ID = re.compile(r"sent(ence)?_?(id|idx|index|no|nr|num|number)?")
DOCUMENT_ID = re.compile(r"doc(ument)?_?(id|idx|index|no|nr|num|number)?")


class Head(NamedTuple):
    delimiter: str
    rows: list[list[str]]  # The first that are not blank, below the title and header.
    names: list[str]  # From the header, as `name_of` spells them; none without one.
    first_row: int  # The lines before this one, counted from 0, are the title and header.
    has_blank_rows: bool

    @property
    def width(self) -> int:
        return len(self.names) or mode(map(len, self.rows or [[""]]))

    @property
    def regularity(self) -> float:
        """The share of the rows that are parted into the usual number of cells."""
        return sum(len(row) == self.width > 1 for row in self.rows) / max(len(self.rows), 1)


def head_of(source: Source, delimiters: str) -> Head:
    """By the delimiter that shows a header, or else the most regular rows."""
    lines = source.head[: 1 << 15].decode(errors="ignore").split("\n")
    text = "\n".join(lines[:HEAD_LINES] if len(source.head) <= 1 << 15 else lines[:-1][:HEAD_LINES])
    block = Block(source.name, 1, f"{text.rstrip()}\n".encode())
    heads = [head_by(block, delimiter) for delimiter in delimiters if delimiter in text] or [head_by(block, ",")]
    return max(heads, key=lambda head: (bool(head.names), head.regularity))


def head_by(block: Block, delimiter: str) -> Head:
    cells = Cells(block, delimiter)
    texts = cells.texts(np.arange(len(cells.starts))).tolist()
    spans = enumerate(zip(cells.firsts.tolist(), cells.widths.tolist(), strict=True))
    rows = {line: row for line, (first, width) in spans if any(row := texts[first : first + width])}
    top = list(rows)[:TITLE_LINES]
    header = next((line for line in top if is_header(list(map(name_of, rows[line])))), None)
    if top and len(rows[top[0]]) == 1 and name_of(rows[top[0]][0]) in WORD_NAMES and header is None:
        header = top[0]
    if header is None:
        names, first_row = [], next((line for line in top if not is_title(rows[line])), 0)
    else:
        names, first_row = list(map(name_of, rows[header])), header + 1
    below = [row for line, row in rows.items() if line >= first_row]
    return Head(delimiter, below, names, first_row, len(below) < len(cells.widths) - first_row)


def name_of(heading: str) -> str:
    """ "Sentence #" is "sentence", and "NER tag" is "ner_tag"."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def is_header(names: Sequence[str]) -> bool:
    others = (
        name in HEADINGS or name == "id" or is_label(name) or SENTENCE_ID.fullmatch(name) or DOCUMENT_ID.fullmatch(name)
        for name in names
    )
    return word_column(names) is not None and any(others)


def is_title(row: Sequence[str]) -> bool:
    return not any(row[1:]) and (" " in row[0] or row[0].startswith("sep="))


def is_label(name: str) -> bool:
    return name in LABEL_NAMES or name.startswith(PREDICTION)


def word_column(names: Sequence[str]) -> int | None:
    return next((at for choices in (WORD_NAMES, {"text"}) for at, name in enumerate(names) if name in choices), None)


def named(names: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    """Of `sentence` and `sentence_id`, the second: the first may hold the text."""
    fitting = [at for at, name in enumerate(names) if pattern.fullmatch(name)]
    return max(fitting, key=lambda at: len(names[at]), default=None)


def sentence_column(head: Head) -> int | None:
    """The one named so, or else an unnamed first column of numbered ids that repeat or are left out."""
    if (at := named(head.names, SENTENCE_ID)) is not None:
        return at
    if head.width < 3 - bool(head.names) or head.names[:1] not in ([], [""], ["id"]):
        return None
    ids = [row[0] for row in head.rows]
    runs_on = sum(this in ("", before) for before, this in pairwise(ids))
    is_numbered = any(ids[:1]) and all(each[-1].isdigit() for each in ids if each)
    return 0 if is_numbered and 3 * runs_on > len(ids) else None


def first_token_number(head: Head) -> str | None:
    """The 0 or 1 from which the first column counts each sentence's tokens, if it does."""
    numbers = [row[0] for row in head.rows]
    if len(numbers) < 2 or numbers[0] not in ("0", "1") or not all(map(re.compile("[0-9]{1,9}").fullmatch, numbers)):
        return None
    counts = all(this in (numbers[0], str(int(before) + 1)) for before, this in pairwise(numbers))
    return numbers[0] if counts and head.width > 2 and numbers[1] != numbers[0] else None
