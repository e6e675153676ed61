"""What a model is, how it was trained, and what it has learned most firmly."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, overload

import numpy as np

from tagger.api import Pipeline
from tagger.features.registry import describe
from tagger.support.errors import TaggerError
from tagger.support.terminal import aligned, printable
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.families import PIPELINE, TREES
from tagger.tasks.pipeline.model import runner_of
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Weighted, task_of

CREDITS = "credits"  # In a model's record: the sources that it learned from, and its licence.
_LONGEST_SETTING = 60  # A gazetteer's entries or a table of clusters would fill the screen.


@dataclass(frozen=True, repr=False)
class Inspection:
    """The result of `inspect`: a model's settings, training record and strongest weights."""

    task: str
    labels: Sequence[str]
    scheme: str  # Of the outcomes, which are the labels as the model has them inside.
    beam: int  # 0 for a chain.
    inputs: Sequence[str]
    cutter: str  # How raw text is cut, in words. Empty if by the rules alone.
    inner_layers: int  # How deep its inner model looks for nested spans. 0 if it has none.
    feature_count: int
    weight_count: int
    hashed_count: int  # The rare features, of which a file holds no strings.
    feature_set: Mapping[str, Any]
    record: Mapping[str, Any]
    features: Mapping[str, Sequence[tuple[str, float]]]  # For each outcome, those with the highest weights.
    transitions: Sequence[tuple[str, str, float]]  # The highest and the lowest legal ones, in falling order.

    def as_dict(self) -> dict[str, Any]:
        """All the fields, as a dict that JSON can hold."""
        return asdict(self)

    def __repr__(self) -> str:
        facts = [
            ("Task", self.task),
            ("Labels", " ".join(self.labels) or "any"),
            ("Inner scheme", self.scheme),
            ("Decoder", f"beam of {self.beam}" if self.beam else "exact"),
            ("Inputs", " ".join(["word", *self.inputs])),
            *[("Raw text", self.cutter)] * bool(self.cutter),
            *[("Nested spans", f"an inner model finds them, in up to {1 + self.inner_layers} layers")]
            * bool(self.inner_layers),
            ("Size", f"{self.feature_count:,} features, {self.weight_count:,} weights"),
            *[("Hashed", f"{self.hashed_count:,} rare features, listed by hash")] * bool(self.hashed_count),
        ]
        generators = self.feature_set["of"] if self.feature_set["generator"] == "features" else None
        sections: dict[str, list[tuple[str, ...]]] = {
            "Training": [
                (key, _brief(value)) for key, value in self.record.items() if value is not None and key != CREDITS
            ],
            "Feature set": [(_brief(generator),) for generator in generators or [self.feature_set]],
            **{
                f"Strongest features for {outcome}": [(f"{weight:+7.2f}", name) for name, weight in features]
                for outcome, features in self.features.items()
            },
            "Strongest transitions": [(f"{weight:+7.2f}", f"{a} -> {b}") for a, b, weight in self.transitions],
        }
        blocks = [[printable(title), *aligned(rows)] for title, rows in sections.items() if rows]
        credits = [list(map(printable, str(self.record[CREDITS]).splitlines()))] if CREDITS in self.record else []
        return "\n\n".join(map("\n".join, [aligned(facts, indent=""), *blocks, *credits]))


@dataclass(frozen=True, repr=False)
class PipelineInspection:
    """The result of `inspect` for a pipeline: its rules, and an `Inspection` of each model."""

    rules: Sequence[tuple[str, str | Sequence[str]]]  # Each label, with its pattern or its phrases.
    models: Sequence[Inspection]
    decoding: Sequence[Mapping[str, float]]  # For each model, its threshold and bias if it has any.
    task: str = PIPELINE

    def as_dict(self) -> dict[str, Any]:
        """All the fields, as a dict that JSON can hold."""
        return asdict(self)

    def __repr__(self) -> str:
        rules = ["Rules", *aligned([(label, _brief(rule)) for label, rule in self.rules])]
        blocks = ["\n".join(rules)] * bool(self.rules)
        for number, (model, decoding) in enumerate(zip(self.models, self.decoding, strict=True), 1):
            settings = "".join(f", {name} {value:g}" for name, value in decoding.items())
            blocks.append(f"Model {number} of {len(self.models)}{settings}\n{model!r}")
        return "\n\n".join(blocks)


@overload
def inspect(model: Weighted, top: int = 10) -> Inspection: ...
@overload
def inspect(model: Pipeline, top: int = 10) -> PipelineInspection: ...
def inspect(model: Weighted | Pipeline, top: int = 10) -> Inspection | PipelineInspection:
    """Describe what a model is, how it was trained, and what it has learned most firmly.

    Args:
        model: A tagger, segmenter, categorizer or `Pipeline`.
        top: How many features to list for each outcome, and transitions from each end of their ranking. By default 10.

    Returns:
        An `Inspection`, or a `PipelineInspection` with one for each model. Both print as a report.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> tagger.inspect(tagger.train(data), top=3).task
        'ner'
    """
    if isinstance(model, Pipeline):
        inspections = [inspect(each, top) for each, _ in runner_of(model).members if isinstance(each, Weighted)]
        return PipelineInspection(
            model.rules.listed, inspections, [decoding for _, decoding in runner_of(model).members]
        )
    if task_of(model, "inspect", takes_word_tasks=True) in TREES.tasks:
        raise TaggerError("this model is a parser, which cannot be inspected. Give any other kind of model.")
    if top < 0:
        raise TaggerError(f"top must be 0 or more, not {top}")
    return Inspection(
        model.task,
        model.labels,
        model.linear.label_set.scheme,
        model.linear.beam,
        [] if isinstance(model, Categorizer) else list(model.linear.inputs),
        str(model.cutter) if isinstance(model, Model) and not model.cutter.is_plain else "",
        model.inner.depth if isinstance(model, Model) and model.inner else 0,
        len(model.linear.weights),
        len(model.linear.weights.values),
        int(model.linear.weights.rare.sum()),
        describe(model.linear.features, {}),
        dict(model.record),
        _strongest_features(model, top),
        _strongest_transitions(model, top),
    )


def _strongest_features(model: Weighted, top: int) -> dict[str, list[tuple[str, float]]]:
    weights, strongest = model.linear.weights, {}
    keys, is_rare = weights.keys(), weights.rare
    by_outcome = np.argsort(weights.outcomes, kind="stable")
    groups = np.split(by_outcome, np.cumsum(np.bincount(weights.outcomes, minlength=len(model.linear.label_set)))[:-1])
    for outcome, cells in zip(model.linear.label_set.outcomes, groups, strict=True):
        values = weights.values[cells]
        group = cells[values >= np.sort(values)[-top:].min(initial=np.inf)]  # Ties go by key, as saving reorders rows.
        owners = np.searchsorted(weights.offsets, group, side="right") - 1
        best = group[np.lexsort((keys[owners], -weights.values[group]))[:top]]
        rows = np.searchsorted(weights.offsets, best, side="right") - 1
        spelled = zip(rows.tolist(), weights.names.take(rows).tolist(), strict=True)
        names = [f"#{int(keys[row]):016x}" if is_rare[row] else name for row, name in spelled]
        strongest[outcome] = list(zip(names, weights.values[best].tolist(), strict=True))
    return strongest


def _strongest_transitions(model: Weighted, top: int) -> list[tuple[str, str, float]]:
    transitions, outcomes = model.linear.weights.transitions, model.linear.label_set.outcomes
    if transitions is None:
        return []
    pairs = np.argwhere(model.linear.label_set.legal[: len(outcomes)] & (transitions != 0))
    pairs = pairs[np.argsort(-transitions[tuple(pairs.T)], kind="stable")]
    ends = np.concatenate([pairs[:top], pairs[max(top, len(pairs) - top) :]])
    return [(outcomes[first], outcomes[second], float(transitions[first, second])) for first, second in ends.tolist()]


def _brief(value: Any) -> str:
    """A generator as a call, and other data as JSON that is cut short."""
    if isinstance(value, Mapping) and "generator" in value:
        settings = {key: each for key, each in value.items() if key != "generator" and each is not None}
        listed = (_brief(each) if key == "of" else f"{key}={_brief(each)}" for key, each in settings.items())
        return f"{value['generator']}({', '.join(listed)})"
    if isinstance(value, list) and value and all(isinstance(each, Mapping) and "generator" in each for each in value):
        return ", ".join(map(_brief, value))
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text[:_LONGEST_SETTING] + "..." * (len(text) > _LONGEST_SETTING)
