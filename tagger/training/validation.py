"""Cross-validation and tuning. Features are indexed once, and each fold takes its rows from that index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tagger.arrays import Array
from tagger.corpora import Corpus
from tagger.corpora.pairs import listed
from tagger.corpora.tasks import CUTTING_TASKS
from tagger.engine.indexing import FeatureIndex
from tagger.errors import TaggerError
from tagger.evaluation import Scores
from tagger.features.sets import FeatureSpec
from tagger.model import Model
from tagger.segmenters.segments import Segments
from tagger.threads import map_in_threads
from tagger.training.choices import Options, check_number
from tagger.training.examples import Examples
from tagger.training.inputs import Columns, Data, Start, as_corpus, as_dev, as_model, fetched, fully_labelled, weighted
from tagger.training.resources import Resources
from tagger.training.results import CrossValidation, Trial, Tuning
from tagger.training.trainer import fit

FOLDS, MOST_TRIALS = 5, 1000
TUNABLE = ("algorithm", "optimizer", "iterations", "l1", "l2", "cutoff", "select", "beam")
_PENALTIES = {"l1": (0.1, 0.0, 0.5), "l2": (0.1, 0.01, 1.0)}
_GRIDS: dict[str, Mapping[str, Sequence[Any]]] = {  # By the learner's module. Each starts with the defaults.
    "adagrad": {"iterations": (None, 8, 50), "l2": (0.0, 0.1)},
    "lbfgs": _PENALTIES,
    "crfsuite": _PENALTIES,
    "gis": {"iterations": (100, 300), "cutoff": (1, 2, 5)},
    "perceptron": {"iterations": (15, 5, 30), "cutoff": (1, 2)},
    "naive_bayes": {"cutoff": (1, 2, 5)},
}


def cross_validate(data: Data | str, *, folds: int = FOLDS, **options: Any) -> CrossValidation:
    """Train on all folds but one and score that one, in turn. A document is never split.

    The options and further columns are those of `train`, but for `dev` and `callback`.
    """
    study = _Study(data, **options)
    return CrossValidation(study.fold_scores([study.options], folds)[0])


def tune(
    data: Data | str,
    *,
    grid: Mapping[str, Iterable[Any]] | None = None,
    dev: Data | str | None = None,
    dev_columns: Columns | None = None,
    folds: int | None = None,
    **options: Any,
) -> Tuning:
    """Try every combination in `grid`, such as {"l2": [0.1, 1]}, on `dev` or else by cross-validation.

    The default grid suits the learner. Options of `train` that are given outright stay fixed.
    """
    if dev is not None and folds is not None:
        raise TaggerError("tuning scores either on --dev or by --folds. Leave one out.")
    study = _Study(data, **options)
    choices = study.choices(grid)
    candidates = [study.options._replace(**choice) for choice in choices]
    inputs = [name for each in candidates for name in study.examples(each).compiled.inputs]
    given = _tagged(dev, "dev", study.corpus.task)
    if (held_out := as_dev(given, dev_columns, study.corpus.task, inputs)) is None:
        results = list(map(CrossValidation, study.fold_scores(candidates, FOLDS if folds is None else folds)))
        trials = [Trial(choice, each.mean, each.spread) for choice, each in zip(choices, results, strict=True)]
        return Tuning(trials, results[0].measure, lambda best: study.model(candidates[best], None))
    models = study.side_by_side(lambda each, _: study.model(each, held_out), candidates, [None])
    trials = [Trial(choice, model.record["dev"], None) for choice, model in zip(choices, models, strict=True)]
    return Tuning(trials, "accuracy" if study.corpus.task == "pos" else "F1", models.__getitem__)


def document_folds(corpus: Corpus, folds: int) -> Array:
    """Each document's fold. Without document marks, neighbours stay together, since they may share a document."""
    check_number("folds", folds, 2, 1000)
    if (count := corpus.document_count) < folds:
        unit, remedy = ("document", "mark more documents") if corpus.has_documents else ("sentence", "give more data")
        raise TaggerError(f"{folds} folds need as many {unit}s, and the data has {count}. Lower --folds, or {remedy}.")
    return np.arange(count) % folds if corpus.has_documents else np.arange(count) * folds // count


class _Study:
    """One corpus, trained on many times."""

    def __init__(
        self,
        data: Data | str,
        task: str | None = None,
        features: FeatureSpec | None = None,
        inner_scheme: str | None = None,
        weights: Iterable[float] | None = None,
        start: Start | None = None,
        **others: Any,
    ) -> None:
        if refused := others.keys() & {"dev", "callback"}:
            raise TaggerError(f"{min(refused)} is an option of train, and has no use here. Leave it out.")
        self.options = Options(**{name: others.pop(name) for name in Options._fields if name in others})
        self._start, resources = as_model(start), Resources.popped(others)
        task = task or getattr(self._start, "task", None)
        self.corpus, sentence_weights = weighted(as_corpus(_tagged(data, "train", task), task, others), weights)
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

    def choices(self, grid: Mapping[str, Iterable[Any]] | None) -> list[dict[str, Any]]:
        fixed = {name for name in TUNABLE if getattr(self.options, name) is not None}
        if grid is None:
            usual = _GRIDS[self.examples(self.options).learner(self.options).module]
            grid = {name: values for name, values in usual.items() if name not in fixed}
        if not isinstance(grid, Mapping) or not grid:
            raise TaggerError("there is nothing to tune. Give a grid, such as --grid l2=0.1,1 or {'l2': [0.1, 1]}.")
        lists, size = {name: listed(values, f"the grid's {name}") for name, values in grid.items()}, 1
        for name, values in lists.items():
            if name not in TUNABLE:
                raise TaggerError(f"{name!r} cannot be tuned. Choose from {', '.join(TUNABLE)}.")
            if name in fixed:
                raise TaggerError(f"{name} is both in the grid and given outright. Leave one out.")
            if not 0 < (size := size * len(values)) <= MOST_TRIALS:
                raise TaggerError(f"the grid must have 1 to {MOST_TRIALS:,} combinations. Check its values for {name}.")
        return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]

    def side_by_side(self, work: Callable[..., Any], candidates: Sequence[Options], parts: Sequence[Any]) -> list[Any]:
        """`work(options, part)` for every pair. A faulty candidate is refused before any is trained."""
        for options in candidates:
            self.examples(options).learner(options)
        for examples in {self.examples(options) for options in candidates} - self._indexes.keys():
            self._indexes[examples] = examples.full_index()
        jobs = [(options._replace(threads=1), part) for options in candidates for part in parts]
        return map_in_threads(lambda job: work(*job), jobs, self.options.threads)

    def fold_scores(self, candidates: Sequence[Options], count: int) -> list[list[Scores]]:
        folds = document_folds(self.corpus, count)
        parts = [(folds != fold, fully_labelled(self.corpus.select_documents(folds == fold))) for fold in range(count)]
        scores = self.side_by_side(self._fold_score, candidates, parts)
        return [scores[first : first + count] for first in range(0, len(scores), count)]

    def model(self, options: Options, dev: Corpus | None, documents: Array | None = None) -> Model:
        whole = self.examples(options)
        chosen = np.ones(self.corpus.document_count, bool) if documents is None else documents
        examples, index = whole.part(chosen, self._indexes[whole])
        return fit(examples, options, dev, index=index)

    def _fold_score(self, options: Options, part: tuple[Array, Corpus]) -> Scores:
        """The fold is tagged as any new text is, so features that read labels get the model's own."""
        documents, held_out = part
        return self.model(options, None, documents).evaluate(held_out, threads=1)


def _tagged(data: Any, split: str, task: str | None) -> Any:
    if task in CUTTING_TASKS or isinstance(data, Segments):
        raise TaggerError("cross-validation and tuning are for ner, chunk and pos. Score a segmenter with train --dev.")
    return fetched(data, split, task) if isinstance(data, str) else data
