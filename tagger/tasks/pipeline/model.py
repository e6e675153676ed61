"""Several models over the same tokens, each seeing what those before it found, and rules that win over them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np

from tagger.corpora.catalogue import is_named
from tagger.corpora.documents import Documents
from tagger.corpora.tasks import SPAN_TASKS, WORD_TASKS
from tagger.engine.linear import CONTEXT_TOKENS
from tagger.engine.lists import batch_of_one, checked_sentences
from tagger.support.archive import read_entries
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.tasks.families import PIPELINE
from tagger.tasks.pipeline.rules import Rule, Rules
from tagger.tasks.pipeline.runner import Member, Runner
from tagger.tasks.storage import PRUNED_TO, Contents
from tagger.tasks.tokens.annotation import Annotation
from tagger.tasks.tokens.annotations import Annotations, many_texts, one_text
from tagger.tasks.tokens.model import Model, Tokens, gold_corpus, scored
from tagger.tasks.trained import Trained, file_content
from tagger.tasks.treebank.reading import Treebank, are_paths
from tagger.tasks.treebank.scoring import score_treebank
from tagger.tasks.words.model import scored_by_tag
from tagger.text import Cutter


class Pipeline(Trained):
    """Models that run in order on the same tokens, and rules. `tagger.Pipeline` also takes the models' files."""

    task = PIPELINE
    rules: Rules
    _runner: Runner

    def __init__(
        self,
        models: Iterable[Trained],
        *,
        rules: Mapping[str, Rule] | Rules | None = None,
        threshold: float = 0,
        bias: float = 0,
    ) -> None:
        if not isinstance(rules, Mapping | Rules | None):
            raise TaggerError('rules must map each label to a pattern or to phrases, as in {"CITY": ["Oslo"]}.')
        listed = list(rules.listed if isinstance(rules, Rules) else (rules or {}).items())
        given = {name: value for name, value in {"threshold": threshold, "bias": bias}.items() if value}
        members: list[Member] = []
        for member in models:
            if isinstance(member, Pipeline):
                members += member._runner.members
                listed += member.rules.listed
            else:
                members.append((member, {}))
        self.rules, self.threshold, self.bias, self.record = Rules(listed), threshold, bias, {}
        self._runner = Runner(members, self.rules, given)
        self.models: Sequence[Model] = self._runner.models

    @property
    def labels(self) -> list[str]:
        """The labels that its models and rules can give to tokens."""
        return list(dict.fromkeys(label for step in self._runner.steps for label in step.labels))

    def _sizes(self) -> str:
        return ", ".join(
            [model.task for model, _ in self._runner.members] + [f"{len(self.rules)} rules"] * bool(self.rules)
        )

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a model needs, and that no model before it predicts."""
        return self._runner.inputs

    @property
    def cutter(self) -> Cutter:
        """The cutter of the first model that has more than conventions, or else of the first, with the segmenters."""
        return self._runner.cutter

    @property
    def context_tokens(self) -> int:
        """Where the models cut a long document's context, if any of them does."""
        return min((model.context_tokens for model in self.models), default=CONTEXT_TOKENS)

    def tag(self, tokens: Tokens, **columns: Tokens) -> list[list[str]]:
        """Tag one tokenized sentence with every model. Rules see the tokens with a space between each two.

        Args:
            tokens: One sentence, as a list of strings.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            For each model, a label for each token. Rules add a list if no model finds entities.
        """
        [tokens], _ = checked_sentences([tokens])  # As a list, since an iterator serves only once.
        return [labels.tolist() for labels in self._runner.label(batch_of_one(tokens, columns, True), threads=1)]

    def annotate(self, text: str, *, threads: int | None = None) -> Annotation:
        """Cut one raw text into sentences and tokens, and run the models and rules on it.

        Args:
            text: The raw text.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            An `Annotation` with all that they found.
        """
        if only := self._runner.only_model:
            return only[0].annotate(text, threads=threads, **only[1])
        return self.annotate_many(one_text(text), threads=threads)[0]

    def annotate_many(
        self, texts: Iterable[str | None], *, threshold: float = 0, bias: float = 0, threads: int | None = None
    ) -> Annotations:
        """Annotate many raw texts in one pass, each on its own.

        Args:
            texts: Any iterable of strings, or a column of pandas, polars or Arrow. A missing value is an empty text.
            threshold: Spans of a lower confidence are left out. At the default, 0, the pipeline's own applies.
            bias: Above 0 finds more spans, and below 0 fewer. At the default, 0, the pipeline's own applies.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            `Annotations`: an `Annotation` for each text, in order.
        """
        if threshold or bias:
            return type(self)([self], threshold=threshold, bias=bias).annotate_many(texts, threads=threads)
        strings = many_texts(texts)
        cut, layers, words = self._runner.layers_of(strings, threads)
        return Annotations(strings, cut, layers, self._runner.categories(strings, threads=threads), words)

    def evaluate(
        self, data: Any, *, threshold: float = 0, bias: float = 0, threads: int | None = None, **columns: Any
    ) -> Any:
        """Score what the models and rules give together. The data's labels say which task is scored.

        Args:
            data: As for `Model.evaluate`. `Documents` score the categorizer. A pipeline that was trained on a treebank
                also takes the path of a CoNLL-U file, or a list of them, and is scored from the raw text.
            threshold: Spans of a lower confidence are left out. At the default, 0, the pipeline's own applies.
            bias: Above 0 finds more spans, and below 0 fewer. At the default, 0, the pipeline's own applies.
            threads: The most threads to use. By default one per core, up to 4.
            **columns: The model's `inputs` by name, shaped as the tokens are, as in `pos=tags`.

        Returns:
            The `Scores`, in all and for each label. For CoNLL-U files, the `TreebankScores`.
        """
        if threshold or bias:
            return type(self)([self], threshold=threshold, bias=bias).evaluate(data, threads=threads, **columns)
        is_path = are_paths(data) and not (is_named(data) and self._runner.main.task in SPAN_TASKS)
        if self._runner.is_of_treebank and (is_path or isinstance(data, Treebank)):
            return score_treebank(Treebank.of(data, "test"), partial(self.annotate, threads=threads))
        if not self._runner.steps or (self._runner.categorizer and isinstance(data, Documents)):
            alone: Trained = self._runner.categorizer or self._runner.main
            return alone.evaluate(data, threads=threads, **columns)
        main, tasks = self._runner.main, {step.task for step in self._runner.steps}
        gold = gold_corpus(data, main.task if isinstance(data, str) or len(tasks) == 1 else None, main.labels, columns)
        task = self._runner.task_for(gold)
        if task in WORD_TASKS:
            return scored_by_tag(gold, self._runner.predicted(gold, threads)[0])
        labels = [label for step in self._runner.steps if step.task == task for label in step.labels]
        return scored(
            gold, lambda corpus: self._runner.predicted(corpus, threads)[0], labels, has_spans=task in SPAN_TASKS
        )

    def _contents(self) -> Contents:
        """Each model's entries go in unpacked, so that one limit of size covers them all."""
        arrays: dict[str, Array] = {}
        deflated = set()
        for number, (model, _) in enumerate(self._runner.members):
            for name, entry in read_entries(BytesIO(file_content(model))).items():
                arrays[f"{number}/{name}"] = np.frombuffer(entry, np.uint8)
                if name != "values.npy" or PRUNED_TO in model.record:
                    deflated.add(f"{number}/{name}")
        manifest = {
            "task": PIPELINE,
            "models": [
                {name: float(value) for name, value in decoding.items()} for _, decoding in self._runner.members
            ],
            "rules": self.rules.listed,
            "threshold": float(self.threshold),
            "bias": float(self.bias),
        }
        return Contents(manifest, arrays, deflated)

    def __reduce__(self) -> Any:
        return object.__new__, (type(self),), vars(self)

    def __repr__(self) -> str:
        return f"<Pipeline: {self._sizes()}>"


def runner_of(pipeline: Pipeline) -> Runner:
    """The steps inside a pipeline, for code that works on batches or looks at its members."""
    return pipeline._runner


def entity_model(model: Any, task: str | None = None) -> Any:
    """Where one tagger is needed, a whole language's pipeline, such as "en", stands for its model of entities.

    If it has a model for the given `task`, it stands for that one.
    """
    if isinstance(model, Pipeline) and model._runner.is_of_treebank and not model.rules:
        main = next((each for each in reversed(model.models) if each.task == task), model._runner.main)
        if main.task == task or (main.task == "ner" and not main.inputs):
            return replace(main, cutter=model.cutter)
    return model
