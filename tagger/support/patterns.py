"""Regular expressions from users and model files, with bounds on the time and memory that they take."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from itertools import chain
from time import monotonic, thread_time
from typing import Any

import numpy as np

from tagger.support.arrays import Offsets, offsets_of
from tagger.support.errors import TaggerError

LONGEST_PATTERN = 10_000  # Characters.
LARGEST_PATTERN = 50_000  # Elements, once each repeat is written out as often as it must match.
SECONDS, SECONDS_PER_CHARACTER = 1.0, 10e-6  # Of processor time, for one call.
_LONG_TEXT = 500  # Characters. In a shorter one, to try every start costs little.
_OPENING_RUN = re.compile(
    r"(\(\?[aims]+\))?((?:\((?:\?:|\?P<\w+>)?)*(\\[sSwWdD]|\.|\\p\{\w+\}|\[(?:\\.|[^][\\])+\])[+*].*)", re.DOTALL
)
_LOOKS_BACK = re.compile(r"\\[1-9gGK]|\(\*|\(\?(?![:=!<]|P<)")  # Or may, by a verb or a flag.


@dataclass(frozen=True)
class Pattern:
    """A checked regular expression, in Python's syntax, with Unicode classes such as `\\p{Lu}`."""

    source: str

    def __post_init__(self) -> None:
        if not isinstance(self.source, str):
            raise TaggerError(f"a pattern must be a string, not {self.source!r:.60}")
        _compiled(self.source)

    def find(self, texts: Sequence[str]) -> tuple[Offsets, Offsets, Offsets]:
        """Every match that is not empty, in order: the number of its text, and its start and end in that text."""
        found = self._run("finditer", texts)
        bounds = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.int64).reshape(-1, 2)
        rows = np.repeat(np.arange(len(found)), np.diff(offsets_of(map(len, found))))
        kept = np.lexsort((bounds[:, 0], rows))  # The flag (?r) searches backwards.
        kept = kept[bounds[kept, 0] < bounds[kept, 1]]
        return rows[kept], bounds[kept, 0], bounds[kept, 1]

    def fullmatch(self, texts: Sequence[str]) -> list[bool]:
        """For each text, whether the whole of it matches."""
        return list(map(bool, self._run("fullmatch", texts)))

    def _run(self, method: str, texts: Sequence[str]) -> list[Any]:
        call, size = getattr(_compiled(self.source), method), sum(map(len, texts)) + len(texts)
        on_long = _from_runs(self.source).finditer if method == "finditer" else call
        timeout = allowed = SECONDS + SECONDS_PER_CHARACTER * size
        wall_deadline, deadline = monotonic() + allowed, thread_time() + allowed
        results: list[Any] = []
        while len(results) < len(texts):
            try:
                text = texts[len(results)]
                found = (call if len(text) < _LONG_TEXT else on_long)(
                    text, None, None, timeout=timeout, concurrent=False
                )
                results.append([match.span() for match in found] if method == "finditer" else found is not None)
            except TimeoutError:
                timeout *= 2  # It counts the time of all threads, so others may have used it up.
                wall_deadline, deadline = 0, deadline - allowed / 4
            except MemoryError:
                raise _refusal(self.source, "takes too much memory on this text. Simplify it.") from None
            if monotonic() > wall_deadline and thread_time() > deadline:  # The first clock is far quicker to read.
                remedy = r"Bound its repeats, as in \S{1,64} for \S+, and avoid nested ones and overlapping choices."
                raise _refusal(self.source, f"took over {allowed:.0f} s on {size:,} characters. {remedy}")
        return results


@lru_cache(maxsize=256)
def _compiled(source: str) -> Any:
    import regex

    if len(source) > LONGEST_PATTERN:
        raise _refusal(source, f"is longer than {LONGEST_PATTERN:,} characters. For many words, use a list of phrases.")
    try:
        if _size(_parsed(source)) > LARGEST_PATTERN:
            raise _refusal(source, "repeats too much, or calls itself. Lower its counts, or use + for them.")
        return regex.compile(source, cache_pattern=False)
    except TaggerError:
        raise
    except (regex.error, LookupError, OverflowError, RuntimeError, ValueError) as error:
        raise _refusal(source, f"is not a regular expression: {error}") from None


@lru_cache(maxsize=256)
def _from_runs(source: str) -> Any:
    """If `\\S+@` fails at the start of a word it fails all through it, so a search need not try again in there."""
    import regex

    if not (parts := _OPENING_RUN.fullmatch(source)) or _LOOKS_BACK.search(parts[2]):
        return _compiled(source)
    node = _parsed(source)
    while type(node).__name__ in ("Sequence", "Group"):
        node = next(iter(_children(node)))
    if type(node).__name__ != "GreedyRepeat" or type(node.subpattern).__name__ in ("Sequence", "Group", "Branch"):
        return _compiled(source)
    return regex.compile(rf"{parts[1] or ''}(?:\G|(?<!{parts[3]})){parts[2]}", cache_pattern=False)


def _parsed(source: str) -> Any:
    """The tree that `regex` would compile. Only its own parser, which is private, is sure to read a pattern alike."""
    core, flags = import_module("regex._regex_core"), 0
    while True:
        text = core.Source(source)
        info = core.Info(flags, text.char_type, {})
        info.guess_encoding, text.ignore_space = core.UNICODE, bool(flags & core.VERBOSE)
        try:
            return core._parse_pattern(text, info)
        except core._UnscopedFlagSet:
            flags = info.global_flags


def _size(node: Any) -> int:
    """Compiling writes out a repeat's least count, so that `(a{999}){999}` would take a gigabyte."""
    if type(node).__name__ == "CallGroup":
        return LARGEST_PATTERN + 1
    size = 1 + sum(map(_size, _children(node)))
    return size * (int(getattr(node, "min_count", 0)) + 1)


def _children(node: Any) -> Iterable[Any]:
    single = (getattr(node, name) for name in ("subpattern", "yes_item", "no_item") if hasattr(node, name))
    return chain(single, getattr(node, "items", ()), getattr(node, "branches", ()))


def _refusal(source: str, problem: str) -> TaggerError:
    return TaggerError(f"the pattern '{source[:80]}{'…' * (len(source) > 80)}' {problem}")
