"""Edits that turn a word into its lemma. `lower 3 y` puts Flies in lower case, drops 3 letters and adds y."""

from collections.abc import Callable
from os.path import commonprefix
from typing import NamedTuple

from tagger.features.characters import lowered


def _lower(word: str) -> str:
    return word.replace("İ", "i").lower()  # Python would leave the dot as a mark of its own.


def _lower_turkic(word: str) -> str:
    return word.replace("I", "ı").replace("İ", "i").lower()


# The first of each is for most languages, and the second for those in which I and İ are ı and i.
CASINGS: dict[str, tuple[Callable[[str], str], Callable[[str], str]]] = {
    "lower": (_lower, _lower_turkic),
    "keep": (str, str),
    "title": (
        lambda word: word[:1].upper() + _lower(word)[1:],
        lambda word: word[:1].replace("i", "İ").upper() + _lower_turkic(word)[1:],
    ),
    "upper": (str.upper, lambda word: word.replace("i", "İ").upper()),
}


class Edit(NamedTuple):
    casing: str
    dropped: int
    added: str

    @classmethod
    def between(cls, word: str, lemma: str, is_turkic: bool) -> "Edit":
        """The edit that keeps most of the word. Where case makes no difference, that of the lemma is named."""
        if word == lemma:
            return cls("lower" if lowered(word) == word else "keep", 0, "")
        forms = {name: casings[is_turkic](word) for name, casings in CASINGS.items()}
        shared = {name: len(commonprefix([form, lemma])) for name, form in forms.items()}  # noqa: RUF071
        casing = max(shared, key=shared.__getitem__)
        return cls(casing, len(forms[casing]) - shared[casing], lemma[shared[casing] :])

    @classmethod
    def parse(cls, text: str) -> "Edit":
        casing, dropped, added = text.split(" ", 2)
        if casing not in CASINGS or not dropped.isdecimal():
            raise ValueError(f"{text!r:.40} is no edit")
        return cls(casing, int(dropped), added)

    def __str__(self) -> str:
        return f"{self.casing} {self.dropped} {self.added}"

    def apply(self, word: str, is_turkic: bool) -> str:
        cased = CASINGS[self.casing][is_turkic](word)
        return cased[: max(0, len(cased) - self.dropped)] + self.added


def parts_of_edit(text: str) -> list[str]:
    casing, dropped, added = Edit.parse(text)
    return [f"case={casing}", f"drop={dropped}", f"add={added}"]


def has_turkic_case(pairs: list[tuple[str, str]]) -> bool:
    """Whether the capital I of these (word, lemma) pairs is more often that of ı than of i."""
    lower = [(_lower(word), lemma) for word, lemma in pairs if "I" in word or "İ" in word]
    turkic = [(_lower_turkic(word), lemma) for word, lemma in pairs if "I" in word or "İ" in word]
    plain, dotless = (sum(len(commonprefix(pair)) for pair in each) for each in (lower, turkic))  # noqa: RUF071
    return dotless > plain or (dotless == plain and any("ı" in lemma for _, lemma in pairs))
