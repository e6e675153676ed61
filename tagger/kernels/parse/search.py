"""The parser's beam: each stage labels one more node of each derivation, and decides whether a phrase ends with it."""

import math
from typing import NamedTuple

import numpy as np

from tagger.kernels.decode.paths import enqueue, floor_of
from tagger.kernels.decode.table import WeightTable, add_features
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.parse.contexts import Context, Templates, add_context
from tagger.kernels.parse.nodes import (
    BLANK,
    COMPLETES,
    EDGE,
    EOS,
    FIRST,
    IS_DEEP,
    IS_HIDDEN,
    LAST,
    LEFT,
    MOVES,
    OPENING,
    RUN,
    STARTS,
    TOP,
    TYPE,
    Grammar,
    as_int,
    following,
    label_node,
    make_move,
    plant,
)
from tagger.kernels.rows import normalise
from tagger.support.arrays import Array, Floats, Ids

TRIAL = 1  # The row in which a label is tried out.
INCOMPLETE, COMPLETE = range(2)  # Check's outcomes.


class Classifier(NamedTuple):
    program: Templates
    table: WeightTable
    outcomes: int
    scores: Floats  # [1, W]
    flatten: bool


class Limits(NamedTuple):
    mass: float  # Labels are tried until their probabilities sum to this, and a check may leave as much untried.
    margin: float  # A derivation this far below the best of its stage is dropped.
    as_opennlp: bool


class Space(NamedTuple):
    """The workspace of a search with a beam of K that returns k parses."""

    nodes: Ids  # [rows_needed, COLUMNS]
    context: Context
    targets: Array  # All 0: the row of `scores` that each feature adds to.
    beam: Array  # [K + 1]: steps, whose parent is a state.
    moves: Array  # [K + 1]: steps, whose label is a move from that state.
    parses: Array  # [k + 1]


def rows_needed(tokens: int, beam: int) -> int:
    return TRIAL + 1 + beam * (2 * tokens + 3) + 2 * beam * (2 * tokens + 3)


@kernel
def search(
    grammar: Grammar,
    build: Classifier,
    check: Classifier,
    limits: Limits,
    symbols: Array,
    space: Space,
    first_word: int,
    tags: Ids,
    chunks: Ids,
    scores: Floats,
) -> int:
    """Parse one sentence from up to K chunked versions, a row of `tags` and `chunks` each, the best first.

    Returns the number of `space.parses`. If that is 0, the first step in that list is an unfinished derivation.
    """
    nodes, beam, moves, parses = space.nodes, space.beam, space.moves, space.parses
    row, alive, found = TRIAL, 0, 0
    for version in range(len(scores)):
        row = plant(grammar, nodes, row + 1, first_word, tags[version], chunks[version])
        if not version:
            parses[0].score, parses[0].parent = scores[0], row
        if nodes[row, TYPE] != EOS:
            alive = enqueue(beam, alive, scores[version], row, 0)
        elif limits.as_opennlp and not version:  # Most likely, the sentence is nothing but punctuation.
            found = enqueue(parses, found, scores[version], row, 0)
    for _ in range(2 * tags.shape[1] + 3):
        queued = 0
        for step in beam[:alive]:
            node, floor = as_int(step.parent), floor_of(parses, found, np.inf)
            queued = _advance(grammar, build, check, limits, symbols, space, step.score, node, floor, queued)
        alive = 0
        for step in moves[:queued]:
            if step.score >= moves[0].score - limits.margin:
                row = make_move(grammar, nodes, as_int(step.parent), as_int(step.label), row + 1)
                if nodes[row, TYPE] == TOP:
                    found = enqueue(parses, found, step.score, row, 0)
                else:
                    alive = enqueue(beam, alive, step.score, row, 0)
                if limits.as_opennlp and nodes[row, LEFT] == EDGE and following(nodes, row) == EDGE:
                    _take_in_edges(nodes, row)
        if alive and not found and not limits.as_opennlp:
            parses[0] = beam[0]
    return found


@inline
def _take_in_edges(nodes: Ids, node: int) -> None:
    while nodes[nodes[node, FIRST] - 1, IS_HIDDEN]:
        nodes[node, FIRST] -= 1
    while nodes[nodes[node, LAST] + 1, IS_HIDDEN]:
        nodes[node, LAST] += 1


@inline
def _advance(
    grammar: Grammar,
    build: Classifier,
    check: Classifier,
    limits: Limits,
    symbols: Array,
    space: Space,
    base: float,
    node: int,
    floor: float,
    queued: int,
) -> int:
    """Queue the moves from one state. Scores only fall, so what is below a floor need not be scored further.

    OpenNLP takes any node that covers the sentence as the root, lets a derivation die at the last node, and forgets
    the open phrase as soon as it has tried to start another.
    """
    nodes, is_theirs = space.nodes, limits.as_opennlp
    if base <= max(floor, floor_of(space.moves, queued, limits.margin)):
        return queued
    is_first, is_last = nodes[node, LEFT] == EDGE, following(nodes, node) == EDGE
    has_marks = nodes[nodes[node, FIRST] - 1, IS_HIDDEN] | nodes[nodes[node, LAST] + 1, IS_HIDDEN]
    is_root = is_theirs and is_first and is_last and not has_marks
    open_type, is_forgotten, mass, has_moved = nodes[nodes[node, LEFT], RUN], False, 0.0, is_theirs and not is_root
    log_total = _classify(grammar, build, symbols, space, node)
    for _ in range(build.outcomes):
        outcome = _best(build.scores[0])
        chance, build.scores[0, outcome] = build.scores[0, outcome] - log_total, -np.inf
        if (mass >= limits.mass and has_moved) or base + chance <= max(
            floor, floor_of(space.moves, queued, limits.margin)
        ):
            break
        mass += math.exp(chance)
        kind, starts = grammar.labels[outcome, 1], grammar.labels[outcome, 2]
        if (is_theirs and is_root != (kind == TOP)) or not (is_first or kind != TOP if starts else kind == open_type):
            continue
        if starts and is_theirs:
            open_type, is_forgotten = kind, True
        move = outcome * MOVES + (starts | is_forgotten) * STARTS
        label_node(grammar, nodes, node, move, TRIAL)
        if is_root:
            nodes[TRIAL, OPENING] = BLANK
        check_total = _classify(grammar, check, symbols, space, TRIAL)
        ending, going_on = check.scores[0, COMPLETE] - check_total, check.scores[0, INCOMPLETE] - check_total
        may_end = is_last if kind == TOP else nodes[TRIAL, IS_DEEP] != 0 or (is_last and not is_theirs)
        must_end, must_go_on = is_root or (is_last and not is_theirs), not (may_end or is_theirs)
        if may_end and (must_end or math.exp(ending) > 1 - limits.mass):
            queued, has_moved = enqueue(space.moves, queued, base + chance + ending, node, move + COMPLETES), True
        if not is_last and (must_go_on or math.exp(going_on) > 1 - limits.mass):
            move = outcome * MOVES + starts * STARTS
            queued, has_moved = enqueue(space.moves, queued, base + chance + going_on, node, move), True
    return queued


@subroutine
def _classify(grammar: Grammar, classifier: Classifier, symbols: Array, space: Space, node: int) -> float:
    """Leave each outcome's score, and return what to take off one for the logarithm of its probability."""
    size = add_context(grammar, classifier.program, symbols, space.nodes, node, space.context, 0)
    for column in range(classifier.scores.shape[1]):
        classifier.scores[0, column] = 0
    add_features(classifier.table, space.targets, space.context.keys, size, classifier.scores)
    return normalise(classifier.scores, 0, classifier.outcomes, classifier.flatten)


@inline
def _best(scores: Floats) -> int:
    best = 0
    for outcome in range(len(scores)):
        if scores[outcome] > scores[best]:
            best = outcome
    return best
