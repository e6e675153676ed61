"""Gives each document of a stream its category, in flat memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from tagger.corpora.detection import SUFFIXES, detect
from tagger.corpora.document_files import FORMATS, opennlp_lines
from tagger.corpora.inputs import files_at, folder_at
from tagger.corpora.records.batch import Records
from tagger.corpora.records.fields import FieldChoice
from tagger.corpora.registry import formats, refuse_options
from tagger.corpora.source import BOM, Location, Source
from tagger.streaming.records import pieces_of, record_formats, written
from tagger.support.errors import TaggerError
from tagger.support.ordering import results_in_order
from tagger.support.terminal import printable
from tagger.support.threads import default_threads
from tagger.tasks.documents.model import Categorizer

UNITS = ("lines", "text", "files")


def categorize_stream(
    model: Categorizer,
    locations: Iterable[Location],
    *,
    to: str | None = None,
    threads: int | None = None,
    **reading: Any,
) -> Iterator[bytes]:
    """A result for each line, paragraph (`format="text"`), record or file. A folder is its files."""
    batches = documents_in(locations, f"the task {model.task}", **reading)
    if to not in (None, *record_formats()):
        raise TaggerError(f"categories cannot be written as {to}. Choose --to from {', '.join(record_formats())}.")
    jobs = (partial(_categorized, model, records, to) for records in batches)
    results = results_in_order(jobs, threads or default_threads())
    return written(results, to) if to not in (None, "tsv") else _as_lines(results, to)


def documents_in(
    locations: Iterable[Location],
    purpose: str,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    text: str | None = None,
    **others: object,
) -> Iterator[Records]:
    """Some documents at a time. A whole file has its name in the field `file`."""
    refuse_options(others, purpose)
    if format not in (None, *UNITS, *FORMATS):
        raise TaggerError(f"documents have no format {format!r}. Choose from {', '.join(UNITS + FORMATS)}.")
    wanted = FieldChoice(text, columns)

    def batches_of(source: Source, unit: str | None) -> Iterator[Records]:
        if unit is None:
            source.wait_for(1)
            found = detect(source, "documents" if source.suffix in SUFFIXES or columns else "typed", None, wanted)
            unit = found.format if found.holds_texts else "opennlp" if source.suffix == ".opennlp" else "lines"
        if unit not in UNITS and (read_records := formats()[unit].read_records):
            return read_records(source, wanted)
        refuse_options({"columns": columns, "text": text}, unit)
        if unit == "files":
            return iter(
                [
                    Records(
                        source.name,
                        [1],
                        [{"file": source.name, "text": "".join(source.texts())}],
                        ["text"],
                        is_plain=True,
                    )
                ]
            )
        if unit == "opennlp":
            return iter([_plain(source.name, [text for _, text, _ in opennlp_lines(source)], unit)])
        return (_plain(source.name, pieces.texts(), unit) for pieces in pieces_of(source, unit, longest=None))

    return (
        records
        for each in locations
        for file in files_at(each, prose=not any(wanted))
        for records in batches_of(
            Source(file, encoding, at_once=True), format or ("files" if folder_at(each) and not any(wanted) else None)
        )
    )


def _plain(file: str, texts: list[str], unit: str) -> Records:
    """An empty line is a document, so that lines in and out stay in step."""
    rows = [{"text": bare} for text in texts if (bare := text.removeprefix(BOM).strip()) or unit == "lines"]
    return Records(file, [1] * len(rows), rows, ["text"], is_plain=True)


def _categorized(model: Categorizer, records: Records, to: str | None) -> Records:
    table, names = model.probability_table(records.texts(), threads=1), model.linear.label_set.public
    added: dict[str, list[Any]] = {"label": names[table.argmax(axis=1)].tolist()}
    if to == "jsonl":
        ranked = zip(table.astype(np.float64).round(6), np.argsort(-table, kind="stable"), strict=True)
        added["probabilities"] = [dict(zip(names[at].tolist(), row[at].tolist(), strict=True)) for row, at in ranked]
    else:
        added["probability"] = table.max(axis=1).astype(np.float64).round(4).tolist()
    if not records.is_plain:
        return replace(records, added=added)
    rows = [{"file": row["file"]} if "file" in row else row for row in records.rows]
    if to in ("csv", "parquet"):
        added["document"] = [printable(" ".join(text.split())) for row in rows for text in row.values()]
        rows = [{}] * len(rows)
    return replace(records, rows=rows, added=added)


def _as_lines(results: Iterator[Records], to: str | None) -> Iterator[bytes]:
    """A label, its probability and any file's name, between tabs. As `tsv`, records come back whole."""
    for records in results:
        if to and not records.is_plain:
            yield from written(chain([records], results), to)
            return
        ends = (f"\t{printable(row['file'])}" if "file" in row else "" for row in records.rows)
        found = zip(
            records.added["label"], records.added["probability"], ends if records.is_plain else repeat(""), strict=False
        )
        yield "".join([f"{label}\t{chance:.4f}{end}\n" for label, chance, end in found]).encode(errors="replace")
