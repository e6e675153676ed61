"""What a generator lowers itself to: templates, each joining literal text with attributes of nearby tokens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeAlias

import numpy as np

from tagger.features.wordlist import packed_text
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.support.patterns import Pattern

WORD = "word"
OUTCOME = "outcome"
MOST_WINDOWS = 32
MOST_CODES = 64
MOST_LISTS = 255

Values: TypeAlias = str | Iterable[str] | None  # One value, several, or none.
CharacterMap: TypeAlias = Callable[[str], str | None]


@dataclass(frozen=True)
class Spelling:
    """A function of a word that is simple enough to run in compiled code. The default is the word itself."""

    rewrite: CharacterMap | None = None  # Replaces each character by one other.
    first: int | None = None  # Keep this many characters from the start; a shorter word has no value.
    last: int | None = None  # Likewise from the end.
    window: int | None = None  # One value for each run of this many characters, up to MOST_WINDOWS of them.
    collapse: bool = False  # Keep one character of each run.
    initial: CharacterMap | None = None  # The word has no value if this maps its first character to None.
    utf16: bool = False  # `first` and `last` count as Java does. Not with the other settings.


@dataclass(frozen=True, eq=False)
class Listed:
    """A function of a word that a table gives: the symbols in the row of the first of its `spellings` to be listed."""

    spellings: tuple[Spelling, ...]
    words: Array  # From `pack_words`.
    rows: Array  # [words]
    codes: Array  # [rows, any]: one more than the number of a symbol, or 0 for none.
    symbols: tuple[str, ...]

    def __post_init__(self) -> None:
        rows, codes = self.rows, self.codes
        is_shaped = rows.shape == (packed_text(self.words).count("\0"),) and codes.ndim == 2 and codes.size
        is_typed = is_shaped and rows.dtype == "uint32" and codes.dtype == "uint16" and codes.shape[1] <= MOST_CODES
        if not (is_typed and rows.max(initial=0) < len(codes) and codes.max() <= len(self.symbols)):
            raise TaggerError("a table of word classes is damaged. Train or copy the model again.")


@dataclass(frozen=True)
class Matching:
    """A function of a word: `value` if the pattern matches all of it. The engine asks for many words at once."""

    pattern: Pattern
    value: str

    def __call__(self, word: str) -> str | None:
        return self.of_each([word])[0]

    def of_each(self, words: Sequence[str]) -> list[str | None]:
        """The words share one allowance of time."""
        return [self.value if matches else None for matches in self.pattern.fullmatch(words)]


@dataclass(frozen=True)
class Derived:
    """A column computed for a whole sentence: `function(tokens, *inputs)` gives one string per token."""

    function: Callable[..., Iterable[str]]
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Matches:
    """A column of each token's places in the leftmost, longest matches of some lists, each list on its own.

    Whole tokens match a phrase if both spell the same. A gap, as between tokens, counts only between two characters
    that need a space.
    """

    phrases: Array  # From `pack_words`, list after list.
    sizes: tuple[int, ...]
    rewrite: CharacterMap  # None for a gap.
    needs_space: CharacterMap  # None if it does not.

    def __post_init__(self) -> None:
        packed_text(self.phrases)  # It refuses what is not text.
        is_whole = len(self.phrases) - np.count_nonzero(self.phrases) == sum(self.sizes)
        if not is_whole or min(self.sizes, default=-1) < 0 or len(self.sizes) > MOST_LISTS:
            raise TaggerError("a list of phrases is damaged. Train or copy the model again.")

    @staticmethod
    def places(found: str) -> list[tuple[int, str]]:
        """Decode a string of this column into each list's number and the token's place in it: S, E, B or I."""
        return [(code // 4, "SEBI"[code % 4]) for code in map(ord, found)]


@dataclass(frozen=True)
class Attribute:
    """A function of one column's string. The engine calls it once per distinct string, so it must be pure."""

    function: Spelling | Listed | Callable[[str], Values] = Spelling()
    column: str | Derived | Matches = WORD

    def at(self, offset: int, before: str | None = None, after: str | None = None) -> "Slot":
        return Slot(self, offset, before, after)


@dataclass(frozen=True)
class Link:
    """Leads from a token to one in another sentence of its document whose `match` equals this token's `key`."""

    direction: Literal["previous", "next", "first"]
    key: Attribute
    match: Attribute
    mid_sentence: bool = False  # Pass over tokens that open a sentence.


@dataclass(frozen=True)
class Slot:
    """An attribute read `offset` tokens away; or from there through `link`, and `link_offset` tokens further."""

    attribute: Attribute
    offset: int
    before: str | None = None  # The value off the sentence's start. None: the template gives no feature.
    after: str | None = None  # The same off its end.
    link: Link | None = None
    link_offset: int = 0
    unlinked: str | None = None  # The same where the link leads nowhere.
    stale: bool = False  # For an outcome: every hypothesis in the beam reads the best one's, as in OpenNLP's cache.

    @property
    def is_plain(self) -> bool:
        """Whether this reads a token of its own sentence, and has no value off it."""
        return self.link is None and self.before is None and self.after is None

    @property
    def is_history(self) -> bool:
        """Whether this reads an outcome of the sentence being decoded."""
        return self.attribute.column == OUTCOME and self.link is None


@dataclass(frozen=True, init=False)
class Template:
    """Gives a token one feature string for each choice of its slots' values: none if a slot has none."""

    parts: tuple[str | Slot, ...]

    def __init__(self, *parts: str | Slot) -> None:
        object.__setattr__(self, "parts", parts)
        if any(slot.is_history and slot.offset >= 0 for slot in self.slots):
            raise TaggerError("outcome history can only look back: a window may not move it onto this or a later token")

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]

    def with_slots(self, change: Callable[[Slot], Slot]) -> "Template":
        return Template(*(change(part) if isinstance(part, Slot) else part for part in self.parts))

    def shifted(self, distance: int) -> "Template":
        return self.with_slots(lambda slot: replace(slot, offset=slot.offset + distance))

    def anchored(self) -> "Template":
        """The same template, but one that gives nothing once it is shifted off the sentence."""
        if any(slot.offset == 0 and slot.is_plain for slot in self.slots):
            return self
        return Template(*self.parts, PRESENT.at(0))


class Generator(Protocol):
    def templates(self) -> Iterator[Template]: ...


def _nothing(character: str) -> None:
    return None


RAW = Attribute()
PRESENT = Attribute(Spelling(first=0))  # Empty text for any token: it only asks that the token exist.
ABSENT = Attribute(Spelling(initial=_nothing))  # No value for any token: only a slot's edge values show.
