"""Cross-validation and tuning. Features are indexed once, and each fold takes its rows from that index."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tagger.api import Start, resolve_corpus, resolve_start, resolve_task, token_data
from tagger.corpora import Corpus
from tagger.corpora.documents import Documents
from tagger.engine.indexing import FeatureIndex
from tagger.engine.learners.learner import Grid
from tagger.engine.options import Options
from tagger.evaluation import Scores
from tagger.opennlp.export import with_strings_if_exportable
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.tasks.families import DOCUMENTS, TOKENS, refuse_unused
from tagger.tasks.tokens.continuing import without_types
from tagger.tasks.tokens.examples import Examples
from tagger.tasks.tokens.inputs import Columns, Data, as_dev, fully_labelled, need_spans
from tagger.tasks.tokens.model import Model
from tagger.tasks.tokens.trainer import TokenData, fit
from tagger.tasks.training.options import check_options, pop_options
from tagger.workflows.tuning.results import CrossValidation, Trial, Tuning, mean_and_spread
from tagger.workflows.tuning.study import Study

FOLDS = 5


def cross_validate(data: Data | Documents | str, *, folds: int = FOLDS, **options: Any) -> CrossValidation:
    """Train on all folds but one and score that one, for each fold in turn. A document is never split.

    Args:
        data: Labelled sentences or documents, in any form that `train` takes.
        folds: The number of folds. By default 5.
        **options: The options and input columns of `train`, with its defaults, except `dev` and `callback`.

    Returns:
        A `CrossValidation`, with each fold's scores, their mean and standard deviation, and the `predictions`.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> result = tagger.cross_validate(data, folds=3)
        >>> len(result.folds), result.measure
        (3, 'F1')
        >>> len(result.predictions) == len(data)
        True
    """
    return study_of(data, **options).cross_validation(folds)


def tune(
    data: Data | Documents | str,
    *,
    grid: Grid | None = None,
    dev: Data | Documents | str | None = None,
    dev_columns: Columns | None = None,
    folds: int | None = None,
    **options: Any,
) -> Tuning:
    """Train with every combination of options in a grid, and score each on held-out data or by cross-validation.

    Args:
        data: Labelled sentences or documents, in any form that `train` takes.
        grid: The values to try for each option, such as {"l2": [0.1, 1]}. By default a grid that suits the learner.
        dev: Held-out data to score on. By default each combination is cross-validated.
        dev_columns: The input columns of `dev` by name, as for `train`. By default none.
        folds: The number of folds, if there is no `dev`. By default 5.
        **options: Options and input columns of `train`, which stay fixed.

    Returns:
        A `Tuning`, with every trial, the `best` one, and a `model` trained with its options.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> result = tagger.tune(data, grid={"iterations": [1, 10]}, dev=held_out)
        >>> [trial.options for trial in result.trials]
        [{'iterations': 1}, {'iterations': 10}]
    """
    if dev is not None and folds is not None:
        raise TaggerError("tuning scores either on --dev or by --folds. Leave one out.")
    study = study_of(data, **options)
    choices = study.choices(grid)
    candidates = [study.options._replace(**choice) for choice in choices]
    for candidate in candidates:
        check_options(candidate)
    held_out = study.held_out(dev, dev_columns, candidates)
    if held_out is None:
        results = study.fold_scores(candidates, FOLDS if folds is None else folds)
        trials = [Trial(choice, *mean_and_spread(each)) for choice, each in zip(choices, results, strict=True)]
        return Tuning(
            trials, results[0][0].measure, lambda best: with_strings_if_exportable(study.model(candidates[best], None))
        )
    models = study.side_by_side(lambda each, _: study.model(each, held_out), candidates, [None])
    trials = [Trial(choice, model.record["dev"], None) for choice, model in zip(choices, models, strict=True)]
    return Tuning(trials, study.measure, lambda best: with_strings_if_exportable(models[best]))


def document_folds(corpus: Corpus, folds: int) -> Array:
    """Each document's fold. Without document marks, neighbours stay together, since they may share a document."""
    if (count := corpus.document_count) < folds:
        unit, remedy = ("document", "mark more documents") if corpus.has_documents else ("sentence", "give more data")
        raise TaggerError(f"{folds} folds need as many {unit}s, and the data has {count}. Lower --folds, or {remedy}.")
    return np.arange(count) % folds if corpus.has_documents else np.arange(count) * folds // count


def study_of(data: Any, task: str | None = None, start: Start | None = None, **keywords: Any) -> Study:
    if refused := keywords.keys() & {"dev", "callback"}:
        raise TaggerError(f"{min(refused)} is an option of train, and has no use here. Leave it out.")
    options, earlier = pop_options(keywords), resolve_start(start, task or getattr(data, "task", None))
    task, family = resolve_task(task, earlier, data)
    if family is TOKENS:
        tokens = token_data(resolve_corpus(data, "train", task), task, start=earlier, **keywords)
        if earlier is None:
            need_spans(tokens.given)
        return _TokenStudy(tokens, options)
    if family is not DOCUMENTS:
        raise TaggerError(f"cross-validation and tuning are not for a model that {family.does}. Use train --dev.")
    from tagger.workflows.tuning.document_study import DocumentStudy

    features = keywords.pop("features", None)
    refuse_unused(task, {"start": start, **keywords})
    return DocumentStudy(Documents.of(resolve_corpus(data, "train", task)), str(task), features, options)


class _TokenStudy(Study):
    def __init__(self, data: TokenData, options: Options) -> None:
        super().__init__(options)
        self._data, self.corpus, self.examples = data, data.given, data.examples
        self._is_raw = data.corpus is not data.given  # Each fold then learns its own cuts, and shares no index.
        self.measure = "accuracy" if self.corpus.task == "pos" else "F1"
        self._indexes: dict[Examples, FeatureIndex] = {}

    def usual_grid(self) -> Grid:
        return self.examples(self.options).learner(self.options).grid

    def prepare(self, candidates: Sequence[Options]) -> None:
        for options in candidates:
            self.examples(options).learner(options)
        for examples in {self.examples(options) for options in candidates} - self._indexes.keys():
            if not self._is_raw:
                self._indexes[examples] = examples.full_index()

    def held_out(self, dev: Any, columns: Columns | None, candidates: Sequence[Options]) -> Corpus | None:
        inputs = [name for each in candidates for name in self.examples(each).compiled.inputs]
        return as_dev(dev, columns, self.corpus.task, inputs)

    def folds(self, count: int) -> list[tuple[Array, Corpus]]:
        self._refuse_seen_data()
        folds = document_folds(self.corpus, count)
        return [(folds != fold, fully_labelled(self.corpus.select_documents(folds == fold))) for fold in range(count)]

    def _refuse_seen_data(self) -> None:
        """A model keeps none of its data, so only the sizes can show that it is the same."""
        start, corpus = self._data.start, self._data.corpus
        if start is None or corpus.labels is None or not set(corpus.labels.vocabulary) <= set(start.labels):
            return
        if (start.record.get("sentences"), start.record.get("tokens")) == (len(corpus), len(corpus.words)):
            raise TaggerError(
                "the start model was trained on data of just this size, so it seems to have seen every fold, "
                "and the scores would be too high. Leave out --start, or give data that is new to it."
            )

    def _score(self, options: Options, model: Model, held_out: Corpus) -> Scores:
        return without_types(super()._score(options, model, held_out), self.examples(options).kept)

    def predicted(self, model: Model, documents: Array) -> tuple[Corpus, Array]:
        given, numbers = self.corpus.select_documents(documents), np.flatnonzero(documents)
        found = model.predict(given, threads=1)
        if given.texts is None or found.texts is None or found.texts is given.texts:
            return found, numbers
        # Cut anew, a document may be several, or have no token left. Each text is still the same.
        texts = found.texts.owners[found.sentence_offsets[found.document_offsets[:-1]]]
        firsts = given.sentence_offsets[given.document_offsets]
        return found, numbers[np.searchsorted(firsts, given.texts.token_offsets[texts], side="right") - 1]

    def joined(self, parts: Sequence[Corpus], order: Array) -> Corpus:
        return replace(Corpus.concatenate(parts).select_documents(order), skipped=self.corpus.skipped)

    def model(self, options: Options, dev: Corpus | None, documents: Array | None = None) -> Model:
        if self._is_raw:
            data = self._data if documents is None else self._data.part(documents)
            return fit(data.examples(options), data.cutter, options, dev)
        whole = self.examples(options)
        chosen = np.ones(self.corpus.document_count, bool) if documents is None else documents
        examples, index = whole.part(chosen, self._indexes[whole])
        return fit(examples, self._data.cutter, options, dev, index=index)
