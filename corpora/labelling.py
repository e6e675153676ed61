"""Checks the labels that a user gave, and brings span labels to IOB2. Some may be unknown."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.corpora import faults, schemes
from tagger.corpora.column import Column
from tagger.corpora.spellings import check_spellings, likely_typos
from tagger.corpora.tasks import NO_LABEL, SPAN_TASKS, UNKNOWN, UNKNOWN_SPAN, check_task, holds_bare_types, infer_task
from tagger.support.arrays import Array, Flags, Offsets, ranges
from tagger.support.errors import TaggerError, log

TYPOS_SHOWN = 3


def with_unknowns(labels: Column, task: str | None, mark: str | None) -> Column:
    """Turn `mark` into the unknown label. The default, ?, counts only among span labels, as it may be a tag."""
    if mark is None:
        if UNKNOWN_SPAN not in labels.vocabulary or (task or infer_task(labels)) not in SPAN_TASKS:
            return labels
        mark = UNKNOWN_SPAN
    return labels.map(lambda label: UNKNOWN if label == mark else label)


def names_and_renames(label_names: str | Sequence[str] | None) -> tuple[list[str] | None, dict[str, str]]:
    """The names of numbered labels in order, and what each item such as OTHER=O renames. One kind is given."""
    items = [item.strip() for item in (label_names.split(",") if isinstance(label_names, str) else label_names or [])]
    pairs = [item.rpartition("=") for item in items]
    if all(map(all, pairs)):
        return None, {old.strip(): new.strip() for old, _, new in pairs}
    return items, {}


def renamed(labels: Column, renames: Mapping[str, str]) -> Column:
    return labels.map(lambda label: renames.get(label, label))


def settle_labels(
    labels: Column,
    sentence_offsets: Offsets,
    place: Callable[[int], str],
    task: str | None,
    strict: bool,
    prefer: str | None,
) -> tuple[Column, str, str | None]:
    """The labels to store, their task, and the scheme that they came in."""
    check_task(task)
    known = labels = _trimmed(labels, place)
    is_partial = UNKNOWN in labels.vocabulary
    if is_partial:
        known = labels.take(np.flatnonzero(~labels.where(UNKNOWN.__eq__)))
        if not len(known):
            raise TaggerError(f"{place(0)}: every label is unknown. Label some tokens, or leave this data out.")
    task = task or infer_task(known)
    if task not in SPAN_TASKS:
        return labels, task, None
    if NO_LABEL in known.vocabulary:
        labels, known = (renamed(each, {NO_LABEL: "O"}) for each in (labels, known))
    if holds_bare_types(known):
        labels, prefer = labels.map(lambda label: label if label in ("O", UNKNOWN) else f"I-{label}"), "IO"
    faults.report(
        np.flatnonzero(labels.where(lambda label: label != UNKNOWN and not schemes.SPAN_LABEL.fullmatch(label))),
        lambda at: (
            f"{place(at)}: {labels[at]!r} is not a span label such as O, B-PER or I-PER. Correct it, or rename it "
            f"as in --label-names {shlex.quote(f'{labels[at]}=O')}. If these are plain tags, use --task pos."
        ),
    )
    if faults.is_collecting():
        labels = labels.map(lambda label: label if label == UNKNOWN or schemes.SPAN_LABEL.fullmatch(label) else "O")
    to_iob2 = _ToIob2(sentence_offsets, place, strict, prefer)
    labels, scheme = to_iob2.partial(labels) if is_partial else to_iob2.whole(labels)
    return labels, task, scheme


def _trimmed(labels: Column, place: Callable[[int], str]) -> Column:
    bad = np.flatnonzero(labels.where(lambda label: not label or label != label.strip()))
    faults.report(
        bad, lambda at: f"{place(at)}: the label {labels[at]!r} is empty or has space at its edge. Correct it."
    )
    return labels.map(lambda label: label.strip() or "O") if len(bad) else labels


@dataclass(frozen=True)
class _ToIob2:
    """Each method gives the labels as IOB2, and the scheme that they came in."""

    sentence_offsets: Offsets
    place: Callable[[int], str]
    strict: bool
    prefer: str | None

    def whole(self, labels: Column) -> tuple[Column, str]:
        check_spellings(labels, self.place)
        prefer = self.prefer or ("IOB2" if self.strict else None)
        spans, scheme, well_formed = schemes.decode(labels, self.sentence_offsets, prefer, self.place)
        faulty = spans.starts[~well_formed]
        if self.strict:
            spans = spans.take(well_formed)

        def describe(start: int) -> str:
            return f"{self.place(start)}: the span that opens with {labels[start]} is not well-formed {scheme}"

        if faults.is_collecting():  # A check looks for typos in all its files together.
            faults.report(faulty, describe, faults.ILLEGAL)
        else:
            if len(faulty):
                done = "dropped" if self.strict else "repaired"
                log.warning(f"{describe(faulty[0])}; {done} {len(faulty):,} such span{'s' * (len(faulty) > 1)}")
            typos = likely_typos(Column(spans.types, spans.type_ids), spans.starts, self.place, "span type")
            for message in typos[:TYPOS_SHOWN]:
                log.warning(message)
            if typos[TYPOS_SHOWN:]:
                log.warning(f"{len(typos):,} span types may be typos in all; `tagger check` looks into them.")
        return schemes.encode(spans, self.sentence_offsets), scheme

    def partial(self, labels: Column) -> tuple[Column, str]:
        """A span may start or end among unknown labels. I-X after one stays I-X."""
        unknown = labels.where(UNKNOWN.__eq__)
        labels = _overwritten(labels, unknown, "O")
        spans, scheme, _ = schemes.decode(labels, self.sentence_offsets, self.prefer, self.place)
        follows_unknown, is_unknown = np.append(False, unknown), np.append(unknown, False)
        follows_unknown[self.sentence_offsets] = is_unknown[self.sentence_offsets] = False
        goes_on = labels.where(lambda label: label[0].upper() in "IMEL")
        lacks_start = follows_unknown[spans.starts] & goes_on[spans.starts]
        lacks_end = is_unknown[spans.ends] & (scheme not in ("IOB2", "IOB1", "IO"))
        cut, headless = spans.take(lacks_start | lacks_end), spans.starts[lacks_start]
        in_cut = ranges(cut.starts, cut.ends - cut.starts)

        # The whole spans alone show the scheme, and are checked against it.
        settled, scheme = self.whole(_overwritten(labels, in_cut, "O"))
        pieces = schemes.encode(cut, self.sentence_offsets)
        settled = _replaced(settled, in_cut, pieces.take(in_cut))
        settled = _replaced(settled, headless, pieces.take(headless).map(lambda label: f"I{label[1:]}"))
        if scheme in ("IOB1", "IO"):  # There, I-X may open a span or go on with one.
            unknown[headless] = True
        return _overwritten(settled, unknown, UNKNOWN), scheme


def _overwritten(labels: Column, tokens: Flags | Array, label: str) -> Column:
    return _replaced(labels, tokens, Column.of([label]))


def _replaced(labels: Column, tokens: Flags | Array, values: Column) -> Column:
    both = Column.concatenate([labels, values])
    ids, new_ids = np.split(both.ids, [len(labels)])
    ids[tokens] = new_ids
    return Column.compact(both.vocabulary, ids)
