"""A long list of words as one array, which a model file holds and loads with no Python object per word."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from tagger.support.arrays import Array
from tagger.support.errors import TaggerError


def pack_words(words: Iterable[str]) -> Array:
    """UTF-8, with a NUL after each word. A NUL within a word becomes U+FFFD."""
    text = "".join(word.replace("\0", "\ufffd") + "\0" for word in words)
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def packed_text(packed: Array) -> str:
    """The words, each with its NUL."""
    with suppress(UnicodeDecodeError):
        if packed.dtype == np.uint8 and packed.ndim == 1 and not packed[-1:].any():
            return str(np.ascontiguousarray(packed).data, "utf-8", "surrogatepass")
    raise TaggerError("a list of words is damaged. Train or copy the model again.")
