"""OpenNLP's view of a word as pieces: runs of letters, of digits, or of one other character."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from tagger.features.characters import lowered
from tagger.features.registry import generator
from tagger.features.templates import Attribute, Template
from tagger.features.token_class import token_class
from tagger.features.utf16 import halved

__all__ = ["TokenPattern"]


@generator("token-pattern")
class TokenPattern:
    """The classes of the word's pieces, and those that are plain letters: stn=3, pt2=icother, st=jean, pta=..."""

    def templates(self) -> Iterator[Template]:
        yield Template(PIECES.at(0))


def _pattern(is_letter: Callable[[str], object], word: str) -> list[str]:
    pieces = ["".join(run) for kind, run in groupby(halved(word), partial(_kind, is_letter)) if kind != "space"]
    if len(pieces) == 1:
        return [f"st={lowered(word)}"]
    classes, features = list(map(token_class, pieces)), [f"stn={len(pieces)}"]
    for i, piece in enumerate(pieces):
        features += [f"pt{size}={''.join(classes[i : i + size])}" for size in (2, 3) if i + size <= len(pieces)]
        if piece.isascii() and piece.isalpha():
            features.append(f"st={piece.lower()}")
    return [*features, f"pta={''.join(classes)}"]


def _kind(is_letter: Callable[[str], object], unit: str) -> str:
    if unit.isspace() and unit != "\x85":  # Java does not count this one.
        return "space"
    return "letter" if is_letter(unit) else "digit" if unit.isdecimal() else unit


def _is_alphabetic(unit: str) -> bool:
    """Whether it is a letter, or has Unicode's Alphabetic property as most vowel signs do."""
    if unit.isascii() or unit.isalpha():
        return unit.isalpha()
    import regex

    return bool(regex.match(r"\p{Alphabetic}", unit))


PIECES = Attribute(partial(_pattern, str.isalpha))
ALPHABETIC_PIECES = Attribute(partial(_pattern, _is_alphabetic))
