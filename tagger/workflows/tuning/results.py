"""What cross-validation and tuning find."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import Any, NamedTuple

from tagger.corpora import Corpus
from tagger.corpora.documents import Documents
from tagger.evaluation import Scores
from tagger.tasks.tokens.model import Model


@dataclass(frozen=True)
class CrossValidation:
    """The result of `cross_validate`.

    Attributes:
        folds: The scores of each fold.
        predictions: The data in its own order, each part labelled by the model that was not trained on it. It is a
            `Corpus`, as `predict` gives, or `Documents` for a categorizer.
    """

    folds: Sequence[Scores]
    predictions: Corpus | Documents = field(repr=False, compare=False)

    @property
    def measure(self) -> str:
        """The name of the score that is averaged, such as "F1" or "accuracy"."""
        return self.folds[0].measure

    @property
    def mean(self) -> float:
        """The mean of the folds' scores, from 0 to 1."""
        return mean_and_spread(self.folds)[0]

    @property
    def spread(self) -> float:
        """The folds' sample standard deviation."""
        return mean_and_spread(self.folds)[1]

    def as_dict(self) -> dict[str, Any]:
        """The measure, mean, spread and each fold's scores, as plain JSON values."""
        folds = [fold.as_dict() for fold in self.folds]
        return {"measure": self.measure, "mean": self.mean, "spread": self.spread, "folds": folds}

    def __str__(self) -> str:
        lines = [f"fold  {self.measure:>8}  {self.folds[0].unit:>9}"]
        lines += [f"{n:4}  {100 * fold.headline:8.2f}  {fold.tokens:9,}" for n, fold in enumerate(self.folds, 1)]
        summary = f"Mean {self.measure} {100 * self.mean:.2f}, standard deviation {100 * self.spread:.2f}."
        return "\n".join([*lines, "", summary])


class Trial(NamedTuple):
    """One combination of options that `tune` tried, and its score from 0 to 1."""

    options: Mapping[str, Any]  # None leaves an option to the learner.
    score: float
    spread: float | None  # Over the folds, if there were any.


def mean_and_spread(folds: Sequence[Scores]) -> tuple[float, float]:
    headlines = [fold.headline for fold in folds]
    return fmean(headlines), stdev(headlines)


@dataclass(frozen=True)
class Tuning:
    """The result of `tune`: its `trials`, and the name of the `measure` that scored them."""

    trials: Sequence[Trial]  # In the grid's order.
    measure: str
    _model_of: Callable[[int], Model] = field(repr=False, compare=False)

    @property
    def best(self) -> Trial:
        """The trial with the highest score, or the first of several."""
        return max(self.trials, key=lambda trial: trial.score)

    @cached_property
    def model(self) -> Model:
        """A model trained with the best options on all the training data."""
        return self._model_of(self.trials.index(self.best))

    def as_dict(self) -> dict[str, Any]:
        """The measure, the best trial and all trials, as plain JSON values."""
        trials = [trial._asdict() for trial in self.trials]
        return {"measure": self.measure, "best": self.best._asdict(), "trials": trials}

    def __str__(self) -> str:
        rows = [(f"{self.measure}", "options")]
        for trial in sorted(self.trials, key=lambda trial: -trial.score):
            spread = "" if trial.spread is None else f" ± {100 * trial.spread:.2f}"
            rows.append((f"{100 * trial.score:.2f}{spread}", _flags(trial.options)))
        width = max(len(score) for score, _ in rows)
        return "\n".join([*(f"{score:{width}}  {flags}" for score, flags in rows), "", f"Best: {rows[1][1]}"])


def _flags(options: Mapping[str, Any]) -> str:
    return " ".join(f"--{name} {value}" for name, value in options.items() if value is not None) or "the defaults"
