"""How a token is spelled in a list of words."""

import re

_DIGIT = re.compile(r"\d")


def with_zeros(word: str) -> str:
    """One number stands for all of its shape."""
    return _DIGIT.sub("0", word)


def spellings(word: str) -> tuple[str, ...]:
    """The entries that may stand for `word`, best first."""
    return word, with_zeros(word), with_zeros(word).lower()
