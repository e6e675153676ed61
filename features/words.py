"""Generators that look at the current token alone."""

from collections.abc import Iterator

from tagger.features.characters import LOWER, NORMAL, kind, lowered, normal
from tagger.features.registry import check_range, checked_lengths, generator
from tagger.features.templates import OUTCOME, RAW, Attribute, CharacterMap, Spelling, Template
from tagger.features.token_class import token_class
from tagger.features.utf16 import halved, rejoined
from tagger.support.errors import TaggerError

__all__ = ["CharacterNgrams", "Infix", "InputColumn", "Normal", "Prefix", "Shape", "Suffix", "Token", "TokenClass"]

MAX_AFFIX = 64
CLASS = Attribute(token_class)


@generator("token")
class Token:
    """The word, in lower case unless told otherwise: w=pierre.

    Args:
        lowercase: Whether to put the word in lower case. By default True.
    """

    lowercase: bool = True

    def templates(self) -> Iterator[Template]:
        yield Template("w=", (LOWER if self.lowercase else RAW).at(0))


@generator("normal")
class Normal:
    """The word in lower case, with every digit as 0: n=b-00."""

    def templates(self) -> Iterator[Template]:
        yield Template("n=", NORMAL.at(0))


@generator("token-class")
class TokenClass:
    """OpenNLP's class of the word, alone and with the word: wc=ic, w&c=pierre,ic.

    Args:
        with_word: Whether to add the feature that pairs the class with the word. By default True.
    """

    with_word: bool = True

    def templates(self) -> Iterator[Template]:
        yield Template("wc=", CLASS.at(0))
        if self.with_word:
            yield Template("w&c=", LOWER.at(0), ",", CLASS.at(0))


@generator("shape")
class Shape:
    """The kinds of the word's characters: sh=Xx-d for Apollo-11, or shape=Xxxxxx-dd with runs kept.

    Args:
        collapse: Whether a run of one kind is written once. By default True.
    """

    collapse: bool = True

    def templates(self) -> Iterator[Template]:
        yield Template("sh=" if self.collapse else "shape=", Attribute(Spelling(kind, collapse=self.collapse)).at(0))


@generator("prefix")
class Prefix:
    """The word's first characters: pre=K, pre=Ki, pre=Kin.

    Args:
        length: The longest prefix. By default 4.
        shortest: The shortest. By default 1.
        normal: Whether to spell them in lower case, with every digit as 0. By default False.
        utf16: Whether to count UTF-16 units, as OpenNLP does, in place of characters. By default False.
    """

    length: int = 4
    shortest: int = 1
    normal: bool = False
    utf16: bool = False  # Count as OpenNLP does, to which an emoji is two characters.

    def templates(self) -> Iterator[Template]:
        for size in checked_lengths(self, MAX_AFFIX):
            yield Template("pre=", Attribute(Spelling(_rewrite(self), first=size, utf16=self.utf16)).at(0))


@generator("suffix")
class Suffix:
    """The word's last characters: suf=g, suf=ng, suf=ing.

    Args:
        length: The longest suffix. By default 4.
        shortest: The shortest. By default 1.
        normal: Whether to spell them in lower case, with every digit as 0. By default False.
        utf16: Whether to count UTF-16 units, as OpenNLP does, in place of characters. By default False.
    """

    length: int = 4
    shortest: int = 1
    normal: bool = False
    utf16: bool = False

    def templates(self) -> Iterator[Template]:
        for size in checked_lengths(self, MAX_AFFIX):
            yield Template("suf=", Attribute(Spelling(_rewrite(self), last=size, utf16=self.utf16)).at(0))


@generator("infix")
class Infix:
    """Each run of `length` characters, spelled as Normal: in=kina, in=inas, in=nase. Quicker than CharacterNgrams.

    Args:
        length: The characters in a run. By default 4.
    """

    length: int = 4

    def templates(self) -> Iterator[Template]:
        check_range(self, "length", 1, MAX_AFFIX)
        yield Template("in=", Attribute(Spelling(normal, window=self.length)).at(0))


@generator("character-ngrams")
class CharacterNgrams:
    """Each distinct run of `shortest` to `length` characters, in lower case: ng=ki, ng=in, ng=kin.

    Args:
        shortest: The shortest run. By default 2.
        length: The longest. By default 5.
        utf16: Whether to count UTF-16 units, as OpenNLP does, in place of characters. By default False.
    """

    shortest: int = 2
    length: int = 5
    utf16: bool = False

    def templates(self) -> Iterator[Template]:
        checked_lengths(self, MAX_AFFIX)
        yield Template("ng=", Attribute(self.ngrams).at(0))

    def ngrams(self, word: str) -> list[str]:
        is_halved = self.utf16 and not word.isascii()
        word = halved(word) if is_halved else lowered(word)
        sizes = range(self.shortest, self.length + 1)
        grams = [word[i : i + size] for size in sizes for i in range(len(word) - size + 1)]
        return list(dict.fromkeys([lowered(rejoined(gram)) for gram in grams] if is_halved else grams))


@generator("column")
class InputColumn:
    """The token's value in a further input column: pos=NNP.

    Args:
        name: The column. By default "pos".
    """

    name: str = "pos"

    def templates(self) -> Iterator[Template]:
        if not isinstance(self.name, str) or self.name in (OUTCOME, "label"):
            raise TaggerError(f"{self.name!r} cannot be the name of an input column")
        yield Template(f"{self.name}=", Attribute(column=self.name).at(0))


def _rewrite(affix: Prefix | Suffix) -> CharacterMap | None:
    if affix.normal and affix.utf16:
        raise TaggerError(f"{type(affix).__name__}: choose `normal` or `utf16`, not both")
    return normal if affix.normal else None
