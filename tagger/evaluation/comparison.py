"""Scores of one corpus or file against another, once it is sure that they hold the same tokens."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from tagger.corpora import Column, Corpus, read
from tagger.corpora.catalogue import with_split
from tagger.corpora.corpus import need_corpus
from tagger.corpora.reading import ReadOptions
from tagger.corpora.source import Location, suffix_of
from tagger.corpora.standoff.alignment import has_raw_text, on_common_tokens
from tagger.corpora.tasks import SPAN_TASKS
from tagger.evaluation.labels import same_strings, score_labels
from tagger.evaluation.scores import Scores
from tagger.support.errors import TaggerError

_LAYERS = ({"task": "pos", "label": "xpos"}, {"task": "ner"}, {"task": "chunk"})
_REMEDY = "Both must hold the same tokens in the same sentences."


def score(gold: Corpus, predicted: Corpus, *, strict: bool = False) -> Scores:
    """Compare two labellings of the same tokens, or of the same raw texts, however each was cut.

    Args:
        gold: The corpus with the right labels.
        predicted: The corpus with the labels to score.
        strict: Whether a stray I- opens no span, even one that reading has repaired. By default it opens one, as in
            conlleval.

    Returns:
        The `Scores`, over all labels and for each.

    Example:
        >>> gold = Corpus.of([(["Ada", "met", "Bo"], ["B-PER", "O", "B-PER"])])
        >>> scores = score(gold, Corpus.of([(["Ada", "met", "Bo"], ["B-PER", "O", "O"])]))
        >>> scores.precision, scores.recall
        (1.0, 0.5)
    """
    gold, predicted = need_corpus(gold, "score"), need_corpus(predicted, "score")
    if gold.labels is None or predicted.labels is None:
        side = "gold" if gold.labels is None else "predicted"
        raise TaggerError(f"the {side} data has no labels to score. If it has a label column, name it with --columns.")
    if strict and predicted.as_written is not None:
        predicted = replace(predicted, labels=predicted.as_written).normalize_labels(
            predicted.task, strict=True, scheme=gold.scheme
        )
    if _are_same_texts(gold, predicted):
        gold, predicted = on_common_tokens(gold, predicted)
    assert gold.labels is not None and predicted.labels is not None
    _check_tokens(gold, predicted)
    _check_sentences(gold, predicted)
    spans = gold.task in SPAN_TASKS
    if spans != (predicted.task in SPAN_TASKS):
        raise TaggerError(
            f"the gold data has {gold.task} labels, but the prediction has {predicted.task} labels. "
            "Choose labels of one kind with --task or --columns."
        )
    return score_labels(
        gold.labels,
        predicted.labels,
        gold.sentence_offsets,
        spans=spans,
        strict=strict,
        words=gold.words,
        inner=(gold.inner, predicted.inner),
    )


def score_files(gold: Location, predicted: Location, *, strict: bool = False, **options: Unpack[ReadOptions]) -> Scores:
    """Read two files, and score the labels of one against the other.

    Of the layers of CoNLL-U, the first in which the files differ is scored: a tagger leaves the others as they were.

    Args:
        gold: The path or binary stream with the right labels. It settles the task.
        predicted: The path or binary stream with the labels to score.
        strict: Whether a stray I- opens no span, even one that reading has repaired. By default it opens one, as in
            conlleval.
        **options: How to read files: `format`, `encoding`, `columns`, `label`, `text`, `task`, `overlaps`, `offsets`,
            `label_names`, `scheme`, `partial` and `unknown_label`, with the meanings and defaults that they have in
            `read`.

    Returns:
        The `Scores`, over all labels and for each.

    Example:
        >>> from io import BytesIO
        >>> score_files(BytesIO(b"Ada B-PER\\nleft O\\n"), BytesIO(b"Ada B-LOC\\nleft O\\n")).accuracy
        0.5
    """
    scores = _scored(gold, predicted, strict, {**options})
    may_choose = options.get("label") is None and all(map(_is_conllu_file, (gold, predicted)))
    for layer in _LAYERS if may_choose and scores.accuracy == 1 else ():
        if options.get("task") in (None, layer["task"]):
            with suppress(TaggerError):  # The files lack this layer.
                if (other := _scored(gold, predicted, strict, {**options, **layer})).accuracy < 1:
                    return other
    return scores


def _are_same_texts(gold: Corpus, predicted: Corpus) -> bool:
    if gold.texts is None or predicted.texts is None or not (has_raw_text(gold) and has_raw_text(predicted)):
        return False
    return list(gold.texts.strings) == list(predicted.texts.strings)


def _is_conllu_file(location: Location) -> bool:
    return isinstance(location, str | PathLike) and suffix_of(location) == ".conllu" and Path(location).is_file()


def _scored(gold: Location, predicted: Location, strict: bool, options: dict[str, Any]) -> Scores:
    expected = read(with_split(gold, "test"), **options)
    # In IOB1 and IO a span rightly opens with I-, so what is stray depends on the gold file's scheme.
    options = options | {"task": expected.task, "scheme": expected.scheme if strict else None}
    return score(expected, read(predicted, strict=strict, predicted=True, **options), strict=strict)


def _check_tokens(gold: Corpus, predicted: Corpus) -> None:
    shared = min(len(gold.words), len(predicted.words))
    composed = (corpus.words.map(partial(unicodedata.normalize, "NFC")) for corpus in (gold, predicted))
    same = same_strings(*(Column(words.vocabulary, words.ids[:shared]) for words in composed))
    if not same.all():
        token = int(same.argmin())
        raise TaggerError(
            f"{predicted.place(token)}: the prediction has the token {predicted.words[token]!r} where the gold data "
            f"has {gold.words[token]!r} ({gold.place(token)}). {_REMEDY}"
        )
    for longer, other in ((gold, "prediction"), (predicted, "gold data")):
        if len(longer.words) > shared:
            raise TaggerError(f"{longer.place(shared)}: the {other} ends before {longer.words[shared]!r}. {_REMEDY}")


def _check_sentences(gold: Corpus, predicted: Corpus) -> None:
    if len(breaks := np.setxor1d(gold.sentence_offsets, predicted.sentence_offsets)):
        token = int(breaks[0])
        side = "gold data" if token in gold.sentence_offsets else "prediction"
        raise TaggerError(
            f"{predicted.place(token)}: only the {side} starts a sentence at {gold.words[token]!r} "
            f"(gold: {gold.place(token)}). {_REMEDY}"
        )
