"""What is alike in every component's trainer, evaluator and cross-validator."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.documents import Documents
from tagger.evaluation import Scores, score_labels
from tagger.opennlp.components import Component
from tagger.opennlp.container import Container
from tagger.opennlp.loading import Loaded, model_of
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model, write_model
from tagger.opennlp.tools.reports import Result
from tagger.opennlp.tools.tool import Console, DataTool, Form
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.segments.segments import Segments
from tagger.tasks.tokens.model import Model

Samples = TypeVar("Samples", Corpus, Segments, Documents)


@dataclass(frozen=True)
class DataTools(Generic[Samples]):
    component: Component
    forms: Mapping[str, Form[Samples]]
    train: Callable[[Samples, Flags], Container]
    training_flags: str
    report: Callable[[Result, Flags], list[str]]
    report_flags: str = ""
    language_flag: str = "-lang code"

    def named(self, trainer: str, evaluator: str, cross_validator: str) -> list[DataTool[Samples]]:
        training = f"[-factory class] {self.training_flags} [-params file] {self.language_flag}"
        reporting = f"[-misclassified false] {self.report_flags}"
        return [
            DataTool(trainer, f"{training} -model file", self.forms, self._train),
            DataTool(evaluator, f"-model file {reporting}", self.forms, self._evaluate),
            DataTool(cross_validator, f"{training} [-folds number] {reporting}", self.forms, self._cross_validate),
        ]

    def _train(self, read: Callable[[Flags], Samples], flags: Flags, console: Console) -> None:
        self._check(flags)
        write_model(lambda: self.train(read(flags), flags), self.component, flags, console)

    def _evaluate(self, read: Callable[[Flags], Samples], flags: Flags, console: Console) -> None:
        self._check(flags)
        model, samples = load_model(flags["model"], self.component, Model), read(flags)
        start = time.perf_counter()
        scores = _score(model, samples)
        console.print(*self.report(Result([scores], _count(samples), time.perf_counter() - start), flags))

    def _cross_validate(self, read: Callable[[Flags], Samples], flags: Flags, console: Console) -> None:
        self._check(flags)
        samples = read(flags)
        folds = _folds(samples, flags.number("folds", 10, least=2))
        scores = [_score(model_of(self.train(training, flags)), test) for training, test in folds]
        console.print(*self.report(Result(scores, _count(samples)), flags))

    def _check(self, flags: Flags) -> None:
        flags.choice("factory", self.component.factory_class)
        flags.switch("detailedF")
        refuse_misclassified(flags)


def refuse_misclassified(flags: Flags) -> None:
    if flags.switch("misclassified"):
        raise TaggerError("-misclassified true is not supported. Leave it out.")


def _score(model: Loaded, samples: Corpus | Segments | Documents) -> Scores:
    """Score a model, even on data that shares no label with it, as a small fold may."""
    if isinstance(samples, Segments):
        assert isinstance(model, Segmenter)
        return model.evaluate(samples)
    if isinstance(samples, Documents):
        assert isinstance(model, Categorizer)
        found = Column.of(model.categorize_many(samples))
        return score_labels(samples.labels, found, np.arange(len(samples) + 1), spans=False)
    assert isinstance(model, Model) and samples.labels is not None
    predicted = model.linear.label(batch_of(samples, model.inputs))
    return score_labels(samples.labels, predicted, samples.sentence_offsets, spans=model.task != "pos")


def _count(samples: Corpus | Segments | Documents) -> int:
    return samples.texts.size if isinstance(samples, Segments) else len(samples)


def _folds(samples: Samples, count: int) -> Iterator[tuple[Samples, Samples]]:
    """Yield each fold's training and test data. Texts or documents are dealt out in turn."""
    size = samples.document_count if isinstance(samples, Corpus) else _count(samples)
    if size < 2:
        raise TaggerError("the data is one document, which cannot be shared out. Part documents by empty lines.")
    for fold in range(min(count, size)):
        is_test = np.arange(size) % count == fold
        yield _take(samples, np.flatnonzero(~is_test)), _take(samples, np.flatnonzero(is_test))


def _take(samples: Samples, chosen: Offsets) -> Samples:
    if isinstance(samples, Corpus):
        return samples.select_documents(chosen)
    if isinstance(samples, Documents):
        return samples.select(chosen)
    parts = samples.parts.take(np.isin(samples.owners, chosen))
    return Segments.between(samples.texts.take(chosen), parts.starts, parts.ends)
