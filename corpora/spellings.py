"""Labels that were probably meant as one: in two cases, or one letter apart."""

from collections.abc import Callable

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.support.arrays import Array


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
