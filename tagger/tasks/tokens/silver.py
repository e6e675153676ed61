"""Machine-labelled sentences beside the gold ones. The gold data alone settles the labels and the input columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN
from tagger.support.errors import TaggerError, log


@dataclass(frozen=True)
class Uncompared:
    """Silver data from a caller that has its own model of the gold alone, so that none is trained to compare with."""

    corpus: Corpus


def joined(gold: Corpus, silver: Corpus, inputs: Sequence[str]) -> tuple[Corpus, frozenset[str]]:
    """The gold sentences and then the silver ones, with the span types that only the gold has.

    A span of a type that the gold lacks becomes `O`, as it would be there, and such a tag becomes unknown.
    """
    if silver.labels is None:
        raise TaggerError(
            f"{silver.place(0)}: the silver data has no labels. Name its label column with --columns or, "
            "to learn from unlabelled text, use self-train."
        )
    if missing := [name for name in inputs if name not in silver.columns]:
        raise TaggerError(
            f"{silver.place(0)}: the silver data lacks the input column {missing[0]!r}, which the features read. "
            "Add it there, or leave it out of the gold data."
        )
    assert gold.labels is not None
    has_spans = gold.task in SPAN_TASKS
    wanted, offered = _kinds(gold.labels, has_spans), _kinds(silver.labels, has_spans)
    if offered and wanted.isdisjoint(offered):
        raise TaggerError(
            f"{silver.place(0)}: the silver data has {_listed(offered)}, but the gold data has {_listed(wanted)}. "
            "Rename the labels of one to those of the other."
        )
    if unwanted := offered - wanted:
        log.info(f"Only in the silver data, so not learned: {_listed(unwanted)}")
    if left_open := wanted - offered if has_spans else frozenset[str]():
        log.info(f"Only in the gold data, so left open in the silver: {_listed(left_open)}")
    stand_in = "O" if has_spans else UNKNOWN
    labels = silver.labels.map(lambda label: stand_in if label[2 * has_spans :] in unwanted else label)
    parts = gold, replace(silver, labels=labels, inner=(), task=gold.task)
    return Corpus.concatenate([replace(each, texts=None, fields=None, as_written=None) for each in parts]), left_open


def _kinds(labels: Column, has_spans: bool) -> frozenset[str]:
    """The span types or the tags in use."""
    used = {labels.vocabulary[label] for label in np.unique(labels.ids).tolist()} - {UNKNOWN}
    return frozenset({label[2:] for label in used - {"O"}} if has_spans else used)


def _listed(kinds: frozenset[str]) -> str:
    return ", ".join(sorted(kinds)[:12]) + ", ..." * (len(kinds) > 12)
