"""Partly annotated data: labels that nobody gave."""

from collections.abc import Callable

import numpy as np

from tagger.arrays import Array, Flags, Offsets
from tagger.corpora import schemes
from tagger.corpora.column import Column, ranges
from tagger.corpora.labelling import settle_labels
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN, UNKNOWN_SPAN, holds_bare_types, infer_task
from tagger.errors import TaggerError


def with_unknowns(labels: Column, task: str | None, mark: str | None) -> Column:
    """Without a `mark`, ? is unknown among span labels only, since it may well be a part of speech."""
    if mark is None and (UNKNOWN_SPAN not in labels.vocabulary or (task or infer_task(labels)) not in SPAN_TASKS):
        return labels
    return labels.map(lambda label: UNKNOWN if label == (UNKNOWN_SPAN if mark is None else mark) else label)


def settle_partial_labels(
    labels: Column,
    sentence_offsets: Offsets,
    place: Callable[[int], str],
    task: str | None,
    strict: bool,
    prefer: str | None,
) -> tuple[Column, str, str | None]:
    """`settle_labels`, but a span may start or end among unknown labels. I-X after one stays I-X."""
    unknown = labels.where(UNKNOWN.__eq__)
    if unknown.all():
        raise TaggerError(f"{place(0)}: every label is unknown. Label some tokens, or leave this data out.")
    known = labels.take(np.flatnonzero(~unknown))
    if (task := task or infer_task(known)) not in SPAN_TASKS:
        return settle_labels(labels, sentence_offsets, place, task, strict, prefer)
    if holds_bare_types(known):
        labels, prefer = labels.map(lambda label: label if label in ("O", UNKNOWN) else f"I-{label}"), "IO"
    labels = _overwritten(labels, unknown, "O")
    spans, scheme, _ = schemes.decode(labels, sentence_offsets, prefer, place)
    follows_unknown, is_unknown = np.append(False, unknown), np.append(unknown, False)
    follows_unknown[sentence_offsets] = is_unknown[sentence_offsets] = False
    lacks_start = follows_unknown[spans.starts] & labels.where(lambda label: label[0].upper() in "IMEL")[spans.starts]
    is_cut = lacks_start | (is_unknown[spans.ends] & (scheme not in ("IOB2", "IOB1", "IO")))
    cut = spans.take(is_cut)
    in_cut = ranges(cut.starts, cut.ends - cut.starts)
    # The whole spans alone show the scheme, and are checked against it.
    whole, task, found = settle_labels(_overwritten(labels, in_cut, "O"), sentence_offsets, place, task, strict, prefer)
    pieces, headless = schemes.encode(cut, sentence_offsets), spans.starts[lacks_start]
    continued = pieces.take(headless).map(lambda label: f"I{label[1:]}")
    settled = _replaced(_replaced(whole, in_cut, pieces.take(in_cut)), headless, continued)
    if found in ("IOB1", "IO"):  # There, I-X may open a span or go on with one.
        unknown[headless] = True
    return _overwritten(settled, unknown, UNKNOWN), task, found


def _overwritten(labels: Column, tokens: Flags | Array, label: str) -> Column:
    return _replaced(labels, tokens, Column.of([label]))


def _replaced(labels: Column, tokens: Flags | Array, values: Column) -> Column:
    both = Column.concatenate([labels, values])
    ids, new_ids = np.split(both.ids, [len(labels)])
    ids[tokens] = new_ids
    return Column.compact(both.vocabulary, ids)
