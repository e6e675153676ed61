"""Puts sentences that were labelled alone back into their documents, so that document features can be learned."""

from dataclasses import replace

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.tasks import UNKNOWN
from tagger.engine.linear import CONTEXT_TOKENS
from tagger.support.arrays import Offsets, offsets_of
from tagger.support.errors import TaggerError, log
from tagger.tasks.tokens.inputs import Data, as_corpus
from tagger.text import Conventions, Cutter
from tagger.workflows.labelling.pool import Unlabelled, as_pool, run_keys


def in_context(data: Data, pool: Unlabelled) -> Corpus:
    """Put sentences that were labelled alone back into their documents, so that document features can be learned.

    Each goes into the first document that holds it. The rest of that document has unknown labels: it teaches
    nothing, and is only context.

    Args:
        data: Labelled sentences, in any form that `train` takes. Those in a longer document stay as they are.
        pool: The text that they came from. A `Corpus`, one or more files, or a `Pool`, which also says how to read
            them.

    Returns:
        A `Corpus` to train on. A sentence that the pool lacks stays in it alone.
    """
    corpus = as_corpus(data, None, {})
    if corpus.labels is None:
        raise TaggerError(
            f"{corpus.place(0)}: the data has no labels. If it has a label column, name it with --columns."
        )
    alone = corpus.document_offsets[:-1][np.diff(corpus.document_offsets) == 1]
    wanted, firsts = np.unique(run_keys(batch_of(corpus), corpus.sentence_offsets)[alone], return_index=True)
    numbers, is_placed = alone[firsts], np.zeros(len(corpus), bool)
    conventions = Conventions.of(corpus.words.vocabulary, np.bincount(corpus.words.ids))
    documents, inputs = [], list(corpus.columns) or ["pos"] * (corpus.task == "chunk")
    for whole in as_pool(pool).blocks(Cutter(conventions), corpus.task, inputs):
        block = whole._replace(batch=whole.batch.with_context_cut(CONTEXT_TOKENS))  # A model looks no further.
        sentence_keys = run_keys(block.batch, block.batch.sentence_offsets)
        _, mine, theirs = np.intersect1d(wanted, sentence_keys, return_indices=True)
        is_new = ~is_placed[numbers[mine]]
        if is_new.any():
            is_placed[numbers[mine]] = True
            documents.append(_merged(corpus.select(numbers[mine][is_new]), block.corpus(), theirs[is_new]))
    if missed := len(alone) - np.count_nonzero(is_placed):
        log.warning(f"Sentences that stay without a document, being repeats or not in the pool: {missed:,}")
    result = Corpus.concatenate(documents if is_placed.all() else [corpus.select(~is_placed), *documents])
    if lost := [name for name in corpus.columns if name not in result.columns]:
        log.warning(f"The pool has no input column {lost[0]!r}, so the result has none.")
    return result


def _merged(labelled: Corpus, text: Corpus, places: Offsets) -> Corpus:
    """The documents of `text` that have a sentence at one of the `places`, with the labelled ones put there."""
    if np.array_equal((same := text.select(places)).sentence_offsets, labelled.sentence_offsets):
        labelled = replace(labelled, columns={**same.columns, **labelled.columns})  # Annotation tools drop them.
    unknown = text.with_labels(Column([UNKNOWN], np.zeros(len(text.words), np.int32)), labelled.task)
    sources, sizes = np.arange(len(text)) + len(labelled), np.diff(text.document_offsets)
    sources[places] = np.arange(len(labelled))
    is_needed = np.logical_or.reduceat(sources < len(labelled), text.document_offsets[:-1])
    merged = (labelled + unknown).select(sources[np.repeat(is_needed, sizes)])
    return replace(merged, document_offsets=offsets_of(sizes[is_needed]))
