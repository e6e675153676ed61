"""Sums each token's feature weights: scores[t, y] = sum of weight[f, y] over the features f of token t."""

from tagger.kernels.decode.table import WeightTable, add_features
from tagger.kernels.decode.viterbi import Chain, viterbi
from tagger.kernels.features.program import (
    ADAPTIVE,
    BLOCK,
    DOCUMENT,
    FOLDED,
    LOCAL,
    NONE,
    NOTHING,
    OUTCOMES,
    Entries,
    Layout,
    Program,
    Scratch,
)
from tagger.kernels.features.templates import run_template
from tagger.kernels.features.token_refs import choose_linked, choose_run, fill_entries, lay_out
from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.simd import LANES, load, prefetch, splat, store
from tagger.support.arrays import Array, Floats, Ids, Offsets

_AHEAD = 12  # Tokens.


@subroutine
def add_stages(
    program: Program, lexicon: Entries, table: WeightTable, scratch: Scratch, stages: int, count: int, out: Floats
) -> None:
    """Run the templates of these stages over the items, adding to their subjects' rows of `out`.

    With few items, the features of many templates are looked up together, so that their cache misses overlap.
    """
    stride, size = len(out) // len(lexicon.sources) if stages == FOLDED else 1, 0
    for number in range(len(program.templates)):
        template = program.templates[number]
        if template.stage & stages:
            rest = Scratch(scratch.subjects, scratch.entries, scratch.items[size:], scratch.keys[size:], scratch.alive)
            found = run_template(program, lexicon, rest, number, count)
            for k in range(found):
                rest.items[k] = scratch.subjects[rest.items[k]] * stride + template.fold
            size += found
        if size >= BLOCK or number == len(program.templates) - 1:
            add_features(table, scratch.items, scratch.keys, size, out)
            size = 0


@kernel
def score_tokens(
    program: Program,
    lexicon: Entries,
    table: WeightTable,
    layout: Layout,
    scratch: Scratch,
    folded: Floats,
    sentences: Offsets,
    documents: Offsets,
    scores: Floats,
) -> None:
    """Score every feature that reads no outcome. folded[entry * folds + ref.fold] sums the entry's at that ref."""
    folds, folded_refs = len(folded) // len(lexicon.sources), 0
    for ref in range(len(program.token_refs)):  # They come first.
        folded_refs += program.token_refs[ref].fold != NONE
    _fold_new_entries(program, lexicon, table, scratch, folded)
    lay_out(program, lexicon, layout, sentences, documents)
    for first in range(0, sentences[-1], BLOCK):
        count = choose_run(scratch, first, sentences[-1])
        fill_entries(program, layout, scratch, LOCAL | FOLDED, count)
        for item in range(count):
            for column in range(0, scores.shape[1], LANES):
                total = splat(scores, 0)
                for ref in range(folded_refs if column < folded.shape[1] else 0):
                    ahead = scratch.entries[ref, min(item + _AHEAD, count - 1)]
                    prefetch(folded, ahead * folds + program.token_refs[ref].fold, column)
                    total += load(folded, scratch.entries[ref, item] * folds + program.token_refs[ref].fold, column)
                store(scores, first + item, column, total)
        add_stages(program, lexicon, table, scratch, LOCAL, count, scores)
        if len(documents) < len(sentences):
            add_linked(program, lexicon, table, layout, scratch, DOCUMENT, first, first + count, scores)


@inline
def _fold_new_entries(program: Program, lexicon: Entries, table: WeightTable, scratch: Scratch, folded: Floats) -> None:
    sizes = lexicon.sizes[0]
    for first in range(sizes.folded, sizes.entries, BLOCK):
        count = choose_run(scratch, first, sizes.entries)
        for ref in range(len(program.token_refs)):
            if program.token_refs[ref].fold != NONE:
                for item in range(count):
                    belongs = lexicon.sources[first + item, 0] == program.token_refs[ref].column
                    scratch.entries[ref, item] = first + item if belongs else NOTHING
        add_stages(program, lexicon, table, scratch, FOLDED, count, folded)
    sizes.folded = sizes.entries


@inline
def add_linked(
    program: Program,
    lexicon: Entries,
    table: WeightTable,
    layout: Layout,
    scratch: Scratch,
    stage: int,
    start: int,
    end: int,
    scores: Floats,
) -> None:
    """Add, for tokens start to end, the features of a stage whose templates follow links. Few tokens have any."""
    for first in range(start, end, BLOCK):
        count = choose_linked(program, layout, scratch, stage, first, min(BLOCK, end - first))
        if count:
            fill_entries(program, layout, scratch, stage, count)
            add_stages(program, lexicon, table, scratch, stage, count, scores)


@kernel
def decode_adaptive_chain(
    program: Program,
    lexicon: Entries,
    table: WeightTable,
    layout: Layout,
    scratch: Scratch,
    chain: Chain,
    label_entries: Array,
    scores: Floats,
    sentences: Offsets,
    labels: Ids,
) -> None:
    """`decode_chain` for features that read the outcomes of earlier sentences."""
    for s in range(len(sentences) - 1):
        start, end = sentences[s], sentences[s + 1]
        if start < end:
            add_linked(program, lexicon, table, layout, scratch, ADAPTIVE, start, end, scores)
            viterbi(chain, scores[start:end], labels[start:end])
        for token in range(start, end):
            layout.entries[OUTCOMES, token] = label_entries[labels[token]]
