"""The generator that looks for the phrases of typed lists."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from tagger.features.characters import kind, lower
from tagger.features.registry import generator
from tagger.features.templates import MOST_LISTS, Attribute, Matches, Spelling, Template
from tagger.features.wordlist import pack_words
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError

__all__ = ["Gazetteer"]

_NEIGHBOURS = {"": 0, "p1": -1, "p2": -2, "n1": 1, "n2": 2}
_SHAPE = Attribute(Spelling(kind, collapse=True))
_PLAIN_MARKS = dict(zip("’‘ʼ“”‐‑–", "'''\"\"---", strict=True))
_NEGATION = re.compile("(?<=[a-z])(?=n['’]t)", re.IGNORECASE)


@generator("tagger.gazetteer")
class Gazetteer:
    """For each type, a token's place in the leftmost, longest matches of its phrases: g=B-city, p1g=S-name.

    Make one with `Gazetteer.of` or `read_gazetteer`.
    """

    types: tuple[str, ...]
    sizes: tuple[int, ...]  # How many of the phrases, in order, each type has.
    phrases: Array
    caseless: bool = False

    @classmethod
    def of(cls, lists: Mapping[str, Iterable[str]], caseless: bool = False) -> "Gazetteer":
        """Make a gazetteer from each type's phrases.

        Args:
            lists: The phrases of each type, written as in running text.
            caseless: Whether they match without regard to case. By default False.
        """
        spelled = [_spellings(name, phrases, caseless) for name, phrases in lists.items()]
        packed = np.concatenate([pack_words(phrases) for phrases in spelled or [[]]])
        made = cls(tuple(lists), tuple(map(len, spelled)), packed, caseless)
        _ = made._matches
        return made

    def templates(self) -> Iterator[Template]:
        mark = Attribute(self._marks, self._matches)
        for name, offset in _NEIGHBOURS.items():
            yield Template(f"{name}g=", mark.at(offset))
            if abs(offset) <= 1:
                yield Template(f"{name}g,sh=", mark.at(offset), ",", _SHAPE.at(0))

    def _marks(self, found: str) -> list[str]:
        return [f"{place}-{self.types[number]}" for number, place in Matches.places(found)]

    @cached_property
    def _matches(self) -> Matches:
        if not 0 < len(self.types) <= MOST_LISTS:
            raise TaggerError(
                f"a gazetteer takes 1 to {MOST_LISTS} types, not {len(self.types):,}. Give lists of one kind one type."
            )
        if len(self.sizes) != len(self.types):
            raise TaggerError("a gazetteer needs one size for each type. Make it with read_gazetteer.")
        return Matches(self.phrases, self.sizes, _folded if self.caseless else _plain, _needs_space)


def _spellings(name: str, given: Iterable[str], caseless: bool) -> list[str]:
    """The phrases composed, as tokens are. Only treebanks cut between letters, in do|n't: that is listed both ways."""
    try:
        phrases = [unicodedata.normalize("NFC", phrase) for phrase in given]
    except TypeError:
        phrases = None
    if phrases is None or isinstance(given, str) or not isinstance(name, str):
        raise TaggerError(f'gazetteer type {name!r}: expected a name and its phrases, as in {{"city": ["New York"]}}')
    if caseless:  # Matching folds each character to one, but ß has two capitals.
        phrases += [phrase.replace("ß", "ss") for phrase in phrases if "ß" in phrase]
    quoted = (phrase for phrase in phrases if "'" in phrase or "’" in phrase)
    return phrases + [_NEGATION.sub(" ", phrase) for phrase in quoted if _NEGATION.search(phrase)]


def _plain(character: str) -> str | None:
    is_gap = character.isspace() or character in "\u200b\ufeff"
    return None if is_gap else _PLAIN_MARKS.get(character, character)


def _folded(character: str) -> str | None:
    folded = character.casefold().replace("ı", "i")  # In capitals, Turkish ı and English i are alike.
    return _plain(folded if len(folded) == 1 else lower(character))


def _needs_space(character: str) -> str | None:
    """The character if a space beside it matters to a match, so that "to go" is not Togo; else None.

    Scripts without case are often cut into tokens where their writers put no space.
    """
    return character if character.isupper() or character.islower() or character.isdigit() else None
