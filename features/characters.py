"""Maps from one character to another, and the word attributes that they spell."""

import unicodedata

from tagger.features.templates import Attribute, Spelling


def lower(character: str) -> str:
    """Lower case with no regard to neighbours, so that İ is i and Σ is always σ."""
    return character.lower()[0]


def lowered(word: str) -> str:
    return word.lower() if word.isascii() else "".join(map(lower, word))


def zeroed(character: str) -> str:
    return "0" if character.isdecimal() else character


def normal(character: str) -> str:
    """Lower case, with every digit as 0."""
    return lower(zeroed(character))


def kind(character: str) -> str:
    """X, x or d; for a letter without case, the first letter of its script; anything else stands for itself."""
    if character.isupper():
        return "X"
    if character.islower():
        return "x"
    if character.isdigit():
        return "d"
    category = unicodedata.category(character)
    if category[0] in "LM":
        return unicodedata.name(character, "L")[0]
    return "©" if category == "So" else character


def capital(character: str) -> str | None:
    return character if character.isupper() or character.istitle() else None


LOWER = Attribute(Spelling(lower))
NORMAL = Attribute(Spelling(normal))
CAPITALISED = Attribute(Spelling(lower, initial=capital))  # In lower case, but only for a word that has a capital.
