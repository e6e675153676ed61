"""What a user hands to training, as corpora, weights and a start model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from tagger.corpora import Corpus, read
from tagger.corpora.catalogue import file_of
from tagger.corpora.pairs import listed
from tagger.corpora.tasks import UNKNOWN, WORD_TASKS
from tagger.support.arrays import Floats
from tagger.support.errors import TaggerError

Data: TypeAlias = Corpus | Iterable[Any]  # (tokens, labels) pairs, (text, spans) pairs, or spaCy's Docs.
Columns: TypeAlias = Mapping[str, Iterable[Sequence[str]]]

HEAVIEST = 1_000_000


def as_corpus(data: Data, task: str | None, columns: Mapping[str, Any]) -> Corpus:
    if not isinstance(data, Corpus):
        return Corpus.of(data, task=task, **columns)
    if columns:
        raise TaggerError(f"unknown option {next(iter(columns))!r}. A corpus brings its own input columns.")
    if task not in (None, data.task) and not {task, data.task}.isdisjoint(["pos", *WORD_TASKS]):
        raise TaggerError(
            f"{data.place(0)}: the data has {data.task or 'no'} labels, not {task}. Read it with task={task!r}."
        )
    return data if task in (None, data.task) else data.normalize_labels(task)


def need_spans(corpus: Corpus) -> None:
    if corpus.labels is not None and set(corpus.labels.vocabulary) <= {"O", UNKNOWN}:
        raise TaggerError(
            f"{corpus.place(0)}: the data marks no span at all, so a model would find none. Give annotated data or, "
            "if its labels are in another field or column, name that with --label or --columns."
        )


def as_dev(dev: Data | str | None, columns: Columns | None, task: str | None, inputs: Sequence[str]) -> Corpus | None:
    if dev is None:
        if columns:
            raise TaggerError("dev_columns belongs to dev, which was not given.")
        return None
    corpus = as_corpus(read(file_of(dev, "dev"), task=task) if isinstance(dev, str) else dev, task, columns or {})
    if missing := [name for name in inputs if name not in corpus.columns]:
        raise TaggerError(
            f"the dev data lacks the input column {missing[0]!r}, which the features read. "
            f"Beside pairs, pass dev_columns={{{missing[0]!r}: ...}}; for a file, name it with --columns."
        )
    return fully_labelled(corpus)


def fully_labelled(corpus: Corpus) -> Corpus:
    """The sentences that can be scored."""
    if corpus.labels is None or UNKNOWN not in corpus.labels.vocabulary:
        return corpus
    if not len(kept := corpus.without_sentences_of(np.flatnonzero(corpus.labels.where(UNKNOWN.__eq__)))):
        raise TaggerError(
            f"{corpus.place(0)}: every held-out sentence has an unknown label, so none can be scored. "
            "Hold out some that are fully labelled."
        )
    return kept


def weighted(corpus: Corpus, given: Iterable[float] | None) -> tuple[Corpus, Floats | None]:
    """Pair a corpus with its weights. Drop sentences of weight 0, which must not even add features or labels."""
    if given is None:
        return corpus, None
    try:
        weights = np.array(listed(given, "weights"), np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise TaggerError(f"weights must be a list of numbers, one per sentence: {error}") from None
    if corpus.texts is not None and weights.shape == (len(corpus.texts.strings),):  # One for each record.
        weights = weights[corpus.texts.owners[corpus.sentence_offsets[:-1]]]
    if weights.shape != (len(corpus),):
        raise TaggerError(f"{weights.size:,} weights for {len(corpus):,} sentences. Give one number per sentence.")
    if len(bad := np.flatnonzero(~((weights >= 0) & (weights <= HEAVIEST)))):
        raise TaggerError(
            f"sentence {bad[0] + 1} has the weight {weights[bad[0]]:.10g}. Give one from 0 to {HEAVIEST:,}."
        )
    if not weights.any():
        raise TaggerError("every weight is 0, which leaves nothing to learn from.")
    return (corpus, weights) if weights.all() else (corpus.select(weights > 0), weights[weights > 0])
