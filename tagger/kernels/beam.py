"""Beam search for models that classify one token at a time, given the labels before it.

Pruning and the order of ties are OpenNLP's, so that its models tag here as they do there.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Ids, Offsets
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.program import ADAPTIVE, HISTORY, NONE, OUTCOMES, WORDS, Entries, Layout, Program, Scratch, record
from tagger.kernels.rows import row_max
from tagger.kernels.scoring import add_linked, add_stages
from tagger.kernels.sites import choose_run, entry_at
from tagger.kernels.table import Table
from tagger.kernels.vectors import LANES, exp, lane_sum, load, splat, store
from tagger.kernels.viterbi import END, START

STEP = record(score="f8", parent="i4", label="i4")


class Beam(NamedTuple):
    """B hypotheses, L labels, rows padded to W."""

    legal: Array  # [L + 2, L]
    masks: Array  # [masks, L]: sets of labels. The first holds all,
    word_masks: Array  # [entries]: and a word may take only those in its own.
    label_entries: Array  # [L]: each label's entry in the lexicon.
    flatten: bool  # Divide scores by the largest in size, as OpenNLP's perceptron does.
    kept: Array  # [longest sentence + 1, B]: the steps of the hypotheses that were alive before each token.
    queue: Array  # [B * L]: a binary heap of steps, best first.
    scores: Floats  # [B, W]
    highest: Floats  # [B]


@kernel
def decode_beam(
    program: Program,
    lexicon: Entries,
    table: Table,
    layout: Layout,
    scratch: Scratch,
    beam: Beam,
    scores: Floats,
    sentences: Offsets,
    labels: Ids,
    probabilities: Floats,
) -> None:
    """Label each sentence, and give each label's probability after those before it."""
    for s in range(len(sentences) - 1):
        start, end = sentences[s], sentences[s + 1]
        add_linked(program, lexicon, table, layout, scratch, ADAPTIVE, start, end, scores)
        root, alive = beam.kept[0, 0], 1
        root.score, root.label = 0, len(beam.legal) + START
        for t in range(end - start):
            _score_hypotheses(program, lexicon, table, layout, scratch, beam, scores, start, t, alive)
            queued, mask = 0, beam.masks[beam.word_masks[layout.entries[WORDS, start + t]]]
            for hypothesis in range(alive):
                queued = _extend(beam, t, hypothesis, mask, start + t == end - 1, queued)
            alive = min(queued, len(beam.scores))
            for hypothesis in range(alive):
                _pop(beam.queue, queued - hypothesis, beam.kept[t + 1, hypothesis])
        hypothesis = 0
        for t in range(end - start, 0, -1):
            step = beam.kept[t, hypothesis]
            hypothesis, labels[start + t - 1] = step.parent, step.label
            probabilities[start + t - 1] = math.exp(step.score - beam.kept[t - 1, hypothesis].score)
            layout.entries[OUTCOMES, start + t - 1] = beam.label_entries[step.label]


@inline
def _score_hypotheses(
    program: Program,
    lexicon: Entries,
    table: Table,
    layout: Layout,
    scratch: Scratch,
    beam: Beam,
    scores: Floats,
    start: int,
    t: int,
    alive: int,
) -> None:
    for number in range(len(program.sites)):
        site = program.sites[number]
        if site.stages & HISTORY:
            entry = entry_at(site, layout, start + t)
            for hypothesis in range(alive):
                if site.column == OUTCOMES and site.link == NONE and t + site.offset >= 0:
                    ancestor = 0 if site.stale else hypothesis
                    for back in range(-site.offset - 1):
                        ancestor = beam.kept[t - back, ancestor].parent
                    entry = beam.label_entries[beam.kept[t + site.offset + 1, ancestor].label]
                scratch.sites[number, hypothesis] = entry
    for hypothesis in range(alive):
        for column in range(0, scores.shape[1], LANES):
            store(beam.scores, hypothesis, column, load(scores, start + t, column))
    add_stages(program, lexicon, table, scratch, HISTORY, choose_run(scratch, 0, alive), beam.scores)


@subroutine
def _extend(beam: Beam, t: int, hypothesis: int, mask: Array, is_last: bool, queued: int) -> int:
    """Queue the legal labels among the B likeliest; if that leaves the queue empty, all the legal ones."""
    scores, parent, count = beam.scores, beam.kept[t, hypothesis], beam.legal.shape[1]
    log_total = _normalise(scores, hypothesis, count, beam.flatten)
    threshold = _lowest_of_highest(scores[hypothesis, :count], beam.highest)
    for _ in range(2):
        for label in range(count):
            is_legal = scores[hypothesis, label] >= threshold and beam.legal[parent.label, label] and mask[label]
            if is_legal and (not is_last or beam.legal[END, label]):
                _push(beam.queue, queued, parent.score + (scores[hypothesis, label] - log_total), hypothesis, label)
                queued += 1
        if queued:
            break
        threshold = -np.inf
    return queued


@inline
def _normalise(scores: Floats, row: int, count: int, flatten: bool) -> float:
    """Shift the row so that its maximum is 0, and return the logarithm of the sum of its exponentials."""
    divisor = 1.0
    if flatten:
        for label in range(count):
            divisor = max(divisor, abs(scores[row, label]))
    for label in range(count, scores.shape[1]):
        scores[row, label] = -np.inf
    top, total = row_max(scores, row), splat(scores, 0)
    for column in range(0, scores.shape[1], LANES):
        shifted = (load(scores, row, column) - top) / divisor
        store(scores, row, column, shifted)
        total += exp(shifted)
    return math.log(np.float64(lane_sum(total)))


@inline
def _lowest_of_highest(scores: Floats, highest: Floats) -> Any:
    for k in range(len(highest)):
        highest[k] = -np.inf
    for score in scores:
        if score > highest[-1]:
            for k in range(len(highest)):
                highest[k], score = max(highest[k], score), min(highest[k], score)
    return np.float64(highest[-1])


@inline
def _push(queue: Array, size: int, score: float, parent: int, label: int) -> None:
    while size and score > queue[(size - 1) >> 1].score:
        queue[size] = queue[(size - 1) >> 1]
        size = (size - 1) >> 1
    queue[size].score, queue[size].parent, queue[size].label = score, parent, label


@inline
def _pop(queue: Array, size: int, out: Any) -> None:
    """The last step sinks from the root while it is worse than the better child, the left one on a tie."""
    out.score, out.parent, out.label = queue[0].score, queue[0].parent, queue[0].label
    last, place = size - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += child + 1 < last and queue[child + 1].score > queue[child].score
        if queue[last].score >= queue[child].score:
            break
        queue[place], place = queue[child], child
    queue[place] = queue[last]
