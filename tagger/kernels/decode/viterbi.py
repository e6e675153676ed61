"""The best label sequence of a chain model. T tokens, L labels, rows padded to W."""

from typing import NamedTuple

import numpy as np

from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.rows import best_of_sum, row_max
from tagger.kernels.simd import LANES, lane_max, lanes_above, load, lowest_bit, maximum, splat, store
from tagger.support.arrays import Array, Floats, Ids, Offsets

START, END = -2, -1  # The last two rows of a transition matrix: who may open a sentence, and who may close it.
_NARROW = 64  # Up to this width, trying every transition is quicker than choosing which to try.


class Chain(NamedTuple):
    outgoing: Floats  # [L + 2, W]: the weight of i -> j at [i, j]; -inf if it is illegal.
    incoming: Floats  # [L, W]: the same at [j, i].
    reach: Array  # [L, 2]: the range of columns that holds a label's legal successors.
    slack: Floats  # [L + 1, W]: see _wide_step. A row that starts with NaN is not computed yet; the last is scratch.


@kernel
def decode_chain(chain: Chain, scores: Floats, sentences: Offsets, labels: Ids) -> None:
    """Label each sentence. Overwrites its scores."""
    for s in range(len(sentences) - 1):
        if sentences[s] < sentences[s + 1]:
            viterbi(chain, scores[sentences[s] : sentences[s + 1]], labels[sentences[s] : sentences[s + 1]])


@subroutine
def viterbi(chain: Chain, best: Floats, labels: Ids) -> None:
    """best[t, j] = scores[t, j] + max over i of (best[t - 1, i] + outgoing[i, j]), in place of the scores.

    Each step takes off the last one's maximum, so that float32 keeps its precision however long the sentence.
    """
    count = len(chain.incoming)
    for column in range(0, best.shape[1], LANES):
        store(best, 0, column, load(best, 0, column) + load(chain.outgoing, count + 2 + START, column))
    for t in range(1, len(best)):
        if best.shape[1] <= _NARROW:
            _narrow_step(chain, best, t)
        else:
            _wide_step(chain, best, t)
    label = best_of_sum(best, len(best) - 1, chain.outgoing, count + 2 + END)
    for t in range(len(best) - 1, 0, -1):
        labels[t] = label
        label = best_of_sum(best, t - 1, chain.incoming, label)
    labels[0] = label


@inline
def _narrow_step(chain: Chain, best: Floats, t: int) -> None:
    top = row_max(best, t - 1)
    for column in range(0, best.shape[1], LANES):
        reached = splat(best, -np.inf)
        for i in range(len(chain.incoming)):
            reached = maximum(reached, load(chain.outgoing, i, column) + best[np.uint64(t - 1), i])
        store(best, t, column, reached - top + load(best, t, column))


@inline
def _wide_step(chain: Chain, best: Floats, t: int) -> None:
    """Skips, exactly, each label that one leader beats on every transition.

    slack[leader, i] = max over j of (outgoing[i, j] - outgoing[leader, j]) is the most that i can gain on it.
    """
    outgoing, slack, count, width = chain.outgoing, chain.slack, len(chain.incoming), best.shape[1]
    leader, reached = best_of_sum(best, t - 1, outgoing, count + 2 + END), count
    if np.isnan(slack[leader, 0]):
        for i in range(count):
            gain = splat(best, -np.inf)
            for column in range(0, width, LANES):  # -inf minus -inf is NaN, which `maximum` passes over.
                gain = maximum(load(outgoing, i, column) - load(outgoing, leader, column), gain)
            slack[leader, i] = lane_max(gain)
    for column in range(0, width, LANES):
        store(slack, reached, column, load(outgoing, leader, column) + best[t - 1, leader])
    for group in range(0, width, LANES):
        rivals = lanes_above(load(best, t - 1, group) + load(slack, leader, group), best[t - 1, leader])
        while rivals:
            i, rivals = group + lowest_bit(rivals), rivals & (rivals - 1)
            for column in range(chain.reach[i, 0], chain.reach[i, 1], LANES):
                candidate = load(outgoing, i, column) + best[t - 1, i]
                store(slack, reached, column, maximum(load(slack, reached, column), candidate))
    top = row_max(best, t - 1)
    for column in range(0, width, LANES):
        store(best, t, column, load(slack, reached, column) - top + load(best, t, column))
