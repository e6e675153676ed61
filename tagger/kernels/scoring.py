"""Sums each token's feature weights: scores[t, y] = sum of weight[f, y] over the features f of token t."""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Hashes, Offsets
from tagger.kernels.hashing import find, home
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.program import (
    ADAPTIVE,
    BLOCK,
    DOCUMENT,
    FOLDED,
    LOCAL,
    NONE,
    NOTHING,
    Entries,
    Layout,
    Program,
    Scratch,
    record,
)
from tagger.kernels.sites import fill_sites, lay_out
from tagger.kernels.templates import run_template
from tagger.kernels.vectors import LANES, load, prefetch, splat, store

ROW = record(key="u8", first="u4", end="u4")


class Table(NamedTuple):
    """Weights by feature key. A row keeps only its blocks of LANES labels that are not all zero."""

    rows: Array  # A hash table of ranges of blocks.
    columns: Array  # [blocks]: each block's first label.
    blocks: Floats  # [blocks, LANES]


@kernel
def fill_table(keys: Hashes, offsets: Offsets, labels: Array, weights: Floats, table: Table) -> None:
    """From sparse rows. Blocks are fewest if each row's labels ascend."""
    size = 0
    for feature in range(len(keys)):
        prefetch(table.rows, home(len(table.rows), keys[min(feature + 16, len(keys) - 1)]), 0)
        first = size
        for k in range(offsets[feature], offsets[feature + 1]):
            lane = labels[k] % LANES
            if size == first or table.columns[size - 1] != labels[k] - lane:
                table.columns[size] = labels[k] - lane
                size += 1
            table.blocks[size - 1, lane] = weights[k]
        row = table.rows[find(table.rows, keys[feature])]
        row.key, row.first, row.end = keys[feature], first, size


@subroutine
def add_features(table: Table, scratch: Scratch, size: int, out: Floats, first_row: int, stride: int) -> None:
    """Add the weights of the features in the scratch space to out[first_row + item * stride].

    Three passes, each asking for the memory that the next will read.
    """
    rows, columns, blocks = table
    items, keys, hits = scratch.items, scratch.hashes, np.uint64(0)
    for k in range(size):
        prefetch(rows, home(len(rows), keys[0, k]), 0)
    for k in range(size):
        place = find(rows, keys[0, k])
        prefetch(columns, rows[place].first, 0)
        prefetch(blocks, rows[place].first, 0)
        prefetch(blocks, rows[place].first + 1, 0)
        items[1, hits], keys[1, hits] = items[0, k], place
        hits += np.uint64(rows[place].first != rows[place].end)
    for hit in range(hits):
        row = first_row + items[1, hit] * stride
        for block in range(rows[keys[1, hit]].first, rows[keys[1, hit]].end):
            store(out, row, columns[block], load(out, row, columns[block]) + load(blocks, block, 0))


@subroutine
def add_stages(
    program: Program, lexicon: Entries, table: Table, scratch: Scratch, stages: int, count: int, out: Floats, first: int
) -> None:
    """Run the templates of these stages over the items, adding to the rows of `out` from `first` on."""
    for template in range(len(program.templates)):
        if program.templates[template].stage & stages:
            size = run_template(program, lexicon, scratch, template, count)
            add_features(table, scratch, size, out, first, 1)


@kernel
def score_tokens(
    program: Program,
    lexicon: Entries,
    table: Table,
    layout: Layout,
    scratch: Scratch,
    folded: Floats,
    sentences: Offsets,
    documents: Offsets,
    scores: Floats,
) -> None:
    """Score every feature that reads no outcome. folded[entry * folds + site.fold] sums the entry's at that site."""
    folds, folded_sites = len(folded) // len(lexicon.sources), 0
    for site in range(len(program.sites)):  # They come first.
        folded_sites += program.sites[site].fold != NONE
    _fold_new_entries(program, lexicon, table, scratch, folded, folds)
    lay_out(program, lexicon, layout, sentences, documents)
    stages = LOCAL | DOCUMENT if len(documents) < len(sentences) else LOCAL
    for first in range(0, sentences[-1], BLOCK):
        count = min(BLOCK, sentences[-1] - first)
        fill_sites(program, layout, scratch, stages | FOLDED, first, count)
        for item in range(count):
            for column in range(0, scores.shape[1], LANES):
                total = splat(scores, 0)
                for site in range(folded_sites):
                    total += load(folded, scratch.sites[site, item] * folds + program.sites[site].fold, column)
                store(scores, first + item, column, total)
        add_stages(program, lexicon, table, scratch, stages, count, scores, first)


@inline
def _fold_new_entries(
    program: Program, lexicon: Entries, table: Table, scratch: Scratch, folded: Floats, folds: int
) -> None:
    sizes = lexicon.sizes[0]
    for first in range(sizes.folded, sizes.entries, BLOCK):
        count = min(BLOCK, sizes.entries - first)
        for site in range(len(program.sites)):
            if program.sites[site].fold != NONE:
                for item in range(count):
                    belongs = lexicon.sources[first + item, 0] == program.sites[site].column
                    scratch.sites[site, item] = first + item if belongs else NOTHING
        for template in range(len(program.templates)):
            if program.templates[template].stage == FOLDED:
                fold = program.sites[program.slots[program.templates[template].first_slot].site].fold
                size = run_template(program, lexicon, scratch, template, count)
                add_features(table, scratch, size, folded, first * folds + fold, folds)
    sizes.folded = sizes.entries


@kernel
def score_adaptive(
    program: Program,
    lexicon: Entries,
    table: Table,
    layout: Layout,
    scratch: Scratch,
    start: int,
    end: int,
    scores: Floats,
) -> None:
    """Add, for one sentence, the features that read the outcomes of earlier sentences."""
    for first in range(start, end, BLOCK):
        count = min(BLOCK, end - first)
        fill_sites(program, layout, scratch, ADAPTIVE, first, count)
        add_stages(program, lexicon, table, scratch, ADAPTIVE, count, scores, first)
