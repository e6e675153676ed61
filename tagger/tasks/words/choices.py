"""The labels that each part of speech may take, each made of parts that the weights score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from tagger.corpora import Column
from tagger.corpora.tasks import NO_LABEL, UPOS
from tagger.engine.linear import LinearModel
from tagger.kernels.decode.composites import sum_parts
from tagger.support.arrays import Array, Floats, Offsets, offsets_of
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch
from tagger.text.strings import Strings

# The decoder may measure scores from the last outcome's, so that one has no weights and is part of no label.
ZERO = "<zero>"
_ONLY_UNIVERSAL = UPOS - {"SYM", "X"}  # Other tag sets have these two as well.
_RUN = 250  # Tokens. Their scores stay in the cache.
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
    """For each tag, the labels that training saw with it. A new tag of the same set may take any of them."""

    by_tag: Mapping[str, Sequence[Choice]]

    @cached_property
    def labels(self) -> Column:
        """The label of every choice, tag after tag."""
        return Column.of([label for choices in self.by_tag.values() for label, _, _ in choices])

    @cached_property
    def tables(self) -> tuple[dict[str, tuple[int, int]], Offsets, Array, Floats]:
        """Where each tag's choices start and end; where each choice's parts start; the parts; and the biases."""
        bounds = offsets_of(len(choices) for choices in self.by_tag.values()).tolist()
        _, parts, biases = zip(*chain.from_iterable(self.by_tag.values()), strict=True)
        places, flat = dict(zip(self.by_tag, pairwise(bounds), strict=True)), [*chain.from_iterable(parts)]
        return places, offsets_of(map(len, parts)), np.array(flat, np.uint32), np.array(biases, np.float32)

    def scores(self, linear: LinearModel, batch: Batch) -> Iterator[tuple[Array, Array, Floats]]:
        """For runs of tokens with one tag: the tokens, the ids of the tag's labels, and [tokens, labels] scores."""
        tags, (places, offsets, parts, biases) = distinct(tags_of(batch)), self.tables
        self._check_tag_set(tags.vocabulary)
        state, order = linear.decoder.borrow(batch.words.size), np.argsort(tags.ids, kind="stable")
        by_part = state.score(batch)
        for tag, (start, stop) in zip(tags.vocabulary, pairwise(offsets_of(np.bincount(tags.ids))), strict=True):
            first, end = places.get(tag, (0, len(biases)))
            for at in range(start, stop, _RUN):
                tokens = order[at : min(at + _RUN, stop)]
                scores = np.zeros((end - first, len(tokens)), np.float32)
                if end - first > 1:
                    own = np.ascontiguousarray(by_part[tokens].T, np.float32)
                    sum_parts(own, offsets[first : end + 1], parts, biases[first:end], scores)
                yield tokens, self.labels.ids[first:end], scores.T
        linear.decoder.give_back(state)

    def _check_tag_set(self, tags: Sequence[str]) -> None:
        """Refuse other tags for a model of UD's, and UD's for a model of others. A rare tag may simply be new."""
        own = self.by_tag.keys() - {NO_LABEL}
        for tag in tags if own else ():
            if tag in own or tag in (NO_LABEL, ""):
                continue
            is_universal = UPOS.issuperset(tag.split("+"))  # Some taggers join those of a multiword token.
            if (own <= UPOS and not is_universal) or (tag in _ONLY_UNIVERSAL and own.isdisjoint(_ONLY_UNIVERSAL)):
                raise TaggerError(
                    f"the model never saw the part of speech {tag!r}, which is of another tag set than its own: "
                    f"{', '.join(sorted(own)[:17])}{', ...' * (len(own) > 17)}. Give such tags, or train it on yours."
                )
