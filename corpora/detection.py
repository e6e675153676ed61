"""The one place that tells what a file holds, from its name and its first lines."""

import re
from itertools import pairwise
from statistics import median, mode
from typing import Literal, NamedTuple

from tagger.corpora.column import Column
from tagger.corpora.formats import parquet
from tagger.corpora.formats.conll import is_header
from tagger.corpora.records.fields import TEXT_NAMES, FieldChoice, has_several_words, holds_texts, is_id
from tagger.corpora.records.objects import records, shows
from tagger.corpora.registry import formats
from tagger.corpora.source import PARQUET, Source
from tagger.corpora.tables import headings
from tagger.corpora.tables import texts as record_tables
from tagger.corpora.tables.layout import KNOWN_TAGS, WORD_NAMES
from tagger.corpora.tasks import holds_spans
from tagger.support.errors import TaggerError

TEXT, TREES = "text", "trees"
SPAN_TABLE = "span_table"
_TABLES = {"csv": headings.DELIMITERS, "tsv": "\t"}
SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_USUAL_WORD_BYTES = 12
# After the Treebank's copyright lines: a root, opening brackets with their labels, and a word that closes one.
_TREE = re.compile(rb"(?:\s|\*x\*.*+)*+\(\s*+[^\s()]*+\s*+(?:\([^\s()]++\s*+)++[^\s()]++\s*+\)")
_HEADER = re.compile(rb'("?[\w.-]*"?[,;\t|])+"?[\w.-]*"?\n')  # No prose looks so.
_LABEL_AND_COMMA = re.compile(rb"[^\s,;]+[,;]")
_SEQUENCES = re.compile(rb'(?:(?:[^"\n]*+\n){2,100}?[ \t,;]*+\n(?=\S)){2}')  # Gaps in quotes do not count.
_BREAK_AFTER_ROWS = re.compile(rb"^[ \t]*+\S.*+\n[ \t]*+\S.*+\n[ \t]*+\n", re.MULTILINE)
_XML = re.compile(rb"\s*(?:<\?xml|<!(?i:doctype)|<[A-Za-z][\w:.-]*+(?: [^<>\t]*+)?>(?![ \t]+\S+\n)(?s:.*?)</\w)")
_JSON = re.compile(rb'\s*(?:\[\s*\[\s*(?:"[^"\n]*"\s*[,\]]|[\[{]|\d+\s*,)|\[\s*(?:"[^"\n]*"|\d+)\s*[,\]])')


class Detected(NamedTuple):
    format: str  # A registered one, `TEXT` or `TREES`.
    holds_texts: bool = False  # Whether it has a whole text in each record, to be read by `Format.read_records`.


def detect(
    source: Source,
    expected: Literal["tokens", "documents", "text", "typed"] = "tokens",
    named: str | None = None,
    wanted: FieldChoice = FieldChoice(),  # noqa: B008
) -> Detected:
    """The format, unless the user `named` it, and whether its records are texts. What is `expected` settles doubt:

    - tokens: a file that shows no format has columns;
    - documents: nothing is tokens, and lines with a delimiter are a table;
    - text: anything may be there, and what shows no format is raw text;
    - typed: as text, but from a pipe, of which only the first line may have come. It is raw text, or records.
    """
    if named:
        found = named
    elif expected == "typed" and not (source.binary or shows(source) or wanted.text or _has_text_header(source)):
        return Detected(TEXT)
    elif _TREE.match(source.head):
        return Detected(TREES)
    else:
        found = max(formats().values(), key=lambda format: format.likeness(source)).name
    if expected == "tokens":
        return Detected(found)
    if found == SPAN_TABLE:
        return Detected("tsv" if b"\t" in source.sample()[0] else "csv", holds_texts=True)
    format = formats()[found]
    is_asked = expected == "documents" or bool(wanted.text or wanted.columns)
    if format.read_records and found not in _TABLES:
        return Detected(found, is_asked or not _has_only_tokens(source))
    table = named or SUFFIXES.get(source.suffix) or _table_shown(source, found, is_asked)
    if table == "jsonl" or (table in _TABLES and (is_asked or not _has_token_rows(source, _TABLES[table]))):
        return Detected(table, holds_texts=True)
    is_text = found == "conll" and not (named or source.suffix in format.suffixes or _has_columns(source))
    return Detected(TEXT if is_text or expected == "documents" else found)


def refuse_unknown_shape(source: Source, found: str) -> None:
    """JSON or XML that no reader knows would else pass for columns or tokens."""
    is_plain = found in ("conll", "word_tag", *_TABLES)
    if is_plain and _XML.match(source.head):
        raise TaggerError(
            f"{source.name}: the file holds XML or HTML, which is not read. Export the data as one of "
            f"{', '.join(formats())}; or, if the tags are tokens, say --format {found}."
        )
    lacks_tokens = found == "jsonl" and shows(source) and not re.search(rb'"(tokens|words)"\s*:', source.head)
    if (is_plain and _JSON.match(source.head)) or (lacks_tokens and b'":' in source.head):
        if lacks_tokens:
            next(records(source), None)  # JSON that is broken has a message of its own.
        start = " ".join(source.head[:400].decode(errors="ignore").split())
        raise TaggerError(
            f"{source.name}: JSON of an unknown shape, which opens with {start:.80}. Give an annotation tool's export, "
            'or records such as {"tokens": ["Ana"], "labels": ["B-PER"]} or {"text": "Ana", "label": [[0, 3, "PER"]]}.'
        )


def _has_text_header(source: Source) -> bool:
    header = _HEADER.match(source.head)
    return header is not None and not set(TEXT_NAMES).isdisjoint(re.findall(r"[\w.-]+", header[0].decode().lower()))


def _has_only_tokens(source: Source) -> bool:
    if source.binary == PARQUET:
        return parquet.has_only_tokens(source)
    return shows(source, rb'"(tokens|words)"\s*:\s*\[') and not shows(source, rb'"text"\s*:')


def _table_shown(source: Source, found: str, is_asked: bool) -> str | None:
    """The kind of table in a file whose name shows none."""
    lines = source.sample() or [b""]
    if is_asked and 2 * sum(b"\t" in line for line in lines) > len(lines):
        return "tsv"
    if _has_text_header(source):
        return "tsv" if b"\t" in lines[0] else "csv"
    if is_asked and len(record_tables.head_of(source, headings.DELIMITERS, FieldChoice()).titles) > 1:
        return "csv"
    return found if found in _TABLES and not is_asked else None


def opens_with_label_and_comma(source: Source) -> bool:
    """Whether each line is like `spam,Win a prize`, which plain text may be too."""
    return all(map(_LABEL_AND_COMMA.match, source.sample() or [b""]))


def _has_token_rows(source: Source, delimiters: str) -> bool:
    """Whether a table has a token a row: its header, its labels or the way that its rows are grouped shows it."""
    texts = record_tables.head_of(source, delimiters, FieldChoice())
    head = headings.head_of(source, delimiters)
    for name, cells in zip(texts.names, texts.columns, strict=False):
        if name in TEXT_NAMES and (not cells or holds_texts(cells)):
            is_beside_tokens = 2 * sum(one == other for one, other in pairwise(cells)) > len(cells) - 1 > 0
            if not (is_beside_tokens and (name == "sentence" or WORD_NAMES.intersection(texts.names))):
                return not cells and bool(WORD_NAMES.intersection(texts.names))
            return True
    if WORD_NAMES.intersection(head.names) or _SEQUENCES.match(source.head):
        return True
    columns = [Column.of([cell for cell in cells if cell]) for cells in head.columns if any(cells)]
    if any(_holds_known_labels(column) and not set(column.vocabulary) <= set("BILMESU") for column in columns):
        return True
    if any(column.mostly(has_several_words) for column in columns) or (texts.titles and not head.titles):
        return False
    if headings.sentence_column(head) is not None:
        return head.titles == [] or any(name.startswith("sent") for name in head.names)
    return bool(columns) and not texts.titles and not any(map(is_id, map(headings.name_of, head.rows[0][:1])))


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
