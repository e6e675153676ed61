"""Several models over the same tokens, each seeing what those before it found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from tagger.annotation import Annotation
from tagger.batch import Batch, strings_of
from tagger.corpora import Column, Spans
from tagger.engine.labels import TAGS
from tagger.engine.lists import checked_sentences
from tagger.engine.steering import Steering
from tagger.errors import TaggerError
from tagger.families import need_tokens
from tagger.model import CONTEXT_TOKENS, Model, Tokens
from tagger.segmenters.segmenter import Segmenter
from tagger.storage import load
from tagger.text import Conventions, Cutter


class Pipeline:
    """Runs models, or model files, in order. Every call gives one result per model.

    A model's labels become the input column named after its task: a POS model's tags are a later model's `pos`.
    A sentence detector or a tokenizer gives no result of its own, but cuts raw text in place of the rules.
    `threshold` and `bias` apply to each model that finds spans.
    """

    def __init__(self, models: Iterable[Model | str | PathLike[str]], *, threshold: float = 0, bias: float = 0) -> None:
        given = [models] if isinstance(models, str) or not isinstance(models, Iterable) else models
        loaded = [load(model) if isinstance(model, str | PathLike) else model for model in given]
        self.models: Sequence[Model] = tuple(model for model in loaded if not isinstance(model, Segmenter))
        self.segmenters: Mapping[str, Segmenter] = {each.task: each for each in loaded if isinstance(each, Segmenter)}
        for model in self.models:
            need_tokens(model.task, "a pipeline")
        if not loaded:
            raise TaggerError("a pipeline needs at least one model")
        if len(self.models) + len(self.segmenters) < len(loaded):
            raise TaggerError("text is cut only once. Give one sentence detector and one tokenizer at most.")
        self.threshold, self.bias = threshold, bias
        for model in [each for each in self.models if each.label_set.scheme != TAGS] or loaded:
            Steering.of(model.label_set, threshold, bias)  # Refuses now what it would refuse on the first text.

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a model needs, and that no model before it predicts."""
        needed: list[str] = []
        for model in reversed(self.models):
            needed = [*model.inputs, *(name for name in needed if name != model.task)]
        return tuple(dict.fromkeys(needed))

    @property
    def cutter(self) -> Cutter:
        """The cutter of the first model that has more than conventions, or else of the first, with the segmenters."""
        own = min((model.cutter for model in self.models), key=lambda cutter: cutter.is_plain, default=Cutter())
        return replace(own, segmenters={**own.segmenters, **self.segmenters})

    @property
    def conventions(self) -> Conventions:
        return self.cutter.conventions

    @property
    def context_tokens(self) -> int:
        """Where the models cut a long document's context, if any of them does."""
        return min((model.context_tokens for model in self.models), default=CONTEXT_TOKENS)

    def tag(self, tokens: Tokens, **columns: Tokens) -> list[list[str]]:
        """For each model, one label per token."""
        [tokens], _ = checked_sentences([tokens])  # As a list, since an iterator serves only once.
        results = []
        for model in self.models:
            options: dict[str, Any] = {**self._steering(model), **columns}
            columns[model.task] = labels = model.tag(tokens, **options)
            results.append(labels)
        return results

    def annotate(self, text: str, *, threads: int | None = None) -> list[Annotation]:
        """Cut raw text into sentences and tokens, and tag it with each model.

        With segmenters alone there is one result, whose labels are empty.
        """
        if not isinstance(text, str):
            raise TaggerError(f"annotate takes raw text, not {type(text).__name__}. For tokens use `tag`.")
        batch = self.cutter.cut(text, threads=threads)
        (_, starts, ends), sentences = batch.words, batch.sentence_offsets
        if not self.models:
            found = [(Column([""], np.zeros(len(starts), np.int32)), Spans.of([]))]
        else:
            found = self.label_and_find(batch, threads=threads)
        return [Annotation(text, starts, ends, sentences, labels, spans) for labels, spans in found]

    def label(self, batch: Batch, *, threads: int | None = None) -> list[Column]:
        """For each model, IOB2 labels or tags for a batch of any size."""
        results = []
        for number, model in enumerate(self.models):
            results.append(model.label(batch, threads=threads, **self._steering(model)))
            batch = self._handed_on(batch, number, results[-1])
        return results

    def label_and_find(self, batch: Batch, *, threads: int | None = None) -> list[tuple[Column, Spans]]:
        """As `label`, and with each model's spans and their confidences."""
        results = []
        for number, model in enumerate(self.models):
            results.append(model.label_and_find(batch, threads=threads, **self._steering(model)))
            batch = self._handed_on(batch, number, results[-1][0])
        return results

    def _handed_on(self, batch: Batch, number: int, labels: Column) -> Batch:
        task = self.models[number].task
        is_read = any(task in later.inputs for later in self.models[number + 1 :])
        return batch._replace(columns={**batch.columns, task: strings_of(labels)}) if is_read else batch

    def _steering(self, model: Model) -> dict[str, Any]:
        return {} if model.label_set.scheme == TAGS else {"threshold": self.threshold, "bias": self.bias}

    def __repr__(self) -> str:
        return f"<Pipeline: {', '.join([*self.segmenters, *(model.task for model in self.models)])}>"
