"""Scores as OpenNLP's evaluators print them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce

from tagger.evaluation.scores import Counts, Scores


@dataclass(frozen=True)
class Result:
    folds: Sequence[Scores]
    samples: int
    seconds: float | None = None  # An evaluator's. A cross-validator has none.

    @property
    def is_cross_validation(self) -> bool:
        return self.seconds is None

    @property
    def total(self) -> Counts:
        return _pooled(self.folds)

    @property
    def by_type(self) -> dict[str, Counts]:
        names = {name for fold in self.folds for name in fold.labels}
        return {name: _pooled(fold.labels[name] for fold in self.folds if name in fold.labels) for name in names}


def java_double(value: float) -> str:
    """Format a number as Java prints a double. It must be below ten million in size."""
    if value == 0 or abs(value) >= 1e-3:
        return repr(float(value))
    digits, _, exponent = f"{Decimal(repr(value)):E}".partition("E")
    return f"{digits}{'.0' * ('.' not in digits)}E{exponent}"


def summary(result: Result) -> list[str]:
    counts = result.total
    figures = {"Precision": counts.precision, "Recall": counts.recall, "F-Measure": _f_measure(counts) or -1}
    return [f"{name}: {java_double(value)}" for name, value in figures.items()]


def span_report(result: Result, is_detailed: bool) -> list[str]:
    return [*timings(result), *(_details(result) if is_detailed else summary(result))]


def timings(result: Result, unit: str = "sent") -> list[str]:
    if (seconds := result.seconds) is None:
        return []
    total = result.samples + 1  # OpenNLP counts the end of the data too.
    speed = f"Average: {total / seconds:.1f} {unit}/s "
    return ["", "", speed, f"Total: {total} {unit}", f"Runtime: {seconds:.3f}s", ""]


def _details(result: Result) -> list[str]:
    total, types = result.total, result.by_type
    found = f"{total.gold} entities; found: {total.predicted} entities; correct: {total.correct}."
    lines = [f"Evaluated {result.samples} samples with {found}", _percentages("TOTAL", total)]
    for name in _best_first(types):
        counts = types[name]
        tally = f"target: {counts.gold:3}; tp: {counts.correct:3}; fp: {counts.predicted - counts.correct:3}"
        lines.append(f"{_percentages(name, counts)} [{tally}]")
    return [*lines, ""]


def _pooled(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*((part.gold, part.predicted, part.correct) for part in parts), strict=True)))


def _f_measure(counts: Counts) -> float:
    """F1 from precision and recall, as OpenNLP has it, which differs in the last digit from `Counts.f1`."""
    return counts.correct and 2 * (counts.precision * counts.recall) / (counts.precision + counts.recall)


def _percentages(name: str, counts: Counts) -> str:
    precision, recall, f1 = (
        Decimal(repr(100 * value)).quantize(Decimal("0.01"), ROUND_HALF_UP)
        for value in (counts.precision, counts.recall, _f_measure(counts))
    )
    return f"{name:>12}: precision: {precision:7}%;  recall: {recall:7}%; F1: {f1:7}%."


def _best_first(types: Mapping[str, Counts]) -> list[str]:
    """Sort types by falling score. Equal scores come in the order of Java's hash map, unless they are 0."""
    buckets = 16
    while len(types) > 0.75 * buckets:
        buckets *= 2

    def rank(name: str) -> tuple[float, int, str]:
        code = reduce(lambda code, char: (31 * code + ord(char)) % 2**32, name, 0)
        f1 = _f_measure(types[name])
        return -f1, (code ^ code >> 16) % buckets if f1 else 0, name

    return sorted(types, key=rank)
