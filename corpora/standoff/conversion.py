"""From texts with character spans to a corpus, and back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from tagger.corpora import faults, schemes
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus, Origins
from tagger.corpora.records.objects import SURROGATE, Place
from tagger.corpora.registry import Options
from tagger.corpora.spans import Spans
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan, hidden_miscount, settle_marks
from tagger.corpora.tasks import UNKNOWN
from tagger.corpora.texts import Texts
from tagger.corpora.writers.refusals import refuse
from tagger.support.arrays import Array, Offsets, offsets_of
from tagger.support.errors import TaggerError, log
from tagger.text.cutter import GAP


def corpus_of_texts(
    name: str, given: Sequence[AnnotatedText], options: Options, *, labelled: bool = True, notes_cuts: bool = True
) -> Corpus:
    """Each text is a document."""
    if options.task == "pos":
        raise TaggerError(f"{name}: the file holds spans, not pos labels. Choose another --task.")
    counts = Counter[str]()
    texts = []
    for marked in given:
        with faults.skipping():
            marks = settle_marks(marked, options.overlaps, counts)
            texts.append(marked if marks == marked.marks else marked._replace(marks=marks))
    corpus = cut(texts, counts if notes_cuts else Counter())
    if not len(corpus):
        raise TaggerError(f"{name}: there is no annotated text here. Give data that has some.")
    if corpus.labels is not None:
        refuse(corpus, corpus.labels, SURROGATE, "JSON")
    if +counts:
        log.warning(f"{name}: {'; '.join(f'{what}: {count:,}' for what, count in (+counts).items())}")
    return corpus if labelled else replace(corpus, labels=None)


def cut(texts: Sequence[AnnotatedText], counts: Counter[str]) -> Corpus:
    """Positions here count the characters of all texts, joined."""
    joined = GAP.join(marked.text for marked in texts)
    bases = offsets_of(len(marked.text) + len(GAP) for marked in texts)
    starts, ends, breaks = tokens_and_breaks(texts, bases)
    edges = positions([[edge for mark in marked.marks for edge in mark[:2]] for marked in texts], bases).reshape(-1, 2)

    cuts = np.unique(edges[inside(edges, starts, ends)])
    counts["tokens split at the edge of a span"] += len(cuts)
    starts, ends = (np.insert(side, np.searchsorted(side, cuts), cuts) for side in (starts, ends))
    words = Column.of([joined[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
    is_word = words.where(str.strip)  # spaCy makes tokens of space.
    if not is_word.all():
        words, starts, ends = words.take(np.flatnonzero(is_word)), starts[is_word], ends[is_word]

    marks = [mark for marked in texts for mark in marked.marks]
    types = Column.of([mark.label for mark in marks])
    spans = Spans(
        np.searchsorted(starts, edges[:, 0]), np.searchsorted(starts, edges[:, 1]), types.ids, types.vocabulary
    )
    for empty in np.flatnonzero(spans.starts == spans.ends):
        raise TaggerError(f"{marks[empty].place}: the {marks[empty].label} span holds no token. Remove it.")

    token_offsets, firsts = np.searchsorted(starts, bases), np.searchsorted(starts, breaks)
    sentence_offsets = np.union1d(token_offsets, firsts[~inside(firsts, spans.starts, spans.ends)])
    owners = np.repeat(np.arange(len(texts)), np.diff(token_offsets))
    files = Column.of([marked.place.file for marked in texts])
    labels = schemes.encode(spans, sentence_offsets)
    if any(marked.unknown for marked in texts):
        opens, closes = positions([list(chain(*marked.unknown)) for marked in texts], bases).reshape(-1, 2).T
        is_open = np.sort(opens).searchsorted(starts, "right") > np.sort(closes).searchsorted(starts, "right")
        ids = np.where(is_open & labels.where("O".__eq__), len(labels.vocabulary), labels.ids)
        labels = Column.compact([*labels.vocabulary, UNKNOWN], ids)
    return Corpus(
        words,
        labels,
        sentence_offsets,
        np.unique(np.searchsorted(sentence_offsets, token_offsets)),
        origins=Origins(files.take(owners), np.array([marked.place.line for marked in texts], np.int32)[owners]),
        texts=Texts([marked.text for marked in texts], token_offsets, starts - bases[owners], ends - bases[owners]),
    )


def tokens_and_breaks(texts: Sequence[AnnotatedText], bases: Offsets) -> tuple[Offsets, Offsets, Offsets]:
    """Where tokens start and end, and where sentences start: as a text gives them, or else by rule."""
    starts, ends = positions([marked.token_edges or () for marked in texts], bases).reshape(-1, 2).T
    token_offsets = offsets_of(len(marked.token_edges or ()) // 2 for marked in texts)
    breaks = starts[positions([marked.sentence_starts for marked in texts], token_offsets)]
    if any(marked.token_edges is None for marked in texts):
        from tagger.text import segment

        uncut = (marked.text if marked.token_edges is None else " " * len(marked.text) for marked in texts)
        batch = segment(GAP.join(uncut))
        starts, ends = np.append(starts, batch.words.starts), np.append(ends, batch.words.ends)
        breaks = np.append(breaks, batch.words.starts[batch.sentence_offsets[:-1]])
    return np.sort(starts, kind="stable"), np.sort(ends, kind="stable"), breaks


def positions(within: Sequence[Sequence[int]], bases: Offsets) -> Array:
    """Positions within each text, as positions in all of them."""
    flat = np.fromiter(chain.from_iterable(within), np.int64)
    return flat + np.repeat(bases[:-1], list(map(len, within)))


def inside(points: Array, starts: Offsets, ends: Offsets) -> Array:
    """Which points lie strictly within one of some ordered stretches."""
    flags: Array = np.searchsorted(starts, points) > np.searchsorted(ends, points, side="right")
    return flags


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


def spaced_out(corpus: Corpus) -> Texts:
    """A text for each document, with a line for each sentence and a space between tokens."""
    lines = list(map(" ".join, corpus.by_sentence(corpus.words)))
    strings = ["\n".join(lines[first:end]) for first, end in pairwise(corpus.document_offsets.tolist())]
    lengths = np.array(list(map(len, corpus.words.vocabulary)), np.int64)[corpus.words.ids]
    token_offsets, starts = corpus.sentence_offsets[corpus.document_offsets], offsets_of(lengths + 1)
    starts = starts[:-1] - np.repeat(starts[token_offsets[:-1]], np.diff(token_offsets))
    return Texts(strings, token_offsets, starts, starts + lengths)
