"""A corpus of raw texts in a model's own tokens, and two tokenisations of the same texts made comparable.

Positions here count the characters of all the texts, joined as `Cutter.cut_many` joins them.
"""

from dataclasses import replace

import numpy as np

from tagger.corpora import Column, Corpus, Spans, nesting
from tagger.corpora.tasks import UNKNOWN
from tagger.corpora.texts import Origins, Texts
from tagger.support.arrays import Flags, Offsets, inside, offsets_of
from tagger.text.batch import Batch
from tagger.text.cutter import GAP, Cutter


def has_raw_text(corpus: Corpus) -> bool:
    """Whether the corpus can be cut anew: it has its texts, and nothing that belongs to single tokens."""
    is_partial = corpus.labels is not None and UNKNOWN in corpus.labels.vocabulary
    return corpus.texts is not None and len(corpus) > 0 and not (corpus.task == "pos" or corpus.columns or is_partial)


def token_places(corpus: Corpus) -> tuple[Offsets, Offsets]:
    """Where each token starts and ends."""
    texts = _texts(corpus)
    bases = _bases(texts)[texts.owners]
    return texts.starts + bases, texts.ends + bases


def span_places(corpus: Corpus) -> Spans:
    """The labelled spans, with positions that count characters."""
    spans, (starts, ends) = corpus.spans(), token_places(corpus)
    return replace(spans, starts=starts[spans.starts], ends=ends[spans.ends - 1])


def recut(corpus: Corpus, cutter: Cutter, threads: int | None = None) -> Corpus:
    """The texts as the cutter cuts them, without labels."""
    batch = cutter.cut_many(_texts(corpus).strings, threads=threads).batch
    return _with_tokens(corpus, batch.words.starts, batch.words.ends, batch.sentence_offsets, batch.document_offsets)


def as_served(corpus: Corpus, batch: Batch, spans: Spans) -> Corpus:
    """The texts in the tokens of a batch that was cut from them, labelled with spans of those tokens."""
    cut = _with_tokens(corpus, batch.words.starts, batch.words.ends, batch.sentence_offsets, batch.document_offsets)
    return _labelled(_unbroken(cut, spans), spans, corpus)


def with_spans(cut: Corpus, gold: Corpus) -> Corpus:
    """`cut`, labelled for a learner. A span takes each token that it touches, unless an earlier span has it."""
    spans, (starts, ends) = span_places(gold), token_places(cut)
    firsts, lasts = np.searchsorted(ends, spans.starts, side="right"), np.searchsorted(starts, spans.ends)
    ended = np.searchsorted(np.sort(spans.ends), spans.starts, side="right")  # How many spans end before each.
    firsts = np.maximum(firsts, np.append(0, np.sort(lasts))[ended])
    spans = replace(spans, starts=firsts, ends=lasts).take(firsts < lasts)
    return _labelled(_unbroken(cut, spans), spans, gold)


def unreachable(cut: Corpus, gold: Corpus) -> Flags:
    """For each gold span, whether an edge of it is no edge of a token of `cut`."""
    spans, (starts, ends) = span_places(gold), token_places(cut)
    return ~(np.isin(spans.starts, starts) & np.isin(spans.ends, ends))


def on_common_tokens(gold: Corpus, predicted: Corpus) -> tuple[Corpus, Corpus]:
    """Both, cut wherever either is. Two spans then have the same tokens just if they have the same characters."""
    sides, places = (gold, predicted), [token_places(gold), token_places(predicted)]
    starts, ends = places[0]
    if not all(map(np.array_equal, *places)):
        points = np.sort(np.concatenate([*places[0], *places[1]]), kind="stable")
        points = points[np.diff(points, prepend=-1) > 0]
        depths = (
            np.searchsorted(left, points, "right") - np.searchsorted(right, points, "right") for left, right in places
        )
        firsts = np.flatnonzero(sum(depths))
        starts, ends = points[firsts], points[firsts + 1]
    bounds = np.unique(np.searchsorted(starts, _bases(_texts(gold))))
    breaks = np.setdiff1d(gold.sentence_offsets, _texts(gold).token_offsets)
    sentences = np.union1d(np.searchsorted(starts, places[0][0][breaks]), bounds)
    common = _with_tokens(gold, starts, ends, sentences, np.searchsorted(sentences, bounds))
    found = [
        replace(spans, starts=np.searchsorted(starts, spans.starts), ends=np.searchsorted(starts, spans.ends))
        for spans in map(span_places, sides)
    ]
    common = _unbroken(_unbroken(common, found[0]), found[1])
    return _labelled(common, found[0], gold), _labelled(common, found[1], predicted)


def _texts(corpus: Corpus) -> Texts:
    assert corpus.texts is not None
    return corpus.texts


def _bases(texts: Texts) -> Offsets:
    return offsets_of(np.fromiter(map(len, texts.strings), np.int64, len(texts.strings)) + len(GAP))


def _with_tokens(corpus: Corpus, starts: Offsets, ends: Offsets, sentences: Offsets, documents: Offsets) -> Corpus:
    old, words, origins = _texts(corpus), corpus.words, corpus.origins
    bases = _bases(old)
    texts = old._replace(token_offsets=np.searchsorted(starts, bases))
    owners = texts.owners
    texts = texts._replace(starts=starts - bases[owners], ends=ends - bases[owners])
    if not all(map(np.array_equal, (starts, ends), token_places(corpus))):
        joined = GAP.join(old.strings)
        words = Column.of([joined[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
        sources = old.token_offsets[owners].clip(max=len(corpus.words) - 1)
        origins = origins and Origins(origins.files.take(sources), origins.lines[sources])
    fields = corpus.fields  # They follow their texts.
    is_per_text = fields and np.array_equal(fields.token_offsets, old.token_offsets)
    fields = fields._replace(token_offsets=texts.token_offsets) if fields and is_per_text else None
    return Corpus(words, None, sentences, documents, origins=origins, texts=texts, fields=fields)


def _unbroken(corpus: Corpus, spans: Spans) -> Corpus:
    """Drop the ends of sentences and documents that fall inside a span."""
    old, spans = corpus.sentence_offsets, spans.outermost()
    sentences = old[~inside(old, spans.starts, spans.ends)]
    documents = np.flatnonzero(np.isin(sentences, old[corpus.document_offsets]))
    return replace(corpus, sentence_offsets=sentences, document_offsets=documents)


def _labelled(corpus: Corpus, spans: Spans, like: Corpus) -> Corpus:
    labels, *inner = nesting.layers_of(spans, corpus.sentence_offsets)
    return replace(corpus, labels=labels, inner=inner, task=like.task, scheme=like.scheme)
