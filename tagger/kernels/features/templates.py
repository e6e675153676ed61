"""Runs a template over a block of items, giving the key of each feature string without building the string.

The hot loops write to places known in advance. A store whose address waits on a cache miss holds up every later load.
"""

from typing import Any

import numpy as np

from tagger.kernels.features.program import Entries, Program, Scratch
from tagger.kernels.hashing import ONE, key_of
from tagger.kernels.jit import inline


@inline
def run_template(program: Program, lexicon: Entries, scratch: Scratch, number: int, count: int) -> Any:
    """Leave the features' items and keys in the scratch space, in order of item, and return how many there are.

    Each item starts with one partial feature, the template's head, which each slot extends, ends or multiplies.
    """
    template = program.templates[number]
    items, keys, alive = scratch.items, scratch.keys, scratch.alive
    size, head = np.uint64(count), lexicon.values[template.head].hash
    for k in range(size):
        items[k], keys[k], alive[k] = k, head, 1
    for slot in program.slots[template.first_slot : template.end_slot]:
        entries, firsts = scratch.entries[slot.ref], lexicon.firsts[slot.attribute]
        tail_hash, tail_power = lexicon.values[slot.tail].hash, lexicon.values[slot.tail].power
        if lexicon.most_values[slot.attribute] > 1:
            for k in range(size):
                alive[k] &= np.uint32(firsts[entries[items[k]]].power)
            size = _multiply(lexicon, scratch, slot, _drop_ended(scratch, size))
            continue
        for k in range(size):
            first = firsts[entries[items[k]]]
            keys[k] = (keys[k] * first.power + first.hash) * tail_power + tail_hash
            alive[k] &= np.uint32(first.power)  # A power is odd, and 0 stands for no value.
    ended = np.uint32(0)
    for k in range(size):
        keys[k] = key_of(keys[k])
        ended |= alive[k] ^ 1
    return np.int64(_drop_ended(scratch, size) if ended else size)


@inline
def _drop_ended(scratch: Scratch, size: Any) -> Any:
    kept = np.uint64(0)
    for k in range(size):
        scratch.items[kept], scratch.keys[kept] = scratch.items[k], scratch.keys[k]
        kept += np.uint64(scratch.alive[k])
    for k in range(kept):
        scratch.alive[k] = 1
    return kept


@inline
def _multiply(lexicon: Entries, scratch: Scratch, slot: Any, size: Any) -> Any:
    """Replace each partial feature by one for each of its values. Working from the end, it overwrites none unread."""
    cells, entries, tail = lexicon.cells[:, slot.attribute], scratch.entries[slot.ref], lexicon.values[slot.tail]
    total = np.uint64(0)
    for k in range(size):
        total += np.uint64(cells[entries[scratch.items[k]], 1] - cells[entries[scratch.items[k]], 0])
    place = total
    for k in range(np.int64(size) - 1, -1, -1):
        item, hashed = scratch.items[k], scratch.keys[k]
        for value in lexicon.values[cells[entries[item], 0] : cells[entries[item], 1]][::-1]:
            place -= ONE
            scratch.items[place], scratch.alive[place] = item, 1
            scratch.keys[place] = (hashed * value.power + value.hash) * tail.power + tail.hash
    return total
