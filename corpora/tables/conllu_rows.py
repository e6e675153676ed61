"""A CoNLL-U sentence's own lines, which a corpus keeps as that sentence's other fields."""

import re
from collections.abc import Collection, ItemsView, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.corpora.fields import Fields
from tagger.corpora.tables.rows import TokenRows

COLUMNS = {"LEMMA": 2, "UPOS": 3, "XPOS": 4, "FEATS": 5, "HEAD": 6, "DEPREL": 7, "DEPS": 8, "MISC": 9}
COMMENT = re.compile(r"\n# *([^=\n]{1,99}?) *= ?(.*)")
# What only CoNLL-U has a place for.
OWN_LINES = {
    "ranges": re.compile(rb"\n[0-9]+-"),
    "empty nodes": re.compile(rb"\n[0-9]+\."),
    "free comments": re.compile(rb"\n#(?! newdoc)[^=\n]*\n"),
}


class Lines(Mapping[str, Any]):
    """To other formats they are each `# key = value`, and a list for each of `columns`. They are parsed only then."""

    __slots__ = ("columns", "data")

    def __init__(self, data: bytes, columns: Collection[str]) -> None:
        self.data, self.columns = data, columns

    def items(self) -> ItemsView[str, Any]:
        text = "\n" + self.data.decode()
        rows = [row for line in text.split("\n") if (row := line.split("\t"))[0].isdigit()]
        columns = {name: [row[COLUMNS[name]] for row in rows] for name in self.columns}
        return (dict(COMMENT.findall(text)) | columns).items()

    def __getitem__(self, key: str) -> Any:
        return dict(self.items())[key]

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self.items())

    def __len__(self) -> int:
        return len(self.items())


class _Sentences(Sequence[Lines]):
    """A file is cut into sentences' lines only if they are asked for, which training never does."""

    def __init__(self, data: bytes, rows: TokenRows, columns: Sequence[str]) -> None:
        self._file = data, rows, columns

    @cached_property
    def _all(self) -> list[Lines]:
        return _sentences_in(*self._file)

    def __getitem__(self, at: Any) -> Any:
        return self._all[at]

    def __len__(self) -> int:
        return len(self._all)


def fields_in(data: bytes, rows: TokenRows, columns: Sequence[str]) -> Fields:
    """Gather a file's other fields."""
    return Fields(_Sentences(data, rows, columns), rows.sentence_offsets(), partial(_names_in, data, columns))


def _sentences_in(data: bytes, rows: TokenRows, columns: Sequence[str]) -> list[Lines]:
    """A sentence ends at a blank line or, where that was lost, at its last word."""
    offsets, breaks = rows.sentence_offsets(), np.unique(rows.breaks)
    lasts, firsts = rows.tokens[offsets[1:-1] - 1], rows.tokens[offsets[1:-1]]
    following = np.append(breaks, rows.tokens[-1])[np.searchsorted(breaks, lasts, side="right")]
    line_ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    cuts = line_ends[np.where(following < firsts, following, lasts) - 1]
    return [Lines(data[start:end].strip(), columns) for start, end in pairwise([0, *cuts.tolist(), None])]


def _names_in(data: bytes, columns: Sequence[str]) -> list[str]:
    comments = b"".join(re.findall(rb"\n#.*", data := b"\n" + data)).decode()
    keys = dict.fromkeys(key for key, _ in COMMENT.findall(comments))
    return [*keys, *columns, *(name for name, line in OWN_LINES.items() if line.search(data))]
