"""Tells a column file from raw text whose lines happen to have equally many words, and from a table of texts."""

import re
from statistics import median, mode

from tagger.corpora import Column
from tagger.corpora.document_columns import Names
from tagger.corpora.document_tables import text_column
from tagger.corpora.formats.conll import is_header
from tagger.corpora.layout import KNOWN_TAGS
from tagger.corpora.registry import format_of
from tagger.corpora.source import Source
from tagger.corpora.tasks import holds_spans

_USUAL_WORD_BYTES = 12
_SEQUENCES = re.compile(rb'(?:(?:[^"\n]*+\n){2,100}?[ \t,;]*+\n(?=\S)){2}')  # Gaps in quotes do not count.
_BREAK_AFTER_ROWS = re.compile(rb"^[ \t]*+\S.*+\n[ \t]*+\S.*+\n[ \t]*+\n", re.MULTILINE)


def guess_format(source: Source) -> str:
    """Readers take any file for CoNLL that is nothing else. Here, such a file may well be text."""
    found = format_of(source)
    return found.name if found.name != "conll" or source.suffix in found.suffixes or _has_columns(source) else "text"


def whole_texts_in(source: Source, format: str) -> Names:
    """For a table with a text in each row, the names that pick it. Rows that come in sequences are tokens."""
    is_table = format == "csv" or source.suffix == ".tsv"
    return text_column(source) if is_table and not _SEQUENCES.match(source.head) else None


def _has_columns(source: Source) -> bool:
    lines = source.sample()
    if lines and lines[0].startswith(b"-DOCSTART-"):
        return True
    lines = [line for line in lines if not line.startswith(b"# ")]
    separator = b"\t" if all(b"\t" in line for line in lines) else None  # Between tabs, a token may have a space.
    width = mode(len(line.split(separator)) for line in lines or [b""])
    rows = [line for line in lines if len(line.split(separator)) == width]
    if len(rows) < max(2, 0.75 * len(lines)):
        return False
    are_sentences = 2 * sum(len(row) > 1 and row.endswith((b".", b"!", b"?")) for row in rows) > len(rows)
    if width == 1:  # Lines of Chinese or Thai have no spaces either, but are longer.
        return len(rows) == len(lines) and median(map(len, rows)) <= _USUAL_WORD_BYTES and not are_sentences
    if all(b"\t" in row and b" " not in row for row in rows):
        return True
    fields = [[field.decode(errors="ignore") for field in row.split(separator)] for row in rows]
    columns = [Column.of(column) for column in zip(*fields, strict=False)]
    if is_header([name.lower() for name in fields[0]]) or any(map(_holds_known_labels, columns)):
        return True
    if are_sentences or all(column.mostly(str.isupper) for column in columns):  # Headlines in capitals are not tags.
        return False
    are_pairs = 2 * sum(len(row.split()) == 2 for row in rows) > len(rows)
    unlike_prose = are_pairs or _BREAK_AFTER_ROWS.search(source.head) is not None
    open_in_lower_case = columns[0].mostly(str.islower)
    return any(_holds_other_tags(column, unlike_prose, open_in_lower_case) for column in columns)


def _holds_known_labels(column: Column) -> bool:
    if len(column.vocabulary) == 1:
        return column[0] == "O"
    return holds_spans(column) or column.mostly(KNOWN_TAGS.__contains__)


def _holds_other_tags(column: Column, unlike_prose: bool, open_in_lower_case: bool) -> bool:
    """Tags are in capitals, or repeat. Prose may show either, so it takes both or a sign in the lines' layout."""
    if len(column.vocabulary) == 1 or column.mostly(lambda value: value in ("I", "A")):
        return False
    if column.mostly(str.isupper):
        return unlike_prose or open_in_lower_case or 2 * len(column.vocabulary) <= len(column)
    return unlike_prose and 8 * len(column.vocabulary) <= len(column)
