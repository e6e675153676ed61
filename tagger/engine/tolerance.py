"""Text as people type it: without case, or with punctuation that the training data lacked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from tagger.features.characters import CAPITALISED, kind, lower
from tagger.features.combinators import templates_of
from tagger.features.templates import OUTCOME, RAW, Generator, Slot, Template
from tagger.kernels.jit import Direct
from tagger.kernels.text.tolerance import HIDDEN, LOWER, OTHERS, TRIMMED, UPPER, rewrite, survey, trim
from tagger.support.arrays import Array, Flags, as_offsets
from tagger.text.batch import Batch, LoneSentence
from tagger.text.strings import Strings

UNCASED = "lc:"  # Begins the name of each feature of an uncased sentence.
MARKS = ".,;:!?\"'()…¡¿«»“”„‘’。、，；：！？「」（）،؛؟।"
_PLANE = 0x10000
_survey, _trim, _rewrite = Direct(survey), Direct(trim), Direct(rewrite)


@dataclass(frozen=True)
class Uncased:
    """A feature set for words in lower case: under other names, less those that say little there."""

    of: Generator

    def templates(self) -> Iterator[Template]:
        yield Template(UNCASED)
        for template in templates_of(self.of):
            slots = template.slots
            joins_shapes = len(slots) > 1 and any(getattr(s.attribute.function, "rewrite", 0) is kind for s in slots)
            if slots and not joins_shapes and all(map(_is_kept, slots)):
                yield Template(UNCASED, *template.with_slots(_relinked).parts)


def _is_kept(slot: Slot) -> bool:
    return not slot.link or (slot.attribute.column != OUTCOME and slot.link.key == slot.link.match == CAPITALISED)


def _relinked(slot: Slot) -> Slot:
    """Any word may be a name, so each is linked to its other mentions."""
    return replace(slot, link=replace(slot.link, key=RAW, match=RAW)) if slot.link else slot


class View(NamedTuple):
    """Some sentences of a batch, as the model sees them."""

    batch: Batch
    tokens: Array | slice  # Their places in the whole.
    is_uncased: bool


@dataclass(frozen=True)
class Tolerance:
    """How a chain meets text unlike its training data. By default it takes all text as it comes."""

    uncased: bool = False  # A sentence in one case is scored by the `Uncased` features.
    hidden: str = ""  # A token of these marks alone is passed over.
    trimmed: str = ""  # These, which are also hidden, are not read at the edge of a word.

    def views(self, batch: Batch) -> tuple[list[View], Array | None, bool]:
        """What to score in place of the batch, of which a later view overrides an earlier one.

        Also the places of any hidden tokens, and whether the views hold all the others.
        """
        found, cases = self.cases(batch) if self.uncased else (OTHERS, None)
        shown = None
        if self.hidden:
            chars, starts, ends = batch.words.contiguous()
            words, is_shown = Strings(chars, starts.copy(), ends.copy()), np.empty(len(starts), np.bool_)
            if _trim.call(self._classes, *words, is_shown):
                batch, shown = batch._replace(words=words), is_shown
        if shown is None and not found & (LOWER | UPPER):
            return [], None, False
        if shown is None and not found & OTHERS:
            return [View(_in_lower_case(batch) if found & UPPER else batch, slice(batch.words.size), True)], None, True
        views, lengths = [], np.diff(batch.sentence_offsets)
        is_uncased = np.zeros(batch.words.size, np.bool_) if cases is None else np.repeat(cases > 0, lengths)
        are_lone = len(batch.document_offsets) == len(batch.sentence_offsets)
        is_mostly_uncased = are_lone and 2 * int(np.count_nonzero(is_uncased)) > len(is_uncased)
        if is_mostly_uncased and found & OTHERS:  # The few others need no context, so score them alone.
            views.append(View(*_part(batch, ~is_uncased if shown is None else shown & ~is_uncased), False))
        elif shown is not None and found & OTHERS:
            views.append(View(*_part(batch, shown), False))
        if found & (LOWER | UPPER):
            part, tokens = _part(batch, is_uncased if shown is None else is_uncased & shown)
            views.append(View(_in_lower_case(part) if found & UPPER else part, tokens, True))
        return (views, None, is_mostly_uncased) if shown is None else (views, np.flatnonzero(~shown), True)

    def cases(self, batch: Batch) -> tuple[int, Array]:
        """Return the union of what `survey` found, and the case of each uncased sentence's first letter (else 0)."""
        sentences, documents = as_offsets(batch.sentence_offsets), as_offsets(batch.document_offsets)
        cases = np.empty(len(sentences) - 1, np.uint8)
        return _survey.call(self._classes, *batch.words.contiguous(), sentences, documents, cases), cases

    def lone_view(self, sentence: LoneSentence) -> Batch | None:
        """What the `Uncased` features score in place of the sentence, or None if its case says something."""
        (chars, starts, ends), sentences, documents, _ = sentence
        found = _survey.call(self._classes, chars, starts, ends, sentences, documents, np.empty(1, np.uint8))
        return None if found == OTHERS else _in_lower_case(sentence) if found == UPPER else sentence

    def __reduce__(self) -> tuple[type, tuple[bool, str, str]]:
        return Tolerance, (self.uncased, self.hidden, self.trimmed)

    @cached_property
    def _classes(self) -> Array:
        classes = _cases().copy()
        for mark in set(self.hidden) & set(MARKS):
            classes[ord(mark)] = HIDDEN | TRIMMED * (mark in self.trimmed)
        return classes


def _in_lower_case(batch: Batch) -> Batch:
    chars, starts, ends = batch.words.contiguous()
    lowered = np.empty_like(chars)  # Room that is never touched costs nothing.
    _rewrite.call(_lower(), chars, starts, ends, lowered)
    return Batch(Strings(lowered, starts, ends), *batch[1:])


def _part(batch: Batch, is_kept: Flags) -> tuple[Batch, Array]:
    tokens = np.flatnonzero(is_kept)
    columns = {name: column.take(tokens) for name, column in batch.columns.items()}
    sentences = np.searchsorted(tokens, batch.sentence_offsets)
    return Batch(batch.words.take(tokens), sentences, batch.document_offsets, columns), tokens


@cache
def _cases() -> Array:
    characters = np.arange(_PLANE, dtype=np.uint32).view("U1")
    return (np.char.islower(characters) * LOWER + np.char.isupper(characters) * UPPER).astype(np.uint8)


@cache
def _lower() -> Array:
    table, capitals = np.arange(_PLANE, dtype=np.uint32), np.flatnonzero(_cases() == UPPER)
    table[capitals] = [ord(lower(chr(capital))) for capital in capitals.tolist()]
    return table
