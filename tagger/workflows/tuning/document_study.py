"""Cross-validation and tuning of categorizers. Features are counted once, and each fold takes its rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagger.api import resolve_corpus
from tagger.corpora import Column
from tagger.corpora.documents import Documents
from tagger.engine.learners.learner import Grid
from tagger.engine.options import Options
from tagger.features.sets import FeatureSpec
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.documents.trainer import Counted, Plan, calibrated, fit, stratified_folds
from tagger.tasks.families import refuse_unused
from tagger.tasks.tokens.inputs import Columns
from tagger.workflows.tuning.study import Study


class DocumentStudy(Study):
    def __init__(self, documents: Documents, task: str, features: FeatureSpec | None, options: Options) -> None:
        super().__init__(options)
        self._task, self._documents = task, documents
        self._counted = Counted.of(documents, task, features)

    def usual_grid(self) -> Grid:
        learner = Plan.of(self._task, self.options).learner
        return learner.document_grid or learner.grid

    def prepare(self, candidates: Sequence[Options]) -> None:
        for options in candidates:
            Plan.of(self._task, options)

    def held_out(self, dev: Any, columns: Columns | None, candidates: Sequence[Options]) -> Documents | None:
        refuse_unused(self._task, {"dev_columns": columns})
        return None if dev is None else Documents.of(resolve_corpus(dev, "dev", self._task))

    def folds(self, count: int) -> list[tuple[Array, Documents]]:
        if (size := len(self._documents)) < count:
            raise TaggerError(f"{count} folds need as many documents, and the data has {size}. Lower --folds.")
        folds = stratified_folds(self._documents.labels, count, self.options.seed)
        return [(folds != fold, self._documents.select(folds == fold)) for fold in range(count)]

    def predicted(self, model: Categorizer, documents: Array) -> tuple[Column, Array]:
        labels = model.categorize_many(self._documents.select(documents), threads=1)
        return Column.of(labels), documents.nonzero()[0]

    def joined(self, parts: Sequence[Column], order: Array) -> Documents:
        return replace(self._documents, labels=Column.concatenate(parts).take(order))

    def model(self, options: Options, dev: Documents | None, documents: Array | None = None) -> Categorizer:
        plan = Plan.of(self._task, options)
        if documents is not None:
            return fit(self._counted.select(documents), plan, dev)
        model = fit(self._counted, plan, dev)
        return calibrated(model, self._documents, self._counted, plan, dev)
