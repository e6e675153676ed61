"""Finds, for each token, the lexicon entries at the places that templates read."""

from typing import Any

import numpy as np

from tagger.kernels.features.program import BLOCK, FIRST, NEXT, NONE, NOTHING, WORDS, Entries, Layout, Program, Scratch
from tagger.kernels.hashing import EMPTY, find, key_of
from tagger.kernels.jit import inline, subroutine
from tagger.support.arrays import Offsets


@subroutine
def lay_out(program: Program, lexicon: Entries, layout: Layout, sentences: Offsets, documents: Offsets) -> None:
    """Fill in the layout's bounds and links from its entries."""
    for s in range(len(sentences) - 1):
        for token in range(sentences[s], sentences[s + 1]):
            layout.bounds[token, 0], layout.bounds[token, 1] = sentences[s], sentences[s + 1]
    for number in range(len(program.links)):
        for token in range(sentences[-1]):
            layout.links[number, token] = NONE
        for d in range(len(documents) - 1):
            if documents[d + 1] - documents[d] > 1:
                _follow(program.links[number], number, lexicon, layout, sentences[documents[d] : documents[d + 1] + 1])


@inline
def _follow(link: Any, number: int, lexicon: Entries, layout: Layout, sentences: Offsets) -> None:
    """Walks one document. Each sentence looks for its keys among the sentences passed, then offers its own matches."""
    size = 2
    while size < 2 * (sentences[-1] - sentences[0]):
        size *= 2
    seen = layout.seen[:size]
    for place in seen:
        place.key = EMPTY
    count, step = len(sentences) - 1, -1 if link.direction == NEXT else 1
    for turn in range(2 * count if link.direction == FIRST else count):  # The first match may lie ahead: go twice.
        s = turn % count if step > 0 else count - 1 - turn
        start, end = sentences[s], sentences[s + 1]
        if link.direction != FIRST or turn >= count:
            for token in range(start, end):
                key = _key(lexicon, layout.entries[WORDS, token], link.key)
                if key != EMPTY:
                    place = seen[find(seen, key)]
                    if place.key == key and not start <= place.id < end:
                        layout.links[number, token] = place.id
        if turn < count:
            for i in range(link.mid_sentence, end - start):
                token = start + i if step > 0 else end - 1 - i + link.mid_sentence
                key = _key(lexicon, layout.entries[WORDS, token], link.match)
                if key != EMPTY:
                    place = seen[find(seen, key)]
                    if place.key == EMPTY or link.direction != FIRST:
                        place.key, place.id = key, token


@inline
def _key(lexicon: Entries, entry: int, attribute: int) -> Any:
    first = lexicon.firsts[attribute, entry]
    return key_of(first.hash) if first.power != EMPTY else EMPTY


@inline
def entry_at(ref: Any, layout: Layout, token: Any) -> Any:
    start, end = layout.bounds[np.uint64(token), 0], layout.bounds[np.uint64(token), 1]
    position = token + ref.offset
    if ref.link != NONE:
        if not start <= position < end or layout.links[ref.link, position] == NONE:
            return ref.unlinked
        position = layout.links[ref.link, position]
        start, end = layout.bounds[position, 0], layout.bounds[position, 1]
        position += ref.link_offset
    entry = layout.entries[ref.column, np.uint64(min(max(position, start), end - 1))]
    return ref.before if position < start else ref.after if position >= end else entry


@inline
def choose_run(scratch: Scratch, first: int, end: int) -> int:
    """Make first, first + 1, ... the subjects, as far as `end` or a full block. Returns how many they are."""
    count = min(BLOCK, end - first)
    for item in range(count):
        scratch.subjects[item] = first + item
    return count


@subroutine
def choose_linked(program: Program, layout: Layout, scratch: Scratch, stage: int, first: int, count: int) -> int:
    """Of `count` tokens from `first` on, make subjects of those that templates of this stage may give a feature."""
    is_linked = scratch.alive
    for item in range(count):
        is_linked[item] = 0
    for ref in program.token_refs:
        if ref.link != NONE and ref.stages & stage:
            if ref.unlinked != NOTHING:
                return choose_run(scratch, first, first + count)
            links, start = layout.links[ref.link], first + ref.offset
            for item in range(max(0, -start), min(count, len(links) - start)):
                is_linked[np.uint64(item)] |= links[np.uint64(start + item)] != NONE
    chosen = np.uint64(0)
    for item in range(count):
        scratch.subjects[chosen] = first + item
        chosen += np.uint64(is_linked[item])
    return int(np.int64(chosen))


@subroutine
def fill_entries(program: Program, layout: Layout, scratch: Scratch, stages: int, count: int) -> None:
    """Find, for the tokens that are the subjects, the entries that the templates of these stages read."""
    for number in range(len(program.token_refs)):
        ref = program.token_refs[number]
        if ref.stages & stages:
            for item in range(count):
                scratch.entries[number, item] = entry_at(ref, layout, np.int64(scratch.subjects[item]))
