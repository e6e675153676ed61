"""How a reader reports faults. The first one stops it, except under `collecting`, where it skips them and goes on."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol

from tagger.corpora.column import Column
from tagger.support.errors import TaggerError, log

ERRORS, REMARKS, ILLEGAL = "errors", "remarks", "illegal_sequences"


class Located(Protocol):
    """Tokens that can say where each of them came from."""

    @property
    def place(self) -> Callable[[int], str]: ...


@dataclass
class Findings:
    """The first `limit` messages of one kind, and how many there are in all."""

    limit: int
    messages: list[str] = field(default_factory=list)
    count: int = 0

    def add(self, items: Collection[Any], describe: Callable[[Any], str]) -> None:
        """Count the items, and describe those that fit under the limit."""
        self.messages += map(describe, islice(items, self.limit - len(self.messages)))
        self.count += len(items)


_found: ContextVar[dict[str, Findings] | None] = ContextVar("found", default=None)


def is_collecting() -> bool:
    return _found.get() is not None


def report(items: Collection[Any], describe: Callable[[Any], str], kind: str = ERRORS) -> None:
    """Raise for the first item, if there is one. If this returns, the caller leaves the items out."""
    if (found := _found.get()) is not None:
        found[kind].add(items, describe)
    elif len(items):
        raise TaggerError(describe(next(iter(items))))


def skipping() -> AbstractContextManager[None]:
    """Report an error that the block raises as `report` does, so that a check goes on to the next record."""
    return _reporting() if is_collecting() else nullcontext()


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except TaggerError as error:
        report([error], str)


@contextmanager
def collecting(limit: int) -> Iterator[dict[str, Findings]]:
    """Gather faults by kind, and the notices that would have been logged."""
    found: dict[str, Findings] = defaultdict(lambda: Findings(limit))

    def passes(record: logging.LogRecord) -> bool:
        if is_ours := record.levelno == logging.WARNING and _found.get() is found:
            found[REMARKS].add([record], logging.LogRecord.getMessage)
        return not is_ours

    before = _found.set(found)
    log.addFilter(passes)
    try:
        yield found
    finally:
        log.removeFilter(passes)
        _found.reset(before)


def refuse(tokens: Located, column: Column, pattern: str, format: str) -> None:
    """Raise for the first value that matches `pattern`, since `format` could not give it back."""
    if (token := column.first(re.compile(pattern).search)) is not None:
        raise TaggerError(
            f"{tokens.place(token)}: {column[token]!r:.80} could not be read back from the {format} format. "
            "Change it, or choose another format."
        )
