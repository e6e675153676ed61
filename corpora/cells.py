"""The cells of a delimited table: where they are, and how text is spelled in one."""

import re

import numpy as np

from tagger.arrays import Array, offsets_of
from tagger.corpora.column import Column, ranges
from tagger.corpora.grid import NEWLINE, SPACE, Grid
from tagger.corpora.source import Block

FORMULA = re.compile(r"'*[-+=@].")  # A spreadsheet takes this for a formula, unless an apostrophe comes first.
QUOTED = r'"(?:[^"]|"")*+"'


class Cells(Grid):
    """A grid whose fields may be empty or quoted. A quote that does not enclose a whole cell is text."""

    def __init__(self, block: Block, delimiter: str) -> None:
        data = self.load(block)
        parts = (data == ord(delimiter)) | (data == NEWLINE)
        if b'"' in block.data:
            runs = quoted_cell(delimiter).split(block.data)
            bounds = offsets_of(np.fromiter(map(len, runs), np.int64, len(runs)))
            parts[ranges(bounds[1:-1:2], np.diff(bounds)[1::2])] = False
        self.ends = np.flatnonzero(parts)
        self.starts = np.concatenate([[0], self.ends[:-1] + 1])
        closers = np.flatnonzero(data.take(self.ends) == NEWLINE)
        self.line_ends = self.ends[closers]
        self.widths = np.diff(closers, prepend=-1)
        self.firsts = closers + 1 - self.widths
        self.is_blank = ~np.logical_or.reduceat(~parts & (data > SPACE), np.concatenate([[0], self.line_ends[:-1] + 1]))

    def texts(self, fields: Array) -> Column:
        return self.column(fields).map(text_in)

    def row(self, line: int) -> list[str]:
        return self.texts(self.firsts[line] + np.arange(self.widths[line])).tolist()


def quoted_cell(delimiter: str) -> re.Pattern[bytes]:
    """No tab is inside one, so that two bare quote tokens in a row of a tab-separated file stay two."""
    opens = rf'"(?:(?<![^{delimiter}\n]")|(?<=[{delimiter}\n] "))'
    return re.compile(rf'({opens}(?:[^"\n\t]|"")*"(?= *[{delimiter}\n]|\t+\n))'.encode())


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(QUOTED, cell) else cell


def text_in(cell: str) -> str:
    text = cell.strip(" \t")
    if text[:1] == '"':
        text = unquoted(text).strip(" ")
    return text[1:] if text[:1] == "'" and FORMULA.match(text) else text


def cell_for(text: str) -> str:
    """Quoted if it holds any delimiter, since a spreadsheet may be set to another than the file's."""
    text = f"'{text}" if FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if '"' in text or "," in text or ";" in text else text
