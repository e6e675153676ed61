"""Compiles a feature set's templates into the arrays that kernels run."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from tagger.features.combinators import templates_of
from tagger.features.templates import (
    OUTCOME,
    WORD,
    Attribute,
    CharacterMap,
    Derived,
    Generator,
    Link,
    Listed,
    Matches,
    Slot,
    Spelling,
    Template,
)
from tagger.kernels.features import program as layout
from tagger.kernels.features.program import (
    ADAPTIVE,
    DOCUMENT,
    FOLDED,
    HISTORY,
    LOCAL,
    NONE,
    NOTHING,
    OWN,
    SHARED,
    Program,
)
from tagger.support.arrays import lazy_zeros

_DIRECTIONS = {"previous": layout.PREVIOUS, "next": layout.NEXT, "first": layout.FIRST}
_CODE_POINTS = 0x110000

Item = TypeVar("Item", bound=Hashable)


class Numbering(dict[Item, int], Generic[Item]):
    """Numbers things in the order in which they are first asked for."""

    def __init__(self, *first: Item) -> None:
        super().__init__({item: number for number, item in enumerate(first)})

    def __missing__(self, item: Item) -> int:
        self[item] = len(self)
        return self[item]


class CompiledFeatures:
    def __init__(self, features: Generator) -> None:
        self.features = features
        self.columns = Numbering[str | Derived | Matches](WORD, OUTCOME)
        self.attributes = Numbering[Attribute]()
        self.constants = Numbering[str]()  # The lexicon's first values.
        self.edges = Numbering[tuple[int, int] | None](None)  # Its first entries: a column, and the constant it has.
        self._links = Numbering[Link]()
        self._maps = Numbering[CharacterMap | None](None)

        templates = [template if template.slots else template.anchored() for template in templates_of(features)]
        self.program = self._compile(templates)
        self.stages = int(np.bitwise_or.reduce(self.program.templates["stage"], initial=0))
        self.needs_document = np.array(list(map(_needs_document, templates)))  # Per template.
        self.adapts_alone = (self.program.templates["stage"][~self.needs_document] == ADAPTIVE).any()
        self.folds = int(self.program.token_refs["fold"].max(initial=NONE)) + 1
        self.spellings = np.array(list(self._spellings()), layout.SPELLING)
        for column in self.columns:
            if isinstance(column, Matches):
                self.map_number(column.rewrite), self.map_number(column.needs_space)  # Asking gives them numbers.
        self.maps = lazy_zeros((_CODE_POINTS, len(self._maps)), np.uint32)
        self.learn_characters(range(128))
        names = (name for column in self.columns for name in _inputs(column))
        self.inputs = tuple(dict.fromkeys(name for name in names if name not in (WORD, OUTCOME)))

    def map_number(self, function: CharacterMap) -> int:
        """Return the column of `maps` that holds this character map."""
        return self._maps[function]

    def learn_characters(self, code_points: Iterable[int]) -> None:
        functions = [function for function in self._maps if function is not None]
        for code_point in code_points:
            mapped = [function(chr(code_point)) for function in functions]
            self.maps[code_point, 1:] = [ord(character) + 1 if character else 0 for character in mapped]
            # Last, since other threads take it to mean that the row is ready.
            self.maps[code_point, 0] = code_point + 1

    def _compile(self, templates: list[Template]) -> Program:
        alone = Counter(ref for template in templates if (ref := _only_ref(template)))
        # A lone template gains nothing, unless its column has as few distinct strings as matches do.
        refs = Numbering(*(ref for ref, n in alone.items() if n > 1 or isinstance(ref.attribute.column, Matches)))
        # Each entry has one folded row for each such token ref of its column.
        columns = [ref.attribute.column for ref in refs]
        folds = {ref: columns[:number].count(columns[number]) for ref, number in refs.items()}
        ref_stages = Counter[int]()
        template_rows = []
        slot_rows: list[tuple[int, int, int]] = []
        for template in templates:
            only = _only_ref(template)
            stage, fold = (FOLDED, folds[only]) if only in folds else (_stage(template), 0)
            head, *tails = _literals(template)
            template_rows.append((self.constants[head], len(slot_rows), len(slot_rows) + len(tails), stage, fold))
            for slot, tail in zip(template.slots, tails, strict=True):
                ref_stages[refs[_ref(slot)]] |= stage
                slot_rows.append((refs[_ref(slot)], self._attribute(slot.attribute), self.constants[tail]))
        ref_rows = [(*self._locate(ref), ref_stages[n], folds.get(ref, NONE)) for ref, n in refs.items()]
        link_rows = [
            (_DIRECTIONS[link.direction], self._attribute(link.key), self._attribute(link.match), link.mid_sentence)
            for link in self._links
        ]
        return Program(
            np.array(template_rows, layout.TEMPLATE),
            np.array(slot_rows, layout.SLOT),
            np.array(ref_rows, layout.TOKEN_REF),
            np.array(link_rows, layout.LINK),
        )

    def _attribute(self, attribute: Attribute) -> int:
        self.columns[attribute.column]  # Asking gives the column its number.
        if isinstance(attribute.function, Listed):
            for spelling in attribute.function.spellings:
                self.attributes[Attribute(spelling, attribute.column)]
        return self.attributes[attribute]

    def _locate(self, ref: Slot) -> tuple[int, ...]:
        column = self.columns[ref.attribute.column]
        edges = (ref.before, ref.after, ref.unlinked)
        entries = [NOTHING if text is None else self.edges[column, self.constants[text]] for text in edges]
        return (
            column,
            ref.offset,
            self._links[ref.link] if ref.link else NONE,
            ref.link_offset,
            *entries,
            ref.stale,
        )

    def _spellings(self) -> Iterable[tuple[int, ...]]:
        for attribute, number in self.attributes.items():
            if isinstance(spelling := attribute.function, Spelling):
                sizes = (NONE if size is None else size for size in (spelling.first, spelling.last, spelling.window))
                maps = self._maps[spelling.rewrite], self._maps[spelling.initial]
                yield number, self.columns[attribute.column], *maps, *sizes, spelling.collapse


def _inputs(column: str | Derived | Matches) -> tuple[str, ...]:
    if isinstance(column, Matches):
        return ()
    return column.inputs if isinstance(column, Derived) else (column,)


def _ref(slot: Slot) -> Slot:
    """Return the token that a slot refers to, without the attribute that it reads there."""
    return replace(slot, attribute=Attribute(column=slot.attribute.column))


def _only_ref(template: Template) -> Slot | None:
    refs = set(map(_ref, template.slots))
    return refs.pop() if len(refs) == 1 and _stage(template) == LOCAL and not template.slots[0].link else None


def _stage(template: Template) -> int:
    if any(slot.is_history for slot in template.slots):
        looks_further = any(slot.is_history and slot.offset < -1 and not slot.stale for slot in template.slots)
        return HISTORY | (OWN if looks_further else SHARED)
    if any(slot.attribute.column == OUTCOME for slot in template.slots):
        return ADAPTIVE
    return DOCUMENT if _needs_document(template) else LOCAL


def _needs_document(template: Template) -> bool:
    return any(slot.link and slot.unlinked is None for slot in template.slots)


def _literals(template: Template) -> list[str]:
    """The text before the first slot, then that after each."""
    literals = [""]
    for part in template.parts:
        if isinstance(part, str):
            literals[-1] += part
        else:
            literals.append("")
    return literals
