"""The cells of a delimited table: where they are, and how text is spelled in one."""

import re
from enum import Enum, auto
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.source import Block
from tagger.corpora.tables.grid import NEWLINE, SPACE, Grid, alternate
from tagger.support.arrays import Array, Flags, Offsets, offsets_of

# A spreadsheet takes this for a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[-+=@\t\r].", re.DOTALL)
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
QUOTED = re.compile(r' ?"([^"]*+(?:""[^"]*+)*+)" *')
RETURN = ord("\r")


class Quoting(Enum):
    """What a cell between quotes may hold. A quote that does not enclose a whole cell is always text."""

    NONE = auto()  # Every quote is text.
    ONE_LINE = auto()  # For tokens, of which a bare quote is one.
    LINES = auto()  # For whole texts.


class Cells(Grid):
    """A grid whose fields may be empty or quoted. What follows the last whole row is left out."""

    def __init__(self, block: Block, delimiter: str, quoting: Quoting = Quoting.ONE_LINE) -> None:
        data = self.load(block)
        self.quoting = quoting
        is_line_end = data == NEWLINE
        if b"\r" in block.data:
            is_line_end |= (data == RETURN) & ~np.append(is_line_end[1:], False)
        parts = (data == ord(delimiter)) | is_line_end
        if quoting is not Quoting.NONE and b'"' in block.data:
            runs = quoted_cell(delimiter, quoting).split(block.data)
            bounds = offsets_of(np.fromiter(map(len, runs), np.int64, len(runs)))
            parts &= alternate(np.diff(bounds)[::2], np.diff(bounds)[1::2])
        self.ends = np.flatnonzero(parts)
        self.starts = np.concatenate([[0], self.ends[:-1] + 1])
        closers = np.flatnonzero(is_line_end.take(self.ends))
        self.line_ends = self.ends[closers]
        self.widths = np.diff(closers, prepend=-1)
        self.firsts = closers + 1 - self.widths
        self._parts, self._is_line_end = parts, is_line_end

    @cached_property
    def is_blank(self) -> Flags:
        """Which rows hold nothing but delimiters and space."""
        is_filled: Flags = np.logical_or.reduceat(~self._parts & (self.bytes > SPACE), self.starts[self.firsts])
        return ~is_filled

    @property
    def line_numbers(self) -> Offsets:
        """The line of the file on which each row starts, and then that of what is left out."""
        return self.block.first_line + np.flatnonzero(self._is_line_end).searchsorted(np.append(0, self.line_ends + 1))

    def texts(self, fields: Array) -> Column:
        """These cells as tokens: trimmed, and without the guard against formulas."""
        return self.column(fields).map(text_in)

    def spelled_rows(self) -> list[list[str]]:
        """The cells of each row as the file has them, quotes included."""
        data = self.bytes.copy()
        data[self.ends] = 0  # Text has no zero byte.
        crlf = self.line_ends[(self.line_ends > 0) & (data[self.line_ends - 1] == RETURN)] - 1
        cells = np.delete(data, crlf).tobytes().decode(errors="ignore").split("\0")
        return [cells[first:end] for first, end in pairwise(offsets_of(self.widths).tolist())]

    def values(self, row: list[str]) -> list[str]:
        """A spelled row without its quoting."""
        return row if self.quoting is Quoting.NONE else [unquoted(cell) if '"' in cell else cell for cell in row]


@cache
def quoted_cell(delimiter: str, quoting: Quoting) -> re.Pattern[bytes]:
    """Matches a quoted cell, and one of several lines that is still open where the data ends."""
    ends = rf"\{delimiter}\r\n"
    opens, closes = rf'"(?:(?<![^{ends}]")|(?<=[{ends}] "))', rf'"(?= *[{ends}]|\t+\n)'
    lacks, ending = (r"\n\t", closes) if quoting is Quoting.ONE_LINE else ("", rf'(?:{closes}|"? *\Z)')
    return re.compile(f'({opens}[^"{lacks}]*+(?:""[^"{lacks}]*+)*+{ending})'.encode())


def unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := QUOTED.fullmatch(cell)) else cell


def text_in(cell: str) -> str:
    text = cell.strip(" \t")
    if text[:1] == '"':
        text = unquoted(text).strip(" ")
    return text[1:] if text[:1] == "'" and FORMULA.match(text) else text


def cell_for(text: str) -> str:
    """Text as a cell that a spreadsheet shows as that text."""
    return quoted(f"'{text}" if FORMULA.match(text) else text)


def quoted(text: str) -> str:
    """Quoted if it holds any delimiter, since a spreadsheet may be set to another than the file's."""
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
