"""Gives each document of a stream its category, in flat memory."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from os import PathLike
from typing import Any

import numpy as np

from tagger.categories.categorizer import Categorizer
from tagger.corpora.document_files import FORMATS, SUFFIXES, read_texts
from tagger.corpora.inputs import files_at, folder_at
from tagger.corpora.registry import refuse_options
from tagger.corpora.source import Location, Source, suffix_of
from tagger.errors import TaggerError
from tagger.streaming.ordering import results_in_order
from tagger.terminal import line_cell
from tagger.threads import default_threads

UNITS = ("lines", "text", "files")
_CSV_HEADER = b"label,probability,document\n"
_ENDS = {"lines": re.compile("\n"), "text": re.compile(r"\n[^\S\n]*\n")}


def categorize_stream(
    model: Categorizer,
    locations: Iterable[Location],
    *,
    to: str | None = None,
    threads: int | None = None,
    **reading: Any,
) -> Iterator[bytes]:
    """A line of output for each line, each paragraph (`format="text"`) or each file. A folder is its files."""
    parts = documents_in(locations, f"the task {model.task}", **reading)
    if to not in (None, *_WRITERS):
        raise TaggerError(f"categories cannot be written as {to}. Choose --to from {', '.join(_WRITERS)}.")
    jobs = (partial(_WRITERS[to or "tsv"], model, texts, file) for texts, file in parts)
    return chain([_CSV_HEADER] * (to == "csv"), results_in_order(jobs, threads or default_threads()))


def documents_in(
    locations: Iterable[Location],
    purpose: str,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    **others: object,
) -> Iterator[tuple[Sequence[str], str | None]]:
    """Some texts at a time. One that is a whole file comes alone, with the file's name."""
    refuse_options(others, purpose)
    if format not in (None, *UNITS, *FORMATS):
        raise TaggerError(f"documents have no format {format!r}. Choose from {', '.join(UNITS + FORMATS)}.")

    def parts_of(location: Location) -> Iterator[tuple[Sequence[str], str | None]]:
        unit = format or _unit_of(location)
        if unit in FORMATS or columns:
            yield read_texts(location, format, encoding, columns), None
            return
        for file in files_at(location):
            source = Source(file, encoding, at_once=True)
            if unit == "files":
                yield ["".join(source.texts())], source.name
            else:
                yield from ((texts, None) for texts in _documents(source.texts(), unit) if texts)

    return (part for each in locations for part in parts_of(each))


def _unit_of(location: Location) -> str:
    if folder_at(location):
        return "files"
    suffix = suffix_of(location) if isinstance(location, str | PathLike) else ""
    return (SUFFIXES | {".opennlp": "opennlp"}).get(suffix, "lines")


def _documents(chunks: Iterator[str], unit: str) -> Iterator[list[str]]:
    """Those that each chunk completes. An empty line is a document, so that lines in and out stay in step."""
    held: list[str] = []
    tail = ""  # The white space that ended the last chunk, which may yet become an empty line.
    for chunk in chunks:
        *done, rest = _ENDS[unit].split(tail + chunk)
        if done:
            done[0], held = "".join([*held, done[0]]), []
        kept = rest.rstrip()
        held.append(kept)
        tail = "\n" if "\n" in rest[len(kept) :] else " " * (kept != rest)
        yield done if unit == "lines" else [text for text in done if text.strip()]
    last = "".join(held)
    yield [last] if last or (tail and unit == "lines") else []


def _as_tsv(model: Categorizer, texts: Sequence[str], file: str | None) -> bytes:
    end = "\n" if file is None else f"\t{file}\n"
    return "".join([f"{label}\t{chance:.4f}{end}" for label, chance in _best(model, texts)]).encode(errors="replace")


def _as_csv(model: Categorizer, texts: Sequence[str], file: str | None) -> bytes:
    found = zip(_best(model, texts), texts, strict=True)
    rows = [f"{line_cell(label)},{chance:.4f},{line_cell(file or text)}\n" for (label, chance), text in found]
    return "".join(rows).encode(errors="replace")


def _best(model: Categorizer, texts: Sequence[str]) -> Iterator[tuple[str, float]]:
    table = model.probability_table(texts, threads=1)
    return zip(model.label_set.public[table.argmax(axis=1)].tolist(), table.max(axis=1).tolist(), strict=True)


def _as_jsonl(model: Categorizer, texts: Sequence[str], file: str | None) -> bytes:
    table, lines = model.probability_table(texts, threads=1), []
    for text, row, order in zip(texts, table.round(6), np.argsort(-table, kind="stable"), strict=True):
        chances = dict(zip(model.label_set.public[order].tolist(), row[order].tolist(), strict=True))
        record = {"text": text.strip()} if file is None else {"file": file}
        lines.append(json.dumps(record | {"label": next(iter(chances)), "probabilities": chances}, ensure_ascii=False))
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


_WRITERS = {"tsv": _as_tsv, "csv": _as_csv, "jsonl": _as_jsonl}
