"""JSON Lines of a text and its character spans, as doccano exports them. Prodigy's tasks are read here too."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from tagger.corpora import faults
from tagger.corpora.corpus import Corpus
from tagger.corpora.fields import Fields, Record, without
from tagger.corpora.formats.jsonl import PlacedRecords, read_records
from tagger.corpora.records.objects import LIKELY, SURROGATE, Place, line_of, records, shows
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.standoff.conversion import corpus_of_texts, marked_texts
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan, mark_of
from tagger.corpora.standoff.offsets import CHARACTERS, UTF16, counted, in_characters, in_units, with_quotes
from tagger.corpora.standoff.own_tokens import token_fields, with_own_tokens
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import Writer, each
from tagger.support.errors import TaggerError, log

SPAN_KEYS = ("spans", "entities", "label", "labels", "annotations")
PREDICTED = "predicted_spans"
UNIT_KEY = "offsets"  # Ours: it says how a record counts, where that matters. doccano hands it back.
# Readers give these a meaning, or they point to spans as those were, so no other field is written under them.
RESERVED = (*SPAN_KEYS, "text", "tokens", "sentence_starts", "answer", "predictions", "relations")


def likeness(source: Source) -> int:
    return (LIKELY + 1) * shows(source, rb'"(text|data)"\s*:\s*"')


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    return read_rows(source.name, records(source), options)


def read_rows(file: str, rows: Iterable[tuple[Place, dict[str, Any]]], options: Options) -> tuple[Corpus, str]:
    name = options.text or "text"
    texts, accepted, skipped, labelled = [], [], [], False
    for place, record in _with_one_set_of_spans(list(rows), options.role):
        text = record.get(name) if options.text else record.get(name, record.get("data"))
        if str(record.get("answer", "accept")).strip().lower() != "accept":
            skipped.append(passed_over(text, record, place))
            continue
        with faults.skipping():
            text, marks = place.expect(text, str, f'"{name}"'), marks_of(record, place)
            labelled |= marks is not None or "answer" in record
            marked = with_own_tokens(AnnotatedText(text, marks or [], place), record, place)
            if record.get(UNIT_KEY) == UTF16:
                marked = with_quotes(in_characters(marked))
            texts.append(marked)
            accepted.append(record)
    if skipped:
        log.warning(f'{file}: texts left out because their answer is not "accept": {len(skipped):,}')
    unsettled = [at for at, record in enumerate(accepted) if record.get(UNIT_KEY) != UTF16]
    unit = options.offsets or (CHARACTERS if any(map(is_prodigys, accepted)) else None)
    for at, marked in zip(unsettled, counted([texts[at] for at in unsettled], unit), strict=True):
        texts[at] = marked
    texts, accepted = with_answers_joined(texts, accepted)
    corpus = replace(corpus_of_texts(file, texts, options, labelled=labelled), skipped=skipped)
    return with_fields(corpus, [other_fields(record, name) for record in accepted]), ""


def _with_one_set_of_spans(rows: PlacedRecords, role: str | None) -> PlacedRecords:
    """`tag` adds its spans, each with a confidence, beside a record's own. They are not gold."""
    if role == "predicted" and any(PREDICTED in row for _, row in rows):
        return [(place, {**without(row, [PREDICTED, *SPAN_KEYS]), "spans": row.get(PREDICTED)}) for place, row in rows]
    firsts = ((key, row[key][0]) for _, row in rows for key in SPAN_KEYS if isinstance(row.get(key), list) and row[key])
    kinds = {(key, "confidence" in span) for key, span in firsts if isinstance(span, list | dict)}
    if ("spans", True) not in kinds or ("spans", False) in kinds or len(kinds) == 1:
        return rows
    return [(place, without(row, SPAN_KEYS[1:] if role == "predicted" else ["spans"])) for place, row in rows]


def is_prodigys(record: Record) -> bool:
    """Whether a record comes from Prodigy, whose offsets count characters."""
    tokens = record.get("tokens")
    return "_input_hash" in record or bool(tokens and isinstance(tokens[0], dict) and "ws" in tokens[0])


def passed_over(text: object, record: Record, place: Place) -> AnnotatedText:
    """A text that the annotator turned down. It is not read as data, so its faults are no errors."""
    marked = AnnotatedText(text if isinstance(text, str) and not re.search(SURROGATE, text) else "", [], place)
    with suppress(TaggerError):
        return with_own_tokens(marked, record, place)
    return marked


def with_answers_joined(
    texts: list[AnnotatedText], rows: list[dict[str, Any]]
) -> tuple[list[AnnotatedText], list[dict[str, Any]]]:
    """Prodigy's ner.teach asks about one span at a time, so an answer says nothing of the text's other tokens."""
    hashed = [(marked, row) for marked, row in zip(texts, rows, strict=True) if "_input_hash" in row]
    inputs = {marked.text for marked, _ in hashed}
    questions = {(marked.text, mark[:3]) for marked, _ in hashed for mark in marked.marks}
    view = "ner" if len(inputs) < len(questions) and all(len(marked.marks) == 1 for marked, _ in hashed) else None
    groups: dict[object, tuple[AnnotatedText, dict[str, Any], list[CharSpan]]] = {}
    for at, (marked, row) in enumerate(zip(texts, rows, strict=True)):
        is_answer = "_input_hash" in row and len(marked.marks) == 1 and row.get("_view_id", view) == "ner"
        first = marked._replace(unknown=[(0, len(marked.text))]) if is_answer else marked
        groups.setdefault(marked.text if is_answer else at, (first, row, []))[2].extend(marked.marks)
    return [first._replace(marks=marks) for first, _, marks in groups.values()], [row for _, row, _ in groups.values()]


def other_fields(record: Record, text_key: str) -> Record:
    spans = next((key for key in SPAN_KEYS if record.get(key) and isinstance(record[key], list)), None)
    empty = [key for key in RESERVED if not record.get(key)]
    text = text_key if text_key in record else "data"
    unit = UNIT_KEY if record.get(UNIT_KEY) == UTF16 else None
    return without(record, {text, spans, *empty, "tokens", "sentence_starts", "answer", unit})


def with_fields(corpus: Corpus, others: Sequence[Record]) -> Corpus:
    """Attach a record of fields to each text, unless a check has passed over some texts."""
    if corpus.texts is None or len(corpus.texts.strings) != len(others):
        return corpus
    return replace(corpus, fields=Fields.of(others, corpus.texts.token_offsets))


def marks_of(record: dict[str, Any], place: Place) -> list[CharSpan] | None:
    """Read the spans of the first span field that has any. None if the record has no such field."""
    keys = [key for key in SPAN_KEYS if record.get(key) is not None]
    for key in keys:
        if record[key] and isinstance(record[key], list):
            return [mark_in(span, place) for span in record[key]]
    return place.expect(record[keys[0]], list, f'"{keys[0]}"') if keys else None


def mark_in(span: object, place: Place) -> CharSpan:
    if isinstance(span, list) and len(span) in (3, 4):
        start, end, label = span[:3]
        quote = span[3] if len(span) == 4 else None
    elif isinstance(span, dict):
        start, end = span.get("start", span.get("start_offset")), span.get("end", span.get("end_offset"))
        label, quote = span.get("label"), span.get("text")
    else:
        raise TaggerError(f"{place}: a span must be [start, end, label] or an object. Export a span labelling project.")
    if type(label) is int:
        raise TaggerError(f"{place}: the label {label} is a number, not a name. Export with text labels.")
    return mark_of(start, end, label, place, quote)


def texts_in(
    passage: Passage,
    format: str,
    holds: Callable[[str], bool] = lambda key: key not in RESERVED,
    *,
    tokens: bool = False,
) -> list[tuple[AnnotatedText, dict[str, Any]]]:
    """Each text with its other fields. It has its tokens if asked, or if a reader would cut a corpus in another way."""
    corpus = passage.as_corpus()
    texts = marked_texts(corpus, format, with_tokens=tokens or not passage.is_whole)
    if passage.text is not None and not tokens:
        texts = [marked._replace(token_edges=None) for marked in texts]
    if passage.records:
        rows = passage.records.other_fields(range(len(texts))).rows
        return [(marked, _renamed(row, holds)) for marked, row in zip(texts, rows, strict=True)]
    offsets = corpus.texts.token_offsets if corpus.texts else passage.documents
    return list(zip(texts, passage.fields(offsets, holds), strict=True))


def _renamed(record: Record, holds: Callable[[str], bool]) -> dict[str, Any]:
    """A field whose name the format has another use for gets a prefix."""
    renamed = {}
    for key, value in record.items():
        name = key
        while not holds(name) or (name != key and name in record):
            name = f"original_{name}"
        renamed[name] = value
    return renamed


def utf8(lines: Iterable[str]) -> bytes:
    """A lone surrogate in another field stays the escape that it was."""
    return "".join(lines).encode(errors="backslashreplace")


def write(passage: Passage) -> bytes:
    lines = []
    for marked, others in texts_in(passage, "doccano"):
        marks = in_units(marked).marks
        spans = {"label": [mark[:3] for mark in marks]} if passage.layers else {}
        if marks != marked.marks:
            others = {**_renamed(others, UNIT_KEY.__ne__), UNIT_KEY: UTF16}
        lines.append(line_of({"text": marked.text, **spans, **token_fields(marked), **others}))
    return utf8(lines)


span_writer = partial(Writer, not_in_word=SURROGATE, not_in_label=SURROGATE, spans_only=True, one_layer=True)
FORMAT = Format(
    "doccano", likeness, read, span_writer("doccano", each(write)), options=["text"], read_records=read_records
)
