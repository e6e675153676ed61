"""Spans inside others are kept by every reader, by corpora and by the writers that can hold them."""

import json
import random
from io import BytesIO
from itertools import combinations

import pytest

from tagger import TaggerError
from tagger.corpora import Corpus, read, write
from tagger.corpora.writing import HOLD_NESTED
from tagger.evaluation import score

TEXT = "The Bank of New York left"
MARKS = [(4, 20, "ORG"), (12, 20, "LOC"), (16, 20, "CITY")]
SPANS = [(1, 5, "ORG"), (3, 5, "LOC"), (4, 5, "CITY")]


def triples(corpus):
    return [(span.start, span.end, span.label) for span in corpus.spans()]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_columns_in_any_order(order):
    layers = ["O B-ORG I-ORG I-ORG I-ORG O", "O O O B-LOC I-LOC O", "O O O O S-CITY O"]
    rows = zip(TEXT.split(), *(layers[at].split() for at in order), strict=True)
    data = "\n".join(map("\t".join, rows)).encode()
    corpus = read(BytesIO(data), columns="word,label,label,label")
    assert triples(corpus) == SPANS
    assert corpus[0][1] == layers[0].split()
    assert triples(read(BytesIO(data), columns="word,label,label,label", overlaps="longest")) == SPANS[:1]


def test_columns_that_cross_need_a_choice():
    data = b"a B-X O B-Z\nb I-X B-Y O\nc I-X I-Y O\nd O I-Y O\ne O I-Y O\n"
    with pytest.raises(TaggerError, match=r":2: the Y span .* --overlaps nested"):
        read(BytesIO(data), columns="word,label,label,label")
    assert triples(read(BytesIO(data), columns="word,label,label,label", overlaps="nested")) == [
        (0, 1, "Z"),
        (1, 5, "Y"),
    ]


@pytest.mark.parametrize("format", HOLD_NESTED)
def test_round_trip(format, tmp_path):
    write(Corpus.of([(TEXT, MARKS)]), tmp_path / "out", format)
    columns = "word,label,label,label" if format == "conll" else None
    assert triples(read(tmp_path / "out", format=format, columns=columns)) == SPANS


def test_a_flat_format_gets_the_outermost_and_says_so(tmp_path, caplog):
    write(Corpus.of([(TEXT, MARKS)]), tmp_path / "out", "opennlp")
    assert triples(read(tmp_path / "out")) == SPANS[:1]
    assert "only the outermost" in caplog.text


def test_joining_and_slicing():
    flat, nested = Corpus.of([("Ada left", [(0, 3, "PER")])]), Corpus.of([(TEXT, MARKS)])
    both = flat + nested
    assert triples(both[1:]) == SPANS
    assert not both[:1].inner


@pytest.mark.parametrize("seed", range(40))
def test_reading_and_scoring_agree_with_sets(seed):
    chance, sides = random.Random(seed), []
    for _ in range(2):
        spans = {(*sorted(chance.sample(range(7), 2)), chance.choice("XY")) for _ in range(4)}
        marks = [[2 * start, 2 * end - 1, label] for start, end, label in sorted(spans)]
        data = json.dumps({"text": "a b c d e f", "label": marks}).encode()
        corpus = read(BytesIO(data), format="doccano", overlaps="nested")
        kept = set(triples(corpus))
        assert not any(a[0] < b[0] < a[1] < b[1] for a, b in combinations(sorted(kept), 2))
        if any(a[0] < b[0] < a[1] < b[1] for a, b in combinations(sorted(spans), 2)):
            with pytest.raises(TaggerError, match="neither lies inside"):
                read(BytesIO(data), format="doccano")
        else:
            assert kept == spans == set(triples(read(BytesIO(data), format="doccano")))
        sides.append((corpus, kept))
    (gold, wanted), (predicted, found) = sides
    scores = score(gold, predicted)
    assert (scores.gold, scores.predicted, scores.correct) == (len(wanted), len(found), len(wanted & found))
