"""Changes to weights that leave every decision as it is, but make OpenNLP's scoring and search reach it too."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagger.corpora import Column
from tagger.engine.labels import LabelSet
from tagger.engine.weights import Weights
from tagger.support.arrays import Array, Floats, offsets_of, ranges
from tagger.text.strings import Strings

_NEVER = -2000.0  # Its exponential is exactly zero.


def with_prior_on(weights: Weights, features: Sequence[str]) -> Weights:
    """Naive Bayes as plain sums. Every token must have exactly one of `features`, which take over the prior.

    Rows are shifted to a mean of zero, or the exponentials of their sums could all round to zero.
    """
    assert weights.prior is not None
    rows, sizes = _rows(weights), np.diff(weights.offsets)
    means = np.bincount(rows, weights.values, len(weights)) / len(weights.prior) * (sizes == len(weights.prior))
    return _plus(replace(weights, values=weights.values - means[rows]), features, weights.prior)


def with_both_p_2(weights: Weights, p_2: str) -> Weights:
    """The chunker's features of the label two tokens back, under their other spelling as well."""
    names, other = weights.names, "p_2" if p_2 == "p_2=" else "p_2="
    found = names.starting_with("p_2")
    known = dict(zip(names.take(found).tolist(), found.tolist(), strict=True))
    ours = (name for name in known if name.startswith(p_2) and not name.startswith(("p_2=bos", f"{p_2}=")))
    copies = {copy: known[name] for name in ours if (copy := other + name.removeprefix(p_2)) not in known}
    rows, added = np.append(np.arange(len(weights)), np.fromiter(copies.values(), int)), Strings.of(list(copies))
    sizes, shift = np.diff(weights.offsets)[rows], len(names.chars)
    cells = ranges(weights.offsets[rows], sizes)
    names = Strings(
        np.append(names.chars, added.chars),
        np.append(names.starts, added.starts + shift),
        np.append(names.ends, added.ends + shift),
    )
    return Weights(names, offsets_of(sizes), weights.outcomes[cells], weights.values[cells])


def with_closed_ends(weights: Weights, labels: LabelSet, everywhere: Sequence[str]) -> tuple[Weights, tuple[str, ...]]:
    """BILOU weights and outcomes with which OpenNLP, as we do, lets no sentence end inside a name.

    On the last token, `S=end` hands the probability of each outcome that leaves a name open to a twin that is never
    legal, since its own start has no probability. Every token must have exactly one of the features `everywhere`.
    """
    opens = [number for number, (role, _) in enumerate(labels.parts) if role in "BI"]
    twins = [f"{kind}/unclosed-{'cont' if role == 'B' else 'last'}" for role, kind in labels.parts if role in "BI"]
    starts = dict.fromkeys(f"{kind}/unclosed-start" for role, kind in labels.parts if role in "BI")
    outcomes = (*labels.outcomes, *twins, *starts)
    twin_of = np.zeros(len(labels), np.int64)
    twin_of[opens] = len(labels) + np.arange(len(opens))
    copied = np.flatnonzero(twin_of[weights.outcomes])
    weights = _summed(
        weights, weights.names, _rows(weights)[copied], twin_of[weights.outcomes[copied]], weights.values[copied]
    )
    always, at_end = np.zeros((2, len(outcomes)))
    always[len(labels) :], at_end[opens], at_end[twin_of[opens]] = _NEVER, _NEVER, -_NEVER
    return _plus(_plus(weights, everywhere, always), ["S=end"], at_end), outcomes


def largest_score(weights: Weights, features_per_token: int) -> float:
    """A bound on the size of any sum of this many weights for one outcome."""
    order = np.lexsort((-np.abs(weights.values), weights.outcomes))
    outcomes = weights.outcomes[order]
    is_top = np.arange(len(order)) - np.searchsorted(outcomes, outcomes) < features_per_token
    return float(np.bincount(outcomes[is_top], np.abs(weights.values[order[is_top]])).max(initial=0))


def _plus(weights: Weights, features: Sequence[str], row: Floats) -> Weights:
    """Add `row` to the weights of each of these features, which are made if they are new."""
    features = list(dict.fromkeys(features))
    names = Column.of([*weights.names.tolist(), *features])
    rows, outcomes = np.repeat(names.ids[len(weights) :], len(row)), np.tile(np.arange(len(row)), len(features))
    return _summed(weights, Strings.of(names.vocabulary), rows, outcomes, row[outcomes])


def _summed(weights: Weights, names: Strings, rows: Array, outcomes: Array, values: Floats) -> Weights:
    """Add values to the weights at these rows and outcomes. `names` begin with the features already there."""
    keys = np.append(_rows(weights), rows) << 16 | np.append(weights.outcomes, outcomes)
    cells, places = np.unique(keys, return_inverse=True)
    offsets = offsets_of(np.bincount(cells >> 16, minlength=names.size))
    sums = np.bincount(places, np.append(weights.values, values)).astype(np.float64)
    return Weights(names, offsets, cells.astype(np.uint16), sums)


def _rows(weights: Weights) -> Array:
    return np.repeat(np.arange(len(weights)), np.diff(weights.offsets))
