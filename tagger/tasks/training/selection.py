"""Ranks features by what they say about the labels, for any kind of item: a token, or a document.

A measure takes a sparse table, which counts the items of each label (column) that have each feature (row), and the
number of items of each label. Its time and memory are linear in the table's filled cells.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.support.arrays import Array, Floats, Offsets
from tagger.support.errors import TaggerError

CountTable: TypeAlias = Any  # SciPy's csr_array, with no explicit zeros.


def count_table(
    offsets: Offsets, features: Array, labels: Array, weights: Floats, size: int
) -> tuple[CountTable, Floats]:
    """The table of `size` features, and the label totals. Item i has features[offsets[i]:offsets[i + 1]].

    It counts weights[i] times, however often it repeats a feature.
    """
    from scipy.sparse import csr_array

    items, totals = len(labels), np.bincount(labels, weights).astype(np.float64)
    has = csr_array((np.ones(len(features), np.bool_), features, offsets), (items, size)).T.tocsr()
    has.sum_duplicates()
    return has @ csr_array((weights, labels, np.arange(items + 1)), (items, len(totals)), np.float64), totals


def count(table: CountTable, totals: Floats) -> Floats:
    return _row_sums(table, table.data)


def information_gain(table: CountTable, totals: Floats) -> Floats:
    """The mutual information of having the feature and the label, in nats: scikit-learn's `mutual_info_classif`."""

    def of_split(part: Floats, whole: Any) -> Floats:
        return _x_log_x(part) + _x_log_x(whole - part) - _x_log_x(whole)

    # A label that never has the feature adds nothing, so only filled cells are visited.
    within_labels = _row_sums(table, of_split(table.data, totals[table.indices]))
    gains: Floats = (within_labels - of_split(count(table, totals), totals.sum())) / totals.sum()
    return gains


def mutual_information(table: CountTable, totals: Floats) -> Floats:
    """P(feature, label) log P(label | feature) / P(label), for the label that makes it largest.

    The logarithm alone is highest for features seen once.
    """
    best, is_seen = np.zeros(table.shape[0]), np.diff(table.indptr) > 0
    cells = table.data / totals.sum() * np.log(_lifts(table, totals))
    best[is_seen] = np.maximum.reduceat(cells, table.indptr[:-1][is_seen])
    return best


def chi_square(table: CountTable, totals: Floats) -> Floats:
    """How far the feature's counts are from the labels' shares: scikit-learn's `chi2`."""
    return _row_sums(table, table.data * (_lifts(table, totals) - 1))


MEASURES: dict[str, Callable[[CountTable, Floats], Floats]] = {
    "count": count,
    "information-gain": information_gain,
    "mutual-information": mutual_information,
    "chi-square": chi_square,
}


class Selection(NamedTuple):
    method: str
    size: int

    @classmethod
    def of(cls, option: object) -> "Selection":
        """Parse the option `select`, which reads METHOD:N."""
        found = re.fullmatch(r"\s*([\w-]+)\s*:\s*(\d{1,18}|\d{1,3}(?:[,_]\d{3}){1,5})\s*", str(option))
        method, size = (found[1].lower().replace("_", "-"), int(re.sub("[,_]", "", found[2]))) if found else ("", 0)
        if method not in MEASURES or not size:
            raise TaggerError(
                f"select takes a method and how many features to keep, such as chi-square:50000, not {option!r}. "
                f"The methods are {', '.join(MEASURES)}."
            )
        return cls(method, size)

    def best(self, candidates: Array, table: CountTable, totals: Floats) -> Array:
        """The best of these features, in the order given. Of equals, the earlier is kept."""
        scores = MEASURES[self.method](table, totals)[candidates]
        return candidates[np.sort(np.argsort(-scores, kind="stable")[: self.size])]


def _lifts(table: CountTable, totals: Floats) -> Floats:
    """For each filled cell, P(label | feature) / P(label)."""
    shares = table.data / np.repeat(count(table, totals), np.diff(table.indptr))
    lifts: Floats = shares * (totals.sum() / totals[table.indices])
    return lifts


def _row_sums(table: CountTable, cells: Floats) -> Floats:
    rows = table.shape[0]
    return np.bincount(np.repeat(np.arange(rows), np.diff(table.indptr)), cells, rows).astype(np.float64)


def _x_log_x(x: Floats) -> Floats:
    products: Floats = x * np.log(np.where(x > 0, x, 1))
    return products
