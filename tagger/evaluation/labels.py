"""Scores of one label column against another, with no Python work per token."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagger.corpora import Column, Spans, schemes
from tagger.corpora.tasks import UNKNOWN
from tagger.evaluation.scores import Counts, Mode, Scores
from tagger.support.arrays import Array, Flags, Offsets, ranges
from tagger.support.errors import TaggerError


def score_labels(
    gold: Column,
    predicted: Column,
    sentence_offsets: Offsets,
    *,
    spans: bool,
    strict: bool = False,
    words: Column | None = None,
    inner: tuple[Sequence[Column], Sequence[Column]] = ((), ()),
) -> Scores:
    """Score one column of labels against another. Their vocabularies may differ.

    Args:
        gold: The right label of each token.
        predicted: The label to score for each token.
        sentence_offsets: The first token of each sentence, and then the number of tokens.
        spans: Whether to compare the spans that the labels mark, or else whole tags.
        strict: Whether a stray I- opens no span. By default it opens one.
        words: The tokens, if the scores are to have a `coverage`. By default none.
        inner: The layers of nested spans, gold and predicted, as in `Corpus.inner`. By default none.

    Returns:
        The `Scores`, over all labels and for each.
    """
    if len(gold) != len(predicted):
        raise TaggerError(f"{len(predicted):,} predicted labels for {len(gold):,} gold ones. Give one label per token.")
    if UNKNOWN in gold.vocabulary and not spans:  # Each tag is scored alone, so the others still count.
        known = np.flatnonzero(gold.where(UNKNOWN.__ne__))
        gold, predicted = gold.take(known), predicted.take(known)
    if UNKNOWN in gold.vocabulary:
        raise TaggerError("some gold labels are unknown, and cannot be scored. Leave out their sentences.")
    agree = same_strings(gold, predicted)
    if not spans:
        return _tally(gold, predicted, np.flatnonzero(agree), agree, "tokens")

    expected, found = (
        Spans.merged([_spans(labels, sentence_offsets, strict) for labels in layers])
        for layers in ([gold, *inner[0]], [predicted, *inner[1]])
    )
    correct = np.flatnonzero(are_among(expected, found))
    scores = _tally(_types(expected), _types(found), correct, agree, "strict" if strict else "conlleval")
    if words is None:
        return scores
    wanted, marked = (ranges(each.starts, each.ends - each.starts) for each in map(Spans.outermost, (expected, found)))
    lengths = np.fromiter(map(len, words.vocabulary), np.int64)[words.ids[wanted]]
    covered = lengths[np.isin(wanted, marked, kind="table")]
    return replace(scores, characters=int(lengths.sum()), covered_characters=int(covered.sum()))


def are_among(spans: Spans, others: Spans) -> Flags:
    """Whether each span is one of the others, with the same tokens and the same type."""
    types = Column.concatenate([_types(spans), _types(others)])
    keys = np.concatenate(extents(spans, others)) * len(types.vocabulary) + types.ids
    return np.isin(keys[: len(spans)], keys[len(spans) :])


def extents(*sides: Spans) -> list[Array]:
    """A number for each span of each side, which is the same just for spans of the same tokens."""
    longest = max(int((side.ends - side.starts).max(initial=0)) for side in sides)
    return [side.starts.astype(np.int64) * longest + (side.ends - side.starts) for side in sides]


def check_shared_labels(gold: Sequence[str], known: Sequence[str], *, spans: bool, place: str = "") -> None:
    """Refuse data that has none of a model's `known` labels or span types: it is the wrong data, or column."""
    theirs, ours = (_span_types(labels) if spans else set(labels) for labels in (gold, known))
    if theirs and ours and theirs.isdisjoint(ours):
        where = f"{place}: " if place else ""
        raise TaggerError(
            f"{where}the data's labels ({_some(theirs)}) share none with the model's ({_some(ours)}). "
            "Check that this is the right model, and choose the label column with --columns or --label."
        )


def _span_types(labels: Sequence[str]) -> set[str]:
    return {label[2:] if label[:2] in ("B-", "I-", "B", "I") else label for label in labels if label != "O"}


def _some(names: set[str]) -> str:
    return ", ".join(f"{name:.40}" for name in sorted(names)[:6]) + (", ..." if len(names) > 6 else "")


def same_strings(first: Column, second: Column) -> Flags:
    """Where two columns of one length agree."""
    both = Column.concatenate([first, second]).ids
    return np.equal(both[: len(first)], both[len(first) :])


def _spans(labels: Column, sentence_offsets: Offsets, strict: bool) -> Spans:
    spans, _, well_formed = schemes.decode(labels, sentence_offsets, prefer="IOB2")
    return spans.take(well_formed) if strict else spans


def _types(spans: Spans) -> Column:
    return Column(spans.types, spans.type_ids)


def _tally(gold: Column, predicted: Column, correct: Array, agree: Flags, mode: Mode) -> Scores:
    """`gold` and `predicted` hold the type of each span or tag, and `correct` indexes the gold ones found."""
    counts = [_count(column) for column in (gold, predicted, Column(gold.vocabulary, gold.ids[correct]))]
    labels = {name: Counts(*(count.get(name, 0) for count in counts)) for name in sorted(counts[0] | counts[1])}
    return Scores(len(gold), len(predicted), len(correct), labels, len(agree), int(agree.sum()), mode)


def _count(column: Column) -> dict[str, int]:
    return {column.vocabulary[number]: count for number, count in enumerate(np.bincount(column.ids).tolist()) if count}
