"""The best few label sequences of one sentence."""

from typing import NamedTuple

import numpy as np

from tagger.kernels.decode.beam import STEP
from tagger.kernels.decode.paths import search_chain, trace_paths
from tagger.kernels.decode.viterbi import END, START
from tagger.support.arrays import Array, Floats, Ids


class Paths(NamedTuple):
    """Labellings of one sentence, best first."""

    outcomes: Ids  # [paths, tokens]
    scores: Floats  # From a beam, logarithms of probabilities. From a chain, the same less that of the best.


def chain_paths(incoming: Floats, scores: Floats, most: int, margin: float = np.inf) -> Paths:
    """Find up to `most` paths, none further than `margin` below the best. `incoming` is from `incoming_of`."""
    steps = np.zeros((len(scores) + 1, most + 1), STEP)
    steps[-1]["score"] = -np.inf
    search_chain(incoming, scores, margin, np.zeros((len(steps), len(incoming) + 2)), steps)
    return traced(steps, len(scores), most)


def incoming_of(transitions: Floats) -> Floats:
    """Turn transitions in the layout of `Chain.outgoing` into that which `search_chain` takes."""
    return np.ascontiguousarray(transitions[:, : len(transitions) - 2].T, np.float64)


def traced(steps: Array, length: int, most: int) -> Paths:
    """Read the paths out of steps in the layout of `Beam.kept`, in which one that was never taken scores -inf."""
    scores = steps["score"][length, :most]
    scores = scores[scores > -np.inf]
    outcomes = np.empty((len(scores), length), np.int32)
    trace_paths(steps, outcomes)
    return Paths(outcomes, scores)


def path_scores(scores: Floats, transitions: Floats, paths: Array) -> Floats:
    before = np.column_stack([np.full(len(paths), START), paths[:, :-1]])
    steps = scores[np.arange(len(scores)), paths].astype(np.float64) + transitions[before, paths]
    totals: Floats = steps.sum(axis=1) + transitions[END, paths[:, -1]]
    return totals
