"""How a token is spelled in a list of words."""

import re

_DIGIT = re.compile(r"\d")
_BREAKS = re.compile("[\t\n\r\0\ud800-\udfff]")


def with_zeros(word: str) -> str:
    """One number stands for all of its shape."""
    return _DIGIT.sub("0", word)


def is_word(token: str) -> bool:
    """Whether a line of a text file can hold it as a field."""
    return token == token.strip() != "" and not _BREAKS.search(token)


def spellings(word: str) -> tuple[str, ...]:
    """The entries that may stand for `word`, best first."""
    return word, with_zeros(word), with_zeros(word).lower()
