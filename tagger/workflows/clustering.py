"""From unlabelled text to word vectors, and from vectors to clusters."""

from collections.abc import Callable, Iterable
from functools import partial
from tempfile import TemporaryFile

import numpy as np

from tagger.embedding.clusters import Clusters
from tagger.embedding.ppmi import ppmi_vectors
from tagger.embedding.tally import Numbered, Tally
from tagger.embedding.vectors import Vectors
from tagger.embedding.word2vec import word2vec
from tagger.embedding.word_grouping import bit_paths, k_means
from tagger.support.arrays import Floats
from tagger.support.errors import TaggerError, check_number, log
from tagger.support.threads import MOST_THREADS
from tagger.text import Cutter
from tagger.workflows.labelling.pool import Unlabelled, as_pool

METHODS = ("ppmi", "skip-gram", "cbow")
LINKAGES = ("single", "complete", "average", "ward")
SIZES = (50, 200, 800)
LEAVES = 800
MOST_CLUSTERS, MOST_SIZES = 5000, 6  # So that a model can hold the result.
_HIGHEST_SEED = 2**32 - 1


def learn_vectors(
    text: Unlabelled,
    *,
    method: str = "ppmi",
    dimensions: int = 50,
    min_count: int = 3,
    max_words: int = 200_000,
    seed: int = 0,
    threads: int | None = None,
) -> Vectors:
    """Learn word vectors from unlabelled text. Words keep their case, and digits become 0.

    Args:
        text: A `Corpus`, one or more files, or a `Pool`, which also says how to read them.
        method: "ppmi", the default, factorises counts of neighbouring words. "skip-gram" and "cbow" need gensim.
        dimensions: The length of a vector, from 2 to 1000. By default 50.
        min_count: Words seen fewer times get no vector. By default 3.
        max_words: At most this many words, the most frequent, get one. By default 200,000.
        seed: Seeds the random choices. By default 0.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        The `Vectors`, for `cluster` or `train(vectors=...)`.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> tagger.learn_vectors(data, dimensions=10).matrix.shape[1]
        10
    """
    if method not in METHODS:
        raise TaggerError(f"unknown method {method!r}. Choose from {', '.join(METHODS)}.")
    check_number("dimensions", dimensions, 2, 1000, required=True)
    check_number("min_count", min_count, 1, 10**9, required=True)
    check_number("max_words", max_words, 2, 1_000_000, required=True)
    check_run(seed, threads)
    learn: Callable[[Tally, int], Floats]
    learn = partial(ppmi_vectors, seed=seed) if method == "ppmi" else word2vec(method == "skip-gram", seed)
    with TemporaryFile() as scratch:
        blocks = as_pool(text).map(lambda block: Numbered.of(block.batch), Cutter(), threads=threads)
        tally = Tally(blocks, scratch, min_count, max_words)
        if len(tally.words) < 2:
            raise TaggerError(
                f"among the text's {tally.tokens:,} tokens, fewer than two words occur {min_count} times or more. "
                "Give more text: a million tokens is a good start."
            )
        log.info(f"Learning vectors for {len(tally.words):,} words from {tally.tokens:,} tokens.")
        rows = np.arange(len(tally.words), dtype=np.int32)
        return Vectors(tally.words, rows, learn(tally, dimensions), tally.counts)


def cluster(
    source: Unlabelled | Vectors,
    *,
    sizes: int | Iterable[int] | None = None,
    linkage: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Clusters:
    """Group similar words by k-means over their vectors: as spelled, and then without case.

    Args:
        source: `Vectors`, or unlabelled text to learn them from, as for `learn_vectors`.
        sizes: The number of clusters at each level. By default 50, 200 and 800; with a linkage, just 800.
        linkage: "single", "complete", "average" or "ward" joins the clusters of one size into a tree, and gives each
            word its bit path. By default there is no tree.
        seed: Seeds the random choices. By default 0.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        The `Clusters`, for `train(clusters=...)`.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> "the" in tagger.cluster(data, sizes=5).words
        True
    """
    chosen = checked_sizes(sizes, linkage)
    check_run(seed, threads)
    vectors = source if isinstance(source, Vectors) else learn_vectors(source, seed=seed, threads=threads)
    if linkage is None:
        return k_means(vectors, chosen, seed, threads)
    return bit_paths(vectors, chosen[0], linkage, seed, threads)


def checked_sizes(sizes: int | Iterable[int] | None, linkage: str | None) -> list[int]:
    check_linkage(linkage)
    if sizes is None:
        return [LEAVES] if linkage else list(SIZES)
    chosen = list(dict.fromkeys(sizes)) if isinstance(sizes, Iterable) else [sizes]
    for size in chosen:
        check_number("a size", size, 2, MOST_CLUSTERS, required=True)
    if linkage and len(chosen) != 1:
        raise TaggerError("a linkage makes one tree. Give one size, the number of its leaves.")
    check_number("the number of sizes", len(chosen), 1, MOST_SIZES)
    return chosen


def check_linkage(linkage: str | None) -> None:
    if linkage not in (None, *LINKAGES):
        raise TaggerError(f"unknown linkage {linkage!r}. Choose from {', '.join(LINKAGES)}.")


def check_run(seed: int, threads: int | None) -> None:
    check_number("seed", seed, 0, _HIGHEST_SEED, required=True)
    check_number("threads", threads, 1, MOST_THREADS)
