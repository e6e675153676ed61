"""OpenNLP's token classes, quirks included, since its models are keyed by them."""

from collections.abc import Callable
from functools import cache, lru_cache
from unicodedata import category

_MARKS = {"-": "dd", "/": "ds", ",": "dc", ".": "dp"}


@lru_cache(maxsize=1 << 16)  # Several attributes ask for each new word.
def token_class(word: str) -> str:
    if word.isascii() and word.isalpha():  # Most words: the same answer, sooner.
        if word.islower():
            return "lc"
        return ("sc" if len(word) == 1 else "ac") if word.isupper() else "ic" if word[0].isupper() else "other"
    # Java sees two halves of a character beyond U+FFFF, and neither is a letter or a digit.
    categories = [category(character) if character <= "\uffff" else "Cs" for character in word]
    digits = categories.count("Nd")
    letters = [name for name in categories if name[0] == "L"]
    if not digits and not (word and word.isascii()):
        if not _scripts("Latin", "Han", "Katakana", "Common")(word):
            return "jah"
        if not _scripts("Latin", "Han", "Hiragana", "Common")(word):
            return "jak"
    if len(letters) == len(word) and "Lu" not in letters and not _scripts("Han", "Hiragana", "Katakana")(word):
        return "lc"
    if digits in (2, 4):
        return f"{digits}d"
    if digits:
        return "an" if letters else next((name for mark, name in _MARKS.items() if mark in word), "num")
    if categories.count("Lu") == len(word):
        return "sc" if len(word) == 1 else "ac"
    if len(word) == 2 and "A" <= word[0] <= "Z" and word[1] == ".":
        return "cp"
    return "ic" if categories[0] == "Lu" else "other"


@cache
def _scripts(*names: str) -> Callable[[str], object]:
    """A search for any character of these scripts, the three Japanese marks aside."""
    import regex

    members = "".join(rf"\p{{Script={name}}}" for name in names)
    return regex.compile(f"[[{members}]--[・ー〜]]", regex.V1).search
