"""Text that no model was trained on, cut by a plain rule so that every tagger gets the same tokens."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tools.benchmark.bench import Bench

_TOKEN = re.compile(r"\w+(?:[-'.,]\w+)*|\S")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"])")


@cache
def raw_file(bench: Bench) -> Path:
    """All of the text, a paragraph or a sentence to a line."""
    path = bench.scratch / "unlabelled.txt"
    path.write_bytes(b"".join(part.read_bytes() for part in sorted((bench.data / "unlabelled").glob("*.txt"))))
    return path


@cache
def tokens_file(bench: Bench, limit: int | None = None) -> Path:
    """One tokenised sentence a line: all of the text, or up to the sentence that reaches `limit` tokens."""
    path = bench.scratch / f"unlabelled-{limit or 'all'}.tokens"
    with path.open("w", encoding="utf-8") as file:
        written = 0
        for tokens in tokenised(raw_file(bench)):
            print(*tokens, file=file)
            written += len(tokens)
            if limit and written >= limit:
                break
    return path


def sentences(bench: Bench, tokens: int) -> list[list[str]]:
    """New strings on each call, as in real use: Python has not hashed them yet."""
    with tokens_file(bench, tokens).open(encoding="utf-8") as file:
        return [line.split() for line in file]


def tokenised(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as file:
        for line in file:
            yield from filter(None, map(_TOKEN.findall, _SENTENCE_END.split(line)))
