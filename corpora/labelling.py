"""Checks the labels that a user gave, and brings span labels to IOB2."""

from collections.abc import Callable

import numpy as np

from tagger.arrays import Offsets
from tagger.corpora import schemes
from tagger.corpora.column import Column
from tagger.corpora.spans import Spans
from tagger.corpora.tasks import check_task, holds_bare_types, infer_task
from tagger.errors import TaggerError, log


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
    if (bad := labels.first(lambda label: not label or label != label.strip())) is not None:
        raise TaggerError(f"{place(bad)}: the label {labels[bad]!r} is empty or has space at its edge. Correct it.")
    task = task or infer_task(labels)
    if task == "pos":
        return labels, task, None
    if holds_bare_types(labels):
        labels, prefer = labels.map(lambda label: label if label == "O" else f"I-{label}"), "IO"
    check_spellings(labels, place)
    spans, scheme, well_formed = schemes.decode(labels, sentence_offsets, prefer or ("IOB2" if strict else None), place)
    if len(faulty := spans.starts[~well_formed]):
        log.warning(
            f"{place(faulty[0])}: the span that opens with {labels[faulty[0]]} is not well-formed {scheme}; "
            f"{'dropped' if strict else 'repaired'} {len(faulty):,} such span{'s' * (len(faulty) > 1)}"
        )
    if strict:
        spans = spans.take(well_formed)
    note_likely_typos(spans, place)
    return schemes.encode(spans, sentence_offsets), task, scheme


def check_spellings(labels: Column, place: Callable[[int], str]) -> None:
    """Refuse two labels, or two span types, that differ only in case."""
    for part in (slice(None), slice(2, None)):
        seen: dict[str, str] = {}
        for label in labels.vocabulary:
            other = seen.setdefault(label[part].casefold(), label)
            if other[part] != label[part]:
                here, there = (place(int(labels.where(name.__eq__).argmax())) for name in (label, other))
                raise TaggerError(f"{here}: {label!r} and {other!r} ({there}) differ in case. Use one spelling.")


def note_likely_typos(spans: Spans, place: Callable[[int], str]) -> None:
    counts = np.bincount(spans.type_ids, minlength=len(spans.types))
    common = {
        variant: name
        for name, count in zip(spans.types, counts, strict=True)
        if count > 1 and len(name) > 2  # Short types, such as NP and VP, are one letter apart by design.
        for variant in one_letter_off(name)
    }
    for span in np.flatnonzero(counts[spans.type_ids] == 1):
        name = spans.types[spans.type_ids[span]]
        if like := next((common[variant] for variant in one_letter_off(name) if variant in common), None):
            log.warning(f"{place(spans.starts[span])}: the span type {name} occurs once; is it a typo for {like}?")


def one_letter_off(name: str) -> list[str]:
    """Two names share one of these if a letter was added, dropped, changed or moved."""
    return [name, *(name[:at] + name[at + 1 :] for at in range(min(len(name), 64)))]
