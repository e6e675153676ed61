"""Generators that look words up in a list which they hold: dictionaries and word clusters."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from tagger.features.characters import lower, lowered
from tagger.features.registry import generator
from tagger.features.templates import RAW, Attribute, Matches, Template
from tagger.features.wordlist import pack_words
from tagger.features.words import CLASS

__all__ = ["BrownBigram", "BrownToken", "BrownTokenClass", "Dictionary", "WordCluster"]

_BETWEEN_TOKENS = "\uffff"  # Not a space, which a token may hold. Unicode keeps this one out of all text.
_CUTS = (4, 6, 10, 20)


@generator("dictionary")
class Dictionary:
    """Marks the tokens of the leftmost, longest matches of the entries: city:w=dic, city:w=dic=York.

    Args:
        entries: The phrases, each as its tokens.
        prefix: What the features' names start with. By default nothing.
        case_sensitive: Whether case must match. By default True.
    """

    entries: frozenset[tuple[str, ...]]
    prefix: str = ""
    case_sensitive: bool = True

    def templates(self) -> Iterator[Template]:
        match = Attribute(_mark, self._matches).at(0)
        yield Template(f"{self.prefix}:w=", match)
        yield Template(f"{self.prefix}:w=", match, "=", RAW.at(0))

    @cached_property
    def _matches(self) -> Matches:
        phrases = [_BETWEEN_TOKENS.join(entry) for entry in self.entries if all(entry)]
        rewrite = _as_packed if self.case_sensitive else _lower_as_packed
        return Matches(pack_words(phrases), (len(phrases),), rewrite, needs_space=str)  # Every gap counts.


def _mark(found: str) -> str | None:
    return "dic" if found else None


def _as_packed(character: str) -> str | None:
    return None if character == _BETWEEN_TOKENS else character.replace("\0", "\ufffd")


def _lower_as_packed(character: str) -> str | None:
    return _as_packed(lower(character))


@generator("word-cluster")
class WordCluster:
    """The word's cluster, directly after `name`: clark17.

    Args:
        clusters: Each word's cluster.
        name: What the features' names start with. By default "cluster".
        lowercase: Whether words are looked up in lower case. By default False.
    """

    clusters: Mapping[str, str]
    name: str = "cluster"
    lowercase: bool = False

    def templates(self) -> Iterator[Template]:
        yield Template(self.name, Attribute(self.cluster).at(0))

    def cluster(self, word: str) -> str | None:
        return self.clusters.get(lowered(word) if self.lowercase else word)


@generator("brown-token")
class BrownToken:
    """The word's path in a tree of Brown clusters, cut at 4, 6, 10 and 20 bits: browncluster=0110.

    Args:
        paths: Each word's path, as a string of bits.
    """

    paths: Mapping[str, str]

    def templates(self) -> Iterator[Template]:
        for path in _cut(self.paths):
            yield Template("browncluster=", path.at(0))


@generator("brown-token-class")
class BrownTokenClass:
    """Each cut of the word's Brown path with its class: c,browncluster=ic,0110.

    Args:
        paths: Each word's path, as a string of bits.
    """

    paths: Mapping[str, str]

    def templates(self) -> Iterator[Template]:
        for path in _cut(self.paths):
            yield Template("c,browncluster=", CLASS.at(0), ",", path.at(0))


@generator("brown-bigram")
class BrownBigram:
    """Each cut of the word's Brown path with each neighbour's: pbrowncluster,browncluster=0110,1011.

    Args:
        paths: Each word's path, as a string of bits.
    """

    paths: Mapping[str, str]

    def templates(self) -> Iterator[Template]:
        cuts = _cut(self.paths)
        for name, offset in (("pbrowncluster,browncluster=", -1), ("browncluster,nbrowncluster=", 0)):
            for path in cuts:
                yield Template(name, path.at(offset), ",", path.at(offset + 1))


def _cut(paths: Mapping[str, str]) -> list[Attribute]:
    return [Attribute(partial(_path, paths, shorter, size)) for shorter, size in zip((-1, *_CUTS), _CUTS, strict=False)]


def _path(paths: Mapping[str, str], shorter: int, size: int, word: str) -> str | None:
    """The first `size` bits of a word's path, or None if the `shorter` cut already held all of it."""
    path = paths.get(word)
    return path[:size] if path is not None and len(path) > shorter else None
