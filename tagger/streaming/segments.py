"""Passages that were only cut: a sentence a line."""

from collections.abc import Sequence

import numpy as np

from tagger.arrays import Offsets
from tagger.segmenters.cascade import stretches
from tagger.streaming.passage import Layer, Passage
from tagger.streaming.weaving import gaps, weave


def write_tokens(passage: Passage, _: Sequence[Layer]) -> bytes:
    words, sentences = passage.batch.words, np.unique(passage.batch.sentence_offsets)
    return weave(words, gaps(words.size, " ", np.append(sentences[1:], _empty_lines(passage))))


def write_sentences(passage: Passage, _: Sequence[Layer]) -> bytes:
    """A line break inside a sentence becomes a space."""
    offsets = np.unique(passage.batch.sentence_offsets)
    line_ends = np.append(np.arange(1, len(offsets)), np.searchsorted(offsets, _empty_lines(passage)))
    sentences = stretches(passage.batch.words, offsets)
    return weave(sentences, gaps(sentences.size, "", line_ends), escapes={ord("\n"): " "})


def _empty_lines(passage: Passage) -> Offsets:
    """One between paragraphs, or one after each line of the input."""
    return passage.records[1 : len(passage.records) - passage.is_open] if passage.by_line else passage.breaks
