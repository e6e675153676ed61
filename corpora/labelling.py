"""Checks the labels that a user gave, and brings span labels to IOB2."""

from collections.abc import Callable

import numpy as np

from tagger.arrays import Array, Offsets
from tagger.corpora import faults, schemes
from tagger.corpora.column import Column
from tagger.corpora.tasks import check_task, holds_bare_types, infer_task
from tagger.errors import log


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
    if len(bad := np.flatnonzero(labels.where(lambda label: not label or label != label.strip()))):
        faults.report(
            bad, lambda at: f"{place(at)}: the label {labels[at]!r} is empty or has space at its edge. Correct it."
        )
        labels = labels.map(lambda label: label.strip() or "O")
    task = task or infer_task(labels)
    if task == "pos":
        return labels, task, None
    if holds_bare_types(labels):
        labels, prefer = labels.map(lambda label: label if label == "O" else f"I-{label}"), "IO"
    check_spellings(labels, place)
    spans, scheme, well_formed = schemes.decode(labels, sentence_offsets, prefer or ("IOB2" if strict else None), place)
    faulty = spans.starts[~well_formed]

    def describe(start: int) -> str:
        return f"{place(start)}: the span that opens with {labels[start]} is not well-formed {scheme}"

    if faults.is_collecting():
        faults.report(faulty, describe, faults.ILLEGAL)
    elif len(faulty):
        log.warning(
            f"{describe(faulty[0])}; "
            f"{'dropped' if strict else 'repaired'} {len(faulty):,} such span{'s' * (len(faulty) > 1)}"
        )
    if strict:
        spans = spans.take(well_formed)
    if not faults.is_collecting():  # A check looks for them in all its files together.
        for message in likely_typos(Column(spans.types, spans.type_ids), spans.starts, place, "span type"):
            log.warning(message)
    return schemes.encode(spans, sentence_offsets), task, scheme


def check_spellings(labels: Column, place: Callable[[int], str]) -> None:
    """Refuse two labels, or two span types, that differ only in case."""
    clashes: dict[str, str] = {}
    for part in (slice(None), slice(2, None)):
        seen: dict[str, str] = {}
        for label in labels.vocabulary:
            other = seen.setdefault(label[part].casefold(), label)
            if other[part] != label[part]:
                clashes.setdefault(label, other)

    def describe(label: str) -> str:
        here, there = (place(int(labels.where(name.__eq__).argmax())) for name in (label, clashes[label]))
        return f"{here}: {label!r} and {clashes[label]!r} ({there}) differ in case. Use one spelling."

    faults.report(clashes, describe)


def likely_typos(names: Column, starts: Array, place: Callable[[int], str], what: str) -> list[str]:
    """A message for each name that occurs once and is close to a commoner one. `starts` gives each one's token."""
    counts = np.bincount(names.ids, minlength=len(names.vocabulary))
    common = {
        variant: name
        for count, name in sorted(zip(counts.tolist(), names.vocabulary, strict=True))
        if count > 1 and len(name) > 2  # Short types, such as NP and VP, are one letter apart by design.
        for variant in one_letter_off(name.casefold())
    }
    return [
        f"{place(starts[at])}: the {what} {names[at]} occurs once; is it a typo for {like}?"
        for at in np.flatnonzero(counts[names.ids] == 1).tolist()
        if (like := next(filter(None, map(common.get, one_letter_off(names[at].casefold()))), None))
    ]


def one_letter_off(name: str) -> list[str]:
    """Two names share one of these if a letter was added, dropped, changed or moved."""
    return [name, *(name[:at] + name[at + 1 :] for at in range(min(len(name), 64)))]
