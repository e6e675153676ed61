"""Raw text with its sentences, tokens and entities. For each of them, text[start:end] is its text."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat

from tagger.arrays import Floats, Offsets
from tagger.corpora import Column, Spans
from tagger.drawing import draw


@dataclass(frozen=True, slots=True)
class Stretch:
    """A token or an entity. Offsets count characters."""

    text: str
    start: int
    end: int
    label: str
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int
    end: int
    tokens: list[Stretch]


@dataclass(frozen=True, eq=False, repr=False)
class Annotation:
    """Holds arrays, and makes the objects for a list only when it is asked for."""

    text: str
    token_starts: Offsets
    token_ends: Offsets
    sentence_offsets: Offsets
    labels: Column
    spans: Spans

    @cached_property
    def tokens(self) -> list[Stretch]:
        return self._stretches(self.token_starts, self.token_ends, self.labels)

    @cached_property
    def entities(self) -> list[Stretch]:
        starts, ends = self.token_starts[self.spans.starts], self.token_ends[self.spans.ends - 1]
        return self._stretches(starts, ends, Column(self.spans.types, self.spans.type_ids), self.spans.confidences)

    @cached_property
    def sentences(self) -> list[Sentence]:
        groups = (self.tokens[first:end] for first, end in pairwise(self.sentence_offsets.tolist()) if first < end)
        return [Sentence(self.text[g[0].start : g[-1].end], g[0].start, g[-1].end, g) for g in groups]

    def __repr__(self) -> str:
        sizes = (
            f"{len(self.sentence_offsets) - 1:,} sentences, {len(self.labels):,} tokens, {len(self.spans):,} entities"
        )
        return f"<Annotation: {sizes}>"

    def _repr_html_(self) -> str:
        """How a notebook shows it: with its entities marked, or else with each token's tag."""
        has_tags = not len(self.spans) and set(self.labels.vocabulary) - {"O", ""}
        marked = self.tokens if has_tags else self.entities
        return draw(self.text, ((each.start, each.end, each.label) for each in marked))

    def _stretches(
        self, starts: Offsets, ends: Offsets, labels: Column, confidences: Floats | None = None
    ) -> list[Stretch]:
        start_list, end_list = starts.tolist(), ends.tolist()
        texts = [self.text[start:end] for start, end in zip(start_list, end_list, strict=True)]
        chances = repeat(None) if confidences is None else confidences.tolist()
        return list(map(Stretch, texts, start_list, end_list, labels.tolist(), chances))
