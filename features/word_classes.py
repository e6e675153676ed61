"""The generator behind word clusters and word vectors."""

from collections.abc import Iterator
from functools import cached_property

from tagger.features.characters import normal, zeroed
from tagger.features.registry import generator
from tagger.features.templates import Attribute, Listed, Spelling, Template
from tagger.support.arrays import Array

__all__ = ["WordClasses"]

SPELLINGS = (Spelling(), Spelling(zeroed), Spelling(normal))


@generator("tagger.word-classes")
class WordClasses:
    """Each class that a table gives the word: cluster=200:17. The other settings are those of `Listed`.

    A word that the table lacks is tried with its digits as 0, and then also in lower case.
    """

    name: str
    words: Array
    rows: Array
    codes: Array
    symbols: tuple[str, ...]

    def templates(self) -> Iterator[Template]:
        yield Template(f"{self.name}=", Attribute(self._table).at(0))

    @cached_property
    def _table(self) -> Listed:
        return Listed(SPELLINGS, self.words, self.rows, self.codes, self.symbols)
