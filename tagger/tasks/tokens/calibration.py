"""Chooses the temperature at which a model's confidences match how often it is right."""

import math
from collections.abc import Callable, Collection
from functools import cache

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.engine.confidence import PosteriorDecoder
from tagger.engine.labels import TAGS
from tagger.engine.learners.learner import Learner
from tagger.support.arrays import Flags, Floats, Ids, Offsets, offsets_of
from tagger.tasks.tokens.model import Model

_MOST_SCORES = 1 << 23  # Held at once. That is more tokens than one number needs.
_PRIOR = 4.0  # How hard the default pulls, so that a few sentences without an error do not make a model certain.
_SURE = 1e-4  # No single wrong label in the data weighs more than a confidence this close to 1.


def temperature_for(model: Model, learner: Learner, dev: Corpus | None, unscored: Collection[str] = ()) -> float:
    for_spans, for_tags = learner.temperatures
    default = for_tags if model.linear.label_set.scheme == TAGS else for_spans
    return default if dev is None else fitted_temperature(model, dev, default, unscored)


def fitted_temperature(model: Model, dev: Corpus, default: float, unscored: Collection[str] = ()) -> float:
    """The one of least log loss on whether each predicted span, or tag, is right."""
    return best_temperature(judge(model, dev, unscored), default)


def best_temperature(judged: Callable[[float], tuple[Floats, Flags]], default: float) -> float:
    """`judged` is as `judge` returns it."""

    @cache
    def loss(step: float) -> float:
        confidences, is_right = judged(default * math.exp(step))
        chances = np.where(is_right, confidences, 1 - confidences)
        return float(_PRIOR * step**2 - np.log(chances + _SURE).sum())

    step = 0.0
    for stride in 0.5 ** np.arange(-1, 7):  # Within a factor of 50 of the default, to about 1%.
        step = min(step, step - stride, step + stride, key=loss)
    return round(default * math.exp(step), 3)


def judge(model: Model, data: Corpus, unscored: Collection[str] = ()) -> Callable[[float], tuple[Floats, Flags]]:
    """Tags once. The result gives, at any temperature, each prediction's confidence and whether it is right.

    Spans of the `unscored` types are left out.
    """
    assert data.labels is not None
    parts = model.linear.parts(batch_of(data, model.inputs))
    tokens = np.cumsum([part.words.size for part in parts])
    parts = parts[: np.searchsorted(tokens, _MOST_SCORES // model.linear.decoder.width) + 1]
    scored = [(part, *model.linear.posterior_decoder.scored(part)) for part in parts]
    outcomes = np.concatenate([np.empty(0, np.int32), *(each[1] for each in scored)])
    places, is_right = _verdicts(model, outcomes, data.labels, data.sentence_offsets)
    is_scored = np.array([kind not in unscored for _, kind in model.linear.label_set.parts])[outcomes[places]]
    places, is_right = places[is_scored], is_right[is_scored]

    def at(temperature: float) -> tuple[Floats, Flags]:
        posterior_decoder = PosteriorDecoder(model.linear.decoder, temperature)
        return np.concatenate([[], *(posterior_decoder.posteriors_from(*each).confidences for each in scored)])[
            places
        ], is_right

    return at


def _verdicts(model: Model, outcomes: Ids, gold: Column, sentences: Offsets) -> tuple[Offsets, Flags]:
    """The first token of each predicted span or tag, and whether it is right. The outcomes may stop short."""
    predicted, count = model.linear.label_set.column(outcomes), len(outcomes)
    ids = Column.concatenate([predicted, gold]).ids
    agrees = ids[:count] == ids[count : 2 * count]
    if model.linear.label_set.scheme == TAGS:
        return np.arange(count), agrees
    spans, errors = model.linear.spans_in(predicted, sentences[sentences <= count]), offsets_of(~agrees)
    goes_on = np.append(gold.where(lambda label: label.startswith("I")), False)
    return spans.starts, (errors[spans.starts] == errors[spans.ends]) & ~goes_on[spans.ends]
