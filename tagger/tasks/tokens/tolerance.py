"""Decides from the training data how a model will meet text without case, and punctuation that is new to it."""

from collections import Counter

import numpy as np

from tagger.engine.labels import TAGS
from tagger.engine.tolerance import MARKS, Tolerance
from tagger.features import Shape
from tagger.features.registry import generators_in
from tagger.kernels.decode.viterbi import END, START
from tagger.tasks.tokens.examples import Examples

_CASED = 2 / 3  # The share of tokens in sentences of mixed case. With less, the model learns enough from the others.
_PUNCTUATED = 0.1  # The share of sentences that end in a mark. With more, a new mark is best read like any new token.
_RARE, _RARE_AT_EDGES = 0.01, 0.001  # Marks per sentence. A hidden one can never open or close a span.


def tolerance_for(examples: Examples, may_learn_uncased: bool) -> Tolerance:
    """Decide how a chain model meets typed text. With a feature set that lacks `Shape`, text is taken as it is."""
    if not any(isinstance(each, Shape) for each in generators_in(examples.features)):
        return Tolerance()
    hidden, trimmed = _rare_marks(examples)
    if start := examples.start and examples.start.linear.tolerance:
        hidden, trimmed = hidden & set(start.hidden), trimmed & set(start.trimmed)
    uncased = may_learn_uncased and (start.uncased if start else _is_cased(examples))
    return Tolerance(uncased, "".join(sorted(hidden)), "".join(sorted(trimmed)))


def _is_cased(examples: Examples) -> bool:
    words, offsets = examples.corpus.words, examples.corpus.sentence_offsets
    has_upper, has_lower = (
        np.diff(np.append(0, np.cumsum(words.where(lambda word: word != change(word))))[offsets]) > 0  # noqa: B023
        for change in (str.lower, str.upper)
    )
    return bool(np.diff(offsets)[has_upper & has_lower].sum() >= _CASED * len(words))


def _rare_marks(examples: Examples) -> tuple[set[str], set[str]]:
    """Find the marks that are rare as tokens, and those that are also rare at the edge of a word."""
    corpus, labels = examples.corpus, examples.labels
    words, sentences = corpus.words, len(corpus)
    if labels.scheme not in (TAGS, "bioes"):  # Only where spans mark their ends can one pass over a token.
        return set(), set()
    if np.mean(words.where(lambda word: word.rstrip(MARKS) != word)[corpus.sentence_offsets[1:] - 1]) >= _PUNCTUATED:
        return set(), set()
    is_edge = (labels.legal[START] | labels.legal[END]) & (np.arange(len(labels)) != labels.outside)
    at_edges = np.isin(examples.outcomes, np.flatnonzero(is_edge))
    counts = np.bincount(words.ids, np.where(at_edges, _RARE / _RARE_AT_EDGES, 1), len(words.vocabulary))
    alone, attached = Counter[str](), Counter[str]()
    for word, count, plain in zip(words.vocabulary, counts, np.bincount(words.ids), strict=False):
        if (core := word.strip(MARKS)) != word:
            attached.update(dict.fromkeys(word.replace(core, "", 1), plain) if core else {})
            alone.update({} if core else dict.fromkeys(word, count))
    hidden = {mark for mark in MARKS if alone[mark] < _RARE * sentences}
    return hidden, {mark for mark in hidden if attached[mark] < _RARE * sentences}
