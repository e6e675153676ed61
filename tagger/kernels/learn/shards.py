"""Events laid out for summing their weights again and again, when most features have weights for few labels.

A table with a row for every feature would outgrow the cache. So only features with many weights have a row, and each
other weight is a term, which is added straight from the parameters to the score that it belongs to. Where events begin
with the same rows as the one before them, they share that part of the work.
"""

from typing import NamedTuple

from tagger.kernels.jit import kernel
from tagger.kernels.learn.events import Events
from tagger.support.arrays import Array, Floats, Ids, Offsets


class Terms(NamedTuple):
    """The weights that have no row, for each block of events."""

    offsets: Offsets  # [blocks + 1]
    parameters: Array  # uint32
    slots: Array  # Places in the block's flattened scores.
    values: Floats  # Empty if all are 1.


class Prefixes(NamedTuple):
    """Each event's rows: the first `shared` of those of the event before it, then its own."""

    shared: Ids
    offsets: Offsets  # [events + 1]
    rows: Array  # uint32
    values: Floats  # Empty if all are 1.


class Shard(NamedTuple):
    """One thread's events, and its workspace for a block of up to B of them."""

    first: int  # Its first event's number in the corpus.
    labels: Ids
    sequences: Offsets  # Into events.
    blocks: Offsets  # Into sequences.
    prefixes: Prefixes
    terms: Terms
    scores: Floats  # [B, W]
    slots: Floats  # [B * W]: the same memory.
    blank: Floats  # [1, W]: 0 for a label, -inf for padding.
    sums: Floats  # [most rows + 1, LANES]
    owed: Floats  # The same.


@kernel
def list_terms(
    events: Events, order: Array, blocks: Offsets, starts: Offsets, labels: Array, width: int, terms: Terms
) -> None:
    """`blocks` point into `order`. Feature f has the parameters from starts[f] on, and parameter k is for labels[k]."""
    offsets, done = events.offsets, 0
    for block in range(len(blocks) - 1):
        turn, has_more = 0, True
        while has_more:  # Events take turns, so that no addition waits for the one before it.
            has_more = False
            for row, event in enumerate(order[blocks[block] : blocks[block + 1]]):
                place = offsets[event] + turn
                if place < offsets[event + 1]:
                    feature, has_more = events.features[place], True
                    for k in range(starts[feature], starts[feature + 1]):
                        terms.parameters[done], terms.slots[done] = k, row * width + labels[k]
                        if len(events.values):
                            terms.values[done] = events.values[place]
                        done += 1
            turn += 1
        terms.offsets[block + 1] = done


@kernel
def list_prefixes(events: Events, order: Array, blocks: Offsets, prefixes: Prefixes) -> None:
    """Find the rows that each event in `order` shares with the one before it. Events with values share none.

    `blocks` point into `order`.
    """
    offsets, features, done = events.offsets, events.features, 0
    for block in range(len(blocks) - 1):
        before, before_size = 0, 0
        for place in range(blocks[block], blocks[block + 1]):
            start, end, shared = offsets[order[place]], offsets[order[place] + 1], 0
            limit = 0 if len(events.values) else min(before_size, end - start)
            while shared < limit and features[start + shared] == features[before + shared]:
                shared += 1
            for k in range(start + shared, end):
                prefixes.rows[done] = features[k]
                if len(events.values):
                    prefixes.values[done] = events.values[k]
                done += 1
            prefixes.shared[place], prefixes.offsets[place + 1] = shared, done
            before, before_size = start, end - start
