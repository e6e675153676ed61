"""Cross-validation and tuning of categorizers. Features are counted once, and each fold takes its rows."""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

from tagger.arrays import Array
from tagger.corpora.documents import Documents
from tagger.errors import TaggerError
from tagger.features.sets import FeatureSpec
from tagger.model import Model
from tagger.training.categorizing import Counted, Plan, calibrated, fit, stratified_folds
from tagger.training.choices import Options, check_number
from tagger.training.inputs import Columns, fetched, refuse_unused
from tagger.training.study import Grid, Study

_GRIDS: dict[str, Grid] = {  # By the learner's module. Each starts with the defaults.
    "lbfgs": {"weighting": (None, "tf-idf"), "l2": (None, 0.01, 0.1, 1.0)},
    "adagrad": {"weighting": (None, "tf-idf"), "iterations": (None, 8)},
    "gis": {"iterations": (100, 300), "cutoff": (1, 2, 5)},
    "perceptron": {"weighting": (None, "tf-idf"), "iterations": (None, 5, 30)},
    "naive_bayes": {"weighting": (None, "presence"), "cutoff": (1, 2, 5)},
}


class DocumentStudy(Study):
    def __init__(self, data: Any, task: str, features: FeatureSpec | None = None, **others: Any) -> None:
        super().__init__(others)
        refuse_unused(task, others)
        self.options.check()
        self._task, self._documents = task, Documents.of(data)
        self._counted = Counted.of(self._documents, task, features)

    def usual_grid(self) -> Grid:
        return _GRIDS[Plan.of(self._task, self.options).learner.module]

    def prepare(self, candidates: Sequence[Options]) -> None:
        for options in candidates:
            Plan.of(self._task, options)

    def held_out(self, dev: Any, columns: Columns | None, candidates: Sequence[Options]) -> Documents | None:
        refuse_unused(self._task, {"dev_columns": columns})
        return None if dev is None else Documents.of(fetched(dev, "dev", self._task) if isinstance(dev, str) else dev)

    def folds(self, count: int) -> list[tuple[Array, Documents]]:
        check_number("folds", count, 2, 1000)
        if (size := len(self._documents)) < count:
            raise TaggerError(f"{count} folds need as many documents, and the data has {size}. Lower --folds.")
        folds = stratified_folds(self._documents.labels, count, self.options.seed)
        return [(folds != fold, self._documents.select(folds == fold)) for fold in range(count)]

    def model(self, options: Options, dev: Documents | None, documents: Array | None = None) -> Model:
        plan = Plan.of(self._task, options)
        if documents is not None:
            return fit(self._counted.select(documents), plan, dev, None, perf_counter())
        model = fit(self._counted, plan, dev, None, perf_counter())
        return calibrated(model, self._documents, self._counted, plan, dev)
