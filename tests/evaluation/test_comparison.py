import json

import pytest

from tagger.corpora import Corpus
from tagger.evaluation import Counts, score, score_files
from tagger.support.errors import TaggerError


@pytest.fixture
def compare(tmp_path):
    """Score two files, given with a comma for each line end."""

    def compare(gold, predicted, **options):
        for name, text in (("gold.conll", gold), ("predicted.conll", predicted)):
            (tmp_path / name).write_text(text.replace(",", "\n") + "\n", encoding="utf-8")
        return score_files(tmp_path / "gold.conll", tmp_path / "predicted.conll", **options)

    return compare


def test_two_lone_tokens_are_not_one_span(compare):
    assert compare("a U-X,b U-X", "a B-X,b L-X").labels == {"X": Counts(gold=2, predicted=1, correct=0)}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    "predicted", ["a B-X,b I-X,c B-X", "a B-X,b E-X,c S-X", "a B-X,b L-X,c U-X", "a I-X,b I-X,c B-X"]
)
def test_the_scheme_never_changes_a_score(compare, predicted, strict):
    scores = compare("a I-X,b I-X,c B-X", predicted, strict=strict)
    assert (scores.correct, scores.f1, scores.accuracy) == (2, 1, 1)


@pytest.mark.parametrize(("strict", "found", "mode"), [(False, 1, "conlleval"), (True, 0, "strict")])
def test_a_prediction_that_opens_with_i(compare, strict, found, mode):
    scores = compare("a O,b B-X,c I-X", "a O,b I-X,c I-X", strict=strict)
    assert (scores.gold, scores.predicted, scores.correct) == (1, found, found)
    assert mode == scores.as_dict()["mode"]
    assert mode in str(scores)


def test_pos_tags_are_scored_whole(compare):
    scores = compare("a IN,b B,( -LRB-,c NN", "a NN,b B,( -LRB-,c IN")
    assert (list(scores.labels), scores.headline) == (["-LRB-", "B", "IN", "NN"], 0.5)


def test_a_prediction_without_spans_scores_zero(compare):
    assert compare("a B-NP,b B-VP", "a O,b O").f1 == 0


def test_composed_and_decomposed_accents_are_one_token(compare):
    assert compare("Jos\u00e9 B-PER", "Jose\u0301 B-PER").f1 == 1


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (",a B-X,x O,,y O", r"predicted.conll:3: .* 'x' .* 'b' \(.*gold.conll:2\)"),
        ("a B-X,b O", r"gold.conll:4: the prediction ends before 'c'"),
        ("a B-X,b O,,c O,d O", r"predicted.conll:5: the gold data ends before 'd'"),
        ("a B-X,b O,c O", r"predicted.conll:3: only the gold data starts a sentence at 'c'"),
        ("a B-X,,b O,,c O", r"predicted.conll:3: only the prediction starts a sentence at 'b'"),
    ],
)
def test_the_first_difference_in_tokens_is_named(compare, predicted, message):
    with pytest.raises(TaggerError, match=message):
        compare("a B-X,b O,,c O", predicted)


@pytest.mark.parametrize(
    ("labels", "message"), [(["NN"], "ner labels, but the prediction has pos"), (None, "no labels")]
)
def test_labels_of_another_kind_or_none_are_refused(labels, message):
    with pytest.raises(TaggerError, match=message):
        score(Corpus.of([(["a"], ["B-X"])]), Corpus.of([(["a"], labels)]))


def test_the_table_and_the_json(compare):
    scores = compare("a B-PER,b I-PER,c O,d B-LOC", "a B-PER,b I-PER,c B-PER,d O")
    assert str(scores).splitlines() == [
        "         precision  recall     F1  gold  predicted  correct",
        "LOC           0.00    0.00   0.00     1          0        0",
        "PER          50.00  100.00  66.67     1          2        1",
        "overall      50.00   50.00  50.00     2          2        1",
        "",
        "Predictions of any type cover 66.67% of the 3 characters in gold spans.",
        "Accuracy 50.00% of 4 tokens. Spans, by conlleval's rule: a stray I- opens a span.",
    ]
    report = json.loads(json.dumps(scores.as_dict()))
    assert [report[key] for key in ("precision", "recall", "f1", "accuracy")] == [0.5] * 4
    assert report["coverage"] == 2 / 3
    assert report["labels"]["PER"] == {
        "precision": 0.5,
        "recall": 1,
        "f1": 2 / 3,
        "gold": 1,
        "predicted": 2,
        "correct": 1,
    }
