"""The result of a comparison: counts, and the fractions that follow from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Mode: TypeAlias = Literal["conlleval", "strict", "tokens", "segments", "evalb", "brackets", "documents"]

_MODES: dict[Mode, str] = {
    "conlleval": "Spans, by conlleval's rule: a stray I- opens a span.",
    "strict": "Spans, strict: a stray I- opens no span.",
    "tokens": "Tags, scored per token.",
    "documents": "Each has one label.",
    "segments": "A sentence or token is right if both its ends are.",
    "evalb": "Labelled brackets, by evalb's usual rules: punctuation is left out.",
    "brackets": "Labelled brackets, punctuation included.",
}


@dataclass(frozen=True)
class Counts:
    """How many spans, or plain tags, were found. A fraction with nothing to divide by is 0, as in conlleval.

    Attributes:
        gold: The number in the gold data.
        predicted: The number in the prediction.
        correct: The number in both.
    """

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        """The share of the predictions that are correct, from 0 to 1."""
        return _fraction(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        """The share of the gold spans or tags that were found, from 0 to 1."""
        return _fraction(self.correct, self.gold)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return _fraction(2 * self.correct, self.gold + self.predicted)

    def as_dict(self) -> dict[str, Any]:
        """Return the three fractions and the three counts as plain JSON values."""
        return {name: getattr(self, name) for name in ("precision", "recall", "f1", "gold", "predicted", "correct")}


@dataclass(frozen=True)
class Scores(Counts):
    """The `Counts` over all labels, and those of each. Printing gives a table.

    Attributes:
        labels: The counts of each span type or tag.
        tokens: The number of tokens, or documents, that were scored.
        correct_tokens: How many of them have the right label.
        mode: The rule of scoring, such as "conlleval", "strict" or "tokens".
        characters: The number of characters in the tokens of gold spans. By default 0, for not counted.
        covered_characters: How many of those lie in a predicted span. By default 0.
    """

    labels: Mapping[str, Counts]
    tokens: int
    correct_tokens: int
    mode: Mode
    characters: int = field(default=0, compare=False)  # In the tokens of the gold spans.
    covered_characters: int = field(default=0, compare=False)

    @property
    def coverage(self) -> float:
        """The share of the gold spans' characters that lie in a predicted span of any type: what redaction hides."""
        return _fraction(self.covered_characters, self.characters)

    @property
    def accuracy(self) -> float:
        """The share of the tokens, or documents, that have the right label."""
        return _fraction(self.correct_tokens, self.tokens)

    @property
    def unit(self) -> str:
        """The name of what `tokens` counts: "tokens" or "documents"."""
        return "documents" if self.mode == "documents" else "tokens"

    @property
    def measure(self) -> str:
        """The name of the `headline` figure: "F1" or "accuracy"."""
        return "accuracy" if self.mode in ("tokens", "documents") else "F1"

    @property
    def headline(self) -> float:
        """The figure to compare models by: F1 for spans, accuracy for plain tags."""
        return self.accuracy if self.measure == "accuracy" else self.f1

    def as_dict(self) -> dict[str, Any]:
        """Return the scores as plain JSON values, with those of each label under "labels"."""
        labels = {label: counts.as_dict() for label, counts in self.labels.items()}
        return super().as_dict() | {
            "accuracy": self.accuracy,
            self.unit: self.tokens,
            **({"coverage": self.coverage} if self.characters else {}),
            "mode": self.mode,
            "labels": labels,
        }

    def __str__(self) -> str:
        lines = table_of([*((label or "(untyped)", each) for label, each in self.labels.items()), ("overall", self)])
        accuracy = f"Accuracy {self.accuracy:.2%} of {self.tokens:,} {self.unit}. " * (self.mode != "segments")
        coverage = (
            f"Predictions of any type cover {self.coverage:.2%} of the {self.characters:,} characters in gold spans."
        )
        return "\n".join([*lines, "", *[coverage] * bool(self.characters), f"{accuracy}{_MODES[self.mode]}"])


def table_of(named: Iterable[tuple[str, Counts]]) -> list[str]:
    """The lines of a table with a row for each of the counts."""
    rows = [["", "precision", "recall", "F1", "gold", "predicted", "correct"], *(_cells(*each) for each in named)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows]


def _cells(name: str, counts: Counts) -> list[str]:
    percentages = (f"{100 * value:.2f}" for value in (counts.precision, counts.recall, counts.f1))
    return [name, *percentages, *(f"{value:,}" for value in (counts.gold, counts.predicted, counts.correct))]


def _fraction(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
