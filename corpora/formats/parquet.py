"""Parquet files of records. The user's columns keep their types, since they never leave Arrow's arrays."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, Self, overload

from tagger.corpora.corpus import Corpus
from tagger.corpora.fields import without
from tagger.corpora.formats import doccano, jsonl
from tagger.corpora.records.batch import Records
from tagger.corpora.records.fields import FieldChoice
from tagger.corpora.records.objects import Place
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import CHUNK_BYTES, PARQUET, Source
from tagger.corpora.tables.headings import HEAD_ROWS
from tagger.corpora.writers.passage import Passage
from tagger.support.errors import TaggerError, needing

MOST_ROWS = 1 << 14  # In a batch.
ROW_GROUP_BYTES = 1 << 24


class ArrowRows(Sequence[Mapping[str, Any]]):
    """A table's rows, which become Python values only for an output of another format."""

    def __init__(self, table: Any) -> None:
        self.table = table

    @cached_property
    def _values(self) -> list[Mapping[str, Any]]:
        return list(self.table.to_pylist())

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        return iter(self._values)

    @overload
    def __getitem__(self, which: int) -> Mapping[str, Any]: ...
    @overload
    def __getitem__(self, which: slice) -> Sequence[Mapping[str, Any]]: ...
    def __getitem__(self, which: int | slice) -> Mapping[str, Any] | Sequence[Mapping[str, Any]]:
        return self._values[which]


@dataclass(frozen=True)
class ArrowRecords(Records):
    rows: ArrowRows

    @property
    def names(self) -> list[str]:
        return list(self.rows.table.column_names)

    def column(self, name: str) -> list[Any]:
        return list(self.rows.table[name].to_pylist()) if name in self.names else [None] * len(self)

    def with_strings(self, path: str, texts: Sequence[str]) -> Self:
        import pyarrow as pa

        table, name = self.rows.table, self._steps(path)[0]
        alone = Records(self.file, self.lines, table.select([name]).to_pylist(), self.text_fields)
        values = pa.array(alone.with_strings(path, texts).column(name), table.schema.field(name).type)
        return replace(self, rows=ArrowRows(table.set_column(self.names.index(name), table.field(name), values)))

    def other_fields(self, numbers: Sequence[int]) -> Self:
        import pyarrow as pa

        kept = self.rows.table.select([name for name in self.names if name not in self.text_fields])
        rows = kept.take(pa.array(numbers, pa.int64())).replace_schema_metadata()
        return replace(self, lines=[self.lines[at] for at in numbers], rows=ArrowRows(rows), text_fields=())


def likeness(source: Source) -> int:
    return 100 * (source.binary == PARQUET or source.suffix == ".parquet")


def tables(source: Source) -> Iterator[Any]:
    """The file as Arrow tables of about a chunk's size. An empty file gives one, which has its columns."""
    with needing("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq
    try:
        with source.seekable() as stream, pq.ParquetFile(stream, buffer_size=CHUNK_BYTES, pre_buffer=False) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            row_bytes = sum(group.total_byte_size for group in groups) // max(file.metadata.num_rows, 1) + 1
            for batch in file.iter_batches(min(CHUNK_BYTES // row_bytes + 1, MOST_ROWS), use_threads=False):
                batch.validate(full=True)  # Arrow takes damaged strings on trust.
                yield pa.Table.from_batches([batch]).replace_schema_metadata(file.schema_arrow.metadata)
            if not file.metadata.num_rows:
                yield file.schema_arrow.empty_table()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise TaggerError(f"{source.name}: not a whole Parquet file ({error}). Get it again.") from None


def read_records(source: Source, wanted: FieldChoice) -> Iterator[Records]:
    """Read the rows as records. In messages, a row's number stands for its line."""
    fields, done = None, 0
    for table in tables(source):
        if len(set(table.column_names)) < table.num_columns:
            raise TaggerError(f"{source.name}: two columns have the same name. Rename one.")
        fields = fields or wanted.fields(source.name, _sample(table.slice(0, HEAD_ROWS)))
        yield ArrowRecords(source.name, range(done + 1, done + len(table) + 1), ArrowRows(table), *fields)
        done += len(table)


def _sample(table: Any) -> dict[str, Sequence[Any]]:
    import pyarrow as pa

    flat = table.flatten()
    columns = zip(flat.column_names, flat.columns, strict=True)
    return {name: [] if pa.types.is_temporal(column.type) else column.to_pylist() for name, column in columns}


def write_records(batches: Iterable[Records]) -> Iterator[bytes]:
    """The first row group settles the columns and their types."""
    with needing("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq
    sink, writer = _Sink(), None
    try:
        for group in _row_groups(map(_table_of, batches)):
            table = pa.concat_tables(group, promote_options="permissive")
            writer = writer or pq.ParquetWriter(sink, table.schema)
            if not table.schema.equals(writer.schema):
                table = pa.concat_tables([writer.schema.empty_table(), table], promote_options="permissive")
            writer.write_table(table.cast(writer.schema))
            yield sink.taken()
        writer = writer or pq.ParquetWriter(sink, pa.schema([]))
    except (pa.ArrowException, OverflowError, ValueError) as error:
        raise TaggerError(
            f"Parquet needs the same fields and types in all records ({error!s:.200}). Choose --to jsonl."
        ) from None
    finally:
        if writer:
            writer.close()
    yield sink.taken()


def _table_of(records: Records) -> Any:
    import pyarrow as pa

    if isinstance(records, ArrowRecords):
        table = records.rows.table
    else:
        kind = pa.string() if records.dialect else None
        table = pa.table({name: pa.array(records.column(name), kind) for name in records.names})
    span = {"start": pa.int64(), "end": pa.int64(), "label": pa.string(), "text": pa.string()}
    span["confidence"] = pa.float64()
    kinds = span | dict.fromkeys(["spans", "chunks"], pa.list_(pa.struct(span)))  # No value may be there to show them.
    added = {name: pa.array(values, kinds.get(name.split("_")[-1])) for name, values in records.added.items()}
    own = dict(zip(table.column_names, table.columns, strict=True))
    fields = [*table.schema, *(pa.field(name, values.type) for name, values in added.items())]
    return pa.table(own | added, pa.schema(fields, table.schema.metadata))


def _row_groups(parts: Iterable[Any]) -> Iterator[list[Any]]:
    group, size = [], 0
    for part in parts:
        group.append(part)
        if (size := size + part.nbytes) >= ROW_GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


class _Sink(io.RawIOBase):
    """Hands on what Arrow writes, which needs no seeking."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def taken(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def has_only_tokens(source: Source) -> bool:
    names = next(tables(source)).column_names
    return "text" not in names and not {"tokens", "words"}.isdisjoint(names)


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    """Read the rows as JSON Lines records, with the label names that Hugging Face keeps in the schema."""
    parts = list(tables(source))
    values = (row for table in parts for row in table.to_pylist())
    rows = [(Place(source.name, number), _plain(row)) for number, row in enumerate(values, 1)]
    lists = {key: value[0] for _, row in rows for key, value in row.items() if isinstance(value, list) and value}
    has_tags = bool(options.label) or any(isinstance(lists.get(key), str | int) for key in jsonl.LABEL_KEYS)
    has_spans = any(key in parts[0].column_names for key in doccano.SPAN_KEYS)
    if options.text or not isinstance(lists.get("tokens", lists.get("words")), str) or (has_spans and not has_tags):
        if options.label:
            rows = [(place, {**without(row, [options.label]), "spans": row.get(options.label)}) for place, row in rows]
        return doccano.read_rows(source.name, rows, options)
    try:
        info = json.loads((parts[0].schema.metadata or {})[b"huggingface"])["info"]
    except (KeyError, TypeError, ValueError):
        info = None

    def names_of(key: str) -> list[str] | None:
        return jsonl.names_in(info, key, Place(source.name, 1)) or jsonl.names_beside(source, key)

    return jsonl.read_rows(source, rows, options, names_of)


def _plain(row: dict[str, Any]) -> dict[str, Any]:
    """Drop nulls, which stand for missing fields, and turn Hugging Face's list for each key into spans."""
    for key in doccano.SPAN_KEYS:
        if isinstance(spans := row.get(key), dict) and {type(each) for each in spans.values()} == {list}:
            row[key] = [dict(zip(spans, span, strict=True)) for span in zip_longest(*spans.values())]
    return {key: value for key, value in row.items() if value is not None}


def write(passages: Iterable[Passage]) -> Iterator[bytes]:
    """Write the records of the jsonl format as Parquet rows."""
    batches = ([json.loads(line) for line in jsonl.write(passage).splitlines()] for passage in passages)
    return write_records(Records("parquet", range(len(rows)), rows, ()) for rows in batches)


FORMAT = Format(
    "parquet",
    likeness,
    read,
    replace(jsonl.WRITER, name="parquet", write=write, is_serial=True),
    options=["label", "text"],
    suffixes=[".parquet"],
    read_records=read_records,
    write_records=write_records,
)
