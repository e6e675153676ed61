"""Gold labels as outcomes, when some are unknown or an earlier model has outcomes of its own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.tasks import MAX_LABELS, UNKNOWN
from tagger.engine.labels import TAGS, LabelSet
from tagger.support.arrays import Flags, Ids
from tagger.support.errors import TaggerError

_GOING_ON = {"S": "B", "E": "I"}


class Gold(NamedTuple):
    labels: LabelSet
    outcomes: Ids
    sets: Flags | None = None  # As in `Problem.label_sets`.


def gold_of(corpus: Corpus, labels: Column, scheme: str, earlier: Sequence[str] = ()) -> Gold:
    """The `earlier` outcomes keep their numbers."""
    is_partial = UNKNOWN in labels.vocabulary
    if is_partial and not earlier and scheme != TAGS and "O" not in labels.vocabulary:
        raise TaggerError(
            f"{corpus.place(0)}: no token is labelled O, so nothing shows what is not a span. Label some tokens O."
        )
    label_set, outcomes = encoded_labels(corpus, _filled(corpus, labels, scheme) if is_partial else labels, scheme)
    if earlier:
        both = Column.of([*earlier, *label_set.outcomes])
        if len(both.vocabulary) > MAX_LABELS:
            raise _too_many_labels(corpus, labels)
        label_set, outcomes = LabelSet(tuple(both.vocabulary), scheme), both.ids[len(earlier) :][outcomes]
    if not is_partial:
        return Gold(label_set, outcomes)
    return _with_sets(label_set, outcomes.copy(), labels.where(UNKNOWN.__eq__), corpus)


def encoded_labels(corpus: Corpus, labels: Column, scheme: str) -> tuple[LabelSet, Ids]:
    """`LabelSet.encode`, within the limit."""
    if len(labels.vocabulary) > MAX_LABELS or len((encoded := LabelSet.encode(labels, scheme))[0]) > MAX_LABELS:
        raise _too_many_labels(corpus, labels)
    return encoded


def _filled(corpus: Corpus, labels: Column, scheme: str) -> Column:
    """Fill unknown labels with a stand-in. Add a B-X for each I-X, since a span may start among them."""
    known = [label for label in labels.vocabulary if label != UNKNOWN]
    if not known:
        raise TaggerError(f"{corpus.place(0)}: every label is unknown. Label some tokens.")
    filled = labels.map(lambda label: label if label != UNKNOWN else known[0] if scheme == TAGS else "O")
    openings = [] if scheme == TAGS else [f"B{label[1:]}" for label in known if label != "O"]
    return Column(list(dict.fromkeys([*filled.vocabulary, *openings])), filled.ids)


def _with_sets(labels: LabelSet, outcomes: Ids, unknown: Flags, corpus: Corpus) -> Gold:
    """An unknown label may be any outcome, and a span that seems to end before one may go on."""
    before_unknown = np.append(unknown[1:], False) & ~unknown
    before_unknown[corpus.sentence_offsets[1:] - 1] = False
    sets = [np.ones(len(labels), bool)]
    for outcome in np.unique(outcomes[before_unknown]).tolist():
        role, kind = labels.parts[outcome]
        if (going_on := (_GOING_ON.get(role), kind)) in labels.parts:
            outcomes[before_unknown & (outcomes == outcome)] = len(labels) + len(sets)
            sets.append(np.array([part in (going_on, (role, kind)) for part in labels.parts]))
    outcomes[unknown] = len(labels)
    return Gold(labels, outcomes, np.array(sets))


def _too_many_labels(corpus: Corpus, labels: Column) -> TaggerError:
    return TaggerError(
        f"{corpus.place(0)}: {len(labels.vocabulary):,} distinct labels, such as {', '.join(labels.vocabulary[:4])}; "
        f"the limit is {MAX_LABELS:,} tags or {MAX_LABELS // 4 - 1:,} span types. "
        "If these are the words, name the columns with --columns."
    )
