"""Runs a template over a block of items, giving the key of each feature string without building the string."""

from typing import Any

import numpy as np

from tagger.kernels.hashing import ONE, key_of
from tagger.kernels.jit import subroutine
from tagger.kernels.program import Entries, Program, Scratch


@subroutine
def run_template(program: Program, lexicon: Entries, scratch: Scratch, number: int, count: int) -> Any:
    """Leave the features' items and keys in row 0 of the scratch space, in order of item, and return how many.

    This is a join: each slot replaces every partial feature by one for each value that its item has there.
    """
    template = program.templates[number]
    cells, values, items, hashes = lexicon.cells, lexicon.values, scratch.items, scratch.hashes
    source = np.uint64(template.end_slot - template.first_slot) & ONE  # The rows take turns, and end on row 0.
    head = values[template.head].hash
    size = np.uint64(count)
    for k in range(size):
        items[source, k], hashes[source, k] = k, head
    for slot in program.slots[template.first_slot : template.end_slot]:
        site, attribute, tail_hash, tail_power = (
            slot.site,
            slot.attribute,
            values[slot.tail].hash,
            values[slot.tail].power,
        )
        target, partial, size = source ^ ONE, size, np.uint64(0)
        for k in range(partial):
            item, hashed = items[source, k], hashes[source, k]
            entry = scratch.sites[site, item]
            v, end = np.uint64(cells[entry, attribute, 0]), cells[entry, attribute, 1]
            while True:  # An absent value is written too, then overwritten: cheaper than a branch guessed wrong.
                items[target, size] = item
                hashes[target, size] = (hashed * values[v].power + values[v].hash) * tail_power + tail_hash
                size += np.uint64(v < end)
                v += ONE
                if v >= end:
                    break
        source = target
    for k in range(size):
        hashes[0, k] = key_of(hashes[0, k])
    return np.int64(size)
