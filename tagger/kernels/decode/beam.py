"""Beam search for models that classify one token at a time, given the labels before it.

Pruning and the order of ties are OpenNLP's, so that its models tag here as they do there.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.decode.scoring import add_linked, add_stages
from tagger.kernels.decode.table import WeightTable
from tagger.kernels.decode.viterbi import END, START
from tagger.kernels.features.program import (
    ADAPTIVE,
    NONE,
    OUTCOMES,
    OWN,
    SHARED,
    WORDS,
    Entries,
    Layout,
    Program,
    Scratch,
    record,
)
from tagger.kernels.features.token_refs import choose_run, entry_at
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.rows import copy_row, normalise
from tagger.support.arrays import Array, Floats, Ids, Offsets

STEP = record(score="f8", parent="i4", label="i4")


class Beam(NamedTuple):
    """The state of a beam search with B hypotheses and L labels, in rows padded to W."""

    legal: Array  # [L + 2, L]
    masks: Array  # [masks, L]: sets of labels. The first holds all,
    word_masks: Array  # [entries]: and a word may take only those in its own.
    allowed: Array  # [tokens or 0, L]: if it has rows, they take the place of the words' masks.
    label_entries: Array  # [L]: each label's entry in the lexicon.
    flatten: bool  # Divide scores by the largest in size, as OpenNLP's perceptron does.
    stages: int  # Those that the program has.
    kept: Array  # [longest sentence + 1, B]: the steps of the hypotheses that were alive before each token.
    queue: Array  # [B * L + 2]: a sorted list or a binary heap of steps, best first.
    scores: Floats  # [B, W]
    highest: Floats  # [B]
    log_totals: Floats  # [B]
    items: Array  # [B]: the hypotheses that templates run over.
    groups: Array  # [B]: each hypothesis's number among the distinct last labels.
    candidates: Array  # [L]


@kernel
def decode_beam(
    program: Program,
    lexicon: Entries,
    table: WeightTable,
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
            mask = beam.masks[beam.word_masks[layout.entries[WORDS, start + t]]]
            if len(beam.allowed):
                mask = beam.allowed[start + t]
            alive = _advance(beam, t, alive, mask, start + t == end - 1)
        hypothesis = 0
        for t in range(end - start, 0, -1):
            step = beam.kept[t, hypothesis]
            hypothesis, labels[start + t - 1] = step.parent, step.label
            probabilities[start + t - 1] = math.exp(step.score - beam.kept[t - 1, hypothesis].score)
            layout.entries[OUTCOMES, start + t - 1] = beam.label_entries[step.label]


@inline
def _fill_entries(
    program: Program, layout: Layout, scratch: Scratch, beam: Beam, stage: int, start: int, t: int, count: int
) -> None:
    """The items are the hypotheses that `beam.items` lists."""
    for number in range(len(program.token_refs)):
        ref = program.token_refs[number]
        if ref.stages & stage:
            entry = entry_at(ref, layout, start + t)
            for item in range(count):
                if ref.column == OUTCOMES and ref.link == NONE and t + ref.offset >= 0:
                    ancestor = 0 if ref.stale else beam.items[item]
                    for back in range(-ref.offset - 1):
                        ancestor = beam.kept[t - back, ancestor].parent
                    entry = beam.label_entries[beam.kept[t + ref.offset + 1, ancestor].label]
                scratch.entries[number, item] = entry


@subroutine
def _score_hypotheses(
    program: Program,
    lexicon: Entries,
    table: WeightTable,
    layout: Layout,
    scratch: Scratch,
    beam: Beam,
    scores: Floats,
    start: int,
    t: int,
    alive: int,
) -> None:
    """First once for each distinct last label, and then for each hypothesis what looks further back."""
    count = 0
    for hypothesis in range(alive):
        beam.items[count], group = hypothesis, 0
        while beam.kept[t, beam.items[group]].label != beam.kept[t, hypothesis].label:
            group += 1
        if group == count:
            copy_row(scores, start + t, beam.scores, group)
            count += 1
        beam.groups[hypothesis] = group
    for stage in (SHARED, OWN):
        if stage == OWN:
            count = alive
            for hypothesis in range(alive - 1, -1, -1):  # From the end, since no group's number is above its members'.
                copy_row(beam.scores, beam.groups[hypothesis], beam.scores, hypothesis)
                beam.items[hypothesis] = hypothesis
        if stage & beam.stages:
            _fill_entries(program, layout, scratch, beam, stage, start, t, count)
            add_stages(program, lexicon, table, scratch, stage, choose_run(scratch, 0, count), beam.scores)


@subroutine
def _advance(beam: Beam, t: int, alive: int, mask: Array, is_last: bool) -> int:
    """Keep the B best extensions, and return how many there are.

    A sorted list of B + 1 finds them, and lets most be passed over. Only if two of those tie does the heap decide.
    """
    queue, width, normalised = beam.queue, len(beam.scores), 0
    for in_heap in (False, True):
        queued = 0
        for hypothesis in range(alive):
            floor = queue[width].score if queued > width and not in_heap else -np.inf
            if beam.kept[t, hypothesis].score < floor:
                break
            if hypothesis == normalised:
                beam.log_totals[hypothesis] = normalise(beam.scores, hypothesis, beam.legal.shape[1], beam.flatten)
                normalised += 1
            queued = _extend(beam, t, hypothesis, mask, is_last, floor, in_heap, queued)
        ties = 0
        for place in range(min(queued, width)):
            if in_heap:
                _pop(queue, queued - place, beam.kept[t + 1, place])
            else:
                beam.kept[t + 1, place] = queue[place]
                ties += place + 1 < queued and queue[place].score == queue[place + 1].score
        if not ties:
            break
    return min(queued, width)


@inline
def _extend(
    beam: Beam, t: int, hypothesis: int, mask: Array, is_last: bool, floor: float, in_heap: bool, queued: int
) -> int:
    """Queue the legal labels among the B likeliest; if that leaves the queue empty, all the legal ones."""
    scores, parent, count = beam.scores, beam.kept[t, hypothesis], beam.legal.shape[1]
    base, log_total, width, passing = parent.score, beam.log_totals[hypothesis], len(beam.scores), 0
    for label in range(count):
        beam.candidates[passing] = label
        passing += base + (scores[hypothesis, label] - log_total) > floor
    threshold = _lowest_of_highest(scores[hypothesis, :count], beam.highest) if passing > width else -np.inf
    for _ in range(2):
        for label in beam.candidates[:passing]:
            is_legal = scores[hypothesis, label] >= threshold and beam.legal[parent.label, label] and mask[label]
            if is_legal and (not is_last or beam.legal[END, label]):
                score = base + (scores[hypothesis, label] - log_total)
                _push(beam.queue, queued, score, hypothesis, label, in_heap)
                queued += in_heap or queued <= width
        if queued:
            break
        threshold = -np.inf
    return queued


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
def _push(queue: Array, size: int, score: float, parent: int, label: int, in_heap: bool) -> None:
    """The step rises while it is better than the one above it: its parent in a heap, else its neighbour."""
    shift = int(in_heap)
    while size and score > queue[(size - 1) >> shift].score:
        queue[size] = queue[(size - 1) >> shift]
        size = (size - 1) >> shift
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
