"""JSON Lines of tokens and labels, a sentence a line: Hugging Face's datasets, and what `tagger tag` writes."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count, groupby, pairwise, takewhile
from typing import Any, TypeAlias

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.fields import Fields, without
from tagger.corpora.records.batch import Records
from tagger.corpora.records.fields import FieldChoice
from tagger.corpora.records.objects import LIKELY, SURROGATE, Place, compact_json, json_objects, json_of, records, shows
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.spans import Spans
from tagger.corpora.standoff.own_tokens import aligned
from tagger.corpora.tables.headings import HEAD_ROWS
from tagger.corpora.tasks import WORD_TASKS, holds_spans
from tagger.corpora.texts import Origins, Texts
from tagger.corpora.writers.joining import gaps, join_utf8, repeated, spelled
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import Writer, each
from tagger.support.arrays import Array, Offsets, offsets_of
from tagger.support.errors import TaggerError, log
from tagger.text.strings import Strings, code_points

PlacedRecords: TypeAlias = list[tuple[Place, dict[str, Any]]]

PLAIN_KEYS = ("labels", "tags")
TASK_KEYS = {"ner": ("ner_tags", "ner"), "chunk": ("chunk_tags", "chunk"), "pos": ("pos_tags", "pos", "upos", "xpos")}
LABEL_KEYS = (*PLAIN_KEYS, *chain.from_iterable(TASK_KEYS.values()))
WORD_KEYS = {"morph": "feats", "lemma": "lemma"}  # Among several layers, these are named as on a Token.
INNER_KEY = "inner_labels_{}"  # Counted from 1. A record may lack those that it does not need.
LINE_BREAK = re.compile(r"\n\s*")
NOT_A_TOKEN = rf"\A\Z|\0|{SURROGATE}"
ESCAPES = {char: json.dumps(chr(char))[1:-1] for char in (*range(32), *b'"\\')}


def likeness(source: Source) -> int:
    if not shows(source, rb'"(tokens|words)"\s*:\s*\[\s*"'):
        return LIKELY * shows(source)
    has_labels = shows(source, rb'"(%b)"\s*:\s*\[\s*["\d]' % "|".join(LABEL_KEYS).encode())
    return LIKELY + 3 * (has_labels or not shows(source, rb'"(spans|entities|labels?)"\s*:'))


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    return read_rows(source, list(records(source)), options, partial(names_beside, source))


def read_rows(
    source: Source, rows: PlacedRecords, options: Options, names_of: Callable[[str], list[str] | None]
) -> tuple[Corpus, str]:
    """`names_of` gives the names of a field's numbered labels, if they are known."""
    word_key = "words" if rows and "tokens" not in rows[0][1] and "words" in rows[0][1] else "tokens"
    keys = {key for _, row in rows for key in row}
    wanted = [*(TASK_KEYS.get(options.task) or [WORD_KEYS[options.task]]), *PLAIN_KEYS] if options.task else LABEL_KEYS
    key = options.label or next((key for key in wanted if key in keys), None)
    label_names = given_names(options) or names_of(key) if key else None
    if faults.is_collecting():
        rows = sound_rows(rows, word_key, key, label_names)
    lengths = np.array([len(place.expect(row.get(word_key), list, f'"{word_key}"')) for place, row in rows], np.int64)
    if not lengths.any():
        raise TaggerError(f"{source.name}: the file has no tokens. Give data with at least one sentence.")

    def column(key: str, names: Sequence[str] | None = None) -> Column:
        return column_of(rows, key, lengths.tolist(), names)

    labels = column(key, label_names) if key else None
    inputs, pos = {}, None
    if labels is not None and (holds_spans(labels) or options.task in WORD_TASKS):
        if options.task == "pos":
            raise TaggerError(f'{source.name}: "{key}" holds span labels, not pos labels. Choose another --task.')
        if pos := next((key for key in TASK_KEYS["pos"] if key in keys), None):
            names = names_of(pos)
            if names or any(isinstance(tags := row.get(pos), list) and str in map(type, tags) for _, row in rows):
                inputs["pos"] = column(pos, names)
    inner_keys = list(takewhile(keys.__contains__, map(INNER_KEY.format, count(1)))) if key == "labels" else []
    inner = []
    for name in inner_keys:
        filled = [(place, {name: row.get(name) or ["O"] * len(row[word_key])}) for place, row in rows]
        inner.append(column_of(filled, name, lengths.tolist(), None))
    kept = [row for (_, row), length in zip(rows, lengths, strict=True) if length]
    corpus = Corpus(
        column(word_key),
        labels,
        offsets_of(lengths[lengths > 0]),
        offsets_of(len(list(group)) for _, group in groupby(kept, key=lambda row: row.get("document", object()))),
        inputs,
        origins=Origins.of(source.name, np.repeat([place.line for place, _ in rows], lengths)),
        texts=None if "document" in keys else texts_of([row for _, row in rows], word_key),
        inner=inner,
    )
    for values in (corpus.words, *inputs.values(), *inner, *([] if labels is None else [labels])):
        check_values(corpus, values)
    taken = {word_key, key, *inner_keys, pos if inputs else None, "text" if corpus.texts else None}
    corpus = replace(corpus, fields=Fields.of([without(row, taken) for _, row in rows], offsets_of(lengths)))
    return corpus, f'labels from "{key}"' if key else ""


def check_values(corpus: Corpus, values: Column) -> None:
    bad = np.flatnonzero(values.where(is_unreadable))
    faults.report(bad, lambda at: f"{corpus.place(at)}: {values[at]!r:.80} is empty or is not text. Correct it.")


def sound_rows(rows: PlacedRecords, word_key: str, key: str | None, names: Sequence[str] | None) -> PlacedRecords:
    """Reports each faulty row, where reading whole columns would stop at the first."""
    sound = []
    for place, row in rows:
        with faults.skipping():
            words = place.each(row.get(word_key), str, f'"{word_key}"')
            if key and words:
                column_of([(place, row)], key, [len(words)], names)
            sound.append((place, row))
    return sound


def items_of(place: Place, row: dict[str, Any], key: str, length: int) -> list[Any]:
    if len(items := place.expect(row.get(key), list, f'"{key}"')) != length:
        raise TaggerError(f'{place}: {length:,} tokens, but {len(items):,} "{key}". Give one for each token.')
    return items


def is_unreadable(value: str) -> bool:
    return not value or "\0" in value or value.encode(errors="replace").decode() != value


def column_of(rows: PlacedRecords, key: str, lengths: list[int], names: Sequence[str] | None) -> Column:
    values: list[Any] = []
    for (place, row), length in zip(rows, lengths, strict=True):
        values += items_of(place, row, key, length)
    kinds = set(map(type, values))
    if kinds == {str}:
        return Column.of(values)
    numbered = type(values[0]) is int and key not in ("tokens", "words")
    if names and kinds == {int} and min(values) >= 0 and max(values) < len(names):
        return Column.compact(list(map(str, range(len(names)))), np.array(values)).map(lambda id: names[int(id)])
    for place, row in rows:
        for value in place.each(row[key], int if numbered else str, f'"{key}"'):
            if names and isinstance(value, int) and not 0 <= value < len(names):
                raise TaggerError(f'{place}: "{key}" has {value}, but names go from 0 to {len(names) - 1}. Correct it.')
    raise TaggerError(
        f'{rows[0][0]}: "{key}" holds numbers, and their names are not known. Give them in order, as in '
        "--label-names O,B-PER,I-PER, or put the dataset's dataset_info.json beside the file."
    )


def given_names(options: Options) -> list[str]:
    names = options.label_names or []
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


def names_beside(source: Source, key: str) -> list[str] | None:
    if source.path and source.path.is_file() and (path := source.path.with_name("dataset_info.json")).is_file():
        for place, info in records(Source(path)):
            if (names := names_in(info, key, place)) is not None:
                return names
    return None


def names_in(info: Any, key: str, place: Place) -> list[str] | None:
    """Find the names of numbered labels in Hugging Face's description of a dataset."""
    for step in ("features", key, "feature", "names"):
        info = info[0] if isinstance(info, list) and info else info  # A list feature may be [feature].
        info = info.get(step, info if step == "feature" else None) if isinstance(info, dict) else None
    return None if info is None else place.each(info, str, f'the names of "{key}"')


def texts_of(rows: list[dict[str, Any]], word_key: str) -> Texts | None:
    """The raw texts, if every record has one that holds its tokens."""
    edges = []
    for row in rows:
        if not isinstance(text := row.get("text"), str) or (found := aligned(text, row[word_key])) is None:
            return None
        edges += found
    strings = [row["text"] for row in rows]
    if any(map(is_unreadable, filter(None, strings))):
        return None
    return Texts(strings, offsets_of(len(row[word_key]) for row in rows), *np.array(edges, np.int64).reshape(-1, 2).T)


def write(passage: Passage) -> bytes:
    """Each field is woven for all records at once, a record a line, and then dealt out."""
    words, lines, layers = passage.words, passage.lines, passage.layers
    fields: dict[str, Sequence[bytes | int]] = {}
    if passage.is_whole and passage.corpus is not None and (own := passage.corpus.fields):  # Empty records stay.
        lines = np.sort(np.append(lines, own.token_offsets[1:][np.diff(own.token_offsets) == 0]))
    if (own_texts := passage.own_texts(lines)) is not None:
        fields['"text": %b'] = quoted(Column.of(own_texts), np.arange(len(lines)))
    if not passage.is_whole:
        words, texts = (words, passage.texts(lines)) if isinstance(words, Strings) else spaced_out(words, lines)
        fields['"text": %b'] = quoted(texts, np.arange(len(lines)))
        if passage.text is not None:
            fields['"start": %d'] = (passage.start + texts.starts).tolist()
    fields['"tokens": [%b]'] = quoted(passage.multiwords.forms if passage.multiwords else words, lines)
    for name, layer in zip([*passage.layer_names, "labels"], layers, strict=False):
        values = quoted(layer.labels, lines, by_kernel=not passage.is_whole)
        called = WORD_KEYS.get(layer.task) if len(layers) > 1 else None
        for key in [called, *[name] * (name == "labels")] if called else [name]:
            fields[f'"{key}": [%b]'] = values
    for depth, labels in enumerate(passage.inner, 1):
        fields[f'"{INNER_KEY.format(depth)}": [%b]'] = quoted(labels, lines)
    if "pos" in passage.inputs and layers and layers[-1].task != "pos":
        fields['"pos": [%b]'] = quoted(passage.inputs["pos"], lines)
    if isinstance(words, Strings) and (found := [layer.spans for layer in layers if layer.spans is not None]):
        fields['"spans": [%b]'] = span_objects(found, words, lines, texts.starts)
    documents = (np.searchsorted(passage.documents[:-1], lines[:-1], side="right") - 1).tolist()
    others = other_fields(passage, lines, [key.split('"')[1] for key in fields], documents)
    if passage.is_whole and len(passage.openers) and "document" not in passage.kept:
        fields['"document": %d'] = documents
    if passage.categories:
        fields['"category": %b'] = [json_of(label).encode() for label, _ in passage.categories]
        fields['"probability": %b'] = [b"%r" % round(chance, 4) for _, chance in passage.categories]
    template = f"{{{', '.join(fields)}{'%b' * any(others)}}}\n".encode()
    if any(others):
        fields[""] = [f", {json_of(each)[1:-1]}".encode(errors="backslashreplace") if each else b"" for each in others]
    written = b"".join(map(template.__mod__, zip(*fields.values(), strict=True)))
    for char in "" if written.isascii() else "\x85\u2028\u2029":  # Many readers take these for line ends.
        written = written.replace(char.encode(), json.dumps(char)[1:-1].encode())
    return written


def other_fields(passage: Passage, lines: Offsets, written: list[str], documents: list[int]) -> list[dict[str, Any]]:
    """Drop the fields that a reader would take for labels, and a "document" that no longer shows the documents."""
    rivals = TASK_KEYS.get(passage.layers[-1].task, ()) if passage.layers else LABEL_KEYS
    reserved = {*written, *rivals, "spans", "annotations", "predictions", "relations"}
    others = passage.fields(lines, lambda key: key not in reserved)
    filled = [at for at, size in enumerate(np.diff(lines).tolist()) if size] if "document" in passage.kept else []
    if any(
        (others[one].get("document", object()) == others[other].get("document")) != (documents[one] == documents[other])
        for one, other in pairwise(filled)
    ):
        passage.kept.remove("document")
        return [without(each, ["document"]) for each in others]
    return others


def spaced_out(words: Column, lines: Offsets) -> tuple[Strings, Strings]:
    """Words that came without a text get one, with a space between each two."""
    strings = Strings.of(words.vocabulary).take(words.ids)
    lengths = strings.ends - strings.starts
    ends = np.cumsum(lengths + 1)
    spaced = Strings(code_points(join_utf8(strings, repeated(" ", len(words) + 1)).decode()), ends - lengths, ends)
    return spaced, spaced.runs(lines[:-1], lines[1:])


def quoted(values: Strings | Column, lines: Offsets, *, by_kernel: bool = False) -> list[bytes]:
    if isinstance(values, Column) and not by_kernel:
        return dealt(spelled(values, json.encoder.encode_basestring), lines)
    strings = Strings.of(values.vocabulary).take(values.ids) if isinstance(values, Column) else values
    quotes = [repeated('"', strings.size)]
    return dealt(strings, lines, quotes, quotes, ESCAPES)


def dealt(values: Strings | Column, lines: Offsets, *glue: Any) -> list[bytes]:
    return join_utf8(values, gaps(int(lines[-1]), ", ", lines[1:]), *glue).split(b"\n")[:-1]


def span_objects(found: Sequence[Spans], words: Strings, lines: Offsets, text_starts: Offsets) -> list[bytes]:
    firsts, ends = np.concatenate([[spans.starts, spans.ends] for spans in found], axis=1)
    order = np.argsort(firsts, kind="stable")
    types = Column.concatenate([Column(spans.types, spans.type_ids) for spans in found]).take(order)
    texts, offsets = words.runs(firsts[order], ends[order]), np.searchsorted(firsts[order], lines)
    origins = np.repeat(text_starts, np.diff(offsets))
    before = [
        numbers('{"start": %d, ', texts.starts - origins),
        numbers('"end": %d, ', texts.ends - origins),
        types.map(lambda kind: f'"label": "{kind.translate(ESCAPES)}", "text": "'),
    ]
    confidences = np.concatenate([spans.confidences for spans in found if spans.confidences is not None])[order]
    return dealt(texts, offsets, before, [numbers('", "confidence": %r}', confidences.round(4))], ESCAPES)


def numbers(template: str, values: Array) -> Column:
    distinct, ids = np.unique(values, return_inverse=True)
    return Column([template % value for value in distinct.tolist()], ids.astype(np.int32))


def read_records(source: Source, wanted: FieldChoice) -> Iterator[Records]:
    """The objects as records, as many at a time as have arrived. The first ones show which field holds the text."""
    if wanted.columns:
        raise TaggerError(f"{source.name}: --columns is for tables, not for JSON. Name the text's field with --text.")
    fields, has_warned = None, False
    for found in json_objects(source.name, source.texts()):
        if not found.values:
            continue
        fields = fields or _fields(f"{source.name}:{found.lines[0]}", found.values, wanted)
        yield Records(source.name, found.lines, found.values, *fields, spellings=found.spellings)
        path = fields[0][0]
        lacking = (line for line, row in zip(found.lines, found.values, strict=True) if path not in row)
        if not has_warned and "." not in path and (has_warned := bool(line := next(lacking, 0))):
            log.warning(f"{source.name}:{line}: this record has no field {path!r}. Such records count as empty.")


def text_records(
    rows_of: Callable[[Source], Iterable[tuple[Place, dict[str, Any]]]],
) -> Callable[[Source, FieldChoice], Iterator[Records]]:
    """`read_records` for a format that is parsed whole into records with a "text"."""

    def read_texts(source: Source, wanted: FieldChoice) -> Iterator[Records]:
        rows = list(rows_of(source))
        for start in range(0, len(rows), HEAD_ROWS):
            places, values = zip(*rows[start : start + HEAD_ROWS], strict=True)
            fields = _fields(str(places[0]), list(values), wanted)
            yield Records(source.name, [place.line for place in places], values, *fields)

    return read_texts


def _fields(place: str, rows: list[dict[str, Any]], wanted: FieldChoice) -> tuple[list[str], str | None]:
    sample: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in row.items():
            sample.setdefault(name, []).append(value)
            for inner in value if isinstance(value, dict) else ():
                sample.setdefault(f"{name}.{inner}", []).append(value[inner])
    # Label Studio and doccano keep the text there.
    usual = (name for name in ("text", "data.text", "data") if str in map(type, sample.get(name, [])))
    sample = {name: values[:HEAD_ROWS] for name, values in sample.items()}
    return wanted._replace(text=wanted.text or next(usual, None)).fields(place, sample)


def write_records(batches: Iterable[Records]) -> Iterator[bytes]:
    """A record from JSON keeps its spelling, so that no number is rounded."""
    for batch in batches:
        spellings = None if batch.dialect else batch.spellings
        lines = list(map(json_of, batch.rows) if spellings is None else spellings)
        if spellings and any("\n" in line for line in lines):
            lines = [LINE_BREAK.sub(" ", line) for line in lines]  # No string of JSON holds one.
        for name, values in batch.added.items():
            key, owns = json_of(name), (line[:-1].rstrip() for line in lines)
            added = zip(owns, map(compact_json, values), strict=True)
            lines = [f"{own}{', ' * (own != '{')}{key}: {value}}}" for own, value in added]
        yield "\n".join([*lines, ""]).encode(errors="backslashreplace")  # Half of an emoji is spelled as JSON does.


WRITER = Writer("jsonl", each(write), NOT_A_TOKEN, NOT_A_TOKEN, holds_input="pos".__eq__, shows_confidence=True)
FORMAT = Format(
    "jsonl",
    likeness,
    read,
    WRITER,
    options=("label",),
    suffixes=(".jsonl", ".ndjson", ".json"),
    read_records=read_records,
    write_records=write_records,
)
