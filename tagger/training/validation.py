"""Cross-validation and tuning. Features are indexed once, and each fold takes its rows from that index."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tagger.arrays import Array
from tagger.corpora import Corpus
from tagger.engine.indexing import FeatureIndex
from tagger.errors import TaggerError
from tagger.families import TOKENS
from tagger.features.sets import FeatureSpec
from tagger.model import Model
from tagger.training.choices import Options, check_number
from tagger.training.examples import Examples
from tagger.training.inputs import (
    Columns,
    Data,
    Start,
    as_corpus,
    as_dev,
    as_model,
    family_for,
    fetched,
    fully_labelled,
    weighted,
)
from tagger.training.resources import Resources
from tagger.training.results import CrossValidation, Trial, Tuning
from tagger.training.study import Grid, Study
from tagger.training.trainer import fit

FOLDS = 5
_PENALTIES = {"l1": (0.1, 0.0, 0.5), "l2": (0.1, 0.01, 1.0)}
_GRIDS: dict[str, Grid] = {  # By the learner's module. Each starts with the defaults.
    "adagrad": {"iterations": (None, 8, 50), "l2": (0.0, 0.1)},
    "lbfgs": _PENALTIES,
    "crfsuite": _PENALTIES,
    "gis": {"iterations": (100, 300), "cutoff": (1, 2, 5)},
    "perceptron": {"iterations": (15, 5, 30), "cutoff": (1, 2)},
    "naive_bayes": {"cutoff": (1, 2, 5)},
}


def cross_validate(data: Any, *, folds: int = FOLDS, **options: Any) -> CrossValidation:
    """Train on all folds but one and score that one, in turn. A document is never split.

    The options and further columns are those of `train`, but for `dev` and `callback`.
    """
    study = _study_of(data, **options)
    return CrossValidation(study.fold_scores([study.options], folds)[0])


def tune(
    data: Any,
    *,
    grid: Grid | None = None,
    dev: Any = None,
    dev_columns: Columns | None = None,
    folds: int | None = None,
    **options: Any,
) -> Tuning:
    """Try every combination in `grid`, such as {"l2": [0.1, 1]}, on `dev` or else by cross-validation.

    The default grid suits the learner. Options of `train` that are given outright stay fixed.
    """
    if dev is not None and folds is not None:
        raise TaggerError("tuning scores either on --dev or by --folds. Leave one out.")
    study = _study_of(data, **options)
    choices = study.choices(grid)
    candidates = [study.options._replace(**choice) for choice in choices]
    if (held_out := study.held_out(dev, dev_columns, candidates)) is None:
        results = list(map(CrossValidation, study.fold_scores(candidates, FOLDS if folds is None else folds)))
        trials = [Trial(choice, each.mean, each.spread) for choice, each in zip(choices, results, strict=True)]
        return Tuning(trials, results[0].measure, lambda best: study.model(candidates[best], None))
    models = study.side_by_side(lambda each, _: study.model(each, held_out), candidates, [None])
    trials = [Trial(choice, model.record["dev"], None) for choice, model in zip(choices, models, strict=True)]
    return Tuning(trials, study.measure, models.__getitem__)


def document_folds(corpus: Corpus, folds: int) -> Array:
    """Each document's fold. Without document marks, neighbours stay together, since they may share a document."""
    check_number("folds", folds, 2, 1000)
    if (count := corpus.document_count) < folds:
        unit, remedy = ("document", "mark more documents") if corpus.has_documents else ("sentence", "give more data")
        raise TaggerError(f"{folds} folds need as many {unit}s, and the data has {count}. Lower --folds, or {remedy}.")
    return np.arange(count) % folds if corpus.has_documents else np.arange(count) * folds // count


def _study_of(data: Any, task: str | None = None, start: Start | None = None, **options: Any) -> Study:
    start = as_model(start)
    task, family = family_for(task or getattr(start, "task", None), data)
    if family is not TOKENS and not family.study:
        raise TaggerError(f"cross-validation and tuning are not for a model that {family.does}. Use train --dev.")
    kind: Callable[..., Study] = family.function("study") if family.study else _TokenStudy
    return kind(fetched(data, "train", task) if isinstance(data, str) else data, task, start=start, **options)


class _TokenStudy(Study):
    def __init__(
        self,
        data: Data,
        task: str | None,
        features: FeatureSpec | None = None,
        inner_scheme: str | None = None,
        weights: Iterable[float] | None = None,
        start: Model | None = None,
        **others: Any,
    ) -> None:
        super().__init__(others)
        self._start, resources = start, Resources.popped(others)
        self.corpus, sentence_weights = weighted(as_corpus(data, task, others), weights)
        self.measure = "accuracy" if self.corpus.task == "pos" else "F1"
        outside = resources.generators(self.corpus)
        self._new_examples = partial(
            Examples.of,
            self.corpus,
            features,
            inner_scheme,
            weights=sentence_weights,
            start=self._start,
            further=outside,
        )
        self._examples: dict[bool, Examples] = {}  # A named feature set depends on whether the learner wants history.
        self._indexes: dict[Examples, FeatureIndex] = {}

    def examples(self, options: Options) -> Examples:
        options.check()
        if (with_history := options.wants_history(self._start)) not in self._examples:
            self._examples[with_history] = self._new_examples(with_history)
        return self._examples[with_history]

    def usual_grid(self) -> Grid:
        return _GRIDS[self.examples(self.options).learner(self.options).module]

    def prepare(self, candidates: Sequence[Options]) -> None:
        for options in candidates:
            self.examples(options).learner(options)
        for examples in {self.examples(options) for options in candidates} - self._indexes.keys():
            self._indexes[examples] = examples.full_index()

    def held_out(self, dev: Any, columns: Columns | None, candidates: Sequence[Options]) -> Corpus | None:
        inputs, task = [name for each in candidates for name in self.examples(each).compiled.inputs], self.corpus.task
        return as_dev(fetched(dev, "dev", task) if isinstance(dev, str) else dev, columns, task, inputs)

    def folds(self, count: int) -> list[tuple[Array, Corpus]]:
        folds = document_folds(self.corpus, count)
        return [(folds != fold, fully_labelled(self.corpus.select_documents(folds == fold))) for fold in range(count)]

    def model(self, options: Options, dev: Corpus | None, documents: Array | None = None) -> Model:
        whole = self.examples(options)
        chosen = np.ones(self.corpus.document_count, bool) if documents is None else documents
        examples, index = whole.part(chosen, self._indexes[whole])
        return fit(examples, options, dev, index=index)
