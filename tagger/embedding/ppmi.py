"""Word vectors from counts: positive pointwise mutual information with nearby words, reduced by SVD."""

import numpy as np
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from tagger.corpora.column import Column
from tagger.embedding.tally import REACH, Tally
from tagger.support.arrays import Array, Floats, Ids

OFFSETS = [offset for offset in range(-REACH, REACH + 1) if offset]
CONTEXT_WORDS = 10_000  # As a context, a rarer word counts only by its look.
MOST_CELLS = 20_000_000  # Pairs of a word and a context. Beyond this, the rarest are forgotten.
_SMOOTHING = 0.75  # The power of a context's count. It keeps rare contexts from seeming the most telling.
_POWER_ITERATIONS = 2


def ppmi_vectors(tally: Tally, dimensions: int, seed: int = 0) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    matrix = ppmi(cooccurrences(tally, contexts_of(tally)))
    with threadpool_limits(1):  # Sums, and so vectors, would depend on the number of threads.
        left, values, _ = randomized_svd(matrix, dimensions, n_iter=_POWER_ITERATIONS, random_state=seed)
    vectors: Floats = np.ascontiguousarray(left * np.sqrt(values), np.float32)
    return vectors


def contexts_of(tally: Tally) -> Ids:
    """What each word is to its neighbours, and lastly what EDGE and RARE are. Case plays no part."""
    lowered = Column.of([word.lower() for word in tally.words])
    ranks = np.argsort(np.argsort(-np.bincount(lowered.ids, tally.counts), kind="stable"))
    is_common = (ranks < CONTEXT_WORDS)[lowered.ids].tolist()
    names = [
        word.lower() if common else f"\t{_look(word)}" for word, common in zip(tally.words, is_common, strict=True)
    ]
    return Column.of([*names, "\n", ""]).ids


def _look(word: str) -> str:
    return "CAPITALS" if word.isupper() else "Capital" if word[0].isupper() else "0" if "0" in word else word[-2:]


def cooccurrences(tally: Tally, contexts: Ids) -> csr_array:
    """How often each word has each context, in one block of columns for each offset."""
    shape = len(tally.words), int(contexts.max()) + 1
    total = csr_array((shape[0], len(OFFSETS) * shape[1]), dtype=np.float32)
    for tokens in tally.blocks():
        places, seen = np.flatnonzero(tokens >= 0), contexts[tokens]
        row_starts = tokens[places].astype(np.int64) * shape[1]
        total += hstack([_counted(row_starts + seen[places + offset], shape) for offset in OFFSETS], "csr")
        if total.nnz > MOST_CELLS:
            total.data[total.data <= np.median(total.data)] = 0
            total.eliminate_zeros()
    return total


def _counted(cells: Array, shape: tuple[int, int]) -> csr_array:
    distinct, counts = np.unique(cells, return_counts=True)
    offsets = np.searchsorted(distinct, np.arange(shape[0] + 1) * shape[1]).astype(np.int32)
    return csr_array((counts.astype(np.float32), (distinct % shape[1]).astype(np.int32), offsets), shape)


def ppmi(counts: csr_array) -> csr_array:
    """max(0, log P(context | word) / P(context)), in place."""
    of_word, of_context = counts.sum(axis=1), counts.sum(axis=0) ** _SMOOTHING
    counts.data *= of_context.sum() / of_context[counts.indices] / np.repeat(of_word, np.diff(counts.indptr))
    counts.data = np.log(np.maximum(counts.data, 1))
    counts.eliminate_zeros()
    return counts
