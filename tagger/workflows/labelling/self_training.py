"""Self-training: a model labels unlabelled text where it is confident, and the next model learns from that too.

The constants were chosen on CoNLL-2003's development split.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from tagger.api import train
from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.pairs import listed
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN
from tagger.support.arrays import Flags, Floats
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import need_tokens
from tagger.tasks.tokens.inputs import Data, as_corpus, weighted
from tagger.tasks.tokens.model import Model
from tagger.tasks.tokens.resources import with_resources
from tagger.tasks.tokens.silver import Uncompared
from tagger.workflows.labelling.pool import Unlabelled, as_pool, need_inputs

MOST_TOKENS = 2_000_000  # Of unlabelled text. Training holds the features of all.
_FIRST_SHARE, _LAST_SHARE = 0.5, 0.8  # Of the predictions, the most confident that are taken.
_SURELY_OUTSIDE = 0.8
_EPOCHS = 5  # Later ones would only learn the model's own mistakes by heart.
_CRF_ONLY = "self-training needs --algorithm crf without outcome history, to sum out uncertain labels."


def self_train(
    data: Data,
    unlabelled: Unlabelled,
    *,
    dev: Data,
    rounds: int = 4,
    threshold: float | None = None,
    weights: Iterable[float] | None = None,
    **options: Any,
) -> Model:
    """Train a CRF, then train it again in rounds, adding its own confident labels of unlabelled text.

    Args:
        data: Labelled sentences, in any form that `train` takes.
        unlabelled: A `Corpus`, one or more files, or a `Pool`, which also says how to read them. The first two million
            tokens are used.
        dev: Held-out labelled data, which decides the round that is kept.
        rounds: How many times to label the text and train again. By default 4.
        threshold: The confidence, from 0 to 1, that a prediction needs. By default each round takes a growing share of
            the most confident ones.
        weights: How much each labelled sentence counts. By default 1.
        **options: The options of `train`, with its defaults.

    Returns:
        The model that scores best on `dev`, which may be the first. Its `record["self_training"]` has each round's
        score, and the round that was kept.
    """
    _check(dev, rounds, threshold, options)
    corpus = as_corpus(data, options.pop("task", None), {})
    options = with_resources(options, corpus)
    options["dev"] = as_corpus(dev, corpus.task, options.pop("dev_columns", None) or {})
    weights = None if weights is None else listed(weights, "weights")
    best = model = train(corpus, weights=weights, **options)
    if model.linear.beam or model.record["algorithm"] != "crf":
        raise TaggerError(_CRF_ONLY)
    text, scores = _read_whole(unlabelled, model), [model.record["dev"]]
    log.info(f"Round 0: {100 * scores[0]:.2f} on dev, from the labelled data alone")
    if model.record["optimizer"] == "adagrad":
        options["iterations"] = options.get("iterations") or _EPOCHS
    usual = kind_counts(weighted(corpus, weights)[0]) + kind_counts(options["dev"])
    for number, share in enumerate(np.linspace(_FIRST_SHARE, _LAST_SHARE, rounds).tolist(), 1):
        labels = confident_labels(model, text, share, usual, threshold)
        model = train(corpus, silver=Uncompared(text.with_labels(labels, corpus.task)), weights=weights, **options)
        scores.append(model.record["dev"])
        best = model if scores[-1] > best.record["dev"] else best
        taken = np.count_nonzero(labels.where(UNKNOWN.__ne__))
        log.info(f"Round {number}: {100 * scores[-1]:.2f} on dev, with {taken:,} of {len(labels):,} tokens labelled")
    return replace(best, record={**best.record, "self_training": {"dev": scores, "kept_round": int(np.argmax(scores))}})


def confident_labels(model: Model, text: Corpus, share: float, usual: Counter[str], threshold: float | None) -> Column:
    """The model's labels, unknown where it is in doubt. A span is taken whole or not at all.

    The `share` is divided among types or tags in their `usual` proportions, or else a model's bias would grow.
    """
    label_set, has_spans = model.linear.label_set, model.task in SPAN_TASKS
    outcomes, confidences = [], []
    for part in model.linear.parts(batch_of(text, model.inputs)):
        found, sureness, marginals, _ = model.linear.posterior_decoder.posteriors(part, with_marginals=has_spans)
        if has_spans:
            sureness = np.where(found == label_set.outside, marginals[:, label_set.outside], sureness)
        outcomes.append(found)
        confidences.append(sureness)
    labels, confidence = label_set.column(np.concatenate(outcomes)), np.concatenate(confidences)
    is_sure = confidence >= (_SURELY_OUTSIDE if threshold is None else threshold)
    if threshold is None:
        kinds, opens = _kinds(labels, has_spans)
        wanted = share * np.count_nonzero(opens) / usual.total() if usual else 0
        for kind in np.unique(kinds.ids[opens]).tolist():
            is_kind, count = kinds.ids == kind, wanted * usual[kinds.vocabulary[kind]]
            is_sure[is_kind] = confidence[is_kind] >= _bar(confidence[is_kind & opens], count)
    return Column.compact([*labels.vocabulary, UNKNOWN], np.where(is_sure, labels.ids, len(labels.vocabulary)))


def kind_counts(corpus: Corpus) -> Counter[str]:
    """Count a corpus's spans by type, or its tags."""
    assert corpus.labels is not None
    kinds, opens = _kinds(corpus.labels, corpus.task in SPAN_TASKS)
    return Counter(dict(zip(kinds.vocabulary, np.bincount(kinds.ids, opens).astype(int).tolist(), strict=False)))


def _kinds(labels: Column, has_spans: bool) -> tuple[Column, Flags]:
    """Each token's span type or tag, and whether it counts as one more of them."""
    if has_spans:
        return labels.map(lambda label: label[2:]), labels.where(lambda label: label.startswith("B"))
    return labels, labels.where(UNKNOWN.__ne__)


def _bar(confidences: Floats, count: float) -> float:
    """The lowest confidence among the `count` highest."""
    return float(np.sort(confidences)[-math.ceil(count) :][0]) if count else math.inf


def _check(dev: Data | None, rounds: int, threshold: float | None, options: dict[str, Any]) -> None:
    if dev is None:
        raise TaggerError("self-training needs dev data, to tell whether a round helped. Hold out some sentences.")
    if not (isinstance(rounds, Integral) and rounds >= 1):
        raise TaggerError(f"rounds must be a whole number from 1, not {rounds!r}")
    if threshold is not None and not 0 <= threshold <= 1:
        raise TaggerError(f"the threshold is a probability, from 0 to 1; not {threshold!r}")
    if options.get("algorithm") not in (None, "crf"):
        raise TaggerError(_CRF_ONLY)
    need_tokens(options.get("task"), "self-training")


def _read_whole(unlabelled: Unlabelled, model: Model) -> Corpus:
    parts, room = [], MOST_TOKENS
    for block in as_pool(unlabelled).blocks(model.cutter, model.task, model.inputs):
        if block.batch.words.size:
            need_inputs(block.batch, model.inputs)
            part = block.corpus()
            parts.append(part[: max(1, int(np.searchsorted(part.sentence_offsets, room, "right")) - 1)])
            if (room := room - len(part.words)) < 0:
                log.warning(f"Of the unlabelled text, self-training takes the first {MOST_TOKENS:,} tokens.")
                break
    if not parts:
        raise TaggerError("the unlabelled text is empty. Give some, or use `tagger train`.")
    return Corpus.concatenate(parts)
