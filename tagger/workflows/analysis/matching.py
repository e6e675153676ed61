"""Gold spans paired with predicted ones. A plain tag counts as a span of one token."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.corpora import Column, Spans, nesting
from tagger.evaluation.labels import are_among, extents
from tagger.support.arrays import Array, Flags, Offsets

NO_TWIN = -1


@dataclass(frozen=True, eq=False)
class Matching:
    """Both sides number their types alike. Twins are a gold and a predicted span with the same boundaries."""

    gold: Spans
    predicted: Spans

    @classmethod
    def of(
        cls,
        gold: Column,
        predicted: Column,
        sentence_offsets: Offsets,
        has_spans: bool,
        inner: tuple[Sequence[Column], Sequence[Column]] = ((), ()),
        known: Flags | None = None,
    ) -> "Matching":
        """Of plain tags, only those count that are flagged as `known`, if that is given."""
        sides = [
            nesting.spans_in([labels, *layers], sentence_offsets) if has_spans else _one_a_token(labels)
            for labels, layers in zip((gold, predicted), inner, strict=True)
        ]
        sides = sides if known is None else [side.take(known) for side in sides]
        columns = [Column.compact(side.types, side.type_ids) for side in sides]
        types = sorted({*columns[0].vocabulary, *columns[1].vocabulary})
        numbers = {name: number for number, name in enumerate(types)}
        ids = [np.array([numbers[name] for name in each.vocabulary], np.int32)[each.ids] for each in columns]
        return cls(*(Spans(side.starts, side.ends, each, types) for side, each in zip(sides, ids, strict=True)))

    @cached_property
    def twin_types(self) -> tuple[Array, Array]:
        """For each gold span, and for each predicted one, the type of its twin."""
        return _twin_types(self.gold, self.predicted), _twin_types(self.predicted, self.gold)

    @property
    def is_found(self) -> Flags:
        """Whether each gold span was predicted exactly."""
        return np.equal(self.twin_types[0], self.gold.type_ids)

    @property
    def is_right(self) -> Flags:
        """Whether each predicted span is a gold one."""
        return np.equal(self.twin_types[1], self.predicted.type_ids)

    def errors(self, among: Flags | bool = True) -> dict[str, Spans]:
        """Each gold span that was not found is of one kind. A wrong prediction is spurious if it touches none of those.

        `among` flags the gold spans whose errors are wanted.
        """
        lost, wrong = ~self.is_found, self.predicted.take(~self.is_right)
        wanted, has_twin, is_near = lost & among, self.twin_types[0] != NO_TWIN, is_touched(self.gold, wrong)
        return {
            "missed": self.gold.take(wanted & ~is_near),
            "spurious": wrong.take(~is_touched(wrong, self.gold.take(lost))),
            "boundary": self.gold.take(wanted & is_near & ~has_twin),
            "type": self.gold.take(wanted & has_twin),
        }

    def confusions(self) -> Array:
        """[gold type, predicted type] of twins. The last row and column count the spans that have none."""
        counts = np.zeros((len(self.gold.types) + 1,) * 2, np.int64)
        np.add.at(counts, (self.gold.type_ids, self.twin_types[0]), 1)
        np.add.at(counts[NO_TWIN], self.predicted.type_ids[self.twin_types[1] == NO_TWIN], 1)
        return counts


def touching(spans: Spans, starts: Array | int, ends: Array | int) -> tuple[Array, Array]:
    """The range of the spans that overlap each stretch of tokens. No span may lie inside another."""
    return np.asarray(spans.ends.searchsorted(starts, side="right")), np.asarray(spans.starts.searchsorted(ends))


def is_touched(spans: Spans, others: Spans) -> Flags:
    """Whether each span overlaps one of the others."""
    return np.less(*touching(others.outermost(), spans.starts, spans.ends))


def _twin_types(spans: Spans, others: Spans) -> Array:
    """Nested spans may have the same tokens. A span's twin is then one of its own type, or else one without a match."""
    is_matched = are_among(spans, others)
    lone, others = np.flatnonzero(~is_matched), others.take(~are_among(others, spans))
    left, right = extents(spans.take(lone), others)
    _, ours, theirs = np.intersect1d(left, right, return_indices=True)
    types = np.where(is_matched, spans.type_ids, NO_TWIN)
    types[lone[ours]] = others.type_ids[theirs]
    return types


def _one_a_token(tags: Column) -> Spans:
    return Spans(np.arange(len(tags)), np.arange(len(tags)) + 1, tags.ids, tags.vocabulary)
