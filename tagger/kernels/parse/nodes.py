"""The parser's states, and its moves from one to the next.

A state is one row of a table of nodes: the node to decide on, linked to the labelled ones on its left and to the
chunks on its right. A move writes a new row and changes no other, so derivations share all that they have in common.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from tagger.kernels.jit import inline, kernel, subroutine
from tagger.support.arrays import Array, Flags, Ids, Offsets

# Columns that hold a symbol, which templates can read. WORD and TAG are the head's.
TYPE, WORD, TAG, FIRST_WORD, FIRST_TAG, LAST_WORD, LAST_TAG, FIRST_CHILD, LAST_CHILD, LAST_HEAD, SIZE, BAR = range(12)
LABEL, RUN, OPENING = range(12, 15)  # Once labelled: as what, the type that it is to be part of, and the first label.
# Columns that hold a row.
LEFT, BEGIN, HEAD = range(15, 18)  # The neighbour; the first node of the run so far, and its head.
FIRST, LAST, ORIGIN = range(18, 21)  # Leaves: the node's first and last, and the sentence's first.
NEXT, WHOLE = range(21, 23)  # On a leaf: the next node in view, and the node that begins with this leaf.
LATEST, EARLIER = range(23, 25)  # The last phrase made in this derivation. On a phrase: the one before it.
# Flags.
IS_HIDDEN, IS_DEEP = range(25, 27)  # Punctuation outside chunks. A phrase, or a run that holds one.
COLUMNS = 27

EDGE = 0  # The row that stands for no node. All its links lead to itself.
SYMBOLS = ("", "eos", "|", ",", "TOP", "1", "2", "3", "4", "5", "6")  # Every parser's first ones.
BLANK, EOS, PIPE, COMMA, TOP, SMALLEST = range(6)
SIZES = len(SYMBOLS) - SMALLEST

STARTS, COMPLETES, MOVES = 1, 2, 4  # A move is MOVES times an outcome of build, plus these.

# Numba's `int` keeps a number's width, and each width would compile a subroutine once more.
as_int = cast(Callable[[Any], int], np.int64)


class Grammar(NamedTuple):
    """T types, which are the first symbols: the tags and the kinds of phrase."""

    labels: Ids  # [outcomes, 3]: each outcome's symbol, its type, and whether it starts a phrase.
    ranks: Ids  # [T, T]: of two children, the one of lower rank is the head. If equal, the later one of an odd rank.
    hidden: Flags  # [T]
    openers: Ids  # [T]: the bracket or quote that each type closes, or BLANK.


@inline
def following(nodes: Ids, node: int) -> int:
    return as_int(nodes[nodes[node, LAST], NEXT])


@subroutine
def copy_row(nodes: Ids, source: int, row: int) -> None:
    for column in range(COLUMNS):
        nodes[row, column] = nodes[source, column]


@subroutine
def join_run(ranks: Ids, nodes: Ids, node: int, kind: int, starts: bool) -> None:
    """Make the node the first child of a phrase of this kind, or the next of the phrase on its left."""
    this, left = nodes[node], nodes[nodes[node, LEFT]]
    this[RUN], this[BEGIN], this[HEAD] = kind, node, node
    if not starts:
        this[RUN], this[BEGIN] = left[RUN], left[BEGIN]
        this[IS_DEEP] |= left[IS_DEEP]
        rank, rival = ranks[left[RUN], this[TYPE]], ranks[left[RUN], nodes[left[HEAD], TYPE]]
        if rank > rival or (rank == rival and not rank & 1):
            this[HEAD] = left[HEAD]


@subroutine
def reduce_run(nodes: Ids, node: int, row: int) -> None:
    """Write the phrase whose last child is `node`."""
    copy_row(nodes, node, row)
    phrase, last = nodes[row], nodes[node]
    first, head = nodes[last[BEGIN]], nodes[last[HEAD]]
    phrase[TYPE], phrase[WORD], phrase[TAG], phrase[LABEL] = last[RUN], head[WORD], head[TAG], BLANK
    phrase[FIRST], phrase[FIRST_WORD], phrase[FIRST_TAG] = first[FIRST], first[FIRST_WORD], first[FIRST_TAG]
    phrase[FIRST_CHILD], phrase[LAST_CHILD], phrase[LAST_HEAD] = first[TYPE], last[TYPE], last[WORD]
    phrase[LEFT], phrase[IS_DEEP], phrase[EARLIER], phrase[LATEST] = first[LEFT], True, last[LATEST], row
    doublings = 0
    while (last[LAST] - first[FIRST]) >> doublings and doublings < SIZES - 1:
        doublings += 1
    phrase[SIZE] = SMALLEST + doublings


@subroutine
def label_node(grammar: Grammar, nodes: Ids, node: int, move: int, row: int) -> None:
    """Write the node with the move's label, which is the state that check decides on."""
    copy_row(nodes, node, row)
    label, left = grammar.labels[move // MOVES], nodes[node, LEFT]
    nodes[row, LABEL], nodes[row, OPENING] = label[0], label[0] if left == EDGE else nodes[left, OPENING]
    join_run(grammar.ranks, nodes, row, as_int(label[1]), move & STARTS != 0 or left == EDGE)


@inline
def make_move(grammar: Grammar, nodes: Ids, node: int, move: int, row: int) -> int:
    """Write two rows: the labelled node, and the next state, which is returned."""
    label_node(grammar, nodes, node, move, row)
    if move & COMPLETES:
        reduce_run(nodes, row, row + 1)
    else:
        copy_row(nodes, following(nodes, node), row + 1)
        nodes[row + 1, LEFT], nodes[row + 1, LATEST] = row, nodes[node, LATEST]
    return row + 1


@subroutine
def plant(grammar: Grammar, nodes: Ids, row: int, first_word: int, tags: Ids, chunks: Ids) -> int:
    """Write a chunked sentence into at most 2 n + 3 rows from `row`. The last is the first state, and is returned.

    A token's chunk is the type that it starts, minus the type that it continues, or 0.
    """
    origin, end = row + 1, row + 1 + len(tags)
    for blank in range(row, end + 1):
        copy_row(nodes, EDGE, blank)
    row, latest = end + 1, EDGE
    for t in range(len(tags)):
        leaf = nodes[origin + t]
        leaf[TYPE] = leaf[TAG] = leaf[FIRST_TAG] = leaf[LAST_TAG] = tags[t]
        leaf[WORD] = leaf[FIRST_WORD] = leaf[LAST_WORD] = first_word + t
        leaf[FIRST] = leaf[LAST] = origin + t
        leaf[BAR], leaf[ORIGIN], leaf[LEFT], leaf[LATEST] = PIPE, origin, origin + t - 1, latest
        if chunks[t]:
            join_run(
                grammar.ranks, nodes, origin + t, as_int(abs(chunks[t])), chunks[t] > 0 or not t or not chunks[t - 1]
            )
            if t + 1 == len(tags) or chunks[t + 1] >= 0:
                reduce_run(nodes, origin + t, row)
                nodes[leaf[BEGIN], WHOLE] = latest = row
                row += 1
        elif grammar.hidden[tags[t]]:
            leaf[IS_HIDDEN] = True
        else:
            leaf[WHOLE] = origin + t
    node = EDGE
    for place in range(end - 1, origin - 1, -1):
        nodes[place, NEXT] = node
        if nodes[place, WHOLE] != EDGE:
            node = nodes[place, WHOLE]
    copy_row(nodes, node, row)
    nodes[row, LEFT], nodes[row, LATEST], nodes[row, ORIGIN] = EDGE, latest, origin
    return row


@kernel
def replay(
    grammar: Grammar,
    nodes: Ids,
    first_word: int,
    tags: Ids,
    chunks: Ids,
    sentences: Offsets,
    moves: Ids,
    derivations: Offsets,
    states: Array,
) -> None:
    """Make each sentence's moves. states[m] = the rows that build and check decide on in move m."""
    node = EDGE
    for s in range(len(sentences) - 1):
        start, end = sentences[s], sentences[s + 1]
        node = plant(grammar, nodes, node + 1, first_word + start, tags[start:end], chunks[start:end])
        for m in range(derivations[s], derivations[s + 1]):
            states[m, 0], states[m, 1] = node, node + 1
            node = make_move(grammar, nodes, node, as_int(moves[m]), node + 1)
