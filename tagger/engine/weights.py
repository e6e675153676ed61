"""A linear model's weights: sparse rows keyed by feature string, whichever learner or tool made them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tagger.kernels.decode.table import BUCKET, DENSE_WIDTH, ROW, WeightTable, fill_table
from tagger.kernels.decode.viterbi import Chain
from tagger.kernels.hashing import new_table
from tagger.kernels.rows import keep_above
from tagger.kernels.simd import LANES, padded, zeros
from tagger.support.arrays import Array, Flags, Floats, Offsets
from tagger.text.strings import Strings


@dataclass(frozen=True, eq=False)
class Weights:
    """Feature f has the weight values[k] for the outcome outcomes[k], for k from offsets[f] to offsets[f + 1]."""

    names: Strings
    offsets: Offsets
    outcomes: Array  # uint16, ascending within a feature.
    values: Floats  # Scores are summed in this float width.
    transitions: Floats | None = None  # [L, L]
    prior: Floats | None = None  # [L]: where each token's scores start.

    @classmethod
    def from_dense(cls, dense: Floats, names: Callable[[Array], Strings], threshold: float = 0.0) -> "Weights":
        """Keep the weights that are larger in size than `threshold`. `names` spells the features that have any."""
        offsets = np.zeros(len(dense) + 1, np.int64)
        for _ in range(2):  # The first pass only counts.
            outcomes, values = np.empty(offsets[-1], np.uint16), np.empty(offsets[-1], dense.dtype)
            keep_above(dense, float(threshold), offsets, outcomes, values)
        kept = np.flatnonzero(np.diff(offsets))
        return cls(names(kept), np.append(offsets[kept], offsets[-1]), outcomes, values)

    @classmethod
    def from_sparse(cls, table: Any, names: Strings) -> "Weights":
        """Make weights from a SciPy csr_array with sorted indices."""
        return cls(names, table.indptr.astype(np.int64), table.indices.astype(np.uint16), table.data)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def joined(self, other: "Weights") -> "Weights":
        """Return these weights together with the other's, whose features must all be new."""
        offsets = np.append(self.offsets, other.offsets[1:] + self.offsets[-1])
        outcomes, values = np.append(self.outcomes, other.outcomes), np.append(self.values, other.values)
        return replace(
            self, names=joined_names(self.names, other.names), offsets=offsets, outcomes=outcomes, values=values
        )

    def check_rows(self) -> None:
        """Raise ValueError if weights from a file have a repeat, which would leave it open which weight counts."""
        may_fall = np.zeros(len(self.outcomes) + 1, np.bool_)
        may_fall[self.offsets] = True
        if not (may_fall[1:-1] | (self.outcomes[1:] > self.outcomes[:-1])).all():
            raise ValueError("a feature's outcomes are repeated or out of order")
        keys = self.names.keys()
        keys.sort()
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
        fill_table(self.names.keys(), self.offsets, self.outcomes, self.values, table)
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
