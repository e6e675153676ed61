"""From raw text to a batch by trained models. The rules find the documents, and whatever has no model."""

from collections.abc import Mapping

import numpy as np

from tagger.arrays import Offsets
from tagger.batch import Batch
from tagger.corpora.column import ranges
from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.segmenters.segmenter import Segmenter
from tagger.segmenters.segments import Segments
from tagger.strings import Strings
from tagger.text import LONGEST_SENTENCE


def recut(ruled: Batch, segmenters: Mapping[str, Segmenter], threads: int | None = None) -> Batch:
    """The text that the rules cut into `ruled`, as cut by these models, by task."""
    if not segmenters or not ruled.words.size:
        return ruled
    words, documents = ruled.words, ruled.sentence_offsets[ruled.document_offsets]
    document_starts = np.append(words.starts, len(words.chars))[documents]
    if SENTENCES in segmenters:
        sentences = segmenters[SENTENCES].split_many(stretches(words, np.unique(documents)), threads=threads).parts
    else:
        sentences = stretches(words, ruled.sentence_offsets)
    if TOKENIZE in segmenters:
        words = segmenters[TOKENIZE].split_many(sentences, threads=threads).parts
    else:
        cuts = sentences.starts
        is_inner = np.searchsorted(words.starts, cuts) > np.searchsorted(words.ends, cuts, side="right")
        words = Segments(sentences, words, documents).cut_at(cuts[is_inner]).parts
    offsets = _capped(np.union1d(np.searchsorted(words.starts, sentences.starts), [0, words.size]))
    return Batch(words, offsets, np.searchsorted(offsets, np.searchsorted(words.starts, document_starts)), {})


def stretches(words: Strings, offsets: Offsets) -> Strings:
    """The text of each run of words. No run may be empty."""
    return Strings(words.chars, words.starts[offsets[:-1]], words.ends[offsets[1:] - 1])


def _capped(offsets: Offsets) -> Offsets:
    counts = -(-np.diff(offsets) // LONGEST_SENTENCE)
    starts = np.repeat(offsets[:-1], counts) + LONGEST_SENTENCE * ranges(np.zeros_like(counts), counts)
    return np.append(starts, offsets[-1])
