"""Ways in which an imported model must behave as its origin does. A native model has none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tagger.features.characters import lowered


@dataclass(frozen=True)
class Quirks:
    flatten: bool = False  # Scores are divided by the largest in size before they become probabilities.
    as_typed: bool = False  # Accents are not composed.
    endless_context: bool = False  # A document is never cut.
    open_ended: bool = False  # A sentence may end inside a span, which is then lost.
    word_tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # The only tags that these words may take,
    fold_case: bool = False  # looked up in lower case.

    def tags_for(self, word: str) -> tuple[str, ...] | None:
        return self.word_tags.get(lowered(word) if self.fold_case else word)
