import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import BILOU, IOB2, IOBES, Tokens

from tagger.corpora import Corpus, Span, labels_of, spans_of
from tagger.support.errors import TaggerError

SPANS = [Span(0, 3, "A"), Span(3, 4, "B"), Span(5, 6, "x-y"), Span(6, 8, "x-y")]
TABLE = {
    "IOB2": "B-A I-A I-A B-B O B-x-y B-x-y I-x-y",
    "IOB1": "I-A I-A I-A I-B O I-x-y B-x-y I-x-y",
    "BIOES": "B-A I-A E-A S-B O S-x-y B-x-y E-x-y",
    "BILOU": "B-A I-A L-A U-B O U-x-y B-x-y L-x-y",
    "BMES": "B-A M-A E-A S-B O S-x-y B-x-y E-x-y",
}


def sequences(prefixes):
    return st.lists(st.sampled_from(["O", *(f"{p}-{name}" for p in prefixes for name in "XY")]), max_size=12)


@pytest.mark.parametrize("scheme", TABLE)
def test_one_sentence_in_every_scheme(scheme, caplog):
    labels = TABLE[scheme].split()
    assert labels_of(SPANS, 8, scheme) == labels
    assert spans_of(labels) == spans_of(labels, strict=True, scheme=scheme) == SPANS
    corpus = Corpus.of([(list("abcdefgh"), labels)])
    assert (corpus.scheme, corpus.labels.tolist()) == (scheme, TABLE["IOB2"].split())
    assert not caplog.records


def test_io_and_untyped_labels():
    assert labels_of(SPANS[:2], 5, "IO") == ["I-A", "I-A", "I-A", "I-B", "O"]
    assert spans_of(["B", "I", "O", "B"]) == [Span(0, 2, ""), Span(3, 4, "")]
    assert labels_of([Span(0, 2, "")], 3) == ["B", "I", "O"]


@given(sequences("BIES"))
def test_lenient_spans_equal_seqeval(labels):
    assert [(span.label, span.start, span.end - 1) for span in spans_of(labels)] == get_entities(labels)


@pytest.mark.parametrize(("prefixes", "peer"), [("BI", IOB2), ("BIES", IOBES), ("BILU", BILOU)])
@given(data=st.data())
def test_strict_spans_equal_seqeval(prefixes, peer, data):
    labels = [*data.draw(sequences(prefixes)), "O", f"{prefixes[-1]}-X"]
    expected = [Span(entity.start, entity.end, entity.tag) for entity in Tokens(labels, peer).entities]
    assert spans_of(labels, strict=True) == expected


def test_a_span_stops_at_the_end_of_its_sentence():
    corpus = Corpus.of([(["a"], ["B-X"]), (["b"], ["I-X"])])
    assert list(corpus.spans()) == [Span(0, 1, "X"), Span(1, 2, "X")]


@pytest.mark.parametrize("spans", [[Span(0, 2, "X"), Span(1, 3, "Y")], [Span(2, 4, "X")]])
def test_spans_that_labels_cannot_hold(spans):
    with pytest.raises(TaggerError):
        labels_of(spans, 3)
