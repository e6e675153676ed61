"""JSON objects from a file: one a line, or in an array. Each comes with its place, for messages."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

import orjson

from tagger.corpora import faults
from tagger.corpora.source import Source
from tagger.support.errors import TaggerError

T = TypeVar("T")

OPENING = re.compile(rb'\s*((```|//|#).*\n\s*)?(\[\s*)?\{\s*"[^"\n]*"\s*:')  # A stray first line is then a JSON error.
NOT_BETWEEN = re.compile(r"[^\s,\ufeff]")  # What cannot stand between two records.
NEXT_RECORD = re.compile(r"(?<=[^,:\[ \t]\n)(?=\{)")  # Not a value within an array or object.
KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}
SURROGATE = r"[\ud800-\udfff]"
LIKELY = 10  # JSON is unmistakable, so its formats outrank those of plain text.
HEAD_BYTES = 1 << 18

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode  # Dates and decimals become strings.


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
    """Each object of the file, with its place."""
    if not faults.is_collecting():
        for found in json_objects(source.name, source.texts()):
            yield from found.placed()
        return
    line = 1
    for part in NEXT_RECORD.split("".join(source.texts())):  # A broken one spoils only its part.
        with faults.skipping():
            for found in json_objects(source.name, [part], line):
                yield from found.placed()
        line += part.count("\n")


class Objects(NamedTuple):
    """The objects that one chunk of a file completes."""

    file: str
    lines: list[int]
    items: list[int]
    values: list[dict[str, Any]]
    spellings: list[str]  # The JSON of each, as the file has it.

    def placed(self) -> Iterator[tuple[Place, dict[str, Any]]]:
        return zip(map(Place, repeat(self.file), self.lines, self.items), self.values, strict=False)


def json_objects(file: str, chunks: Iterable[str], line: int = 1) -> Iterator[Objects]:
    """The objects in text that arrives in chunks, cut anywhere. Only an unfinished object is held."""
    decode, text, retry_at, in_array, item = json.JSONDecoder().raw_decode, "", 0, False, 0
    for chunk in chain(chunks, [None]):
        text += chunk or ""
        if chunk is not None and len(text) < retry_at:
            continue
        found, at, counted_to = Objects(file, [], [], [], []), 0, 0
        while opening := NOT_BETWEEN.search(text, at):
            start = opening.start()
            if text[start] == ("]" if in_array else "["):
                at, in_array = start + 1, not in_array
                continue
            line += text.count("\n", counted_to, start)
            at = counted_to = start
            try:
                value, at = decode(text, start)
            except (RecursionError, ValueError) as error:
                if chunk is not None and isinstance(error, json.JSONDecodeError) and text.find("\n", error.pos) < 0:
                    break  # The chunk may have cut it short.
                yield found
                raise not_json(Place(file, line, (item + 1) * in_array), error, text, start) from None
            item += 1
            if type(value) is not dict:
                yield found
                Place(file, line, item * in_array).expect(value, dict, "the record")
            found.lines.append(line)
            found.items.append(item * in_array)
            found.values.append(value)
            found.spellings.append(text[start:at])
        line, text = line + text.count("\n", counted_to, at), text[at:]
        retry_at = 2 * len(text) if len(text) > HEAD_BYTES else 0  # Doubling keeps the time linear.
        yield found
    if in_array:
        line += text.count("\n")
        raise TaggerError(f"{file}:{line}: the JSON array has no closing ], so it is cut short. Export it again.")


def not_json(place: Place, error: Exception, text: str, start: int) -> TaggerError:
    if not isinstance(error, json.JSONDecodeError):
        return TaggerError(f"{place}: the JSON is nested too deeply, or a number is too long. Correct it.")
    line = place.line + text.count("\n", start, error.pos)
    return TaggerError(
        f"{place}: this record is not valid JSON: {error.msg.removesuffix(' at')} at line {line}, "
        f"column {error.colno}. Correct it, or export the file again."
    )


def json_of(value: object) -> str:
    return _on_one_line(_encode(value))


def compact_json(value: object) -> str:
    """Spell a value as JSON without spaces, several times as quickly as `json_of`."""
    try:
        return _on_one_line(orjson.dumps(value, str).decode())
    except TypeError:  # It refuses half an emoji and numbers of over 64 bits, which a user's record may hold.
        return json_of(value)


def _on_one_line(text: str) -> str:
    """Many readers of JSON Lines take three more characters for line ends."""
    if text.isascii():
        return text
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def line_of(record: object) -> str:
    return json_of(record) + "\n"
