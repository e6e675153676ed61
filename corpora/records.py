"""JSON objects from a file: one a line, or in an array. Each comes with its place, for messages."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from tagger.corpora import faults
from tagger.corpora.source import Source
from tagger.errors import TaggerError

T = TypeVar("T")

OPENING = re.compile(rb'\s*((```|//|#).*\n\s*)?(\[\s*)?\{\s*"[^"\n]*"\s*:')  # A stray first line is then a JSON error.
NOT_BETWEEN = re.compile(r"[^\s,\ufeff]")  # What cannot stand between two records.
NEXT_RECORD = re.compile(r"(?<=[^,:\[ \t]\n)(?=\{)")  # Not a value within an array or object.
KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}
SURROGATE = r"[\ud800-\udfff]"
LIKELY = 10  # JSON is unmistakable, so its formats outrank those of plain text.
HEAD_BYTES = 1 << 18


class Place(NamedTuple):
    file: str
    line: int
    item: int = 0  # Its number in an array, which may be all on one line.

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f", item {self.item}" if self.item else "")

    def expect(self, value: object, kind: type[T], what: str) -> T:
        if type(value) is not kind:
            found = "is missing" if value is None else f"is {KINDS.get(type(value), repr(value))}"
            raise TaggerError(f"{self}: {what} {found}, but must be {KINDS[kind]}. Correct it, or name the --format.")
        return value

    def each(self, values: object, kind: type[T], what: str) -> list[T]:
        items = self.expect(values, list, what)
        if not set(map(type, items)) <= {kind}:
            for item in items:
                self.expect(item, kind, f"an item of {what}")
        return items


def shows(source: Source, *patterns: bytes) -> bool:
    """Whether the source is JSON, with all of these near its start."""
    return bool(OPENING.match(source.head)) and all(re.search(p, source.head[:HEAD_BYTES]) for p in patterns)


def records(source: Source) -> Iterator[tuple[Place, dict[str, Any]]]:
    text = b"".join(block.data for block in source.blocks()).decode()
    line = 1
    for part in NEXT_RECORD.split(text) if faults.is_collecting() else [text]:  # A broken one spoils only its part.
        with faults.skipping():
            yield from records_in(part, source, line)
        line += part.count("\n")


def records_in(text: str, source: Source, first_line: int) -> Iterator[tuple[Place, dict[str, Any]]]:
    decode, at, in_array = json.JSONDecoder().raw_decode, 0, False
    line, counted_to, item = first_line, 0, 0
    while opening := NOT_BETWEEN.search(text, at):
        at = opening.start()
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        line += text.count("\n", counted_to, at)
        counted_to, item = at, item + 1
        place = Place(source.name, line, item * in_array)
        try:
            record, at = decode(text, at)
        except json.JSONDecodeError as error:
            raise TaggerError(
                f"{place}: this record is not valid JSON: {error.msg.removesuffix(' at')} at line "
                f"{first_line - 1 + error.lineno}, column {error.colno}. Correct it, or export the file again."
            ) from None
        except (RecursionError, ValueError):
            raise TaggerError(f"{place}: the JSON is nested too deeply, or a number is too long. Correct it.") from None
        yield place, place.expect(record, dict, "the record")
    if in_array:
        raise TaggerError(
            f"{source.name}:{line}: the JSON array has no closing ], so it is cut short. Export it again."
        )


def line_of(record: object) -> str:
    # Many readers of JSON Lines take these three for line ends.
    text = json.dumps(record, ensure_ascii=False)
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"
