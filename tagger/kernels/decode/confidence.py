"""How likely each span of a labelling is. T tokens, L labels, rows padded to W."""

import math

import numpy as np

from tagger.kernels.decode.posteriors import EXACT, Lattice, posteriors
from tagger.kernels.decode.scoring import add_linked, add_stages
from tagger.kernels.decode.sparse_chain import SparseChain, sparse_posteriors
from tagger.kernels.decode.table import WeightTable
from tagger.kernels.decode.viterbi import START
from tagger.kernels.features.program import ADAPTIVE, BLOCK, HISTORY, Entries, Layout, Program, Scratch
from tagger.kernels.features.token_refs import choose_run, fill_entries
from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import LANES, load, store
from tagger.support.arrays import Floats, Ids, Offsets


@kernel
def add_outcome_scores(
    program: Program,
    lexicon: Entries,
    table: WeightTable,
    layout: Layout,
    scratch: Scratch,
    stages: int,
    scores: Floats,
) -> None:
    """Add the features of these stages that read outcomes, given those that a search has left in the layout."""
    if stages & ADAPTIVE:
        add_linked(program, lexicon, table, layout, scratch, ADAPTIVE, 0, len(scores), scores)
    for first in range(0, len(scores) if stages & HISTORY else 0, BLOCK):
        count = choose_run(scratch, first, len(scores))
        fill_entries(program, layout, scratch, HISTORY, count)
        add_stages(program, lexicon, table, scratch, HISTORY, count, scores)


@kernel
def span_confidences(
    transitions: Floats,
    lattice: Lattice,
    sparse: SparseChain | None,
    scores: Floats,
    temperature: float,
    sentences: Offsets,
    labels: Ids,
    outside: int,
    confidences: Floats,
    marginals: Floats,
) -> float:
    """Give each token that is not `outside` the probability of its span, and fill `marginals` if it has rows.

    The transitions are already divided by the temperature. Returns the sum of log Z over the sentences that needed it.
    """
    log_z = 0.0
    for s in range(len(sentences) - 1):
        start, length, is_wanted = sentences[s], sentences[s + 1] - sentences[s], False
        for t in range(length):
            is_wanted |= labels[start + t] != outside or len(marginals) > 0
        if not is_wanted:
            continue
        for t in range(length):
            for column in range(0, scores.shape[1], LANES):
                store(lattice.scores, t, column, load(scores, start + t, column) / temperature)
        lattice.logs[0, 0, 0] = np.nan  # Only the pass in logarithms overwrites this.
        own = np.nan
        if sparse is not None:
            own = sparse_posteriors(sparse, lattice, length)
        is_sparse, chosen = not math.isnan(own), labels[start : start + length]
        log_z += own if is_sparse else posteriors(transitions, lattice, length, EXACT)
        _sentence_confidences(transitions, lattice, is_sparse, chosen, outside, confidences[start:])
        for t in range(length if len(marginals) else 0):
            for column in range(0, scores.shape[1], LANES):
                store(marginals, start + t, column, load(lattice.marginals, t, column))
    return log_z


@inline
def _sentence_confidences(
    transitions: Floats, lattice: Lattice, is_sparse: bool, labels: Ids, outside: int, confidences: Floats
) -> None:
    """P(span) = P(its last label, and no continuation) times each P(label | the label after it)."""
    last = len(labels) - 1
    while last >= 0:
        first, label = last, labels[last]
        if label != outside:
            chance = np.float64(lattice.marginals[last, label])
            for after in range(len(lattice.pairs) if last + 1 < len(labels) else 0):
                if _continues(transitions, after) and transitions[label, after] > -np.inf:
                    share = _before(transitions, lattice, is_sparse, last + 1, label, after)
                    chance -= lattice.marginals[last + 1, after] * share
            while first and _continues(transitions, labels[first]):
                chance *= _before(transitions, lattice, is_sparse, first, labels[first - 1], labels[first])
                first -= 1
            for t in range(first, last + 1):
                confidences[t] = min(max(chance, 0.0), 1.0)
        last = first - 1


@inline
def _continues(transitions: Floats, label: int) -> bool:
    return bool(transitions[START, label] == -np.inf)


@inline
def _before(transitions: Floats, lattice: Lattice, is_sparse: bool, t: int, i: int, j: int) -> float:
    """P(label i at t - 1 | label j at t), from whichever forward pass was taken."""
    if not lattice.marginals[t, j] > 0:
        return 0.0
    if not np.isnan(lattice.logs[0, 0, 0]):
        return math.exp(lattice.logs[0, t - 1, i] + transitions[i, j] + lattice.scores[t, j] - lattice.logs[0, t, j])
    total = lattice.logs[1, t, j] if is_sparse else 0.0
    for k in range(0 if is_sparse else len(lattice.pairs)):
        total += np.float64(lattice.forward[t - 1, k]) * lattice.factors[k, j]
    return float(np.float64(lattice.forward[t - 1, i]) * lattice.factors[i, j] / total)
