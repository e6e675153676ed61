"""What the first lines of a table show: its delimiter, its header, and what the header's names mean."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import mode
from typing import NamedTuple, TypeAlias

from tagger.corpora.records.fields import name_of as name_of
from tagger.corpora.source import Block, Source
from tagger.corpora.tables.cells import Cells, Quoting, text_in
from tagger.corpora.tables.layout import HEADINGS, LABEL_NAMES, WORD_NAMES, is_unfamiliar_header

HEAD_BYTES, HEAD_ROWS, TITLE_ROWS = 1 << 15, 200, 10
DELIMITERS = ",;\t|"
PREDICTION = "prediction"
SENTENCE_ID = re.compile(r"sent(ence)?_?(id|idx|index|no|nr|num|number)?")
DOCUMENT_ID = re.compile(r"doc(ument)?_?(id|idx|index|no|nr|num|number)?")


class Head(NamedTuple):
    delimiter: str
    rows: list[list[str]]  # The first that are not blank, below the title and header.
    titles: list[str]  # The header's cells; none without one.
    first_row: int  # The rows before this one, counted from 0, are the title and header.
    has_blank_rows: bool

    @property
    def names(self) -> list[str]:
        return list(map(name_of, self.titles))

    @property
    def width(self) -> int:
        return len(self.titles) or mode(map(len, self.rows or [[""]]))

    @property
    def regularity(self) -> float:
        """The share of the rows that are parted into the usual number of cells."""
        width = self.width
        return sum(len(row) == width > 1 for row in self.rows) / max(len(self.rows), 1)

    @property
    def columns(self) -> list[list[str]]:
        return [[row[at] for row in self.rows if at < len(row)] for at in range(self.width)]


HeaderTest: TypeAlias = Callable[[Sequence[str]], bool]  # Takes a row's cells as `name_of` spells them.


def head_of(
    source: Source, delimiters: str, quoting: Quoting = Quoting.ONE_LINE, test: HeaderTest | None = None
) -> Head:
    """Parse the first rows by the delimiter that shows a header, or else gives the most regular rows."""
    data = source.head[:HEAD_BYTES]
    if len(source.head) > HEAD_BYTES:
        data = data[: data.rfind(b"\n") + 1]
    block = Block(source.name, 1, data.rstrip(b" \n") + b"\n")
    present = [each for each in delimiters if each.encode() in data] or delimiters[:1]
    heads = [_head_by(Cells(block, each, quoting), each, test or is_header) for each in present]
    return max(heads, key=lambda head: (len(head.titles) > 1, bool(head.titles), head.regularity))


def _head_by(cells: Cells, delimiter: str, is_header: HeaderTest) -> Head:
    spelled = cells.spelled_rows()[:HEAD_ROWS]
    rows = {number: row for number, each in enumerate(spelled) if any(row := list(map(text_in, each)))}
    top = list(rows)[:TITLE_ROWS]
    header = next((number for number in top if is_header(list(map(name_of, rows[number])))), None)
    if cells.quoting is Quoting.LINES:  # A text may look like a title or a header, so only a wider header has a title.
        above = [rows[number] for number in top if number < (header or 0)]
        if header is not None and above and (len(rows[header]) == 1 or any(any(row[1:]) for row in above)):
            header = None
        first_row = int(cells.block.data.startswith(b"sep="))
    else:
        if top and len(rows[top[0]]) == 1 and name_of(rows[top[0]][0]) in WORD_NAMES and header is None:
            header = top[0]
        first_row = next((number for number in top if not is_title(rows[number])), 0)
        if header is None and is_unfamiliar_header([row for number, row in rows.items() if number >= first_row]):
            header = first_row if len(rows.get(first_row, ())) > 1 else None
    titles, first_row = ([], first_row) if header is None else (rows[header], header + 1)
    below = [row for number, row in rows.items() if number >= first_row]
    return Head(delimiter, below, titles, first_row, len(below) < len(spelled) - first_row)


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
    """Find the column whose name matches. `sentence_id` wins over `sentence`, which may hold the text."""
    fitting = [at for at, name in enumerate(names) if pattern.fullmatch(name)]
    return max(fitting, key=lambda at: len(names[at]), default=None)


def sentence_column(head: Head) -> int | None:
    """The one named so, or else an unnamed first column of numbered ids that repeat or are left out."""
    if (at := named(head.names, SENTENCE_ID)) is not None:
        return at
    is_unnamed = head.names[:1] in ([], [""], ["id"]) or word_column(head.names) is None
    if head.width < 3 - (word_column(head.names) is not None) or not is_unnamed:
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
