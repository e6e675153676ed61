from collections import Counter, defaultdict
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import accuracy_score, classification_report
from seqeval.scheme import IOB2
from sklearn.metrics import precision_recall_fscore_support

from tagger.corpora import Column, read
from tagger.evaluation import Counts, score_labels
from tagger.support.arrays import offsets_of
from tagger.support.errors import TaggerError

LABELS = ["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-creative-work", "I-creative-work"]


def scored(gold, predicted, **options):
    columns = (Column.of(list(chain.from_iterable(side))) for side in (gold, predicted))
    return score_labels(*columns, offsets_of(map(len, gold)), **{"spans": True} | options)


@st.composite
def labellings(draw, labels):
    """Gold and predicted sentences that agree on about half of their tokens, so that some spans match."""
    label = st.sampled_from(labels)
    pair = st.one_of(label.map(lambda both: (both, both)), st.tuples(label, label))
    sentences = draw(st.lists(st.lists(pair, min_size=1, max_size=8), min_size=1, max_size=6))
    return [[[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1)]


@pytest.mark.parametrize("strict", [False, True])
@settings(max_examples=150)
@given(labellings(LABELS))
def test_spans_score_as_in_seqeval(strict, sides):
    gold, predicted = ([*side, ["B-PER"]] for side in sides)  # seqeval needs a span.
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    report = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    scores = scored(gold, predicted, strict=strict)

    ours = {"micro avg": scores, **scores.labels}
    assert set(ours) == set(report) - {"macro avg", "weighted avg"}
    for name, counts in ours.items():
        expected = [report[name][key] for key in ("precision", "recall", "f1-score", "support")]
        assert [counts.precision, counts.recall, counts.f1, counts.gold] == pytest.approx(expected)
    assert scores.accuracy == pytest.approx(accuracy_score(gold, predicted))
    assert (scores.headline, scores.mode) == (scores.f1, "strict" if strict else "conlleval")


@given(labellings(["IN", "B", "I", "O", "-LRB-", "B-X"]))
def test_plain_tags_score_whole_as_in_scikit_learn(sides):
    scores = scored(*sides, spans=False)
    gold, predicted = (list(chain.from_iterable(side)) for side in sides)
    assert list(scores.labels) == sorted({*gold, *predicted})
    expected = zip(*precision_recall_fscore_support(gold, predicted, zero_division=0), strict=True)
    for counts, figures in zip(scores.labels.values(), expected, strict=True):
        assert (counts.precision, counts.recall, counts.f1, counts.gold) == pytest.approx(figures)
    assert scores.headline == scores.accuracy == pytest.approx(accuracy_score(gold, predicted))


def test_the_conll2000_baseline_gets_its_published_conlleval_scores(data):
    train, test = (read(data / "conll2000" / name) for name in ("train.txt", "test.txt"))
    seen = defaultdict(Counter)
    for tag, label in zip(train.columns["pos"].tolist(), train.labels.tolist(), strict=True):
        seen[tag][label] += 1
    commonest = test.columns["pos"].map(lambda tag: seen[tag].most_common(1)[0][0])
    scores = score_labels(test.labels, commonest, test.sentence_offsets, spans=True)
    assert [round(100 * value, 2) for value in (scores.precision, scores.recall, scores.f1)] == [72.58, 82.14, 77.07]


def test_a_span_ends_with_its_sentence():
    assert scored([["B-X"], ["B-X"]], [["B-X"], ["I-X"]]).labels == {"X": Counts(gold=2, predicted=2, correct=2)}


def test_a_type_on_one_side_only_is_missed_or_spurious():
    scores = scored([["B-LST", "I-LST", "O"]], [["O", "O", "B-NP"]])
    assert scores.labels == {"LST": Counts(1, 0, 0), "NP": Counts(0, 1, 0)}


@pytest.mark.parametrize("spans", [False, True])
def test_nothing_to_score_gives_zeros(spans):
    scores = scored([], [], spans=spans)
    assert (scores.precision, scores.recall, scores.f1, scores.accuracy, scores.labels) == (0, 0, 0, 0, {})


def test_columns_of_different_lengths_are_refused():
    with pytest.raises(TaggerError, match="1 predicted labels for 2 gold"):
        scored([["O", "O"]], [["O"]])
