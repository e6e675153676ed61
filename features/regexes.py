"""The generator that matches a user's regular expression."""

from collections.abc import Iterator

from tagger.features.registry import generator
from tagger.features.templates import Attribute, Matching, Template
from tagger.support.patterns import Pattern

__all__ = ["Regex"]


@generator("tagger.regex")
class Regex:
    """Marks each token that the pattern matches whole, and its neighbours: re=id, p1re=id, n1re=id.

    Args:
        name: What the features call a match.
        pattern: The regular expression.
    """

    name: str
    pattern: str

    def __post_init__(self) -> None:
        Pattern(self.pattern)

    def templates(self) -> Iterator[Template]:
        mark = Attribute(Matching(Pattern(self.pattern), self.name))
        for prefix, offset in {"": 0, "p1": -1, "n1": 1}.items():
            yield Template(f"{prefix}re=", mark.at(offset))
