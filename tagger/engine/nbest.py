"""The best few label sequences of one sentence under a chain."""

import numpy as np

from tagger.arrays import Array, Floats
from tagger.kernels.viterbi import END, START


def best_paths(scores: Floats, transitions: Floats, n: int) -> Array:
    """[n or fewer, T], best first. Transitions are [L + 2, L], with -inf where one is not legal.

    A beam of n is exact here, since it ranks each start of a path by the best score that any ending can bring it to.
    """
    ahead = np.empty(scores.shape)
    ahead[-1] = transitions[END]
    for t in range(len(scores) - 1, 0, -1):
        ahead[t - 1] = (transitions[:START] + (scores[t] + ahead[t])).max(axis=1)
    totals, labels, steps = np.zeros(1), np.array([START]), []
    for t in range(len(scores)):
        extended = totals[:, None] + transitions[labels] + scores[t]
        reachable = (extended + ahead[t]).ravel()
        kept = np.argsort(-reachable, kind="stable")[: min(n, np.count_nonzero(reachable > -np.inf))]
        parents, labels = np.divmod(kept, scores.shape[1])
        totals = extended[parents, labels]
        steps.append((parents, labels))
    paths, alive = np.empty((len(totals), len(scores)), np.int32), np.arange(len(totals))
    for t, (parents, labels) in reversed(list(enumerate(steps))):
        paths[:, t], alive = labels[alive], parents[alive]
    return paths


def path_scores(scores: Floats, transitions: Floats, paths: Array) -> Floats:
    before = np.column_stack([np.full(len(paths), START), paths[:, :-1]])
    steps = scores[np.arange(len(scores)), paths].astype(np.float64) + transitions[before, paths]
    totals: Floats = steps.sum(axis=1) + transitions[END, paths[:, -1]]
    return totals
