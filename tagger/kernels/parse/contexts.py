"""The features of a parser's state: templates over the nodes around it, run on the hashes of symbols."""

from typing import NamedTuple

import numpy as np

from tagger.kernels.features.program import record
from tagger.kernels.hashing import BASE, EMPTY, ONE, extended, find, home, key_of
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.parse.nodes import (
    BEGIN,
    COMMA,
    EDGE,
    FIRST,
    HEAD,
    IS_HIDDEN,
    LABEL,
    LAST,
    LEFT,
    TYPE,
    Grammar,
    as_int,
    following,
)
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Chars, Hashes, Ids, Offsets

# Places hold one node. The run is the node's own once it is labelled, and before that the open one on its left.
HERE = 3  # Places 0 to 6 are the neighbours from -3 to 3.
RUN_BEGIN, RUN_HEAD, OUTSIDE, FURTHER_OUTSIDE, NOWHERE, OUTER, INNER, PLACES = range(7, 15)
# Lists hold several, the last in the text first. The first six are the punctuation between two places.
GAP_2, GAP_1, GAP1, GAP2, GAP_OUTSIDE, GAP_FURTHER, CHILDREN, MARKED_CHILDREN, CLOSER, ONCE, LISTS = range(11)
MOST_MARKS, MOST_CHILDREN = 4, 24  # Templates see no more, which keeps the time for a state within a bound.
EACH, ONLY_FIRST, IF_NONE = range(3)  # How a template runs over a list.

# A template gives a feature for each pair of nodes from its two lists, which its parts read at OUTER and INNER.
TEMPLATE = record(first_part="u4", end_part="u4", outer="u4", outer_mode="u4", inner="u4", inner_mode="u4")
PART = record(literal="u4", place="u4", column="u4", is_list="?")  # A list gives every value, with a comma after each.


class Templates(NamedTuple):
    templates: Array
    parts: Array


class Context(NamedTuple):
    """Scratch space. Feature f is the symbols spelling[ends[f]:ends[f + 1]]."""

    places: Array  # [PLACES]
    lists: Array  # [LISTS, longest]
    counts: Offsets  # [LISTS]
    keys: Hashes
    ends: Offsets
    spelling: Chars


@kernel
def hash_symbols(chars: Chars, starts: Offsets, ends: Offsets, symbols: Array) -> None:
    for i in range(len(starts)):
        value, power = EMPTY, ONE
        for position in range(starts[i], ends[i]):
            value, power = extended(value, chars[position]), power * BASE
        symbols[i].hash, symbols[i].power = value, power


@subroutine
def _list_marks(nodes: Ids, leaf: int, step: int, out: Array, size: int) -> int:
    """Append the punctuation next to a leaf, on the side that `step` gives."""
    count = 0
    while leaf != EDGE and count < MOST_MARKS and nodes[leaf + step * (count + 1), IS_HIDDEN]:
        count += 1
    for i in range(count):
        out[size + i] = leaf + (count if step > 0 else -1) - i
    return size + count


@inline
def _look_around(grammar: Grammar, nodes: Ids, node: int, context: Context) -> None:
    places, lists, counts = context.places, context.lists, context.counts
    places[HERE] = node
    for k in range(HERE):
        places[HERE - k - 1] = nodes[places[HERE - k], LEFT]
        places[HERE + k + 1] = following(nodes, as_int(places[HERE + k]))
    run = nodes[node if nodes[node, LABEL] else nodes[node, LEFT]]
    places[RUN_BEGIN], places[RUN_HEAD], places[OUTSIDE] = run[BEGIN], run[HEAD], nodes[run[BEGIN], LEFT]
    places[FURTHER_OUTSIDE] = nodes[places[OUTSIDE], LEFT]
    beside = (HERE - 1, HERE, HERE, HERE + 1, RUN_BEGIN, OUTSIDE)
    for gap in range(len(beside)):
        is_after = GAP1 <= gap <= GAP2
        leaf = as_int(nodes[places[beside[gap]], LAST if is_after else FIRST])
        counts[gap] = _list_marks(nodes, leaf, 1 if is_after else -1, lists[gap], 0)
    child, children, marked, closes = nodes[node, LEFT], 0, 0, 0
    while child != places[OUTSIDE] and children < MOST_CHILDREN:
        marked = _list_marks(nodes, as_int(nodes[child, LAST]), 1, lists[MARKED_CHILDREN], marked)
        lists[CHILDREN, children] = lists[MARKED_CHILDREN, marked] = child
        closes |= nodes[child, TYPE] == grammar.openers[nodes[node, TYPE]]
        child, children, marked = nodes[child, LEFT], children + 1, marked + 1
    counts[CHILDREN], counts[MARKED_CHILDREN], counts[CLOSER], counts[ONCE] = children, marked, closes, 1
    lists[CLOSER, 0] = node


@inline
def _chosen(count: int, mode: int) -> tuple[int, int]:
    """The range of a list that a template runs over."""
    if mode == IF_NONE:
        return count, 1
    return max(count - 1, 0) if mode == ONLY_FIRST else 0, count


@subroutine
def add_context(
    grammar: Grammar, program: Templates, symbols: Array, nodes: Ids, node: int, context: Context, size: int
) -> int:
    """Append the state's features to the `size` that the context holds, and return how many it then has."""
    _look_around(grammar, nodes, node, context)
    places, lists, counts, keys, ends, spelling = context
    end = np.uint64(ends[size])
    for template in program.templates:
        first_outer, end_outer = _chosen(counts[template.outer], template.outer_mode)
        first_inner, end_inner = _chosen(counts[template.inner], template.inner_mode)
        for outer in range(first_outer, end_outer):
            for inner in range(first_inner, end_inner):
                places[OUTER], places[INNER] = lists[template.outer, outer], lists[template.inner, inner]
                start, value = end, EMPTY
                for number in range(template.first_part, template.end_part):
                    part = program.parts[number]
                    spelling[end] = part.literal
                    end += ONE
                    if part.is_list:
                        for i in range(counts[part.place] - 1, -1, -1):
                            spelling[end], spelling[end + ONE] = nodes[lists[part.place, i], part.column], COMMA
                            end += ONE + ONE
                    else:
                        spelling[end] = nodes[places[part.place], part.column]
                        end += ONE
                for position in range(start, end):
                    value = value * symbols[spelling[position]].power + symbols[spelling[position]].hash
                keys[size], ends[size + 1] = key_of(value), end
                size += 1
    return size


@kernel
def list_contexts(
    grammar: Grammar, program: Templates, symbols: Array, nodes: Ids, states: Array, context: Context, offsets: Offsets
) -> None:
    """State s gets the context's features from offsets[s] to offsets[s + 1]."""
    for s in range(len(states)):
        offsets[s + 1] = add_context(grammar, program, symbols, nodes, as_int(states[s]), context, offsets[s])


@kernel
def number_keys(keys: Hashes, table: Array, known: int, ids: Array) -> int:
    """Number new keys from `known` on, and return how many are then known."""
    for k in range(len(keys)):
        prefetch(table, home(len(table), keys[min(k + 16, len(keys) - 1)]), 0)
        place = table[find(table, keys[k])]
        if place.key == EMPTY:
            place.key, place.id = keys[k], known
            known += 1
        ids[k] = place.id
    return known
