"""A model that cuts text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Protocol, TypeAlias, cast

import numpy as np

from tagger.corpora.catalogue import file_of, is_named
from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.evaluation import Scores
from tagger.features.templates import WORD, Attribute, Spelling, Template
from tagger.support.arrays import Flags
from tagger.support.errors import TaggerError
from tagger.support.threads import map_in_threads
from tagger.tasks.segments.reading import read_segments
from tagger.tasks.segments.scoring import score_segments
from tagger.tasks.segments.segments import Segments
from tagger.tasks.trained import Weighted
from tagger.text.batch import Batch
from tagger.text.strings import Strings

CUTS = {SENTENCES: ("n", "s"), TOKENIZE: ("F", "T")}  # The outcomes that mean "go on" and "cut here".

Decide: TypeAlias = Callable[[Batch], Flags]
_GROUP = 1024


class GapFeatures(Protocol):
    """A segmenter's feature generator. It also knows the places where a cut may fall, and their input columns."""

    def templates(self) -> Iterator[Template]: ...

    def split(self, texts: Strings, decide: Decide) -> Segments: ...

    def examples(self, gold: Segments) -> tuple[Batch, Flags]:
        """The places to learn from, and which of them are cuts."""


def places(columns: Mapping[str, Strings]) -> Batch:
    """Batch the places where a cut may fall. Their features read no other place, so any grouping will do."""
    offsets = np.append(np.arange(0, columns[WORD].size, _GROUP), columns[WORD].size)
    return Batch(columns[WORD], offsets, np.arange(len(offsets)), columns)


def conjunctions(listed: str, attributes: Mapping[str, Attribute]) -> Iterator[Template]:
    """A template for each word of `listed`, which joins the attributes that it names with commas."""
    for names in listed.split():
        slots = (attributes[name].at(0) for name in names.split(","))
        yield Template(names, *(part for slot in slots for part in ("|", slot)))


@dataclass(frozen=True, eq=False, repr=False)
class Segmenter(Weighted):
    """A trained sentence detector or tokenizer. `train` and `load` give one."""

    def split(self, text: str) -> list[str]:
        """Cut a paragraph into sentences, or a sentence into tokens.

        Args:
            text: The raw text.

        Returns:
            The parts, in order.
        """
        if not isinstance(text, str):
            raise TaggerError(f"split takes raw text, not {type(text).__name__}. For several texts use `split_many`.")
        return self.split_many([text]).parts.tolist()

    def split_many(self, texts: Strings | Sequence[str], *, threads: int | None = None) -> Segments:
        """Cut many texts, each on its own.

        Args:
            texts: The raw texts. Given as slices of one `Strings`, they must be in order and must not overlap.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            `Segments`: `parts` holds all the parts, and `offsets` where each text's begin.
        """
        strings = texts if isinstance(texts, Strings) else Strings.of(texts)
        return cast(GapFeatures, self.linear.features).split(strings, partial(self._decide, threads=threads))

    def evaluate(self, data: Segments | str, *, threads: int | None = None) -> Scores:
        """Score the model on text with known boundaries. A sentence or token is right if both its ends are.

        Args:
            data: What `read_segments` gives, or "corpus:NAME" for its test split.
            threads: The most threads to use. By default one per core, up to 4.

        Returns:
            The `Scores`.
        """
        data = read_segments(file_of(data, "test"), self.task) if is_named(data) else data
        if not isinstance(data, Segments):
            raise TaggerError("this model is scored on text with its boundaries. Read it with read_segments.")
        return score_segments(data, self.split_many(data.texts, threads=threads))

    def _decide(self, batch: Batch, threads: int | None) -> Flags:
        # What is longer than every feature matches none, however it ends. This keeps time linear on a long piece.
        columns = {
            name: strings._replace(ends=np.minimum(strings.ends, strings.starts + self._longest_feature))
            for name, strings in batch.columns.items()
            if name in self._copied
        }
        batch = batch._replace(words=columns.get(WORD, batch.words), columns={**batch.columns, **columns})
        cuts = map_in_threads(self._cuts, list(batch.split(self.linear.decoder.batch_tokens)), threads)
        return np.concatenate([np.empty(0, np.bool_), *cuts])

    def _cuts(self, batch: Batch) -> Flags:
        state = self.linear.decoder.borrow(batch.words.size)
        best = state.score(batch)[: batch.words.size, : len(self.linear.label_set)].argmax(axis=1)
        self.linear.decoder.give_back(state)
        is_cut: Flags = best == self.linear.label_set.outcomes.index(CUTS[self.task][1])
        return is_cut

    @cached_property
    def _longest_feature(self) -> int:
        return self.linear.weights.longest_name + 1

    @cached_property
    def _copied(self) -> set[Any]:
        """The columns that features only copy."""
        attributes = self.linear.decoder.compiled.attributes
        rewritten = {each.column for each in attributes if each.function != Spelling()}
        return {each.column for each in attributes} - rewritten
