"""Two models on the same data: how far their scores differ, and what each alone gets right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tagger.corpora import Corpus
from tagger.corpora.documents import Documents
from tagger.corpora.tasks import WORD_TASKS
from tagger.evaluation import Counts
from tagger.support.errors import TaggerError, log
from tagger.support.terminal import printable
from tagger.tasks.pipeline.model import Pipeline
from tagger.workflows.analysis.matching import Matching, is_touched
from tagger.workflows.analysis.mistakes import Mistake, mistakes_of
from tagger.workflows.analysis.predictions import Labeller, main_task, predictions_of, units_of
from tagger.workflows.analysis.statistics import RESAMPLES, intervals_of, resampled

_MEASURES = ("precision", "recall", "f1")  # In the order of `resampled`.


class Difference(NamedTuple):
    """One score of both models, as fractions. `difference` is `b - a`, and its 95% interval is `low` to `high`."""

    a: float
    b: float
    difference: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of `compare`. Printing gives a table and some examples.

    Attributes:
        scores: A `Difference` for "precision", "recall" and "f1", or for the "accuracy" of tags and categories.
        labels: Precision, recall and F1 in the same way for each label. Empty for lemmas and morphological features.
        only_a: What A alone gets right, as the `Mistake` that B makes there.
        only_b: What B alone gets right, as the `Mistake` that A makes there.
        unit: What was resampled: "documents" or "sentences".
        units: How many of them the data has.
    """

    scores: Mapping[str, Difference]
    labels: Mapping[str, Mapping[str, Difference]]
    only_a: Sequence[Mistake]
    only_b: Sequence[Mistake]
    unit: str
    units: int

    def as_dict(self) -> dict[str, Any]:
        """Return all the fields as plain JSON values."""
        return vars(self) | {
            "scores": _plain(self.scores),
            "labels": {label: _plain(scores) for label, scores in self.labels.items()},
            "only_a": [each.as_dict() for each in self.only_a],
            "only_b": [each.as_dict() for each in self.only_b],
        }

    def text(self, examples: int = 5) -> str:
        """Return the table, and so many `examples` of what each model alone gets right: by default 5."""
        named = [(f"{printable(label) or '(untyped)'} F1", scores["f1"]) for label, scores in self.labels.items()]
        named += [(name.replace("f1", "F1"), each) for name, each in self.scores.items()]
        rows = [["", "A", "B", "B - A", "95% interval", ""], *(_cells(*each) for each in named)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip() for name, *rest in rows]
        name, headline = named[-1]
        verdict = f"{'B' if headline.low > 0 else 'A'} has the higher {name}."
        lines += [
            "",
            verdict if headline.is_clear else f"This data shows no clear difference in {name}.",
            f"Intervals are from {RESAMPLES:,} paired resamples of the {self.units:,} {self.unit}. * leaves out 0.",
        ]
        for right, wrong, mistakes in (("A", "B", self.only_a), ("B", "A", self.only_b)):
            shown = [f"  {mistakes[n]}" for n in _spread(len(mistakes), examples)]
            lines += [
                "",
                f"Only {right} gets right: {len(mistakes):,}." + f" Errors of {wrong}, such as:" * bool(shown),
            ]
            lines += shown
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.text()


def compare(a: Labeller, b: Labeller, data: Corpus | Documents, *, threads: int | None = None) -> Comparison:
    """Score two models on the same data, and tell a real difference from chance by a paired bootstrap.

    Args:
        a: A tagger, categorizer or `Pipeline`.
        b: Another for the same task. Differences are its scores less those of `a`.
        data: The labelled `Corpus`, or `Documents` for categorizers.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        A `Comparison`, with each difference and its interval, and what each model alone gets right.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> tagger.compare(tagger.train(data[:10]), tagger.train(data), held_out).scores["f1"].low > 0
        True
    """
    task = shared_task(a, b)
    if any(isinstance(model, Pipeline) and len(model.models) > 1 for model in (a, b)):
        log.warning(f"Of a pipeline's models, only the one for the task {task} is scored in the comparison.")
    corpus, (first, second) = predictions_of([a, b], data, 0, 0, threads)
    unit, offsets = units_of(corpus)
    names = [] if corpus.task in WORD_TASKS else sorted({*first.scores.labels, *second.scores.labels})
    draws = resampled(second.matching, offsets, names) - resampled(first.matching, offsets, names)
    counts = [
        [each.labels.get(name, Counts(0, 0, 0)) for name in names] + [each] for each in (first.scores, second.scores)
    ]
    *by_label, overall = map(_differences, counts[0], counts[1], intervals_of(draws).tolist())
    return Comparison(
        overall if first.scores.measure == "F1" else {"accuracy": overall["recall"]},
        dict(zip(names, by_label, strict=True)),
        _avoided(corpus, second.matching, first.matching),
        _avoided(corpus, first.matching, second.matching),
        unit,
        len(offsets) - 1,
    )


def shared_task(a: Labeller, b: Labeller) -> str:
    """The task of two models that can be compared."""
    first, second = (main_task(model, "compare") for model in (a, b))
    if first != second:
        raise TaggerError(
            f"the first model is for the task {first}, and the second for {second}. Give two of one task."
        )
    return first


def _differences(a: Counts, b: Counts, intervals: list[list[float]]) -> dict[str, Difference]:
    pairs = ((name, getattr(a, name), getattr(b, name)) for name in _MEASURES)
    return {name: Difference(x, y, y - x, *ends) for (name, x, y), ends in zip(pairs, intervals, strict=True)}


def _avoided(corpus: Corpus, matching: Matching, other: Matching) -> list[Mistake]:
    """The errors of one model where the other is right: it finds the gold span, or predicts nothing wrong there."""
    wrong = other.predicted.take(~other.is_right)
    errors = matching.errors(among=other.is_found)
    errors["spurious"] = errors["spurious"].take(~is_touched(errors["spurious"], wrong))
    return mistakes_of(corpus, matching, errors)


def _spread(size: int, count: int) -> list[int]:
    """Indices from all over a list, since its first few come from one document."""
    return [int(each) for each in np.linspace(0, size, min(size, count), endpoint=False)]


def _plain(scores: Mapping[str, Difference]) -> dict[str, dict[str, float]]:
    return {name: each._asdict() for name, each in scores.items()}


def _cells(name: str, each: Difference) -> list[str]:
    a, b, difference, low, high = (100 * value for value in each)
    return [name, f"{a:.2f}", f"{b:.2f}", f"{difference:+.2f}", f"{low:+.2f} to {high:+.2f}", "*" * each.is_clear]
