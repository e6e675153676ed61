"""A run of the user's records, each with a text among its fields. Tagging adds fields, and changes none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from typing import Any, NamedTuple, Self

from tagger.support.errors import TaggerError

MOST_COLUMNS = 10_000


class Dialect(NamedTuple):
    """How the table that the records came from is laid out."""

    delimiter: str
    titles: Sequence[str]  # Empty without a header.


@dataclass(frozen=True)
class Records:
    file: str
    lines: Sequence[int]
    rows: Sequence[Mapping[str, Any]]
    text_fields: Sequence[str]  # Several make one text, with a line for each. `a.b` is the field b inside a.
    label_field: str | None = None
    dialect: Dialect | None = None  # None for JSON and Parquet.
    spellings: Sequence[str] | None = None  # Each record as its file has it, for an output in the same format.
    is_plain: bool = False  # Whether they are a plain file or its parts, and so have no fields of the user's.
    starts: Sequence[int] = ()  # Where each part of a plain file starts in it.
    header: Sequence[str] = ()  # The fields of a table, which it has even without a record.
    added: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # New fields, with a value for each record.

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        """The fields that any of the records has."""
        return list(self.header or dict.fromkeys(chain.from_iterable(self.rows)))

    def line_with(self, name: str) -> int:
        """The line of the first record that has this field."""
        return next((line for line, row in zip(self.lines, self.rows, strict=True) if name in row), 1)

    def column(self, name: str) -> list[Any]:
        """A field's value in each record, or None."""
        return [row.get(name) for row in self.rows]

    def columns(self, names: Sequence[str]) -> list[Sequence[Any]]:
        """The values of these fields, for a table that has no other columns."""
        if len(names) > MOST_COLUMNS:
            raise TaggerError(f"{self.file}: a table has at most {MOST_COLUMNS:,} columns. Choose --to jsonl.")
        for name in set(self.names).difference(names):
            line = self.line_with(name)
            raise TaggerError(
                f"{self.file}:{line}: the records before this one had no field {name!r}, so the table has no column "
                "for it. Choose --to jsonl, or give the first record every field."
            )
        return [self.added[name] if name in self.added else self.column(name) for name in names]

    def texts(self) -> list[str]:
        """The text of each record. A null is empty."""
        parts = list(map(self.strings, self.text_fields))
        return parts[0] if len(parts) == 1 else list(map("\n".join, zip(*parts, strict=True)))

    def strings(self, path: str) -> list[str]:
        """The text in one field of each record."""
        name, *inner = self._steps(path)
        values = self.column(name)
        for step in inner:
            values = [value.get(step) if isinstance(value, dict) else None for value in values]
        if set(map(type, values)) <= {str}:
            return values
        return [self._as_text(value, path, line) for value, line in zip(values, self.lines, strict=True)]

    def with_strings(self, path: str, texts: Sequence[str]) -> Self:
        """The records with other texts in one field. Where a text is the same, the value stays."""
        steps, changes = self._steps(path), zip(self.rows, self.strings(path), texts, strict=True)
        rows = [row if new == old else _with_value(row, steps, new) for row, old, new in changes]
        return replace(self, rows=rows, spellings=None)

    def other_fields(self, numbers: Sequence[int]) -> "Records":
        """The records of these numbers, without their texts."""
        rows = [dict(self.rows[number]) for number in numbers]
        for row, name in product(rows, self.text_fields):
            row.pop(name, None)
        header = [name for name in self.names if name not in self.text_fields]
        dialect, lines = self.dialect and self.dialect._replace(titles=header), [self.lines[at] for at in numbers]
        return Records(self.file, lines, rows, (), dialect=dialect, header=header)

    def _steps(self, path: str) -> list[str]:
        return [path] if "." not in path or path in self.names else path.split(".")

    def _as_text(self, value: object, path: str, line: int) -> str:
        if isinstance(value, str) or type(value) is int:
            return str(value)
        if value is None or isinstance(value, float):
            return "" if value is None or value != value else str(value)  # pandas writes NaN for a missing text.
        remedy = (
            'In pandas, write it with orient="records".' if isinstance(value, dict) else "Name another with --text."
        )
        raise TaggerError(f"{self.file}:{line}: the field {path} holds {value!r:.60}, which is not a text. {remedy}")


def _with_value(row: Mapping[str, Any], steps: Sequence[str], value: str) -> dict[str, Any]:
    return {**row, steps[0]: _with_value(row[steps[0]], steps[1:], value) if steps[1:] else value}
