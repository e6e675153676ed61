"""Corpora: tokens with their labels, spans, label schemes, and file formats."""

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.reading import read, read_pieces
from tagger.corpora.schemes import labels_of, spans_of
from tagger.corpora.spans import Span, Spans
from tagger.corpora.tables.pieces import Piece, Prediction
from tagger.corpora.writing import write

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
