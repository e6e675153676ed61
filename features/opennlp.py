"""The fixed features of some OpenNLP components, and quirks that only its own models get."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from tagger.features.characters import lowered
from tagger.features.combinators import Features
from tagger.features.outcomes import LABEL
from tagger.features.registry import generator
from tagger.features.templates import PRESENT, RAW, Attribute, Generator, Slot, Template
from tagger.features.token_class import token_class
from tagger.features.token_pattern import ALPHABETIC_PIECES, PIECES
from tagger.features.utf16 import affix
from tagger.features.words import CLASS

__all__ = ["ChunkerContext"]

_TAG = Attribute(column="pos")
_FLAGS = {"h": re.compile("-").search, "c": re.compile("[A-Z]").search, "d": re.compile("[0-9]").search}


@generator("chunker-context")
class ChunkerContext:
    """OpenNLP's 41 features of words, POS tags and two earlier labels: w_1=dogw0=barks, p_1=B-NPt0=VBZ.

    It is not for a CRF.

    Args:
        p_2: How the label two tokens back is introduced: "p_2=", the default, or "p_2" as before OpenNLP 2.1.1.
    """

    p_2: str = "p_2="

    def templates(self) -> Iterator[Template]:
        words = _runs("w", RAW, 1) + _runs("w", RAW, 2)[1:3]
        tags = [run for size in (1, 2, 3) for run in _runs("t", _TAG, size)]
        p_1 = ("p_1=", LABEL.at(-1, before="bos"))
        p_2 = (self.p_2, LABEL.at(-2, before="p_2=bos".removeprefix(self.p_2)))
        for parts in (*words, *tags, p_2, p_1, p_2 + p_1, *(p_1 + run for run in tags + words)):
            yield Template(*parts)


def _runs(letter: str, attribute: Attribute, size: int) -> list[tuple[str | Slot, ...]]:
    """Each run of `size` neighbours among the five tokens around this one."""
    atoms = [(f"{letter}{offset}=".replace("-", "_"), attribute.at(offset, "bos", "eos")) for offset in range(-2, 3)]
    return [tuple(part for atom in atoms[first : first + size] for part in atom) for first in range(6 - size)]


@generator("tagger.parser-chunker-context")
class ParserChunkerContext:
    """The 19 features of the chunker inside OpenNLP's parser: -1*=DT|S-NP,0=dog|NN. Not for a CRF."""

    def templates(self) -> Iterator[Template]:
        yield Template("default")
        for offset in range(-2, 3):
            yield from (Template(*parts) for parts in _with_and_without_word(offset))
        for offset in (-1, 0):
            for right, left in product(_with_and_without_word(offset + 1), _with_and_without_word(offset)):
                yield Template(*left, ",", *right)


def _with_and_without_word(offset: int) -> list[tuple[str | Slot, ...]]:
    tag = (_TAG.at(offset, "eos", "eos"), *(("|", LABEL.at(offset, before="eos")) if offset < 0 else ()))
    return [(f"{offset}=", RAW.at(offset, "eos", "eos"), "|", *tag), (f"{offset}*=", *tag)]


@generator("old-pos-context")
class OldPosContext:
    """The POS features of OpenNLP before 1.8. `common` words get none of their spelling. Not for a CRF."""

    common: frozenset[str] = frozenset()
    case_sensitive: bool = True

    def templates(self) -> Iterator[Template]:
        yield Template("default")
        yield Template("w=", RAW.at(0))
        if_rare = [Attribute(self.if_rare).at(0)] * bool(self.common)
        for size in range(1, 5):
            yield Template("suf=", Attribute(partial(_affix_or_all, None, size)).at(0), *if_rare)
        for size in range(1, 5):
            yield Template("pre=", Attribute(partial(_affix_or_all, size, None)).at(0), *if_rare)
        yield Template(Attribute(_flags).at(0), *if_rare)
        yield Template("p=", RAW.at(-1, before="*SB*"))
        yield Template("t=", LABEL.at(-1))
        yield Template("pp=", RAW.at(-2, before="*SB*"), PRESENT.at(-1))
        yield Template("t2=", LABEL.at(-2), ",", LABEL.at(-1))
        yield Template("n=", RAW.at(1, after="*SE*"))
        yield Template("nn=", RAW.at(2, after="*SE*"), PRESENT.at(1))

    def if_rare(self, word: str) -> str | None:
        return None if (word if self.case_sensitive else lowered(word)) in self.common else ""


@generator("lemmatizer-context")
class LemmatizerContext:
    """The features of OpenNLP's lemmatizer: the word, its affixes and tag, and the edit script before it."""

    def templates(self) -> Iterator[Template]:
        word, tag, script = ("w0=", RAW.at(0)), ("t0=", _TAG.at(0)), ("p_1=", LABEL.at(-1, before="bos"))
        for parts in (word, tag, script, script + tag, script + word):
            yield Template(*parts)
        yield Template("suf=null")  # Where the suffix of one character would be.
        for size in range(2, 8):
            yield Template("suf=", Attribute(partial(_affix_or_all, None, size)).at(0))
        yield Template("pre=null")
        for size in range(2, 6):
            yield Template("pre=", Attribute(partial(_affix_or_all, size, None)).at(0))
        yield Template(Attribute(_flags).at(0))


def _affix_or_all(first: int | None, last: int | None, word: str) -> str:
    if word.isascii():  # Most words: the same answer, sooner.
        return word[-last:] if last else word[:first]
    return affix(word, first, last) or word


def _flags(word: str) -> list[str]:
    return [flag for flag, search in _FLAGS.items() if search(word)]


@generator("empty-map")
class EmptyMap:
    """`PreviousMap` in OpenNLP's POS tagger, which never fills it: pd=null."""

    def templates(self) -> Iterator[Template]:
        yield Template("pd=null")


@generator("stale-cache")
class StaleCache(Features):
    """OpenNLP's cache, which goes by position alone: every hypothesis gets the earlier labels of the best one."""

    def __init__(self, *of: Generator) -> None:
        super().__init__(*of)

    def templates(self) -> Iterator[Template]:
        for template in super().templates():
            yield template.with_slots(lambda slot: replace(slot, stale=slot.is_history))


@generator("umlaut-initials")
class UmlautInitials(Features):
    """Token classes as since OpenNLP 2.4, where Ä., Ö. and Ü. are initials as A. is."""

    def __init__(self, *of: Generator) -> None:
        super().__init__(*of)

    def templates(self) -> Iterator[Template]:
        newer = Attribute(_class_with_umlauts)
        for template in super().templates():
            yield template.with_slots(lambda slot: replace(slot, attribute=newer) if slot.attribute == CLASS else slot)


@generator("alphabetic-letters")
class AlphabeticLetters(UmlautInitials):
    """All that changed in OpenNLP 2.4: those initials, and vowel signs as letters in a `TokenPattern`."""

    def __init__(self, *of: Generator) -> None:
        super().__init__(*of)

    def templates(self) -> Iterator[Template]:
        for template in super().templates():
            yield template.with_slots(
                lambda slot: replace(slot, attribute=ALPHABETIC_PIECES) if slot.attribute == PIECES else slot
            )


def _class_with_umlauts(word: str) -> str:
    return "cp" if word in ("Ä.", "Ö.", "Ü.") else token_class(word)
