"""Looks a corpus over before time is spent on it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.inputs import inputs_of
from tagger.corpora.reading import ReadOptions, joined, read
from tagger.corpora.report import CONFLICTS, OVERLAP, TYPOS, UNSEEN, Report, Summary
from tagger.corpora.source import Location
from tagger.corpora.spellings import likely_typos
from tagger.corpora.tasks import MAX_LABELS, SPAN_TASKS, UNKNOWN, check_task
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError, log

Data = Corpus | Location | Iterable[Location]

WORDS_SHOWN = 8
FEWEST_SEQUENCES = 10  # Fewer may be a table's files, or the parts between its stray blank lines.
LONGEST_MEAN_SEQUENCE = 100


def examine(
    data: Data, test: Data | None, limit: int, strict: bool, options: ReadOptions
) -> tuple[Report, Corpus | None]:
    """All that `check` finds without a model, and as much of the data as could be read."""
    if not isinstance(limit, int) or limit < 1:
        raise TaggerError(f"the limit must be a whole number of at least 1, not {limit!r}")
    check_task(options.get("task"))
    with faults.collecting(limit) as found:
        corpus = _read_all(data, "train", {**options, "strict": strict})
        if corpus is not None:
            if options.get("task") is None and options.get("columns") is None:
                refuse_whole_texts(corpus)
            options["task"] = corpus.task
        held_out = None if test is None else _read_all(test, "test", {**options, "strict": strict})
        parts = {name: part for name, part in (("data", corpus), ("test", held_out)) if part is not None}
        for part in parts.values():
            _check_labels(part)
        if corpus is not None and held_out is not None:
            _compare(corpus, held_out)
    return Report({name: _summary(part) for name, part in parts.items()}, dict(found)), corpus


def refuse_whole_texts(corpus: Corpus) -> None:
    """A table of documents reads as a column file too, with its texts as the tokens or as their tags.

    But it has no span labels, and its rows do not come in sequences, as the labelled lines of letters or abstracts do.
    """
    are_sequences = len(corpus) >= FEWEST_SEQUENCES and 2 <= len(corpus.words) / len(corpus) <= LONGEST_MEAN_SEQUENCE
    if corpus.task in SPAN_TASKS or are_sequences:
        return
    spaces = 1 if len(corpus) == 1 else 3  # With no sentence breaks either, short texts are no tokens.
    has_texts = corpus.words.mostly(lambda cell: cell.count(" ") >= spaces)
    if has_texts or (corpus.labels and corpus.labels.mostly(lambda cell: cell.count(" ") > 2)):
        remedy = "Train with --task categorize, or if they are tokens say --task pos."
        faults.report([f"{corpus.place(0)}: a column holds whole texts. {remedy}"], str)


def _read_all(data: Data, split: str, options: dict[str, Any]) -> Corpus | None:
    """What can be read: one file's failure does not hide the faults of the next."""
    if isinstance(data, Corpus):
        return data
    parts = []
    for each in inputs_of(data, options.get("format"), split):
        with faults.skipping():
            parts.append(read(each.location, **{"partial": True, **options}))
    with faults.skipping():
        return joined(filled) if (filled := list(filter(len, parts))) else None
    return None


def _labelled(corpus: Corpus) -> tuple[Column, Array]:
    """The type of each span or the tag of each token, and the token at which each starts."""
    if corpus.labels is not None and corpus.task not in SPAN_TASKS:
        return corpus.labels, np.arange(len(corpus.labels))
    if corpus.labels is not None:
        corpus = replace(corpus, labels=corpus.labels.map(lambda label: "O" if label == UNKNOWN else label))
    spans = corpus.spans()
    return Column(spans.types, spans.type_ids), spans.starts


def _summary(corpus: Corpus) -> Summary:
    names, _ = _labelled(corpus)
    counts = zip(names.vocabulary, np.bincount(names.ids, minlength=len(names.vocabulary)).tolist(), strict=True)
    return Summary(
        documents=corpus.document_count if corpus.has_documents else None,
        sentences=len(corpus),
        tokens=len(corpus.words),
        distinct_words=len(corpus.words.vocabulary),
        longest_sentence=int(np.diff(corpus.sentence_offsets).max(initial=0)),
        task=corpus.task,
        scheme=corpus.scheme,
        labels=dict(sorted(counts, key=lambda item: -item[1])),
    )


def _first_copies(column: Column, sentence_offsets: Array) -> Array:
    """For each sentence, the first one that has the same values."""
    data, first = column.ids.tobytes(), dict[bytes, int]()
    bounds = enumerate(pairwise((sentence_offsets * column.ids.itemsize).tolist()))
    return np.array([first.setdefault(data[start:end], number) for number, (start, end) in bounds], np.int64)


def _check_labels(corpus: Corpus) -> None:
    if (labels := corpus.labels) is None:
        faults.report([0], lambda token: f"{corpus.place(token)}: the data has no labels. Name them with --columns.")
        return
    if (count := len(labels.vocabulary)) > MAX_LABELS:
        fault = f"{corpus.place(0)}: {count:,} distinct labels, but a model has at most {MAX_LABELS:,}."
        faults.report([f"{fault} If these are the words, name the columns with --columns."], str)
        return
    what = "span type" if corpus.task in SPAN_TASKS else "tag"
    faults.report(likely_typos(*_labelled(corpus), corpus.place, what), str, TYPOS)

    offsets = corpus.sentence_offsets
    shifts = offsets[:-1] - offsets[_first_copies(corpus.words, offsets)]
    twins = np.arange(len(labels)) - np.repeat(shifts, np.diff(offsets))  # Each token's match in the first copy.
    is_known = labels.where(UNKNOWN.__ne__)
    if unknown := np.count_nonzero(~is_known):
        log.warning(f"Tokens whose label is unknown: {unknown:,}")
    differing = np.flatnonzero((labels.ids != labels.ids[twins]) & is_known & is_known[twins])
    opens_sentence = np.diff(np.searchsorted(offsets, differing, side="right"), prepend=0) != 0
    faults.report(
        differing[opens_sentence],
        lambda token: (
            f"{corpus.place(token)}: {corpus.words[token]!r:.80} is {labels[token]} here, but "
            f"{labels[twins[token]]} in the same sentence at {corpus.place(twins[token])}"
        ),
        CONFLICTS,
    )


def _compare(corpus: Corpus, test: Corpus) -> None:
    offsets = np.concatenate([corpus.sentence_offsets[:-1], test.sentence_offsets + len(corpus.words)])
    firsts = _first_copies(Column.concatenate([corpus.words, test.words]), offsets)[len(corpus) :]

    def describe(sentence: int) -> str:
        start, end = test.sentence_offsets[sentence : sentence + 2]
        text = " ".join(test.words[token] for token in range(start, end)[:WORDS_SHOWN])
        if end - start > WORDS_SHOWN:
            text += " ..."
        return f"{test.place(start)}: {text!r:.80} is also at {corpus.place(offsets[firsts[sentence]])}"

    faults.report(np.flatnonzero(firsts < len(corpus)), describe, OVERLAP)

    known, (names, starts) = set(_labelled(corpus)[0].vocabulary), _labelled(test)
    unseen = np.flatnonzero(names.where(lambda name: name not in known))
    faults.report(
        unseen[np.unique(names.ids[unseen], return_index=True)[1]],
        lambda at: f"{test.place(starts[at])}: {names[at]!r:.80} is not in the training data, so no model will give it",
        UNSEEN,
    )
