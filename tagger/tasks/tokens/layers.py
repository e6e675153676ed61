"""What models and rules found in a batch, as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from tagger.corpora import Column, Spans, nesting
from tagger.engine.labels import LabelSet
from tagger.support.arrays import Array, Floats, Ids, Offsets
from tagger.text.strings import Strings


class Entities(NamedTuple):
    """Labelled spans of characters, in order of their starts."""

    starts: Offsets
    ends: Offsets
    labels: Column
    confidences: Floats

    @classmethod
    def of(cls, spans: Spans, words: Strings) -> "Entities":
        confidences = np.ones(len(spans)) if spans.confidences is None else spans.confidences
        labels = Column(spans.types, spans.type_ids)
        return cls(words.starts[spans.starts], words.ends[spans.ends - 1], labels, confidences)

    @classmethod
    def merged(cls, parts: Sequence["Entities"]) -> "Entities":
        """Merge spans in order of their starts. The longer comes first, and then that of the earlier part."""
        if len(parts) <= 1:
            return parts[0] if parts else NO_ENTITIES
        starts, ends, labels, confidences = zip(*parts, strict=True)
        whole = cls(
            np.concatenate(starts), np.concatenate(ends), Column.concatenate(labels), np.concatenate(confidences)
        )
        return whole.take(np.lexsort((-whole.ends, whole.starts)))

    def take(self, which: Array | slice, base: int = 0) -> "Entities":
        """Some of the spans, with offsets that count from `base`."""
        labels = Column(self.labels.vocabulary, self.labels.ids[which])
        return Entities(self.starts[which] - base, self.ends[which] - base, labels, self.confidences[which])

    def disjoint(self) -> "Entities":
        """The same characters, each in one span: a span loses what earlier ones cover."""
        starts = np.maximum(self.starts, np.maximum.accumulate(np.append(0, self.ends))[:-1])
        return self._replace(starts=starts).take(starts < self.ends)

    def in_tokens(self, words: Strings) -> Spans:
        """Convert each span to the tokens that it touches, less those that an earlier one has."""
        starts, ends = words.ends.searchsorted(self.starts, "right"), words.starts.searchsorted(self.ends)
        return self._replace(starts=starts, ends=ends).disjoint().as_spans()

    def as_spans(self) -> Spans:
        return Spans(self.starts, self.ends, self.labels.ids, self.labels.vocabulary, self.confidences)


NO_ENTITIES = Entities(np.empty(0, np.int64), np.empty(0, np.int64), Column.of([]), np.empty(0))


@dataclass(frozen=True, eq=False)
class Layer:
    """One model's result: a label for each token and, unless those are plain tags, the spans that they mark."""

    task: str
    labels: Column
    entities: Entities = NO_ENTITIES

    @staticmethod
    def of(task: str, labels: Column, spans: Spans, words: Strings) -> "Layer":
        return Layer(task, labels, Entities.of(spans, words))

    def changed(self, change: Callable[["Layer"], "Layer"]) -> "Layer":
        """The result of a change, which waits if this layer does."""
        return change(self)

    def part(self, tokens: slice, start: int, end: int) -> "Layer":
        """The share of one text, which has these tokens and these characters."""

        def share(whole: Layer) -> Layer:
            entities = whole.entities.take(slice(*whole.entities.starts.searchsorted((start, end))), start)
            return Layer(whole.task, Column(whole.labels.vocabulary, whole.labels.ids[tokens]), entities)

        return self.changed(share)

    def __reduce__(self) -> tuple[type, tuple[str, Column, Entities]]:
        return Layer, (self.task, self.labels, self.entities)


class Deferred(Layer):
    """A layer that is computed when it is first read."""

    _compute: Callable[[], Layer]

    def __init__(self, task: str, compute: Callable[[], Layer]) -> None:
        vars(self).update(task=task, _compute=cache(compute))

    @property
    def labels(self) -> Column:
        return self._compute().labels

    @property
    def entities(self) -> Entities:
        return self._compute().entities

    def changed(self, change: Callable[[Layer], Layer]) -> Layer:
        return Deferred(self.task, lambda: change(self._compute()))


@dataclass(eq=False)
class Decoded(Sequence[Layer]):
    """One model's layer for a short text. It is made when asked for, as that takes longer than tagging the text."""

    task: str
    label_set: LabelSet
    outcomes: Ids
    confidences: Floats | None  # Plain tags have none.
    words: Strings

    @cached_property
    def _layers(self) -> list[Layer]:
        spans = Spans.of([]) if self.confidences is None else self.label_set.spans(self.outcomes, self.confidences)
        return [Layer.of(self.task, self.label_set.column(self.outcomes), spans, self.words)]

    def __len__(self) -> int:
        return 1

    def __getitem__(self, which: Any) -> Any:
        return self._layers[which]

    def __reduce__(self) -> tuple[type, tuple[list[Layer]]]:
        return list, (self._layers,)


def spans_in(layers: Sequence[Layer], words: Strings) -> Spans:
    """The layers' spans in tokens. Where two layers overlap the earlier span wins, but each keeps its nested spans."""
    parts = [entities_in(layers).in_tokens(words)]
    for layer in layers:
        spans = layer.entities.as_spans()
        if len(inner := spans.take(~spans.is_outermost)):
            starts, ends = words.ends.searchsorted(inner.starts, "right"), words.starts.searchsorted(inner.ends)
            parts.append(replace(inner, starts=starts, ends=ends))
    return parts[0] if len(parts) == 1 else nesting.kept_by(Spans.merged(parts), nesting.NESTED)


def entities_in(layers: Sequence[Layer]) -> Entities:
    """The spans of all the layers of entities or, if there is no such layer, the chunks."""
    chosen = [layer for layer in layers if layer.task == "ner"] or layers
    return Entities.merged([layer.entities for layer in chosen if len(layer.entities.starts)])
