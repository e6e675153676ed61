"""Generators for a whole document. Each lowers itself to `Runs`, as a generator for tokens does to templates."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NoReturn

from tagger.features.characters import lower, normal
from tagger.features.combinators import Cached, Features
from tagger.features.registry import checked_lengths, generator
from tagger.features.templates import Generator
from tagger.support.errors import TaggerError

__all__ = ["TextNgrams", "WordNgrams"]

LONGEST_RUN = 8
WEIGHTINGS = ("contrast", "tf-idf", "counts", "presence", "unit")
_COMPOSED = partial(unicodedata.normalize, "NFC")


@dataclass(frozen=True)
class Cutting:
    """How a text becomes words. They are laid end to end, with a separator before and after each."""

    # "words": runs of letters and digits, and each other sign alone. "letters": the same without those signs.
    # "spaces": what lies between white space, once rewritten. "java-spaces": the same, but U+0085 is none.
    # "whole": the text is one word.
    at: Literal["words", "letters", "spaces", "java-spaces", "whole"] = "words"
    rewrite: Callable[[str], str] | None = None  # Replaces each character by one other.
    separator: str = " "  # One character.
    prepare: Callable[[str], str] | None = _COMPOSED  # Runs first, on each whole text.


@dataclass(frozen=True)
class Runs:
    """A feature for each run of `shortest` to `length` units: the prefix, then that stretch of the cut text."""

    prefix: str
    cutting: Cutting
    shortest: int = 1
    length: int = 1
    unit: Literal["word", "character"] = "word"
    edges: bool = True  # For characters: whether the text's first and last separator are among them.


class ForDocuments:
    def runs(self) -> Iterator[Runs]:
        raise NotImplementedError

    def templates(self) -> NoReturn:
        raise TaggerError(f"{type(self).__name__} describes a whole document. Use it with --task categorize.")


@generator("tagger.word-ngrams")
class WordNgrams(ForDocuments):
    """Each run of words in a document: w=not, w=not bad.

    Args:
        shortest: The fewest words in a run. By default 1.
        length: The most. By default 2.
        lowercase: Whether to put the text in lower case. By default True.
        digits: Whether to tell digits apart. By default False: each is 0, unless the text keeps its case.
        signs: Whether punctuation marks are words too. By default True.
    """

    shortest: int = 1
    length: int = 2
    lowercase: bool = True
    digits: bool = False
    signs: bool = True

    def runs(self) -> Iterator[Runs]:
        checked_lengths(self, LONGEST_RUN)
        cutting = Cutting("words" if self.signs else "letters", _rewrite(self))
        yield Runs("w=", cutting, self.shortest, self.length)


@generator("tagger.text-ngrams")
class TextNgrams(ForDocuments):
    """Each run of characters in a document, across words, which one space parts and surrounds: c=t ba.

    Args:
        shortest: The fewest characters in a run. By default 2.
        length: The most. By default 4.
        lowercase: Whether to put the text in lower case. By default True.
        digits: Whether to tell digits apart. By default False: each is 0, unless the text keeps its case.
        signs: Whether punctuation marks are kept. By default True.
    """

    shortest: int = 2
    length: int = 4
    lowercase: bool = True
    digits: bool = False
    signs: bool = True

    def runs(self) -> Iterator[Runs]:
        checked_lengths(self, LONGEST_RUN)
        cutting = Cutting("spaces" if self.signs else "letters", _rewrite(self))
        yield Runs("c=", cutting, self.shortest, self.length, "character")


@generator("tagger.bag")
class Bag(ForDocuments):
    """All that a model sees of a document, and how much a feature counts.

    Args:
        of: The generators, as a tuple. One for tokens runs on each word.
        weighting: How much a feature counts, as in `train`. By default "counts".
    """

    of: tuple[Generator, ...]
    weighting: str = "counts"

    def members(self) -> list[Any]:
        """The generators in the bag, with groups flattened and repeats removed."""
        if self.weighting not in WEIGHTINGS:
            raise TaggerError(f"unknown weighting {self.weighting!r}. Choose from {', '.join(WEIGHTINGS)}.")
        return list({id(each): each for each in _ungrouped(self.of)}.values())


def _ungrouped(generators: tuple[Any, ...]) -> Iterator[Any]:
    for each in generators:
        yield from _ungrouped(each.of) if type(each) in (Features, Cached, Bag) else [each]


def _rewrite(ngrams: WordNgrams | TextNgrams) -> Callable[[str], str] | None:
    return (lower if ngrams.digits else normal) if ngrams.lowercase else None
