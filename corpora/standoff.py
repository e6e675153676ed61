"""From texts with character spans to a corpus, and back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tagger.arrays import Array, Offsets, offsets_of
from tagger.corpora import faults, schemes
from tagger.corpora.checks import refuse
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus, Origins
from tagger.corpora.marks import Mark, Marked, hidden_miscount, settle_marks
from tagger.corpora.records import SURROGATE, Place
from tagger.corpora.registry import Options
from tagger.corpora.spans import Spans
from tagger.corpora.texts import Texts
from tagger.errors import TaggerError, log

GAP = "\n\n"  # Between texts that are cut in one call: no token or sentence crosses it.


def corpus_of(name: str, given: Sequence[Marked], options: Options, *, labelled: bool = True) -> Corpus:
    """Each text is a document."""
    if options.task == "pos":
        raise TaggerError(f"{name}: the file holds spans, not pos labels. Choose another --task.")
    counts = Counter[str]()
    texts = []
    for marked in given:
        with faults.skipping():
            texts.append(marked._replace(marks=settle_marks(marked, options.overlaps, counts)))
    corpus = cut(texts, counts)
    if not len(corpus):
        raise TaggerError(f"{name}: there is no annotated text here. Give data that has some.")
    if corpus.labels is not None:
        refuse(corpus, corpus.labels, SURROGATE, "JSON")
    if +counts:
        log.warning(f"{name}: {'; '.join(f'{what}: {count:,}' for what, count in (+counts).items())}")
    return corpus if labelled else replace(corpus, labels=None)


def cut(texts: Sequence[Marked], counts: Counter[str]) -> Corpus:
    """Positions here count the characters of all texts, joined."""
    joined = GAP.join(marked.text for marked in texts)
    bases = offsets_of(len(marked.text) + len(GAP) for marked in texts)
    starts, ends, breaks = tokens_and_breaks(texts, bases)
    edges = positions([[mark[:2] for mark in marked.marks] for marked in texts], bases)

    cuts = np.unique(edges[inside(edges, starts, ends)])
    counts["tokens split at the edge of a span"] += len(cuts)
    starts, ends = (np.insert(side, np.searchsorted(side, cuts), cuts) for side in (starts, ends))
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
    return Corpus(
        Column.of([joined[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]),
        schemes.encode(spans, sentence_offsets),
        sentence_offsets,
        np.unique(np.searchsorted(sentence_offsets, token_offsets)),
        origins=Origins(files.take(owners), np.array([marked.place.line for marked in texts], np.int32)[owners]),
        texts=Texts([marked.text for marked in texts], token_offsets, starts - bases[owners], ends - bases[owners]),
    )


def tokens_and_breaks(texts: Sequence[Marked], bases: Offsets) -> tuple[Offsets, Offsets, Offsets]:
    """Where tokens start and end, and where sentences start: as a text gives them, or else by rule."""
    starts, ends = positions([marked.tokens or () for marked in texts], bases).T
    firsts = [[m.tokens[first] for first in m.sentence_starts] if m.tokens else () for m in texts]
    breaks = positions(firsts, bases)[:, 0]
    if any(marked.tokens is None for marked in texts):
        from tagger.text import segment

        batch = segment(GAP.join(marked.text if marked.tokens is None else " " * len(marked.text) for marked in texts))
        starts, ends = np.append(starts, batch.words.starts), np.append(ends, batch.words.ends)
        breaks = np.append(breaks, batch.words.starts[batch.sentence_offsets[:-1]])
    return np.sort(starts, kind="stable"), np.sort(ends, kind="stable"), breaks


def positions(pairs: Sequence[Sequence[Sequence[int]]], bases: Offsets) -> Array:
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(pairs)), np.int64).reshape(-1, 2)
    return flat + np.repeat(bases[:-1], list(map(len, pairs)))[:, None]


def inside(points: Array, starts: Offsets, ends: Offsets) -> Array:
    """Which points lie strictly within one of some ordered stretches."""
    flags: Array = np.searchsorted(starts, points) > np.searchsorted(ends, points, side="right")
    return flags


def marked_texts(corpus: Corpus, format: str, *, with_tokens: bool = False) -> list[Marked]:
    """What a writer writes. Tokens are included if asked for, or if the rules would cut the texts another way."""
    if corpus.task == "pos":
        raise TaggerError(f"the {format} format holds spans, not tags. Choose jsonl, conll or conllu.")
    refuse(corpus, corpus.words, rf"\A(\s|\Z)|\s\Z|\0|{SURROGATE}", format)
    if corpus.labels is not None:
        refuse(corpus, corpus.labels, SURROGATE, format)
    texts, spans, place = corpus.texts or spaced_out(corpus), corpus.spans(), Place(format, 1)
    edges = zip(texts.starts[spans.starts].tolist(), texts.ends[spans.ends - 1].tolist(), spans, strict=True)
    marks = [Mark(start, end, span.label, place) for start, end, span in edges]
    shares = pairwise(np.searchsorted(spans.starts, texts.token_offsets).tolist())
    plain = [Marked(text, marks[first:end], place) for text, (first, end) in zip(texts.strings, shares, strict=True)]
    if not with_tokens and not any(map(hidden_miscount, plain)) and is_cut_by_rule(corpus, texts, plain):
        return plain
    tokens, firsts = np.column_stack([texts.starts, texts.ends]).tolist(), corpus.sentence_offsets
    sentences = pairwise(np.searchsorted(firsts, texts.token_offsets).tolist())
    return [
        marked._replace(tokens=tokens[first:end], sentence_starts=(firsts[slice(*own)] - first).tolist())
        for marked, (first, end), own in zip(plain, pairwise(texts.token_offsets.tolist()), sentences, strict=True)
    ]


def is_cut_by_rule(corpus: Corpus, texts: Texts, plain: Sequence[Marked]) -> bool:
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


def cutting_of(marked: Marked) -> dict[str, Any]:
    """The JSON fields that `with_cutting` reads."""
    return {} if marked.tokens is None else {"tokens": marked.tokens, "sentence_starts": marked.sentence_starts}


def with_cutting(marked: Marked, record: dict[str, Any]) -> Marked:
    """Take a record's own tokens, if it has any: objects with offsets, pairs of offsets, or strings."""
    text, place = marked.text, marked.place
    if not record.get("tokens"):
        return marked
    given = place.expect(record["tokens"], list, '"tokens"')
    pairs: Any = given
    if isinstance(given[0], dict):
        pairs = [[token.get("start"), token.get("end")] for token in place.each(given, dict, '"tokens"')]
    elif isinstance(given[0], str):
        pairs = aligned(text, place.each(given, str, '"tokens"'))
    flat = place.each([*chain.from_iterable(place.each(pairs or [], list, '"tokens"'))], int, "a token's offsets")
    fits = flat and set(map(len, pairs)) == {2} and flat == sorted(flat) and flat[0] >= 0 and flat[-1] <= len(text)
    words = [text[start:end] for start, end in pairs] if fits else []
    if not fits or (
        isinstance(given[0], dict) and [t.get("text", w) for t, w in zip(given, words, strict=True)] != words
    ):
        cause = "the text was changed" if text.isascii() else "the tool counts an emoji as two, or the text was changed"
        raise TaggerError(f'{place}: the tokens do not fit the text. Likely cause: {cause}. Correct or drop "tokens".')
    tokens = [pair for pair, word in zip(pairs, words, strict=True) if word.strip()]  # spaCy makes tokens of space.
    firsts = place.each(record.get("sentence_starts") or [], int, '"sentence_starts"')
    if not all(0 <= first < len(tokens) for first in firsts):
        raise TaggerError(f'{place}: "sentence_starts" names a token that is not there. Correct it.')
    return marked._replace(tokens=tokens, sentence_starts=firsts)


def aligned(text: str, words: Sequence[str]) -> list[list[int]] | None:
    """The offsets of words that occur in the text in this order."""
    pairs, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0:
            return None
        pairs.append([start, end := start + len(word)])
    return pairs
