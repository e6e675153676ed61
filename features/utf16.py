"""Text as Java counts it, where a character beyond U+FFFF is two halves and a slice may part them."""

import re

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def halved(text: str) -> str:
    """One character for each UTF-16 unit."""
    return text if text.isascii() else _ASTRAL.sub(_halves, text)


def rejoined(units: str) -> str:
    """The inverse of `halved`. A half without its partner stays."""
    return units if units.isascii() else units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def affix(word: str, first: int | None, last: int | None) -> str | None:
    """The word's `first` or `last` units, if it has as many."""
    units = halved(word)
    if len(units) < (first or last or 0):
        return None
    return rejoined(units[-last:] if last else units[:first])


def _halves(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
