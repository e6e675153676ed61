"""Runs a pipeline's models in turn over a batch of tokens, and applies its rules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.corpora import Column, Corpus, Spans, schemes
from tagger.corpora.corpus import batch_of
from tagger.corpora.standoff.alignment import as_served, has_raw_text
from tagger.corpora.tasks import SPAN_TASKS, WORD_TASKS
from tagger.corpora.words import Words
from tagger.engine.decode_options import DecodeOptions
from tagger.engine.labels import TAGS
from tagger.support.arrays import Floats, Offsets
from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.families import ALL, need_tokens
from tagger.tasks.pipeline.findings import Findings
from tagger.tasks.pipeline.rules import Rules, overruled, spaced_out, split_at
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.tokens.annotation import Category
from tagger.tasks.tokens.layers import Deferred, Entities, Layer, spans_in
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Trained, Weighted
from tagger.tasks.treebank.multiwords import Multiwords
from tagger.text import Cutter
from tagger.text.batch import Batch
from tagger.text.cutter import CutTexts
from tagger.text.strings import Strings

Found: TypeAlias = list[tuple[Column, Spans]]

Member: TypeAlias = tuple[Trained, dict[str, float]]  # A model, with its threshold and bias if it has any.

MOST_MODELS = 64


class Step(NamedTuple):
    """What gives one of a pipeline's results: a model, or the rules where no model finds entities."""

    task: str
    labels: Sequence[str]
    inputs: tuple[str, ...] = ()


class Runner:
    """The checked members and rules of a pipeline. The `given` threshold and bias replace the members' own."""

    def __init__(self, members: Sequence[Member], rules: Rules, given: dict[str, float]) -> None:
        self.members = [(model, own | given if _finds_spans(model) else {}) for model, own in members]
        self.rules = rules
        self.segmenters: Mapping[str, Segmenter] = {m.task: m for m, _ in members if isinstance(m, Segmenter)}
        self.categorizer = next((model for model, _ in members if isinstance(model, Categorizer)), None)
        self.multiwords = next((model for model, _ in members if isinstance(model, Multiwords)), None)
        self._taggers = [(model, own) for model, own in self.members if isinstance(model, Model)]
        self.models: Sequence[Model] = tuple(model for model, _ in self._taggers)
        self._check(given)

    def _check(self, decoding: Mapping[str, float]) -> None:
        if not self.members and not self.rules:
            raise TaggerError("a pipeline needs at least one model or rule")
        if len(self.members) > MOST_MODELS:
            raise TaggerError(f"a pipeline holds up to {MOST_MODELS} models, not {len(self.members):,}")
        if sum(isinstance(model, Categorizer) for model, _ in self.members) > 1:
            raise TaggerError("a text gets one category. Give one categorizer at most.")
        if sum(isinstance(model, Segmenter) for model, _ in self.members) > len(self.segmenters):
            raise TaggerError("text is cut only once. Give one sentence detector and one tokenizer at most.")
        for model, _ in self.members:
            if not isinstance(model, Trained):
                raise TaggerError(f"a pipeline takes models or their paths, not {type(model).__name__}.")
            if not isinstance(model, Weighted):
                need_tokens(model.task, "a pipeline")
        for model, own in self._taggers:  # Refuse now what the first text would.
            DecodeOptions.of(model.linear.label_set, own.get("threshold", 0), own.get("bias", 0))
        if decoding and not any(map(_finds_spans, self.models)):
            raise TaggerError(f"a {next(iter(decoding))} is for a model that finds spans, and none here does.")

    @property
    def steps(self) -> list[Step]:
        """A `Step` for each result. The rules' labels go with those of the last model that finds entities."""
        steps = [Step(model.task, model.labels, model.inputs) for model in self.models]
        if self.rules:
            steps += [Step("ner", ["O"])] * all(step.task != "ner" for step in steps)
            last = max(number for number, step in enumerate(steps) if step.task == "ner")
            ruled = (f"{prefix}-{label}" for label in self.rules.labels for prefix in "BI")
            steps[last] = steps[last]._replace(labels=list(dict.fromkeys([*steps[last].labels, *ruled])))
        return steps

    @property
    def main(self) -> Any:
        """The model or step whose labels to look for in a file: the last for entities, or else the last of all."""
        choices: list[Any] = [*self.segmenters.values(), *filter(None, [self.categorizer]), *self.steps, *self.models]
        return [each for each in choices if each.task == "ner" or all(step.task != "ner" for step in self.steps)][-1]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a model needs, and that no model before it predicts."""
        needed: list[str] = []
        for model in reversed(self.models):
            needed = [*model.inputs, *(name for name in needed if name != model.task)]
        return tuple(dict.fromkeys(needed))

    @cached_property
    def cutter(self) -> Cutter:
        """The cutter of the first model that has more than conventions, or else of the first, with the segmenters."""
        own = min((model.cutter for model in self.models), key=lambda cutter: cutter.is_plain, default=Cutter())
        return replace(own, segmenters={**own.segmenters, **self.segmenters})

    @property
    def only_model(self) -> tuple[Model, dict[str, float]] | None:
        """The tagger, with its threshold and bias, if the pipeline has nothing else."""
        return self._taggers[0] if len(self.members) == len(self._taggers) == 1 and not self.rules else None

    @property
    def is_of_treebank(self) -> bool:
        """Whether it fills the fields of CoNLL-U from raw text."""
        is_part = (model.task in ("morph", "lemma") or model.record.get("part_of") == ALL for model in self.models)
        return any(is_part) and not self.inputs

    @property
    def has_only_plain_taggers(self) -> bool:
        """Whether its models could run one by one, with no rules, cutting, category, threshold or bias to add."""
        extras = self.rules or self.segmenters or self.categorizer or any(own for _, own in self.members)
        return bool(self.models) and not extras

    @cached_property
    def _waiting(self) -> list[bool]:
        """Which layers of an annotation wait until they are read, so that entities alone do not pay for them."""
        has_entities = any(model.task == "ner" for model in self.models)
        waits = (model.task != "ner" if has_entities else model.task in WORD_TASKS for model in self.models)
        return [each and not self.inputs for each in waits]

    def words_in(self, batch: Batch, threads: int | None) -> Words | None:
        """The words in a batch that was cut from raw text, or None if they are just its tokens."""
        return self.multiwords.words(batch, threads) if self.multiwords and batch.words.size else None

    def categories(self, texts: Sequence[str], *, threads: int | None = None) -> list[Category] | None:
        """The likeliest label of each text, or None if the pipeline has no categorizer."""
        if self.categorizer is None:
            return None
        table = self.categorizer.probability_table(texts, threads=threads)
        labels = self.categorizer.linear.label_set.public[table.argmax(axis=1)]
        return list(map(Category, labels.tolist(), table.max(axis=1).tolist()))

    def label(self, batch: Batch, *, threads: int | None = None, words: Words | None = None) -> list[Column]:
        """Label a batch of any size, giving IOB2 labels or tags for each of `steps`."""
        if self.rules or words:
            return [labels for labels, _ in self.label_and_find(batch, threads=threads, words=words)]
        results = []
        for number, (model, decoding) in enumerate(self._taggers):
            results.append(model.linear.label(batch, threads=threads, **decoding))
            batch = self._handed_on(batch, number, results[-1])
        return results

    def label_and_find(self, batch: Batch, *, threads: int | None = None, words: Words | None = None) -> Found:
        """Label a batch, giving the labels and the spans with their confidences for each of `steps`."""
        found = Findings(self._taggers, batch, words, threads).of_all()
        if not self.rules:
            return found
        spaced, sentences = spaced_out(batch)
        return self._ruled(spaced, found, sentences, split=False)[1]

    def label_text(
        self, batch: Batch, texts: Strings, *, threads: int | None = None, words: Words | None = None
    ) -> tuple[Batch, Offsets, Found]:
        """Find labels and spans in tokens cut from `texts`, which are split further at the edges of rules' matches.

        It also gives the new batch, and for each of its tokens the number of the old one.
        """
        found = Findings(self._taggers, batch, words, threads).of_all()
        split, found, _ = self._ruled(batch, found, texts, split=True)
        return split, batch.words.starts.searchsorted(split.words.starts, "right") - 1, found

    def task_for(self, corpus: Corpus) -> str:
        """The task that is scored on a corpus."""
        return str(corpus.task if any(step.task == corpus.task for step in self.steps) else self.main.task)

    def predicted(self, corpus: Corpus, threads: int | None) -> tuple[Corpus, Floats | None]:
        """The corpus as it is served, with the confidence of each span if there are spans."""
        task = self.task_for(corpus)
        if task in SPAN_TASKS and corpus.texts and has_raw_text(corpus):
            cut, layers, _ = self.layers_of(corpus.texts.strings, threads)
            spans = spans_in([layer for layer in layers if layer.task == task], cut.batch.words)
            return as_served(corpus, cut.batch, spans), spans.confidences
        batch = batch_of(corpus, self.inputs)
        found = zip(self.steps, self.label_and_find(batch, threads=threads), strict=True)
        words = spaced_out(batch)[0].words
        layers = [Layer.of(task, *each, words) for step, each in found if step.task == task]
        if task not in SPAN_TASKS:
            return corpus.with_labels(layers[-1].labels, task), None
        spans = spans_in(layers, words)
        return corpus.with_spans(spans, task), spans.confidences

    def layers_of(self, texts: Sequence[str], threads: int | None) -> tuple[CutTexts, list[Layer], Words | None]:
        batch, _, bases = cut = self.cutter.cut_many(texts, threads=threads)
        words = self.words_in(batch, threads)
        findings = Findings(self._taggers, batch, words, threads)
        if not self.rules:
            layers = [
                Deferred(model.task, partial(findings.layer, number)) if waits else findings.layer(number)
                for number, (model, waits) in enumerate(zip(self.models, self._waiting, strict=True))
            ]
            return cut, layers or [Layer("", Column([""], np.zeros(batch.words.size, np.int32)))], words
        ends = bases + np.fromiter(map(len, texts), np.int64, len(texts))
        ruled = partial(self._ruled, batch, texts=Strings(batch.words.chars, bases, ends), split=True)
        blank = Column(["O"], np.zeros(batch.words.size, np.int32)), Spans.of([])
        batch, _, layers = ruled([blank if waits else findings.of(at) for at, waits in enumerate(self._waiting)])
        whole = cache(lambda: ruled(findings.of_all())[2])
        for at in np.flatnonzero(self._waiting).tolist():
            layers[at] = Deferred(layers[at].task, partial(lambda number: whole()[number], at))
        offsets = np.append(batch.words.starts.searchsorted(bases), batch.words.size)
        return CutTexts(batch, offsets, bases), layers, words and words.cut_further(batch.words)

    def _ruled(self, batch: Batch, found: Found, texts: Strings, split: bool) -> tuple[Batch, Found, list[Layer]]:
        """Tokens are split only after the models have run, so that a rule changes nothing beyond its matches."""
        matches, tasks = self.rules.find(texts), [step.task for step in self.steps]
        if len(found) < len(tasks):
            found = [*found, (Column(["O"], np.zeros(batch.words.size, np.int32)), Spans.of([]))]
        batch, origins = split_at(batch, matches) if split else (batch, np.arange(batch.words.size))
        results, layers = [], []
        for number, (task, (labels, spans)) in enumerate(zip(tasks, found, strict=True)):
            spans = replace(spans, starts=origins.searchsorted(spans.starts), ends=origins.searchsorted(spans.ends))
            rest, both = overruled(spans, batch, matches) if task == "ner" else (spans, spans)
            entities, spans = Entities.of(rest, batch.words), rest
            if task == "ner" and "ner" not in tasks[number + 1 :]:
                entities, spans = Entities.merged([matches, entities]), both
            labels = schemes.encode(spans, batch.sentence_offsets) if task in SPAN_TASKS else labels.take(origins)
            results.append((labels, spans))
            layers.append(Layer(task, labels, entities))
        return batch, results, layers

    def _handed_on(self, batch: Batch, number: int, labels: Column) -> Batch:
        task = self.models[number].task
        is_read = any(task in later.inputs for later in self.models[number + 1 :])
        return batch._replace(columns={**batch.columns, task: labels.strings()}) if is_read else batch


def _finds_spans(model: object) -> bool:
    return isinstance(model, Model) and model.linear.label_set.scheme != TAGS
