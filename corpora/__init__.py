"""Corpora: tokens with their labels, spans, label schemes, and file formats."""

from tagger.corpora.access import read, read_pieces, write
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.pieces import Piece, Prediction
from tagger.corpora.schemes import labels_of, spans_of
from tagger.corpora.spans import Span, Spans

__all__ = [
    "Column",
    "Corpus",
    "Piece",
    "Prediction",
    "Span",
    "Spans",
    "labels_of",
    "read",
    "read_pieces",
    "spans_of",
    "write",
]
