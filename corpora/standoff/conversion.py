"""From texts with character spans to a corpus, and back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tagger.corpora.corpus import Corpus, spaced_out
from tagger.corpora.faults import refuse
from tagger.corpora.records.objects import SURROGATE, Place
from tagger.corpora.registry import Options
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan, hidden_miscount
from tagger.corpora.standoff.tokenizing import check_and_tokenize, tokenize
from tagger.corpora.texts import Texts
from tagger.support.errors import TaggerError


def corpus_of_texts(name: str, given: Sequence[AnnotatedText], options: Options, *, labelled: bool = True) -> Corpus:
    """Make a corpus of a file's annotated texts, with each text as a document."""
    if options.task == "pos":
        raise TaggerError(f"{name}: the file holds spans, not pos labels. Choose another --task.")
    corpus = Corpus(**check_and_tokenize(name, given, options.overlaps)._asdict())
    return corpus if labelled else replace(corpus, labels=None)


def cut(texts: Sequence[AnnotatedText], counts: Counter[str]) -> Corpus:
    """Make a corpus of texts whose spans are known to be sound. `counts` gains the tokens that spans split."""
    return Corpus(**tokenize(texts, counts)._asdict())


def marked_texts(corpus: Corpus, format: str, *, with_tokens: bool = False) -> list[AnnotatedText]:
    """What a writer writes. Tokens are included if asked for, or if the rules would cut the texts another way."""
    if corpus.task == "pos":
        raise TaggerError(f"the {format} format holds spans, not tags. Choose jsonl, conll or conllu.")
    refuse(corpus, corpus.words, rf"\A(\s|\Z)|\s\Z|\0|{SURROGATE}", format)
    if corpus.labels is not None:
        refuse(corpus, corpus.labels, SURROGATE, format)
    texts, spans, place = corpus.texts or spaced_out(corpus), corpus.spans(), Place(format, 1)
    starts, ends = texts.starts[spans.starts].tolist(), texts.ends[spans.ends - 1].tolist()
    marks = [CharSpan(start, end, span.label, place) for start, end, span in zip(starts, ends, spans, strict=True)]
    shares = pairwise(np.searchsorted(spans.starts, texts.token_offsets).tolist())
    plain = [
        AnnotatedText(text, marks[first:end], place) for text, (first, end) in zip(texts.strings, shares, strict=True)
    ]
    if not with_tokens and is_cut_by_rule(corpus, texts, plain):
        return plain
    edges, firsts = np.column_stack([texts.starts, texts.ends]), corpus.sentence_offsets
    tokenized = []
    for marked, (first, end) in zip(plain, pairwise(texts.token_offsets.tolist()), strict=True):
        sentence_starts = firsts[firsts.searchsorted(first) : firsts.searchsorted(end)] - first
        token_edges = edges[first:end].ravel()
        tokenized.append(marked._replace(token_edges=token_edges.tolist(), sentence_starts=sentence_starts.tolist()))
    return tokenized


def is_cut_by_rule(corpus: Corpus, texts: Texts, plain: Sequence[AnnotatedText]) -> bool:
    """Whether the texts would read back as this corpus without its tokens."""
    if any(hidden_miscount(marked.text, marked.marks) for marked in plain):
        return False
    try:
        again = cut(plain, Counter())
    except TaggerError:  # A span of characters that the rules pass over.
        return False
    return (
        again.texts is not None
        and all(map(np.array_equal, again.texts[1:], texts[1:]))
        and np.array_equal(again.sentence_offsets, corpus.sentence_offsets)
    )
