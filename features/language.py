"""The features that tell a text's language."""

import re
import unicodedata
from collections.abc import Iterator

from tagger.features.bags import LONGEST_RUN, Cutting, ForDocuments, Runs
from tagger.features.characters import lower
from tagger.features.registry import check_range, generator

__all__ = ["LanguageNgrams"]

# Each starts only where a run of its characters does, so that time stays linear.
_ADDRESS = re.compile(r"(?i:https?://|\bwww\.)[!-~]+|(?<![-+.\w])[-+.\w]*+@[-.\w]+", re.ASCII)
_SAME = {"ς": "σ", "’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "‐": "-"}
_SILENT = ("Nd", "So", "Sm", "Sc", "Cc", "Cs", "Co", "Cn")  # Digits, emoji and other symbols, controls.
_INVISIBLE = re.compile("[\xad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")


@generator("tagger.language-ngrams")
class LanguageNgrams(ForDocuments):
    """Each run of up to `length` characters, without case, digits, emoji, links and addresses: l=the, l=he c.

    Args:
        length: The longest run. By default 4.
    """

    length: int = 4

    def runs(self) -> Iterator[Runs]:
        check_range(self, "length", 1, LONGEST_RUN)
        yield Runs("l=", Cutting("spaces", _plain, prepare=_prose), 1, self.length, "character")


def _prose(text: str) -> str:
    """Clean a text for language detection. The result is empty if no letter is left."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    if "@" in text or "://" in text or "www." in text or "WWW." in text:
        text = _ADDRESS.sub(" ", text)
    return text if any(map(str.isalpha, text)) else ""


def _plain(character: str) -> str:
    return " " if unicodedata.category(character) in _SILENT else _SAME.get(character) or lower(character)
