"""Scores a pipeline on the raw text of a treebank."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tagger.corpora.tables.conllu_rows import COLUMNS
from tagger.evaluation.universal import Analysis, TreebankScores, Word, score_analysis
from tagger.tasks.tokens.annotation import Annotation
from tagger.tasks.treebank.reading import Treebank

_FIELDS = 1, COLUMNS["UPOS"], COLUMNS["FEATS"], COLUMNS["LEMMA"]


def score_treebank(gold: Treebank, annotate: Callable[[str], Annotation]) -> TreebankScores:
    text, expected = text_of(gold)
    return score_analysis(expected, _analysis(annotate(text)))


def text_of(gold: Treebank) -> tuple[str, Analysis]:
    """The sentences run together, with an empty line before each paragraph, and the gold analysis of that text."""
    parts: list[str] = []
    words, sentences, size, gap = [], [], 0, ""
    for sentence in gold.sentences:
        parts += ["\n\n" if sentence.opens_paragraph and parts else gap, sentence.text]
        base, gap = size + len(parts[-2]), " " * sentence.space_after
        size = base + len(sentence.text)
        sentences.append((base, size))
        for token in sentence.tokens:
            place = base + token.bounds[0][0], base + token.bounds[-1][1], len(token.rows) > 1
            words += [Word(*place, *(row[at] for at in _FIELDS)) for row in token.rows]
    return "".join(parts), Analysis(words, sentences)


def _analysis(found: Annotation) -> Analysis:
    tokens, words = found.tokens, []
    firsts = range(len(tokens)) if found.joins is None else np.flatnonzero(~found.joins).tolist()
    for first, end in pairwise([*firsts, len(tokens)]):
        place = tokens[first].start, tokens[end - 1].end, end - first > 1
        words += [
            Word(*place, each.text, each.pos or "_", each.feats or "_", each.lemma or "_") for each in tokens[first:end]
        ]
    return Analysis(words, [(sentence.start, sentence.end) for sentence in found.sentences])
