"""Spans inside others, as layers of labels: the outermost spans, then those directly inside them, and so on."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from tagger.corpora import faults, schemes
from tagger.corpora.column import Column
from tagger.corpora.spans import Spans
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError

MOST_LAYERS = 64
NESTED = "nested"  # The policy for overlaps that drops only spans which cross.
CROSSING_REMEDY = (
    "Remove one, or choose: --overlaps nested drops the shorter of two spans that cross, "
    "and --overlaps longest or --overlaps first also drops the spans inside others."
)

Range = TypeVar("Range", bound=tuple[Any, ...])  # It opens with a start and an end.


def layers_of(spans: Spans, sentence_offsets: Offsets, scheme: str = "IOB2") -> list[Column]:
    """The labels of each layer, from the outermost, which is always there."""
    layers = [schemes.encode(spans, sentence_offsets, scheme)]
    while len(spans := spans.take(~spans.is_outermost)):
        if len(layers) == MOST_LAYERS:
            raise TaggerError(f"spans are nested more than {MOST_LAYERS} deep, the limit. Say --overlaps longest.")
        layers.append(schemes.encode(spans, sentence_offsets, scheme))
    return layers


def spans_in(layers: Sequence[Column], sentence_offsets: Offsets) -> Spans:
    """The spans of all the layers. Of two with the same tokens, that of the earlier layer is the outer."""
    return Spans.merged([schemes.decode(labels, sentence_offsets, "IOB2").spans for labels in layers])


def nest(
    layers: Sequence[Column], sentence_offsets: Offsets, place: Callable[[int], str], policy: str | None
) -> list[Column]:
    """Sort the spans of a file's IOB2 layers by depth, whatever column each was written in."""
    widest_first = sorted(layers, key=lambda labels: np.count_nonzero(labels.where("O".__eq__)))
    spans = spans_in(widest_first, sentence_offsets)
    if policy is None:
        names = Column(spans.types, spans.type_ids)
        faults.report(
            crossings(_ranges(spans)),
            lambda pair: (
                f"{place(pair[1][0])}: the {names[pair[1][2]]} span that starts here overlaps the end of a "
                f"{names[pair[0][2]]} span. {CROSSING_REMEDY}"
            ),
        )
    return layers_of(kept_by(spans, policy or NESTED), sentence_offsets)


def kept_by(spans: Spans, policy: str) -> Spans:
    """The spans that a policy for overlaps keeps."""
    return spans.take(np.array([number for _, _, number in without_overlaps(_ranges(spans), policy)], np.int64))


def _ranges(spans: Spans) -> list[tuple[int, int, int]]:
    return list(zip(spans.starts.tolist(), spans.ends.tolist(), range(len(spans)), strict=True))


def crossings(ranges: Sequence[Range]) -> list[tuple[Range, Range]]:
    """The pairs that overlap with neither inside the other. `ranges` are in order of start, the longer first."""
    found, around = [], list[Range]()
    for each in ranges:
        while around and around[-1][1] <= each[0]:
            around.pop()
        if around and around[-1][1] < each[1]:
            found.append((around[-1], each))
        else:
            around.append(each)
    return found


def without_overlaps(ranges: Sequence[Range], policy: str) -> list[Range]:
    """The ranges that a policy keeps. They come, and stay, in order of start, the longer first."""
    numbers = range(len(ranges))
    kept, taken = [], bytearray(1 + max((each[1] for each in ranges), default=0))
    for number in numbers if policy == "first" else sorted(numbers, key=lambda at: ranges[at][0] - ranges[at][1]):
        start, end = ranges[number][:2]
        if policy == NESTED:  # No kept range is shorter, so one that has an edge inside this one crosses it.
            if taken.find(1, start + 1, end) < 0:
                taken[start] = taken[end] = 1
                kept.append(number)
        elif not (taken[start] or taken[end - 1]):  # In either order, no kept range lies strictly inside.
            taken[start:end] = b"\1" * (end - start)
            kept.append(number)
    return [ranges[number] for number in sorted(kept)]
