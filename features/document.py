"""Generators that look at the other sentences of a document. They use no labels."""

from collections.abc import Iterator
from dataclasses import replace

from tagger.features.characters import CAPITALISED, capital
from tagger.features.combinators import templates_of
from tagger.features.registry import generator
from tagger.features.templates import (
    ABSENT,
    OUTCOME,
    PRESENT,
    RAW,
    Attribute,
    Generator,
    Link,
    Slot,
    Spelling,
    Template,
)
from tagger.support.errors import TaggerError

__all__ = ["DocumentBegin", "Mention"]

_MENTIONS = {
    "previous": Link("previous", CAPITALISED, CAPITALISED),
    "next": Link("next", CAPITALISED, CAPITALISED),
    "first": Link("first", CAPITALISED, CAPITALISED, mid_sentence=True),
    "lowercase": Link("first", CAPITALISED, RAW),
    "opening": Link("first", Attribute(Spelling(first=0, initial=capital)), PRESENT),
}


@generator("document-begin")
class DocumentBegin:
    """Marks the first token of a document: D=begin."""

    def templates(self) -> Iterator[Template]:
        in_first_sentence = Slot(ABSENT, 0, link=Link("previous", PRESENT, PRESENT), unlinked="begin")
        yield Template("D=", in_first_sentence, ABSENT.at(-1, before=""))


@generator("mention")
class Mention:
    """For a capitalised word, a generator's features where another sentence has the same word: next:p1w=mr.

    Args:
        of: The generator.
        which: "previous", the default, or "next" for the nearest capitalised mention; "first" for the first such that
            does not open a sentence; "lowercase" for the first in lower case. "opening" leads instead to the document's
            first token, which often names its topic.
    """

    of: Generator
    which: str = "previous"

    def templates(self) -> Iterator[Template]:
        if self.which not in list(_MENTIONS):
            raise TaggerError(f"Mention: which must be one of {', '.join(_MENTIONS)}, not {self.which!r}")
        for template in templates_of(self.of):
            located = template if template.slots else template.anchored()
            yield Template(f"{self.which}:", *located.with_slots(self._linked).parts)

    def _linked(self, slot: Slot) -> Slot:
        if slot.link or slot.attribute.column == OUTCOME:
            raise TaggerError("Mention cannot hold another Mention, or a generator that reads labels")
        return replace(slot, offset=0, link=_MENTIONS[self.which], link_offset=slot.offset)
