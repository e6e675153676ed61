"""A table with a text in each row and its spans as JSON in one cell: Label Studio's CSV, and what `tag` writes."""

import json
import re
from dataclasses import replace
from typing import Any

from tagger.corpora import faults
from tagger.corpora.corpus import Corpus
from tagger.corpora.fields import without
from tagger.corpora.formats import doccano, label_studio
from tagger.corpora.formats.jsonl import PlacedRecords
from tagger.corpora.records.fields import FieldChoice
from tagger.corpora.records.objects import HEAD_BYTES, LIKELY, Place
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.standoff.marks import agrees
from tagger.corpora.tables import headings
from tagger.corpora.tables import texts as record_tables
from tagger.corpora.tables.cells import FORMULA
from tagger.support.errors import TaggerError, log

SPANS = r"""\[\s*(\{[^{}]{0,999}?["'](start|start_offset)["']+\s*:|[\[(]\d+, *\d+, *["'])"""
_CELL = rb'(?m)(^|[,;\t|])"?' + SPANS.encode()
_NO_SPAN_YET = rb"(.*[,;\t|])?spans\b.*\n(?s:.*?)[,;\t|]\[\]"


def likeness(source: Source) -> int:
    head = source.head[:HEAD_BYTES]
    if b"[" not in head or not re.match(rb"\s*[^\[{\n]*[,;\t|]", head) or b"{" in head.lstrip().partition(b"\n")[0]:
        return 0
    return (LIKELY - 1) * bool(re.search(_CELL, head) or re.match(_NO_SPAN_YET, head))


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    delimiters = "\t" if source.suffix == ".tsv" else headings.DELIMITERS
    batches = [each for each in record_tables.read(source, FieldChoice(options.text), delimiters) if len(each)]
    if not batches:
        raise TaggerError(f"{source.name}: the table has no rows. Give data that has some.")
    names, text = batches[0].names, batches[0].text_fields[0]
    cells = [
        (Place(source.name, line), row) for each in batches for line, row in zip(each.lines, each.rows, strict=True)
    ]
    found = [name for name in names if name != text and any(re.match(SPANS, row[name]) for _, row in cells)]
    added = [name for name in found if any('"confidence"' in row[name] for _, row in cells)]  # By `tag`.
    found = (added if options.role == "predicted" else [name for name in found if name not in added]) or found
    found = [options.label] if options.label else found or ["spans"]
    if len(found) > 1 or found[0] not in names:
        choices = ", ".join(found if len(found) > 1 else names)
        raise TaggerError(f"{source.name}: say which column holds the spans. Choose --label from {choices:.300}.")
    key, rows = found[0], PlacedRecords()
    for place, row in cells:
        with faults.skipping():
            if row[text].strip() or row[key].strip():  # A spreadsheet keeps its empty rows.
                spans = spans_in(row[key], place)
                rows.append((place, {**without(row, [key]), text: unguarded(row[text], spans, place), "spans": spans}))
    options, taken = replace(options, text=text, label=None), f'spans from "{key}"'
    if "annotation_id" in names or any(label_studio.regions(row) for _, row in rows):
        rows = [(place, {**row, "spans": row["spans"] or []}) for place, row in rows]
        return label_studio.read_rows(source.name, rows, options)[0], taken
    done = [(place, row) for place, row in rows if row["spans"] is not None]
    if len(done) < len(rows):
        log.warning(f'{source.name}: rows left out because "{key}" is empty, and not []: {len(rows) - len(done):,}')
    return doccano.read_rows(source.name, done, options)[0], taken


def unguarded(text: str, spans: list[Any] | None, place: Place) -> str:
    """Remove the ' that keeps a spreadsheet from computing a text, if the spans' quotes show that it came later."""
    if text.startswith("'") and FORMULA.match(text) and spans and not label_studio.regions({"spans": spans}):
        marks = [doccano.mark_in(span, place) for span in spans]
        if all(mark.quote is not None and agrees(text[1:], mark) for mark in marks):
            return text[1:]
    return text


def spans_in(cell: str, place: Place) -> list[Any] | None:
    """JSON, or a list as Python prints it, which is what pandas saves."""
    from ast import literal_eval

    if not cell.strip():
        return None
    for parse in (json.loads, literal_eval):
        try:
            spans = parse(cell.strip())
        except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
            continue
        return [list(span) if isinstance(span, tuple) else span for span in place.expect(spans, list, "the spans")]
    raise TaggerError(f"{place}: the spans {cell!r:.60} are not valid JSON. Correct them, or export the file again.")


FORMAT = Format("span_table", likeness, read, None, options=["text", "label"])
