"""The ways in which corpora differ in cutting text, and how to read them off a corpus's vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tagger.support.arrays import Array
from tagger.text import words

_ENOUGH = 3  # Tokens that must show a convention before it replaces the default.


@dataclass(frozen=True)
class Conventions:
    """Where the rules cut tokens. Each `split_` field makes its cut when true.

    Attributes:
        split_hyphens: well|-|known. By default False.
        split_prefixes: e|-|mail, if hyphens are split. By default False.
        split_slashes: and|/|or. By default True.
        split_numbers: 3|.|5, and at any other dot inside a word. By default False.
        split_negation: do|n't. By default True.
        split_clitics: it|'s. By default True.
        split_elisions: l'|eau and dit|-il. By default True.
        split_abbreviations: Mr|., with the dot apart. By default False.
        split_mentions: @|ana and #|launch. By default False.
        abbreviations: Further abbreviations, without their last dot. By default none.
        ordinals: Whether a number keeps its dot, as in am|3.|Oktober, in one sentence. By default False.

    Example:
        >>> from tagger.text import segment
        >>> segment("well-known", Conventions(split_hyphens=True)).words.tolist()
        ['well', '-', 'known']
    """

    split_hyphens: bool = False
    split_prefixes: bool = False
    split_slashes: bool = True
    split_numbers: bool = False
    split_negation: bool = True
    split_clitics: bool = True
    split_elisions: bool = True
    split_abbreviations: bool = False
    split_mentions: bool = False
    abbreviations: tuple[str, ...] = ()
    ordinals: bool = False  # Saved tokenizers hold these fields in order.

    def __post_init__(self) -> None:
        object.__setattr__(self, "abbreviations", tuple(self.abbreviations))  # JSON gives a list.

    def to_json(self) -> dict[str, Any]:
        """Return the fields as plain JSON values, for a model file."""
        fields = asdict(self) | {"abbreviations": list(self.abbreviations)}
        return {name: value for name, value in fields.items() if name != "ordinals" or value}  # As format 1 has them.

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Conventions":
        """Rebuild conventions that were saved.

        Args:
            fields: What `to_json` returned.

        Returns:
            The same conventions.
        """
        return cls(**fields)

    @classmethod
    def of(cls, vocabulary: Sequence[str], counts: Array) -> "Conventions":
        """Find the conventions that a corpus was cut by.

        Args:
            vocabulary: Its distinct tokens.
            counts: How often each of them occurs.

        Returns:
            The conventions, with the default for each that the corpus does not show.
        """
        seen = _Evidence(vocabulary, counts)
        hyphenated = seen.containing("-", letters=True)
        prefixes, elisions = set(words.PREFIXES.split()), set(words.ELISIONS.split())
        prefixed = sum(count for word, count in hyphenated.items() if word.partition("-")[0] in prefixes)
        compounds = sum(hyphenated.values()) - prefixed
        apostrophes = seen.containing("'")
        clitics = tuple(words.CLITICS.split())
        negated = sum(count for word, count in apostrophes.items() if word.endswith("n't") and word != "n't")
        contracted = sum(count for word, count in apostrophes.items() if word.endswith(clitics) and word[0] != "'")
        unsplit = (word for word in apostrophes if not word.endswith(("'", "n't", *clitics)))
        elided = sum(apostrophes[word] for word in unsplit if word[: word.find("'") + 1] in elisions)
        dotted = seen.containing(".")
        decimals = sum(count for word, count in dotted.items() if word[0].isdigit() and word[-1].isdigit())
        abbreviated = sum(count for word, count in dotted.items() if word[-1] == "." and word[:-1].isalpha())
        known = ("mr", "mrs", "dr", "prof", "etc", "inc", "vs")
        mentions = sum(count for word, count in seen.punctuated.items() if word[0] in "@#" and word[1:2].isalpha())
        days = [str(day) for day in range(10, 32)]  # Smaller numbers with a dot are the items of lists too.

        # A lone hyphen is also a dash, so it must far outnumber compounds.
        split_hyphens = _splits(seen.count("-") // 15, compounds, cls.split_hyphens)
        return cls(
            split_hyphens=split_hyphens,
            split_prefixes=split_hyphens and _splits(seen.count("anti", "non", "pre"), prefixed, False),
            split_slashes=_splits(seen.count("/"), sum(seen.containing("/", letters=True).values()), True),
            split_numbers=_splits(seen.count("0") // 10, decimals, False),  # Decimals leave many lone zeros.
            split_negation=_splits(seen.count("n't"), negated, True),
            split_clitics=_splits(seen.count(*clitics), contracted, True),
            split_elisions=_splits(seen.count(*elisions), elided, True),
            split_abbreviations=_splits(seen.count(*known) // 2, abbreviated, False),
            split_mentions=_splits(seen.count("@", "#") // 20, mentions, False),  # Both have other uses.
            abbreviations=_new_abbreviations(seen.exact),
            ordinals=seen.count(*(f"{day}." for day in days)) >= max(_ENOUGH, seen.count(*days) // 4),
        )


class _Evidence:
    """A vocabulary's counts by lower-case word."""

    def __init__(self, vocabulary: Sequence[str], counts: Array) -> None:
        self.exact: dict[str, int] = dict(zip(vocabulary, counts.tolist(), strict=True))
        self.punctuated: dict[str, int] = {}
        for word in [word for word in vocabulary if word and not word.isalnum()]:
            folded = word.lower().replace("’", "'")
            self.punctuated[folded] = self.punctuated.get(folded, 0) + self.exact[word]

    def count(self, *wanted: str) -> int:
        return sum(
            self.punctuated.get(word) or sum(self.exact.get(form, 0) for form in {word, word.title(), word.upper()})
            for word in wanted
        )

    def containing(self, char: str, *, letters: bool = False) -> dict[str, int]:
        """The words with this character, and if asked, with only letters beside it."""
        found = self.punctuated.items()
        return {word: n for word, n in found if char in word and (not letters or word.replace(char, "").isalpha())}


def _splits(apart: int, whole: int, default: bool) -> bool:
    return apart > whole if max(apart, whole) >= _ENOUGH else default


def _new_abbreviations(counts: Mapping[str, int]) -> tuple[str, ...]:
    """Short words seen at least twice with a dot, and more often than without."""
    listed = f"{words.TITLES} {words.ABBREVIATIONS} {words.BEFORE_NUMBERS}".lower().split()
    dotted = (word[:-1] for word in counts if word[-1:] == "." and 2 < len(word) <= 6 and word[:-1].isalpha())
    usual = (word for word in dotted if counts[f"{word}."] > max(1, counts.get(word, 0)))
    return tuple(sorted(word for word in usual if word.lower() not in listed and not word.isupper()))
