"""Scores and marginals for tokens that come as lists of attributes, not as words."""

from tagger.kernels.decode.posteriors import EXACT, Lattice, posteriors
from tagger.kernels.decode.viterbi import Chain, viterbi
from tagger.kernels.jit import kernel
from tagger.kernels.rows import copy_rows
from tagger.support.arrays import Array, Floats, Ids, Offsets


@kernel
def add_scores(offsets: Offsets, entries: Array, rows: Offsets, weights: Array, scores: Floats) -> None:
    """Token t has entries offsets[t] to offsets[t + 1], attribute a weights rows[a] to rows[a + 1]; a < 0 has none."""
    for token in range(len(offsets) - 1):
        for entry in entries[offsets[token] : offsets[token + 1]]:
            if entry["attribute"] >= 0 and entry["value"] != 0:
                for weight in weights[rows[entry["attribute"]] : rows[entry["attribute"] + 1]]:
                    scores[token, weight["label"]] += weight["value"] * entry["value"]


@kernel
def label_sequence(
    offsets: Offsets, entries: Array, rows: Offsets, weights: Array, chain: Chain, scores: Floats, labels: Ids
) -> None:
    """Score and label one sequence, of one token or more."""
    add_scores(offsets, entries, rows, weights, scores)
    viterbi(chain, scores, labels)


@kernel
def to_marginals(transitions: Floats, lattice: Lattice, sequences: Offsets, scores: Floats) -> None:
    """Replace each score by the probability of its label."""
    for sequence in range(len(sequences) - 1):
        start, length = sequences[sequence], sequences[sequence + 1] - sequences[sequence]
        if length:
            copy_rows(scores[start:], lattice.scores, length)
            posteriors(transitions, lattice, length, EXACT)
            copy_rows(lattice.marginals, scores[start:], length)
