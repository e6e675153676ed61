"""What every learner is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tagger.engine.weights import STEP, Weights
from tagger.kernels.decode.posteriors import Lattice, new_lattice
from tagger.kernels.features.indexing import renumber
from tagger.kernels.learn.events import Events, count_labels
from tagger.kernels.learn.folding import Runs
from tagger.kernels.learn.supervision import Supervision
from tagger.kernels.simd import padded, zeros
from tagger.support.arrays import Array, Flags, Floats
from tagger.text.strings import Strings


class Base(NamedTuple):
    """An earlier model, to which the learned weights are a correction."""

    scores: Floats  # [tokens, L]
    transitions: Floats | None  # [L, L]
    is_fixed: Flags  # [L]: the labels that get no correction, nor do the transitions among them.


@dataclass(frozen=True, eq=False)
class Problem:
    """The data that a learner fits. It has F features and L labels, and its rows are padded to W."""

    events: Events
    feature_count: int
    legal: Flags  # [L + 2, L], as in `LabelSet.legal`.
    # What follows is for learners that can use it. Features are numbered from the most frequent down, and the
    # `context_features`, which a lone sentence never has, come after all others.
    context_features: int = 0
    parts: Sequence[tuple[str, str]] = ()  # For span labels, as in `LabelSet.parts`.
    word_counts: Array | None = None  # [tokens]: how often each token's word occurs, up to 65,535.
    initials: Array | None = None  # [tokens]: a number for the kind of each word's first character.
    feature_counts: Array | None = None
    columns: int = 0  # That a row needs, if more than the labels.
    silver_tokens: int = 0  # The last so many were labelled by a machine.
    is_chain: bool = True
    dtype: Any = np.float32
    # Only a learner that `takes_supervision` heeds these.
    weights: Floats | None = None  # [tokens]: that of each token's sentence.
    label_sets: Flags | None = None  # [sets, L]: a token labelled L + s has one of the labels in set s.
    base: Base | None = None
    # The same in lower case, for a learner that `learns_uncased` or has a base. They share the transitions.
    uncased: "Problem | None" = None
    # Only a learner that `learns_folded` heeds these.
    runs: Runs | None = None  # If the events' rows are folded.
    trail: Sequence[Floats] = ()  # If this is the uncased half, learned afterwards: the other's `Solution.trail`.

    @property
    def label_count(self) -> int:
        return int(self.legal.shape[1])

    @property
    def width(self) -> int:
        return padded(max(self.label_count, self.columns))

    @property
    def counts(self) -> Array:
        """[F]: how often each feature occurs."""
        known = self.feature_counts
        return np.bincount(self.events.features, minlength=self.feature_count) if known is None else known

    @property
    def longest(self) -> int:
        return int(np.diff(self.events.sequences).max())

    @property
    def allowed(self) -> Flags:
        """[L + sets, L]: the labels that each gold label stands for."""
        own = np.eye(self.label_count, dtype=bool)
        return own if self.label_sets is None else np.vstack([own, self.label_sets])

    @property
    def has_supervision(self) -> bool:
        return not (self.weights is None and self.label_sets is None and self.base is None)

    @property
    def first_transitions(self) -> Floats | None:
        return self.base.transitions if self.base else None

    @property
    def is_fixed(self) -> Flags:
        return self.base.is_fixed if self.base else np.zeros(self.label_count, bool)

    def joined(self, other: "Problem") -> "Problem":
        """The sequences of both, the other's with features of their own. Both have a base, and no feature values."""
        assert self.base is not None and other.base is not None
        first, second = self.events, other.events
        events = first._replace(
            offsets=np.append(first.offsets, second.offsets[1:] + first.offsets[-1]),
            features=np.append(first.features, second.features + self.feature_count),
            labels=np.append(first.labels, second.labels),
            sequences=np.append(first.sequences, second.sequences[1:] + first.sequences[-1]),
        )
        return Problem(
            events,
            self.feature_count + other.feature_count,
            self.legal,
            weights=None if self.weights is None else np.tile(self.weights, 2),
            label_sets=self.label_sets,
            base=self.base._replace(scores=np.vstack([self.base.scores, other.base.scores])),
        )

    def supervisions(self, lattices: Sequence[Lattice]) -> Sequence[Supervision | None]:
        """Make a `Supervision` for each thread's lattice, or None for each if the problem needs none."""
        if not self.has_supervision:
            return [None] * len(lattices)
        tokens, count = len(self.events.labels), self.label_count
        weights = np.ones(tokens) if self.weights is None else self.weights.astype(np.float64)
        masks = zeros(len(self.allowed), self.width, self.dtype)
        masks[:, :count], masks[:, count:] = np.where(self.allowed, 0, -np.inf), -np.inf
        base = zeros(tokens if self.base else 0, self.width, self.dtype)
        base[:, :count] = self.base.scores if self.base else 0
        shape = (self.longest, count, self.width, self.dtype)
        return [
            Supervision(weights, masks, base, new_lattice(*shape)._replace(factors=each.factors)) for each in lattices
        ]

    def token_by_token(self) -> "Problem":
        """The same tokens as sequences of one. A chain model of those is a maximum-entropy classifier."""
        events = self.events._replace(sequences=np.arange(len(self.events.labels) + 1))
        return replace(self, events=events, legal=np.ones_like(self.legal), is_chain=False)

    def widened(self, columns: int) -> "Problem":
        return replace(self, columns=columns)

    def new_table(self) -> Floats:
        return zeros(self.feature_count, self.width, self.dtype)

    def all_cells(self) -> Array:
        """The place of every pair of feature and label in a flattened table."""
        return (np.arange(self.feature_count)[:, None] * self.width + np.arange(self.label_count)).ravel()

    def observed(self) -> Floats:
        """[F, W]: how often each feature occurs with each label. A set counts for its labels, unless it has all."""
        if self.label_sets is None:
            counts = self.new_table()
            count_labels(self.events, counts)
            return counts
        by_set = zeros(self.feature_count, len(self.allowed), self.dtype)
        count_labels(self.events, by_set)
        counts, count = self.new_table(), self.label_count
        counts[:, :count] = by_set[:, :count]
        for column, members in enumerate(self.label_sets, count):
            if not members.all():
                counts[:, np.flatnonzero(members)] += by_set[:, [column]]
        return counts

    def margins(self, margin: float, miss: float = 0.0) -> Floats:
        """[L + sets, W]: by how much each gold label must beat each other label; `miss` more if that is outside."""
        costs, count = zeros(len(self.allowed), self.width, self.dtype), self.label_count
        costs[:, :count] = margin
        costs[:, [label for label, (role, _) in enumerate(self.parts) if role == "O"]] += miss
        costs[:, :count][self.allowed] = 0
        return costs


class Solution(NamedTuple):
    weights: Floats  # [F, W]
    transitions: Floats | None = None  # [L, L]
    prior: Floats | None = None  # [L]
    negligible: float = 0.0  # Weights no larger than this may be dropped, and the rest rounded.
    uncased: "Solution | None" = None
    trail: Sequence[Floats] = ()  # For folded rows, the padded transitions at the start of each epoch.

    def kept_weights(self, names: Callable[[Array], Strings], is_rare: Flags | None = None) -> Weights:
        """Pruning and rounding happen here and not on saving, so that saving never changes a label."""
        weights = Weights.from_dense(self.weights, names, self.negligible, is_rare)
        values = weights.values
        if self.negligible >= 2 * STEP and self.transitions is not None:  # Without them, coarse steps would tie.
            values = (np.round(values / STEP) * STEP).astype(np.float32, copy=False)
        elif self.negligible:
            values = in_half_precision(values)
        return replace(weights, values=values, transitions=self.transitions, prior=self.prior)


class Iteration(NamedTuple):
    planned: int  # The most iterations that there will be.
    loss: float | None
    # To be called at most once, before the learner is resumed. Its result holds until a later one is asked for.
    solution: Callable[[], Solution]


def in_half_precision(values: Array) -> Array:
    return values.clip(-6e4, 6e4).astype(np.float16).astype(np.float32)


def with_features(events: Events, new_ids: Array) -> Events:
    """A copy of events in which feature f is new_ids[f], or is left out if that is -1."""
    offsets = events.offsets.copy()
    features = events.features.copy()
    renumber(offsets, features, new_ids.astype(np.int32))
    values = events.values[new_ids[events.features] >= 0] if len(events.values) else events.values
    return events._replace(offsets=offsets, features=features[: offsets[-1]], values=values)


def legal_part(transitions: Floats, problem: Problem) -> Floats | None:
    """A learner's padded transition matrix as a model keeps it."""
    square = transitions[: problem.label_count, : problem.label_count]
    return np.where(problem.legal[: problem.label_count], square, 0) if problem.is_chain else None
