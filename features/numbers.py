"""The generator for an input column of numbers, such as a font size or a position on the page."""

from bisect import bisect_right
from collections.abc import Iterator
from math import isfinite, nan

import numpy as np

from tagger.corpora import Column
from tagger.features.registry import generator
from tagger.features.templates import Attribute, Template
from tagger.features.words import InputColumn
from tagger.support.errors import TaggerError

__all__ = ["NumericColumn"]

BINS = 32  # Of equal counts, and as many of equal widths, which set rare large values apart.
MOST_EDGES = 255
_MISSING = frozenset(["", "_", "-", "?", "na", "n/a", "nan", "none", "null", "<na>", "inf", "-inf"])


@generator("tagger.numbers")
class NumericColumn:
    """Where a column's number lies among `edges`: its bin, size=2, and each edge that it has reached, size>=10.5.

    Close numbers share most of these features, so one that training never saw is treated as its neighbours were.

    Args:
        name: The input column.
        edges: The bounds between bins, in rising order.
    """

    name: str
    edges: tuple[float, ...]

    @classmethod
    def of(cls, name: str, column: Column) -> "NumericColumn | None":
        """Make a generator with edges that suit a column, or None unless its values are numbers or missing."""
        numbers = np.array(list(map(_number, column.vocabulary)))
        is_odd = (
            text.strip().lower() not in _MISSING for text in np.array(column.vocabulary, object)[np.isnan(numbers)]
        )
        values = numbers[column.ids]
        if any(is_odd) or not len(values := values[~np.isnan(values)]):
            return None
        distinct = np.unique(values)
        edges = distinct[:-1] / 2 + distinct[1:] / 2
        if len(edges) > 2 * BINS:
            steps = np.arange(1, BINS) / BINS
            wanted = np.append(np.quantile(values, steps), distinct[0] * (1 - steps) + distinct[-1] * steps)
            edges = edges[np.searchsorted(distinct, wanted, "right").clip(1, len(edges)) - 1]
        return cls(name, tuple(np.unique(edges).tolist()))

    def templates(self) -> Iterator[Template]:
        are_numbers = all(type(edge) in (int, float) and isfinite(edge) for edge in self.edges)
        if not are_numbers or len(self.edges) > MOST_EDGES or list(self.edges) != sorted(self.edges):
            raise TaggerError(f"NumericColumn: edges must be up to {MOST_EDGES} numbers in rising order")
        _ = list(InputColumn(self.name).templates())  # It checks the name.
        bin_, reached = Attribute(self._bin, self.name), Attribute(self._reached, self.name)
        yield Template(f"{self.name}>=", reached.at(0))
        for prefix, offset in {"": 0, "p1": -1, "n1": 1}.items():
            yield Template(f"{prefix}{self.name}=", bin_.at(offset))

    def _bin(self, text: str) -> str:
        number = _number(text)
        if not isfinite(number) and text.strip().lower() not in _MISSING:
            raise TaggerError(f"the model reads numbers in the column {self.name!r}, not {text!r:.60}. Correct it.")
        return str(bisect_right(self.edges, number)) if isfinite(number) else "missing"

    def _reached(self, text: str) -> list[str]:
        number = _number(text)
        return [repr(edge) for edge in self.edges[: bisect_right(self.edges, number)]] if isfinite(number) else []


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return nan
    return number if isfinite(number) else nan
