"""What lists of clusters, vectors and names share: their kind of file, and how they spell a token."""

import re

from tagger.corpora.source import Source

_DIGIT = re.compile(r"\d")
_BREAKS = re.compile("[\t\n\r\0\ud800-\udfff]")


class ResourceFile(Source):
    """A text file of clusters, vectors or names."""

    encoding_remedy = "Save the file as UTF-8."  # In training, --encoding is for the corpus alone.


def with_zeros(word: str) -> str:
    """Write every digit as 0, so that one number stands for all of its shape."""
    return _DIGIT.sub("0", word)


def is_word(token: str) -> bool:
    """Whether a line of a text file can hold the token as a field."""
    return token == token.strip() != "" and not _BREAKS.search(token)


def spellings(word: str) -> tuple[str, ...]:
    """The entries that may stand for `word`, best first."""
    return word, with_zeros(word), with_zeros(word).lower()
