"""Shrinks a trained model until its file fits a size: by compression, then rounding, then dropping features."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from itertools import chain

import numpy as np

from tagger.engine.tolerance import UNCASED
from tagger.engine.weights import Weights
from tagger.support.arrays import Array, Floats, offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.families import TREES
from tagger.tasks.pipeline.model import entity_model
from tagger.tasks.storage import PRUNED_TO
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import AnyWeighted, Weighted, file_content, task_of, with_linear

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_FINE_STEPS = (1 / 32, 1 / 16, 1 / 8)  # Of rounding, relative to a typical weight.
_CHAIN_STEP, _BEAM_STEP = 1 / 2, 1 / 4  # The coarsest. Past them, dropping features harms less.
_UNCASED_WORTH = 0.15  # Most text has case, so the features for text without it go sooner.
_LEAST_UNCASED = 0.1  # With a smaller share of the features, they do worse on such text than the others would.
_COOLING = 0.12  # The best temperature of a chain falls as this power of what is left of its squared weights.
_LEAST_INNER = 16_000  # Bytes for a model of nested spans, whose labels and generators take some.
_FULL = 0.98  # The search ends at a file that takes this much of the size.


def prune(model: AnyWeighted, size: int | float | str) -> AnyWeighted:
    """Shrink a model until its file fits a size: by compression, then rounding, then dropping the weakest features.

    Args:
        model: A tagger, segmenter or categorizer. It is not changed.
        size: The most that the file may take: a number of bytes, or text such as "800kB" or "1.5MB".

    Returns:
        A new model of the same kind.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> model = tagger.train(data)
        >>> tagger.prune(model, "20kB").labels == model.labels
        True
    """
    model = entity_model(model)
    if task_of(model, "prune") in TREES.tasks:
        raise TaggerError("this model is a parser, which cannot be pruned. Give any other kind of model.")
    limit = bytes_in(size)
    if isinstance(model, Model) and model.inner:
        model = _with_inner_pruned(model, limit)  # type: ignore[assignment]
    ranking = _Ranking(model)

    def having(weights: Weights) -> AnyWeighted:
        has_enough = len(weights.names.starting_with(UNCASED)) >= _LEAST_UNCASED * len(weights)
        tolerance = replace(model.linear.tolerance, uncased=model.linear.tolerance.uncased and has_enough)
        record, temperature = {**model.record, PRUNED_TO: limit}, _temperature(model, weights)
        return with_linear(replace(model, record=record), weights=weights, tolerance=tolerance, temperature=temperature)

    def size_of(weights: Weights) -> int:
        return len(file_content(having(weights)))

    total, coarsest = len(model.linear.weights), _BEAM_STEP if model.linear.beam else _CHAIN_STEP
    coarse = ranking.best(total, coarsest)
    if (most := size_of(coarse)) <= limit:
        finer = chain([ranking.whole()], (ranking.best(total, step) for step in _FINE_STEPS))
        return having(next((each for each in finer if size_of(each) <= limit), coarse))
    if (least := size_of(ranking.best(1, coarsest))) > limit:
        raise TaggerError(
            f"the model cannot fit in {limit:,} bytes: with one feature left it takes {least:,}, for its labels, "
            "generators and any word lists or vectors. Give a size above that, or train it with less."
        )
    count = _most_that_fit(lambda count: size_of(ranking.best(count, coarsest)), limit, (1, least), (total, most))
    return having(ranking.best(count, coarsest))


def _with_inner_pruned(model: Model, limit: int) -> Model:
    """The model of nested spans gets a share of the size, by its share of the weights."""
    assert model.inner is not None
    own, others = len(model.inner.linear.weights.values), len(model.linear.weights.values)
    share = max(limit * own // (own + others), _LEAST_INNER)
    return replace(model, inner=replace(model.inner, linear=prune(Model(model.task, model.inner.linear), share).linear))


def _temperature(model: Weighted, weights: Weights) -> float:
    """Lower a pruned chain's temperature. Fewer weights give smaller scores, which would make it too unsure."""
    left, whole = (float(np.square(each.values, dtype=np.float64).sum()) for each in (weights, model.linear.weights))
    if weights.transitions is None or len(weights) == len(model.linear.weights) or not 0 < left < whole:
        return model.temperature
    return float(f"{model.temperature * (left / whole) ** _COOLING:.3g}")


def bytes_in(size: object) -> int:
    """Parse a size as a number of bytes: 1.5MB is 1,500,000, and 1MiB is 1,048,576."""
    text = f"{size:f}" if isinstance(size, float) else str(size)
    if not (found := re.fullmatch(r"\s*(\d{1,18}(?:\.\d*)?|\.\d+)\s*([kmg]i?|)b?\s*", text.lower())):
        raise TaggerError(f"a size is a number of bytes, or one with a unit such as 800kB or 1.5MB; not {size!r}")
    return int(Decimal(found[1]) * _UNITS[found[2]])


class _Ranking:
    """A model's features, by how far each sets the labels apart. They come out sorted by name, which packs better."""

    def __init__(self, model: Weighted) -> None:
        self._weights = weights = model.linear.weights
        labels, lengths = len(model.linear.label_set), np.diff(weights.offsets)
        self._rows = np.repeat(np.arange(len(weights)), lengths)
        values = weights.values.astype(np.float64)
        means = np.bincount(self._rows, values, len(weights)) / labels
        spreads = np.bincount(self._rows, values**2, len(weights)) - labels * means**2
        spreads[weights.names.starting_with(UNCASED)] *= _UNCASED_WORTH
        self._ranks = np.argsort(np.argsort(-spreads, kind="stable"))
        # What all labels share says nothing, unless scores are to be divided by the largest.
        self._centred = values - (means * ((lengths == labels) & (not model.linear.quirks.flatten)))[self._rows]
        self._typical = float(np.sqrt(np.mean(self._centred**2))) if self._centred.any() else 1.0
        names = weights.names.tolist()
        self._by_name = np.array(sorted(range(len(names)), key=names.__getitem__), np.int64)
        self._cells = np.argsort(np.argsort(self._by_name)[self._rows], kind="stable")

    def whole(self) -> Weights:
        """All the features, with their weights unrounded."""
        return self._keeping(self._cells, self._weights.values, self._by_name)

    def best(self, count: int, step: float) -> Weights:
        """The `count` best features, with rounded weights."""
        unit = 2.0 ** np.round(np.log2(step * self._typical))  # Multiples of a power of two are exact in few bits.
        values = (np.round(self._centred / unit) * unit).astype(np.float32)
        is_kept = (values != 0) & (self._ranks < count)[self._rows]
        has_any = np.bincount(self._rows[is_kept], minlength=len(self._ranks)) > 0
        return self._keeping(self._cells[is_kept[self._cells]], values, self._by_name[has_any[self._by_name]])

    def _keeping(self, cells: Array, values: Floats, features: Array) -> Weights:
        old, lengths = self._weights, np.bincount(self._rows[cells], minlength=len(self._ranks))[features]
        shared = (None if each is None else each.astype(values.dtype) for each in (old.transitions, old.prior))
        transitions, prior = shared
        return replace(
            old,
            names=old.names.take(features).packed(),
            offsets=offsets_of(lengths),
            outcomes=old.outcomes[cells],
            values=values[cells],
            transitions=transitions,
            prior=prior,
            is_rare=None if old.is_rare is None else old.is_rare[features],
            hashes=None if old.hashes is None else old.hashes[features],
        )


def _most_that_fit(size_of: Callable[[int], int], limit: int, low: tuple[int, int], high: tuple[int, int]) -> int:
    """Find about the most features whose file fits the limit.

    `low` is a count and its size that fit, and `high` a pair that does not. Each try packs a file, so the search
    interpolates.
    """
    while (gap := high[0] - low[0]) > 1 and low[1] < _FULL * limit:
        share = ((1 + _FULL) / 2 * limit - low[1]) / (high[1] - low[1])
        count = low[0] + max(1, int(gap * min(max(share, 0.1), 0.9)))
        tried = count, size_of(count)
        low, high = (tried, high) if tried[1] <= limit else (low, tried)
    return low[0]
