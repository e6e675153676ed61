"""Cuts texts with character spans into labelled tokens."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.corpora import faults, nesting
from tagger.corpora.column import Column
from tagger.corpora.faults import refuse
from tagger.corpora.records.objects import SURROGATE
from tagger.corpora.spans import Spans
from tagger.corpora.standoff.marks import AnnotatedText, settle_marks
from tagger.corpora.tables.grid import Slices
from tagger.corpora.tasks import UNKNOWN
from tagger.corpora.texts import Origins, Texts
from tagger.support.arrays import Array, Offsets, inside, offsets_of
from tagger.support.errors import TaggerError, log
from tagger.text.cutter import GAP


class TokenizedTexts(NamedTuple):
    """The fields of a `Corpus` in which each text is a document."""

    words: Column
    labels: Column
    sentence_offsets: Offsets
    document_offsets: Offsets
    origins: Origins
    texts: Texts
    inner: Sequence[Column]


def check_and_tokenize(
    name: str, given: Sequence[AnnotatedText], overlaps: str | None = None, *, notes_cuts: bool = True
) -> TokenizedTexts:
    """Check and trim a user's spans, cut the texts, and log what had to be changed."""
    counts = Counter[str]()
    texts = []
    for marked in given:
        with faults.skipping():
            marks = settle_marks(marked, overlaps, counts)
            texts.append(marked if marks == marked.marks else marked._replace(marks=marks))
    tokens = tokenize(texts, counts if notes_cuts else Counter())
    if not len(tokens.words):
        raise TaggerError(f"{name}: there is no annotated text here. Give data that has some.")
    for labels in (tokens.labels, *tokens.inner):
        refuse(tokens.origins, labels, SURROGATE, "JSON")
    if +counts:
        log.warning(f"{name}: {'; '.join(f'{what}: {count:,}' for what, count in (+counts).items())}")
    return tokens


def tokenize(texts: Sequence[AnnotatedText], counts: Counter[str]) -> TokenizedTexts:
    """Cut texts into labelled tokens, splitting a token where a span ends inside it."""
    joined = GAP.join(marked.text for marked in texts)
    bases = offsets_of(len(marked.text) + len(GAP) for marked in texts)
    starts, ends, breaks = tokens_and_breaks(texts, bases)
    edges = positions([[edge for mark in marked.marks for edge in mark[:2]] for marked in texts], bases).reshape(-1, 2)

    cuts = np.unique(edges[inside(edges, starts, ends)])
    counts["tokens split at the edge of a span"] += len(cuts)
    starts, ends = (np.insert(side, np.searchsorted(side, cuts), cuts) for side in (starts, ends))
    words = Slices(joined, starts, ends).column(np.arange(len(starts)))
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
    outer = spans.outermost()
    sentence_offsets = np.union1d(token_offsets, firsts[~inside(firsts, outer.starts, outer.ends)])
    owners = np.repeat(np.arange(len(texts)), np.diff(token_offsets))
    files = Column.of([marked.place.file for marked in texts])
    labels, *inner = nesting.layers_of(spans, sentence_offsets)
    if any(marked.unknown for marked in texts):
        opens, closes = positions([list(chain(*marked.unknown)) for marked in texts], bases).reshape(-1, 2).T
        is_open = np.sort(opens).searchsorted(starts, "right") > np.sort(closes).searchsorted(starts, "right")
        ids = np.where(is_open & labels.where("O".__eq__), len(labels.vocabulary), labels.ids)
        labels = Column.compact([*labels.vocabulary, UNKNOWN], ids)
    return TokenizedTexts(
        words,
        labels,
        sentence_offsets,
        np.unique(np.searchsorted(sentence_offsets, token_offsets)),
        origins=Origins(files.take(owners), np.array([marked.place.line for marked in texts], np.int32)[owners]),
        texts=Texts([marked.text for marked in texts], token_offsets, starts - bases[owners], ends - bases[owners]),
        inner=inner,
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
