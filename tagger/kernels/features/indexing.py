"""Numbers the features of a corpus, and spells out their strings."""

from typing import Any, NamedTuple

import numpy as np

from tagger.kernels.features.program import BLOCK, NONE, Entries, Layout, Program, Scratch, record
from tagger.kernels.features.templates import run_template
from tagger.kernels.features.token_refs import choose_run, entry_at, fill_entries, lay_out
from tagger.kernels.hashing import EMPTY, find, home
from tagger.kernels.jit import inline, kernel
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Chars, Offsets

# Where a feature was first seen, which is enough to spell it: the ordinal-th that the template gave the token.
FEATURE = record(template="u4", token="u4", ordinal="u4", count="u4")


class FeatureRows(NamedTuple):
    offsets: Offsets  # [tokens + 1]
    ids: Array
    pending: Array  # [capacity, 2]: one block's (item, id) pairs, in order of template.


@kernel
def index_tokens(
    program: Program,
    lexicon: Entries,
    layout: Layout,
    scratch: Scratch,
    sentences: Offsets,
    documents: Offsets,
    table: Array,
    features: Array,
    rows: FeatureRows,
    done: int,
    known: int,
) -> tuple[int, int, int, int]:
    """Give tokens from `done` on their rows, and return how many tokens are done and features known.

    If room runs out, it returns early, also with the room that it needs for new features and for one block's ids.
    """
    if done == 0:
        lay_out(program, lexicon, layout, sentences, documents)
    for first in range(done, sentences[-1], BLOCK):
        count, pending = choose_run(scratch, first, sentences[-1]), 0
        fill_entries(program, layout, scratch, NONE, count)
        for template in range(len(program.templates)):
            size = run_template(program, lexicon, scratch, template, count)
            if known + size > len(features) or pending + size > min(
                len(rows.pending), len(rows.ids) - rows.offsets[first]
            ):
                return first, known, size, pending + size
            for k in range(size):
                prefetch(table, home(len(table), scratch.keys[k]), 0)
            ordinal = 0
            for k in range(size):
                item, key = scratch.items[k], scratch.keys[k]
                ordinal = ordinal + 1 if k and item == scratch.items[k - 1] else 0
                place = table[find(table, key)]
                if place.key == EMPTY:
                    place.key, place.id = key, known
                    features[known].template, features[known].token = template, first + item
                    features[known].ordinal = ordinal
                    known += 1
                rows.pending[pending + k, 0], rows.pending[pending + k, 1] = item, place.id
            pending += size
        _sort_by_token(rows, features, first, count, pending, scratch.keys)
    return sentences[-1], known, 0, 0


@inline
def _sort_by_token(rows: FeatureRows, features: Array, first: int, count: int, pending: int, cursors: Array) -> None:
    for item in range(count):
        cursors[item] = 0
    for k in range(pending):
        cursors[rows.pending[k, 0]] += np.uint64(1)
        features[rows.pending[k, 1]].count += 1
    for item in range(count):
        rows.offsets[first + item + 1] = rows.offsets[first + item] + np.int64(cursors[item])
        cursors[item] = rows.offsets[first + item]
    for k in range(pending):
        rows.ids[cursors[rows.pending[k, 0]]] = rows.pending[k, 1]
        cursors[rows.pending[k, 0]] += np.uint64(1)


@kernel
def rehash(old: Array, new: Array) -> None:
    for place in old:
        if place.key != EMPTY:
            moved = new[find(new, place.key)]
            moved.key, moved.id = place.key, place.id


@kernel
def renumber(offsets: Offsets, ids: Array, new_ids: Array) -> None:
    """Replace each id in place, dropping those whose new id is NONE."""
    size, start = 0, 0
    for token in range(len(offsets) - 1):
        for k in range(start, offsets[token + 1]):
            new = new_ids[ids[k]]
            ids[size] = new
            size += new != NONE
        start, offsets[token + 1] = offsets[token + 1], size


@kernel
def spell_features(
    program: Program, lexicon: Entries, layout: Layout, features: Array, offsets: Offsets, out: Chars
) -> None:
    """Write the features' strings end to end, as far as they fit, and the offsets of all."""
    for number in range(len(features)):
        feature = features[number]
        template = program.templates[feature.template]
        size = _copy(lexicon, template.head, out, offsets[number])
        for index in range(template.first_slot, template.end_slot):
            value, end = _cell(program, lexicon, layout, index, feature.token)
            if feature.ordinal:  # Its digits are the slots' choices, the last slot's changing fastest.
                rest = np.int64(feature.ordinal)
                for later in range(index + 1, template.end_slot):
                    later_first, later_end = _cell(program, lexicon, layout, later, feature.token)
                    rest //= later_end - later_first
                value += rest % (end - value)
            size = _copy(lexicon, program.slots[index].tail, out, _copy(lexicon, np.uint32(value), out, size))
        offsets[number + 1] = size


@inline
def _cell(program: Program, lexicon: Entries, layout: Layout, index: int, token: int) -> tuple[Any, Any]:
    slot = program.slots[index]
    entry = entry_at(program.token_refs[slot.ref], layout, np.int64(token))
    return np.int64(lexicon.cells[entry, slot.attribute, 0]), np.int64(lexicon.cells[entry, slot.attribute, 1])


@inline
def _copy(lexicon: Entries, value: Any, out: Chars, size: Any) -> Any:
    start, length = lexicon.values[value].start, np.int64(lexicon.values[value].end - lexicon.values[value].start)
    if size + length <= len(out):
        for i in range(length):
            out[np.uint64(size + i)] = lexicon.chars[np.uint64(start + i)]
    return size + length
