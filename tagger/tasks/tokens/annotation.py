"""A raw text with its sentences, tokens and entities. For each of them, text[start:end] is its text.

The exception is a word that its multiword token does not spell out: "de" and "le" both have the offsets of "du".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any, NamedTuple

from tagger.corpora import Column
from tagger.support.arrays import Flags, Offsets
from tagger.support.drawing import draw
from tagger.tasks.tokens.layers import Decoded, Entities, Layer, entities_in
from tagger.text.strings import Strings

TOKEN_FIELDS = {"pos": "pos", "lemma": "lemma", "feats": "morph"}  # With the task that fills each.


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span, such as a name or a chunk. Offsets count characters. A rule's match has the confidence 1."""

    text: str
    start: int
    end: int
    label: str
    confidence: float

    def as_dict(self) -> dict[str, Any]:
        """Convert the entity to plain JSON values.

        Returns:
            `start`, `end`, `label`, `text` and `confidence`.
        """
        return {name: getattr(self, name) for name in ("start", "end", "label", "text", "confidence")}


@dataclass(frozen=True, slots=True)
class Token:
    """A word or a symbol. `label` is the last model's, and the later fields are None unless a model predicts them."""

    text: str
    start: int
    end: int
    label: str
    pos: str | None = None
    lemma: str | None = None
    feats: str | None = None

    def as_dict(self) -> dict[str, Any]:
        """Convert the token to plain JSON values.

        Returns:
            The fields that are not None.
        """
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not None}


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int
    end: int
    tokens: list[Token]


class Category(NamedTuple):
    """The likeliest label of a whole text."""

    label: str
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Annotation:
    """All that was found in one text. It holds arrays, and makes the objects of a list when that is asked for.

    It also iterates and indexes as one annotation for each model: `tagged, chunked = pipeline.annotate(text)`.
    """

    text: str
    token_starts: Offsets
    token_ends: Offsets
    sentence_offsets: Offsets
    layers: Sequence[Layer]
    category: Category | None = None
    forms: Strings | None = None  # Each word's spelling, where it may differ from its text, as "de" and "le" from "du".
    joins: Flags | None = None  # Which words are in the same multiword token as the word before.

    @property
    def labels(self) -> Column:
        """The last model's label for each token."""
        return self.layers[-1].labels

    @cached_property
    def tokens(self) -> list[Token]:
        """Each `Token` of the text, in order."""
        starts, ends = self.token_starts.tolist(), self.token_ends.tolist()
        tags = {layer.task: layer.labels for layer in self.layers}
        further = (tags[task].tolist() if task in tags else repeat(None) for task in TOKEN_FIELDS.values())
        texts = self._texts(starts, ends) if self.forms is None else self.forms.tolist()
        return list(map(Token, texts, starts, ends, self.labels.tolist(), *further))

    @cached_property
    def entities(self) -> list[Entity]:
        """What rules and entity models found, in order. Where there are neither, the chunks."""
        if type(found := self.layers) is not Decoded or found.confidences is None:
            return self._listed(entities_in(self.layers))
        entities = []
        for first, end, label, confidence in found.label_set.few_spans(found.outcomes, found.confidences):
            start, stop = self.token_starts.item(first), self.token_ends.item(end - 1)
            entities.append(Entity(self.text[start:stop], start, stop, label, confidence))
        return entities

    @cached_property
    def chunks(self) -> list[Entity]:
        """The phrases that a chunker found, in order."""
        return self._listed(Entities.merged([layer.entities for layer in self.layers if layer.task == "chunk"]))

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Each sentence of the text, with its tokens."""
        groups = (self.tokens[first:end] for first, end in pairwise(self.sentence_offsets.tolist()) if first < end)
        return [Sentence(self.text[g[0].start : g[-1].end], g[0].start, g[-1].end, g) for g in groups]

    def as_dict(self) -> dict[str, Any]:
        """Convert the annotation to plain JSON values.

        Returns:
            `text`, `entities`, `sentences` and `tokens`, and `chunks` and `category` if a model predicts them.
        """
        found = {
            "text": self.text,
            "entities": [entity.as_dict() for entity in self.entities],
            "sentences": [{"start": sentence.start, "end": sentence.end} for sentence in self.sentences],
            "tokens": [token.as_dict() for token in self.tokens],
        }
        if any(layer.task == "chunk" for layer in self.layers):
            found["chunks"] = [chunk.as_dict() for chunk in self.chunks]
        return found | ({"category": self.category._asdict()} if self.category else {})

    def redact(self) -> str:
        """Replace each entity with its label. No other character changes.

        Returns:
            The changed text, such as "[PER] left.".
        """
        entities = entities_in(self.layers).disjoint()
        return masked(self.text, entities.starts.tolist(), entities.ends.tolist(), entities.labels.tolist())

    def __len__(self) -> int:
        return len(self.layers)

    def __iter__(self) -> Iterator["Annotation"]:
        return (replace(self, layers=[layer]) for layer in self.layers)

    def __getitem__(self, which: Any) -> Any:
        return list(self)[which]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Annotation) and [each.as_dict() for each in self] == [each.as_dict() for each in other]

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        sizes = f"{len(self.sentence_offsets) - 1:,} sentences, {len(self.labels):,} tokens"
        return f"<Annotation: {sizes}, {len(entities_in(self.layers).starts):,} entities>"

    def _repr_html_(self) -> str:
        """How a notebook shows it: with its entities marked, or else with each token's tag."""
        has_tags = not self.entities and set(self.labels.tolist()) - {"O", ""}
        marked: Sequence[Token | Entity] = (
            self.tokens if has_tags else self._listed(entities_in(self.layers).disjoint())
        )
        return draw(self.text, ((each.start, each.end, each.label) for each in marked))

    def _listed(self, found: Entities) -> list[Entity]:
        starts, ends = found.starts.tolist(), found.ends.tolist()
        texts = self._texts(starts, ends)
        return list(map(Entity, texts, starts, ends, found.labels.tolist(), found.confidences.tolist()))

    def _texts(self, starts: list[int], ends: list[int]) -> list[str]:
        return [self.text[start:end] for start, end in zip(starts, ends, strict=True)]


def masked(text: str, starts: list[int], ends: list[int], labels: list[str]) -> str:
    """The text with a label in place of each span. The spans are in order and do not overlap."""
    kept = [text[end:start] for end, start in zip([0, *ends], [*starts, len(text)], strict=True)]
    return "".join(f"{part}[{label or 'ENTITY'}]" for part, label in zip(kept, labels, strict=False)) + kept[-1]
