"""A linear model's weights: sparse rows keyed by feature string, whichever learner or tool made them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from tagger.engine.tolerance import UNCASED
from tagger.kernels.decode.table import BUCKET, DENSE_WIDTH, ROW, WeightTable, fill_table
from tagger.kernels.decode.viterbi import Chain
from tagger.kernels.hashing import new_table
from tagger.kernels.rows import keep_above
from tagger.kernels.simd import LANES, padded, zeros
from tagger.support.arrays import Array, Flags, Floats, Hashes, Offsets, offsets_of, ranges
from tagger.text.strings import Strings

STEP = 1 / 32  # Weights that are small multiples of this take one byte in a file.


@dataclass(frozen=True, eq=False)
class Weights:
    """Feature f has the weight values[k] for the outcome outcomes[k], for k from offsets[f] to offsets[f + 1]."""

    names: Strings
    offsets: Offsets
    outcomes: Array  # uint16, ascending within a feature.
    values: Floats  # Scores are summed in this float width.
    transitions: Floats | None = None  # [L, L]
    prior: Floats | None = None  # [L]: where each token's scores start.
    is_rare: Flags | None = None  # The features whose strings no file or pickle may hold. None: all may be held.
    hashes: Hashes | None = None  # Every feature's key, once rare strings are gone. Their names are then "" or UNCASED.
    longest_hashed: int = 0  # The length of the longest string that is gone.

    @classmethod
    def from_dense(
        cls, dense: Floats, names: Callable[[Array], Strings], threshold: float = 0.0, is_rare: Flags | None = None
    ) -> "Weights":
        """Keep the weights that are larger in size than `threshold`. `names` spells the features that have any."""
        offsets = np.zeros(len(dense) + 1, np.int64)
        for _ in range(2):  # The first pass only counts.
            outcomes, values = np.empty(offsets[-1], np.uint16), np.empty(offsets[-1], dense.dtype)
            keep_above(dense, float(threshold), offsets, outcomes, values)
        kept = np.flatnonzero(np.diff(offsets))
        rare = None if is_rare is None else is_rare[kept]
        return cls(names(kept), np.append(offsets[kept], offsets[-1]), outcomes, values, is_rare=rare)

    @classmethod
    def from_sparse(cls, table: Any, names: Strings) -> "Weights":
        """Make weights from a SciPy csr_array with sorted indices."""
        return cls(names, table.indptr.astype(np.int64), table.indices.astype(np.uint16), table.data)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """A pickle holds no more strings than a file."""
        concealed = self.concealed()
        return Weights, tuple(getattr(concealed, member.name) for member in fields(self))

    def keys(self) -> Hashes:
        """The key under which the decoder knows each feature."""
        return self.names.keys() if self.hashes is None else self.hashes

    @property
    def rare(self) -> Flags:
        return np.zeros(len(self), np.bool_) if self.is_rare is None else self.is_rare

    @property
    def longest_name(self) -> int:
        return int((self.names.ends - self.names.starts).max(initial=self.longest_hashed))

    def take(self, features: Array) -> "Weights":
        """Return these features alone, in this order."""
        lengths = np.diff(self.offsets)[features]
        cells = ranges(self.offsets[features], lengths)
        return replace(
            self,
            names=self.names.take(features),
            offsets=offsets_of(lengths),
            outcomes=self.outcomes[cells],
            values=self.values[cells],
            is_rare=None if self.is_rare is None else self.is_rare[features],
            hashes=None if self.hashes is None else self.hashes[features],
        )

    def concealed(self) -> "Weights":
        """Return the same weights without the strings of rare features."""
        if not self.rare.any():
            return self
        chars, starts, ends = self.names
        stubs = np.zeros(len(self), np.int64)
        stubs[self.names.starting_with(UNCASED)] = len(UNCASED)
        names = Strings(chars, starts, np.where(self.rare, starts + stubs, ends)).packed()
        return replace(self, names=names, hashes=self.keys(), longest_hashed=self.longest_name)

    def joined(self, other: "Weights") -> "Weights":
        """Return these weights together with the other's, whose features must all be new."""
        offsets = np.append(self.offsets, other.offsets[1:] + self.offsets[-1])
        outcomes, values = np.append(self.outcomes, other.outcomes), np.append(self.values, other.values)
        names, is_rare = joined_names(self.names, other.names), np.append(self.rare, other.rare)
        return replace(self, names=names, offsets=offsets, outcomes=outcomes, values=values, is_rare=is_rare)

    def check_rows(self) -> None:
        """Raise ValueError if weights from a file have a repeat, which would leave it open which weight counts."""
        is_fine = np.empty(len(self.outcomes) + 1, np.bool_)
        np.greater(self.outcomes[1:], self.outcomes[:-1], out=is_fine[1:-1])
        is_fine[self.offsets] = True
        if not is_fine.all():
            raise ValueError("a feature's outcomes are repeated or out of order")
        keys = np.sort(self.keys())
        if (keys[1:] == keys[:-1]).any():
            raise ValueError("a feature is listed twice")

    def table(self, width: int) -> WeightTable:
        """Build the decoder's table, `width` labels wide. If one more label has weights, they come off the others'."""
        if width <= DENSE_WIDTH:
            columns, blocks = np.empty(0, np.uint32), zeros(len(self) + 1, width, self.values.dtype)
        else:
            most = len(self) + int(np.count_nonzero(np.diff(self.outcomes // LANES)))
            columns, blocks = np.zeros(most + 1, np.uint32), zeros(most + 1, LANES, self.values.dtype)
        table = WeightTable(new_table(ROW, len(self) + BUCKET), columns, blocks)
        fill_table(self.keys(), self.offsets, self.outcomes, self.values, table)
        return table


def joined_names(first: Strings, second: Strings) -> Strings:
    shift = len(first.chars)
    starts, ends = np.append(first.starts, second.starts + shift), np.append(first.ends, second.ends + shift)
    return Strings(np.append(first.chars, second.chars), starts, ends)


def transition_matrix(
    legal: Flags, dtype: np.typing.DTypeLike, transitions: Floats | None = None, width: int = 0
) -> Floats:
    """Lay out transitions as `Chain.outgoing` does: padded, and -inf where a transition is not legal."""
    count = legal.shape[1]
    matrix = zeros(count + 2, width or padded(count), dtype)
    matrix[:count, :count] = 0 if transitions is None else transitions
    matrix[:, :count][~legal] = matrix[:, count:] = -np.inf
    return matrix


def chain_of(outgoing: Floats) -> Chain:
    count, width = len(outgoing) - 2, outgoing.shape[1]
    incoming, slack = zeros(count, width, outgoing.dtype), zeros(count + 1, width, outgoing.dtype)
    incoming[:, :count], incoming[:, count:] = outgoing[:count, :count].T, -np.inf
    slack[:, 0], slack[:, count:] = np.nan, -np.inf
    is_legal = np.isfinite(outgoing[:count])
    reach = np.stack([is_legal.argmax(1) // LANES * LANES, width - is_legal[:, ::-1].argmax(1)], axis=1)
    return Chain(outgoing, incoming, reach, slack)
