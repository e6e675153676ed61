"""One body of data, trained on many times. Each family of tasks that can be cross-validated has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from tagger.corpora.pairs import listed
from tagger.engine.learners.learner import Grid
from tagger.engine.options import TUNABLE, Options
from tagger.evaluation import Scores
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError, check_number
from tagger.support.threads import map_in_threads
from tagger.tasks.tokens.inputs import Columns
from tagger.workflows.tuning.results import CrossValidation

MOST_TRIALS = MOST_FOLDS = 1000


class Study(ABC):
    measure = "accuracy"

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    def usual_grid(self) -> Grid: ...

    @abstractmethod
    def prepare(self, candidates: Sequence[Options]) -> None:
        """Refuse a faulty candidate before any is trained, and do the work that they share."""

    @abstractmethod
    def held_out(self, dev: Any, columns: Columns | None, candidates: Sequence[Options]) -> Any:
        """The user's dev data as `model` takes it, or None."""

    @abstractmethod
    def folds(self, count: int) -> list[tuple[Array, Any]]:
        """Split the data into folds. Each has flags for the documents to train on, and the data to score."""

    @abstractmethod
    def model(self, options: Options, dev: Any, documents: Array | None = None) -> Any: ...

    @abstractmethod
    def predicted(self, model: Any, documents: Array) -> tuple[Any, Array]:
        """The model's labels for the flagged documents, and the number that each document has in all the data."""

    @abstractmethod
    def joined(self, parts: Sequence[Any], order: Array) -> Any:
        """Join the `predicted` parts, and take their documents in this order."""

    def choices(self, grid: Grid | None) -> list[dict[str, Any]]:
        fixed = {name for name in TUNABLE if getattr(self.options, name) is not None}
        if grid is None:
            grid = {name: values for name, values in self.usual_grid().items() if name not in fixed}
        if not isinstance(grid, Mapping) or not grid:
            raise TaggerError("there is nothing to tune. Give a grid, such as --grid l2=0.1,1 or {'l2': [0.1, 1]}.")
        lists = {name: listed(values, f"the grid's {name}") for name, values in grid.items()}
        size = 1
        for name, values in lists.items():
            if name not in TUNABLE:
                raise TaggerError(f"{name!r} cannot be tuned. Choose from {', '.join(TUNABLE)}.")
            if name in fixed:
                raise TaggerError(f"{name} is both in the grid and given outright. Leave one out.")
            size *= len(values)
            if not 0 < size <= MOST_TRIALS:
                raise TaggerError(f"the grid must have 1 to {MOST_TRIALS:,} combinations. Check its values for {name}.")
        return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]

    def side_by_side(self, work: Callable[..., Any], candidates: Sequence[Options], parts: Sequence[Any]) -> list[Any]:
        """Run `work(options, part)` for every pair of a candidate and a part."""
        self.prepare(candidates)
        jobs = [(options._replace(threads=1), part) for options in candidates for part in parts]
        return map_in_threads(lambda job: work(*job), jobs, self.options.threads)

    def fold_scores(self, candidates: Sequence[Options], count: int) -> list[list[Scores]]:
        def score(options: Options, fold: tuple[Array, Any]) -> Scores:
            return self._score(options, self.model(options, None, fold[0]), fold[1])

        check_number("folds", count, 2, MOST_FOLDS, required=True)
        scores = self.side_by_side(score, candidates, self.folds(count))
        return [scores[first : first + count] for first in range(0, len(scores), count)]

    def cross_validation(self, count: int) -> CrossValidation:
        def work(options: Options, fold: tuple[Array, Any]) -> tuple[Scores, Any, Array]:
            model = self.model(options, None, fold[0])
            return self._score(options, model, fold[1]), *self.predicted(model, ~fold[0])

        check_number("folds", count, 2, MOST_FOLDS, required=True)
        scores, parts, numbers = zip(*self.side_by_side(work, [self.options], self.folds(count)), strict=True)
        order = np.argsort(np.concatenate(numbers), kind="stable")
        return CrossValidation(list(scores), self.joined(parts, order))

    def _score(self, options: Options, model: Any, held_out: Any) -> Scores:
        """The fold is tagged as any new text is, so features that read labels get the model's own."""
        scores: Scores = model.evaluate(held_out, threads=1)
        return scores
