"""The labels that each part of speech may take, each made of parts that the weights score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.corpora import Column
from tagger.engine.linear import LinearModel
from tagger.support.arrays import Array, Floats, offsets_of
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch
from tagger.text.strings import Strings

# The decoder may measure scores from the last outcome's, so that one has no weights and is part of no label.
ZERO = "<zero>"
Choice = tuple[str, Sequence[int], float]  # A label, the outcomes that are its parts, and its bias.


def distinct(strings: Strings) -> Column:
    """The strings as a column, with no Python object made for a repeat."""
    _, firsts, ids = np.unique(strings.keys(), return_index=True, return_inverse=True)
    return Column(strings.take(firsts).tolist(), ids.astype(np.int32))


def tags_of(batch: Batch) -> Strings:
    if "pos" not in batch.columns:
        raise TaggerError(
            "this model needs the input column 'pos'. Give each word's part of speech, as in pos=tags, "
            "or put a model for the task pos before it in a pipeline."
        )
    return batch.columns["pos"]


@dataclass(frozen=True, eq=False)
class Choices:
    """For each tag, the labels that training saw with it. A tag that it never saw may take any of them."""

    by_tag: Mapping[str, Sequence[Choice]]
    width: int  # The number of outcomes.

    @cached_property
    def labels(self) -> Column:
        """The label of every choice, tag after tag."""
        return Column.of([label for choices in self.by_tag.values() for label, _, _ in choices])

    @cached_property
    def tables(self) -> tuple[dict[str, slice], Floats, Floats]:
        """Where each tag's choices lie; [choices, outcomes]: 1 for each part; and the biases."""
        bounds = offsets_of(len(choices) for choices in self.by_tag.values()).tolist()
        every = [choice for choices in self.by_tag.values() for choice in choices]
        parts = np.zeros((len(every), self.width), np.float32)
        for row, (_, own, _) in zip(parts, every, strict=True):
            row[list(own)] = 1
        places = dict(zip(self.by_tag, map(slice, bounds, bounds[1:]), strict=True))
        return places, parts, np.array([bias for _, _, bias in every], np.float32)

    def scores(self, linear: LinearModel, batch: Batch) -> Iterator[tuple[Array, Array, Floats]]:
        """For each tag in one of the model's `parts`: its tokens, the ids of its labels, and [tokens, labels] scores.

        Weights and biases are multiples of a power of two, so the sums are exact in whichever order they are taken.
        """
        tags, (places, parts, biases) = distinct(tags_of(batch)), self.tables
        state = linear.decoder.borrow(batch.words.size)
        by_part = state.score(batch)
        for number, tag in enumerate(tags.vocabulary):
            tokens, own = np.flatnonzero(tags.ids == number), places.get(tag, slice(None))
            yield tokens, self.labels.ids[own], by_part[tokens, : self.width] @ parts[own].T + biases[own]
        linear.decoder.give_back(state)
