"""The best few label sequences of a sentence, as steps in the layout of `Beam.kept`."""

from typing import Any

import numpy as np

from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.support.arrays import Array, Floats


@subroutine
def enqueue(queue: Array, size: int, score: float, parent: int, label: int) -> int:
    """Insert a step into a list that is best first and whose last place is spare. Returns how many it then holds."""
    place = size
    while place and score > queue[place - 1].score:
        queue[place] = queue[place - 1]
        place -= 1
    queue[place].score, queue[place].parent, queue[place].label = score, parent, label
    return min(size + 1, len(queue) - 1)


@inline
def floor_of(queue: Array, size: int, margin: float) -> Any:
    """What a step must beat: the worst of a full list, and the best less `margin`."""
    worst = queue[size - 1].score if size == len(queue) - 1 else -np.inf
    return max(worst, queue[0].score - margin) if size else worst


@kernel
def search_chain(incoming: Floats, scores: Floats, margin: float, ahead: Floats, kept: Array) -> None:
    """incoming[j, i] is the weight of j after i, with START and END as two further values of i.

    ahead[t, i] = max over j of incoming[j, i] + scores[t, j] + ahead[t + 1, j] is the best that can follow i. A step's
    score is how far its best ending falls short of the best path, so keeping the best steps is exact.
    """
    count, alive = len(incoming), 1
    for j in range(count):
        ahead[len(scores), j] = incoming[j, count + 2 + END]
    for t in range(len(scores) - 1, -1, -1):
        best = ahead[t]
        for i in range(len(best)):
            best[i] = -np.inf
        for j in range(count):
            rest, weights = scores[t, j] + ahead[t + 1, j], incoming[j]
            for i in range(len(best)):
                best[i] = max(best[i], weights[i] + rest)
    kept[0, 0].score, kept[0, 0].label = 0, count + 2 + START
    for t in range(len(scores)):
        queued = 0
        for parent in range(alive):
            step = kept[t, parent]
            for j in range(count):
                score = step.score + (incoming[j, step.label] + (scores[t, j] + ahead[t + 1, j]) - ahead[t, step.label])
                if score > floor_of(kept[t + 1], queued, np.inf) and score > -margin:
                    queued = enqueue(kept[t + 1], queued, score, parent, j)
        alive = queued


@kernel
def trace_paths(kept: Array, paths: Array) -> None:
    """paths[h] = the labels that lead to step h after the last token."""
    for path in range(len(paths)):
        step = path
        for t in range(paths.shape[1], 0, -1):
            paths[path, t - 1], step = kept[t, step].label, kept[t, step].parent
