"""Labelled data beside what models predict for it, on the same tokens. A whole document counts as one token."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from tagger.api import Pipeline
from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.documents import Documents
from tagger.corpora.standoff.alignment import has_raw_text, on_common_tokens
from tagger.corpora.tasks import SPAN_TASKS
from tagger.evaluation import Scores
from tagger.support.arrays import Floats, Offsets
from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.families import DOCUMENTS, TOKENS, family_of, refuse_unused
from tagger.tasks.pipeline.model import runner_of
from tagger.tasks.tokens.model import Model, cut_corpus, label_and_find
from tagger.tasks.trained import task_of
from tagger.tasks.words.model import is_given
from tagger.workflows.analysis.matching import Matching

Labeller: TypeAlias = Model | Categorizer | Pipeline

_FEWEST_DOCUMENTS = 30  # With fewer, resampling them would say little.


class Prediction(NamedTuple):
    scores: Scores
    matching: Matching
    confidences: Floats | None  # Of each predicted span. Tags and categories have none.


def main_task(model: Labeller, user: str) -> str:
    """The task whose labels a model is scored on. A model that labels neither tokens nor documents is refused."""
    task = runner_of(model).main.task if isinstance(model, Pipeline) else task_of(model, user, takes_word_tasks=True)
    if family_of(task) not in (TOKENS, DOCUMENTS):
        raise TaggerError(
            f"{user} needs a model that labels tokens or documents, and one for the task {task} "
            f"{family_of(task).does}. Use `evaluate` for its scores."
        )
    return str(task)


def predictions_of(
    models: Sequence[Labeller], data: Corpus | Documents, threshold: float, bias: float, threads: int | None
) -> tuple[Corpus, list[Prediction]]:
    """The gold data, cut wherever it or any model cuts, and each model's prediction on those tokens."""
    if isinstance(data, Documents):
        refuse_unused(data.task, {"threshold": threshold or None, "bias": bias or None})
        each = np.arange(len(data) + 1)
        corpus = Corpus(Column.of(data.texts), data.labels, each, each, task=data.task, origins=data.origins)
        return corpus, [_categorized(model, data, threads) for model in models]
    if not isinstance(data, Corpus) or any(isinstance(model, Categorizer) for model in models):
        raise TaggerError(
            "a tagger is scored on a Corpus, and a categorizer on Documents. Use `read` or `read_documents`."
        )
    taggers = [model for model in models if not isinstance(model, Categorizer)]
    scores = [model.evaluate(data, threshold=threshold, bias=bias, threads=threads) for model in taggers]
    if data.labels is None or not len(data.labels):
        raise TaggerError("the data has no tokens to report on")
    found, confidences = zip(*(_served(model, data, threshold, bias, threads) for model in taggers), strict=True)
    has_spans = scores[0].mode != "tokens"
    if has_spans and has_raw_text(data):
        for other in found[1:]:
            data = on_common_tokens(data, other)[0]
        data, first = on_common_tokens(data, found[0])
        found = (first, *(on_common_tokens(data, other)[1] for other in found[1:]))
    assert data.labels is not None
    known = None if has_spans else is_given(data)
    matchings = (
        Matching.of(data.labels, each.labels, data.sentence_offsets, has_spans, (data.inner, each.inner), known)
        for each in found
    )
    return data, list(map(Prediction, scores, matchings, confidences))


def units_of(corpus: Corpus) -> tuple[str, Offsets]:
    """What a bootstrap draws, "documents" or "sentences", and where each starts among the tokens."""
    if corpus.task in DOCUMENTS.tasks or (corpus.has_documents and corpus.document_count >= _FEWEST_DOCUMENTS):
        return "documents", corpus.sentence_offsets[corpus.document_offsets]
    return "sentences", corpus.sentence_offsets


def _categorized(model: Labeller, data: Documents, threads: int | None) -> Prediction:
    categorizer = runner_of(model).categorizer if isinstance(model, Pipeline) else model
    if not isinstance(categorizer, Categorizer):
        raise TaggerError("this model gives no label to whole documents. Give it a Corpus, which `read` makes.")
    found = Column.of(categorizer.categorize_many(data, threads=threads))
    matching = Matching.of(data.labels, found, np.arange(len(data) + 1), has_spans=False)
    return Prediction(categorizer.evaluate(data, threads=threads), matching, None)


def _served(
    model: Model | Pipeline, data: Corpus, threshold: float, bias: float, threads: int | None
) -> tuple[Corpus, Floats | None]:
    if isinstance(model, Pipeline):
        return runner_of(Pipeline(model, threshold=threshold, bias=bias)).predicted(data, threads)
    if model.task not in SPAN_TASKS:
        return model.predict(data, threads=threads), None
    data = cut_corpus(model, data, threads=threads)
    spans = label_and_find(model, batch_of(data, model.inputs), threshold=threshold, bias=bias, threads=threads)[1]
    return data.with_spans(spans, model.task), spans.confidences
