"""From records of raw text to the same records with what was found in them, a batch at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tagger.api import Pipeline
from tagger.corpora import Corpus
from tagger.corpora.records.batch import Records
from tagger.corpora.registry import formats
from tagger.corpora.source import Source
from tagger.corpora.tasks import SPAN_TASKS
from tagger.corpora.writers.passage import NOWHERE, Passage
from tagger.streaming.opening import Opened
from tagger.streaming.text import WINDOW, Untagged
from tagger.support.errors import TaggerError, log
from tagger.support.ordering import results_in_order
from tagger.tasks.tokens.annotations import Annotations
from tagger.text.cutter import GAP, Cutter

SPANS, REDACTED = VIEWS = "spans", "redacted"  # Each is written in a format of records, as in spans.csv.
_PREFIX = "predicted_"
_QUOTING = ("spans", "entities", "chunks", "tokens")  # Fields that tagging and annotation tools add.
_LINE_END = r"\r\n?|\n"  # No chunk ends between the two.
_UNITS = {
    "lines": re.compile(_LINE_END),
    "text": re.compile(rf"(?>{_LINE_END})[^\S\r\n]*+(?:{_LINE_END})"),
}
_LAST_BREAK = re.compile(r".*[\r\n]|.*\s|.*", re.DOTALL)


def record_formats() -> list[str]:
    return [name for name, format in formats().items() if format.write_records]


def tag_records(
    pipeline: Pipeline, first: Opened, others: Iterable[Opened], to: str | None, threads: int
) -> Iterator[bytes]:
    """The inputs as records, in the view and format that `to` names. The default format is the first input's."""
    view, _, format = (to or "").partition(".") if (to or "").partition(".")[0] in VIEWS else ("", "", to or "")
    if format and format not in record_formats():
        raise TaggerError(f"records cannot be written as {format}. Choose from {', '.join(record_formats())}.")
    if view and not (pipeline.rules or any(model.task in SPAN_TASKS for model in pipeline.models)):
        raise TaggerError(f"--to {view} needs a model that finds spans, or a --rule. Add one, or choose another --to.")
    need_only_text(pipeline)

    def batches_of(each: Opened) -> Iterator[Records]:
        if isinstance(each.content, Source) and each.format in _UNITS and not (first.has_records and view != SPANS):
            return pieces_of(each.content, each.format)
        if isinstance(each.content, Source | Corpus) or not (first.has_records or view == SPANS):
            if each is first or not (first.has_records or each.has_records):
                raise TaggerError(
                    f"{each.name}: --to {to} needs texts, not {each.format}. For text, say --format text."
                )
            raise unlike(first, each)
        return each.content

    change = {"": _with_spans, SPANS: _span_rows, REDACTED: _redacted}[view]
    batches = chain(batches_of(first), chain.from_iterable(map(batches_of, others)))
    results = results_in_order((partial(change, pipeline, records) for records in batches), threads)
    if view == REDACTED and not (format or first.has_records):
        return ("".join(records.texts()).encode() for records in results)
    return written(results, format or (first.format if first.format in record_formats() else "jsonl"))


def unlike(first: Opened, other: Opened) -> TaggerError:
    return TaggerError(
        f"{first.name} holds {first.format} and {other.name} holds {other.format}, which cannot share one output. "
        "Tag them apart, or choose --to spans."
    )


def need_only_text(pipeline: Pipeline) -> None:
    if needed := pipeline.inputs:
        raise TaggerError(
            f"the model needs the input column {needed[0]!r} beside the words. Name a model that predicts it "
            "first, as in `tagger tag pos.model chunk.model`, or give a column file that has it."
        )


def written(results: Iterable[Records], format: str) -> Iterator[bytes]:
    write = formats()[format].write_records
    assert write is not None
    return write(_without_clashes(results))


def pieces_of(source: Source, unit: str, longest: int | None = WINDOW) -> Iterator[Records]:
    """Raw text as records of a paragraph or a line each. Together they are the file, character for character."""
    held, start, line = "", 0, 1
    for chunk in chain(source.as_saved(), [None]):
        held += (chunk or b"").decode()
        ends = [0, *(found.end() for found in _UNITS[unit].finditer(held))]
        while (
            longest
            and len(held) - ends[-1] > longest
            and (part := _LAST_BREAK.match(held, ends[-1], ends[-1] + longest))
        ):
            ends.append(part.end())
        ends += [len(held)] * (chunk is None and len(held) > ends[-1])
        rows = [{"file": source.name, "text": held[first:end]} for first, end in pairwise(ends)]
        starts = [start + first for first in ends[:-1]]
        yield Records(
            source.name, [line] * len(rows), rows, ["text"], is_plain=True, starts=starts, header=["file", "text"]
        )
        held, start, line = held[ends[-1] :], start + ends[-1], line + held.count("\n", 0, ends[-1])


def tokens_of(cutter: Cutter, records: Records) -> Untagged:
    """The records' texts, cut for a format of tokens. Each record gets one line of output."""
    texts = records.texts()
    batch, offsets, _ = cutter.cut_many(texts, threads=1)
    words, sentences, documents, _ = batch

    def place(token: int) -> str:
        return f"{records.file}:{records.lines[int(np.searchsorted(offsets, token, 'right')) - 1]}"

    bounds = sentences, sentences[documents]
    return Untagged(batch, Passage(words, *bounds, place, offsets, NOWHERE, text=GAP.join(texts), records=records))


def _with_spans(pipeline: Pipeline, records: Records) -> Records:
    found = pipeline.annotate_many(records.texts(), threads=1)
    tasks = {model.task for model in pipeline.models}
    added: dict[str, Sequence[Any]] = {}
    if pipeline.rules or not tasks.isdisjoint(SPAN_TASKS):
        rows, columns = _entities(found)
        spans = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        added[SPANS] = [spans[a:b] for a, b in pairwise(np.searchsorted(rows, np.arange(len(records) + 1)).tolist())]
    if "chunk" in tasks and (pipeline.rules or "ner" in tasks):
        added["chunks"] = [
            [chunk.as_dict() | {"confidence": round(chunk.confidence, 4)} for chunk in each.chunks] for each in found
        ]
    if not tasks <= set(SPAN_TASKS) or (not added and found.categories is None):
        added["tokens"] = [[token.as_dict() for token in each.tokens] for each in found]
    if found.categories is not None:
        added["category"] = [category.label for category in found.categories]
        added["probability"] = [round(category.probability, 4) for category in found.categories]
    return replace(records, added=added)


def _span_rows(pipeline: Pipeline, records: Records) -> Records:
    rows, columns = _entities(pipeline.annotate_many(records.texts(), threads=1))
    for edge in ("start", "end") if records.starts else ():
        columns[edge] = [records.starts[row] + offset for row, offset in zip(rows, columns[edge], strict=True)]
    return replace(records.other_fields(rows), added=columns)


def _redacted(pipeline: Pipeline, records: Records) -> Records:
    for name in records.names:
        if name.replace(_PREFIX, "") in _QUOTING and any(map(_quotes_text, records.column(name))):
            raise TaggerError(
                f"{records.file}: the field {name} repeats words of the text, which would stay readable. "
                "Remove that field, or redact the records as they were before tagging."
            )
    for field in records.text_fields:
        records = records.with_strings(field, pipeline.annotate_many(records.strings(field), threads=1).redacted())
    return records


def _quotes_text(value: object) -> bool:
    """Whether it lists words, or objects with a text. A table's cell has them as JSON."""
    if isinstance(value, list):
        return any(isinstance(item, str) or (isinstance(item, dict) and "text" in item) for item in value)
    return isinstance(value, str) and (value.startswith('["') or '"text":' in value)


def _entities(found: Annotations) -> tuple[list[int], dict[str, list[Any]]]:
    columns = found.table()
    columns["confidence"] = np.round(np.array(columns["confidence"], np.float64), 4).tolist()
    return columns.pop("row"), columns


def _without_clashes(results: Iterable[Records]) -> Iterator[Records]:
    """A new field whose name the first records use already gets a prefix. A later clash is an error."""
    names: dict[str, str] = {}
    for records in results:
        taken = set(records.names)
        for name in records.added:
            if name not in names:
                names[name] = name
                while names[name] in taken:
                    names[name] = _PREFIX + names[name]
                if name in taken:
                    log.warning(f"{records.file}: the records have a field {name}, so the new one is {names[name]}.")
            elif names[name] in taken:
                line = records.line_with(names[name])
                raise TaggerError(
                    f"{records.file}:{line}: this record has a field {names[name]}, which would be overwritten. "
                    "Rename it, or give the first record that field too."
                )
        yield replace(records, added={names[name]: values for name, values in records.added.items()})
