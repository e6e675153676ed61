"""The figures of Universal Dependencies, as the CoNLL 2018 shared task defined them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagger.evaluation.scores import Counts, table_of

# Features that belong to one language are not scored.
UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite "  # noqa: SIM905
    "Poss PronType Reflex Tense VerbForm Voice".split()
)


class Word(NamedTuple):
    start: int  # Of its whole token, in the text.
    end: int
    is_shared: bool  # Whether that token has other words.
    form: str
    upos: str
    feats: str
    lemma: str


class Analysis(NamedTuple):
    """The words of a text, and the start and end of each sentence."""

    words: Sequence[Word]
    sentences: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class TreebankScores:
    """How well raw text was analysed. Each figure is an F1 from 0 to 1, and printing gives a table.

    Attributes:
        counts: The `Counts` behind each figure, by its name.
    """

    counts: Mapping[str, Counts]

    def __getattr__(self, name: str) -> float:
        """`tokens`, `sentences`, `words`, `upos`, `feats` and `lemma`."""
        if name not in vars(self).get("counts", ()):
            raise AttributeError(f"these scores have no {name!r}")
        return self.counts[name].f1

    def as_dict(self) -> dict[str, Any]:
        """Return each figure, and their `counts`, as plain JSON values."""
        figures = {name: counts.f1 for name, counts in self.counts.items()}
        return figures | {"counts": {name: counts.as_dict() for name, counts in self.counts.items()}}

    def __str__(self) -> str:
        rule = "From raw text, by the rules of Universal Dependencies: a label counts only on a word that was found."
        return "\n".join([*table_of(self.counts.items()), "", rule])


def score_analysis(gold: Analysis, predicted: Analysis) -> TreebankScores:
    """Compare two analyses of one text."""
    pairs = list(_aligned(gold.words, predicted.words))

    def of_spans(expected: set[tuple[int, int]], found: set[tuple[int, int]]) -> Counts:
        return Counts(len(expected), len(found), len(expected & found))

    def of_words(agree: Callable[[Word, Word], bool]) -> Counts:
        return Counts(len(gold.words), len(predicted.words), sum(agree(*pair) for pair in pairs))

    counts = {
        "tokens": of_spans(*({(word.start, word.end) for word in each.words} for each in (gold, predicted))),
        "sentences": of_spans(set(gold.sentences), set(predicted.sentences)),
        "words": of_words(lambda one, other: True),
        "upos": of_words(lambda one, other: one.upos == other.upos),
        "feats": of_words(lambda one, other: one.feats == other.feats or _universal(one) == _universal(other)),
        "lemma": of_words(lambda one, other: one.lemma in ("_", other.lemma)),
    }
    return TreebankScores(counts)


def _universal(word: Word) -> list[str]:
    return sorted(each for each in word.feats.split("|") if each.partition("=")[0] in UNIVERSAL_FEATURES)


def _aligned(gold: Sequence[Word], found: Sequence[Word]) -> Iterator[tuple[Word, Word]]:
    """Words pair up by their place. Within a stretch of overlapping multiword tokens, they do by their spelling."""
    sides, at = (gold, found), [0, 0]
    while at[0] < len(gold) and at[1] < len(found):
        one, other = gold[at[0]], found[at[1]]
        if one.is_shared or other.is_shared:
            opener, opposite, side = (one, other, 1) if one.is_shared else (other, one, 0)
            at[side] += not opposite.is_shared and opposite.start < opener.start
            ends = _stretch_ends(sides, at, opener.end)
            yield from _in_common(gold[at[0] : ends[0]], found[at[1] : ends[1]])
            at = ends
        elif (one.start, one.end) == (other.start, other.end):
            yield one, other
            at = [at[0] + 1, at[1] + 1]
        else:
            at[one.start > other.start] += 1


def _stretch_ends(sides: Sequence[Sequence[Word]], firsts: list[int], end: int) -> list[int]:
    """Takes words from both sides in the text's order, for as long as either's next one belongs to the stretch."""
    at = list(firsts)
    while True:
        heads = {side: words[at[side]] for side, words in enumerate(sides) if at[side] < len(words)}
        if not any(word.start < end if word.is_shared else word.end <= end for word in heads.values()):
            return at
        _, side = min((word.start, side) for side, word in heads.items())
        end = max(end, heads[side].end * heads[side].is_shared)
        at[side] += 1


def _in_common(gold: Sequence[Word], found: Sequence[Word]) -> Iterator[tuple[Word, Word]]:
    """A longest common subsequence. longest[i][j] is its length for gold[i:] and found[j:]."""
    ones, others = ([word.form.lower() for word in words] for words in (gold, found))
    longest = [[0] * (len(others) + 1) for _ in range(len(ones) + 1)]
    for i in reversed(range(len(ones))):
        for j in reversed(range(len(others))):
            longest[i][j] = max(longest[i + 1][j], longest[i][j + 1], longest[i + 1][j + 1] + (ones[i] == others[j]))
    i = j = 0
    while i < len(ones) and j < len(others):
        if ones[i] == others[j]:
            yield gold[i], found[j]
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
