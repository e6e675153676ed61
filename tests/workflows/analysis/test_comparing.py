"""Comparing two models, listing errors, and the precision-recall curve."""

import json
import random
import re
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import bootstrap

import tagger
from tagger import Corpus
from tagger.cli.app import run
from tagger.corpora.sample import sample


@pytest.fixture(scope="module")
def weak(training):
    return tagger.train(training[:25])


@pytest.fixture(scope="module")
def held_out():
    return sample()[1]


def nested(seed, size):
    """Banks named after places, with noise in both layers."""
    draw, pairs = random.Random(seed), []
    for _ in range(size):
        place = draw.choice(["Rome", "Oslo", "Lima", "Kent", "Bath", "Cork"])
        spans = [(0, 12, "ORG")] * (draw.random() < (0.6 if place < "L" else 0.95))
        pairs.append((f"Bank of {place} fell.", spans + [(8, 12, "LOC")] * (draw.random() < 0.8)))
    return Corpus.of(pairs)


def test_the_interval_is_that_of_scipy_and_the_rest_follows_its_definition(weak, ner, held_out):
    found = tagger.compare(weak, ner, held_out)
    gold, a, b = (set(each.spans()) for each in (held_out, weak.predict(held_out), ner.predict(held_out)))
    offsets = held_out.sentence_offsets
    offsets = offsets[held_out.document_offsets] if found.unit == "documents" else offsets
    counts = [np.histogram([span.start for span in each], offsets)[0] for each in (gold, a, a & gold, b, b & gold)]

    def gain(*columns, axis):
        gold, a, a_right, b, b_right = (column.sum(axis) for column in columns)
        return 2 * b_right / (gold + b) - 2 * a_right / (gold + a)

    expected = bootstrap(counts, gain, paired=True, method="percentile", random_state=1).confidence_interval
    f1 = found.scores["f1"]
    assert (f1.a, f1.b) == (weak.evaluate(held_out).f1, ner.evaluate(held_out).f1)
    assert (f1.low, f1.high) == pytest.approx(expected, abs=0.1 * (expected.high - expected.low))
    for listed, alone in ((found.only_a, gold & a - b), (found.only_b, gold & b - a)):
        assert sorted(each.gold.label for each in listed if each.gold) == sorted(span.label for span in alone)
    assert "B has the higher F1." in str(found)


def test_a_model_differs_from_itself_in_no_resample(weak, held_out):
    found = tagger.compare(weak, tagger.Pipeline([weak]), held_out)
    assert {each[2:] for scores in (found.scores, *found.labels.values()) for each in scores.values()} == {(0, 0, 0)}
    assert (found.only_a, found.only_b) == ([], [])
    assert "no clear difference" in str(found)


def test_documents_are_resampled_whole():
    a, b = (tagger.train([(["x"], [label]), (["y"], ["N"]), (["z"], ["V"])] * 5, task="pos") for label in "NV")
    documents = [[(["x"], [label])] * 10 for label in "NV" * 20]
    whole = tagger.compare(a, b, Corpus.from_documents(documents, task="pos"))
    apart = tagger.compare(a, b, Corpus.of(chain(*documents), task="pos"))
    for found, units in ((whole, 40), (apart, 400)):
        assert (found.units, len(found.only_a), len(found.only_b)) == (units, 200, 200)
        assert found.scores["accuracy"].high == pytest.approx(1.96 / units**0.5, rel=0.15)


def test_models_may_cut_raw_text_differently():
    data = Corpus.of([("Ask Ada/Bo now", [(4, 7, "PER")]), ("Ask Cy now", [(4, 6, "PER")])] * 10)
    a, b = (tagger.train(data, tokenizer=each) for each in ("whitespace", r"\w+|\S"))
    found = tagger.compare(a, b, data)
    assert found.scores["f1"][:2] == (0.5, 1)
    assert list(map(str, found.only_b)) == [
        f"record:{number}: boundary: Ada [PER] -> Ada/Bo [PER]  | Ask Ada/Bo now" for number in range(1, 20, 2)
    ]
    assert [str(each) for each in tagger.compare(b, a, data).only_a] == list(map(str, found.only_b))


def test_nested_spans_are_compared_and_inspect_shows_the_inner_model():
    data = Corpus.of([("Bank of Rome fell.", [(0, 12, "ORG"), (8, 12, "LOC")])] * 20)
    outer = Corpus.of([("Bank of Rome fell.", [(0, 12, "ORG")])] * 20)
    flat, deep = tagger.train(outer), tagger.train(data)
    found = tagger.compare(flat, deep, data)
    assert found.scores["recall"] == (0.5, 1, 0.5, 0.5, 0.5)
    assert [(each.kind, each.gold.text) for each in found.only_b] == [("missed", "Rome")] * 20
    assert [(each.kind, each.predicted[0].text) for each in tagger.list_errors(deep, outer)] == [
        ("spurious", "Rome")
    ] * 20
    assert "an inner model finds them, in up to 2 layers" in repr(tagger.inspect(deep))
    assert "Nested" not in repr(tagger.inspect(flat))


def test_categories_from_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pairs = [("win a prize", "spam"), ("see you at lunch", "ham")]
    tagger.train([*pairs, ("cheap pills", "ham")] * 5, task="categorize").save("a.model")
    tagger.train([*pairs, ("cheap pills", "spam")] * 5, task="categorize").save("b.model")
    Path("test.csv").write_text('text,label\n"win a\nprize",spam\nsee you at lunch,ham\ncheap pills,spam\n')
    assert run(["compare", "a.model", "b.model", "test.csv", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["scores"]["accuracy"]["difference"], found["unit"]) == (pytest.approx(1 / 3), "documents")
    assert [(each["file"], each["line"]) for each in found["only_b"]] == [("test.csv", 5)]
    assert run(["evaluate", "a.model", "test.csv", "--errors"]) == 0
    assert capsys.readouterr().out.startswith("test.csv:5: type: cheap pills [spam] -> [ham]\n\n")


def test_comparing_a_pipeline_says_which_task_is_scored(ner, pos, held_out, caplog):
    tagger.compare(ner, tagger.Pipeline([ner]), held_out)
    assert "only the one for the task" not in caplog.text
    tagger.compare(ner, tagger.Pipeline([pos, ner]), held_out)
    assert "only the one for the task ner is scored" in caplog.text


def test_models_of_different_tasks_are_refused(ner, pos, held_out):
    with pytest.raises(tagger.TaggerError, match="task ner, and the second for pos"):
        tagger.compare(ner, pos, held_out)


def test_errors_name_their_lines(weak, held_out, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    weak.save("weak.model")
    tagger.write(held_out, "test.conll")
    assert run(["evaluate", "weak.model", "test.conll", "--errors", "--json"]) == 0
    found, lines = json.loads(capsys.readouterr().out), Path("test.conll").read_text("utf-8").splitlines()
    lost = [each for each in found["errors"] if each["gold"]]
    assert len(lost) == found["gold"] - found["correct"] > 0
    for each in lost:
        assert lines[each["line"] - 1].split() == [each["gold"]["text"].split()[0], f"B-{each['gold']['label']}"]


def test_features_are_scored_by_part_of_speech():
    pairs = [(["a", "b", "c"], ["Case=Nom", "Case=Acc", "Tense=Past"])] * 10
    data = Corpus.of(pairs, task="morph", pos=[["NOUN", "NOUN", "VERB"]] * 10)
    model = tagger.train(data, task="morph")
    assert {tag: each.gold for tag, each in model.evaluate(data).labels.items()} == {"NOUN": 20, "VERB": 10}
    assert tagger.compare(model, model, data).scores["accuracy"] == (1, 1, 0, 0, 0)


def test_a_pipeline_scores_lemmas_as_its_model_does():
    tags = [["NOUN", "VERB"]] * 10
    model = tagger.train(Corpus.of([(["cats", "ran"], ["cat", "run"])] * 10, task="lemma", pos=tags), task="lemma")
    data = Corpus.of([(["cats", "ran"], ["cat", "_"])] * 10, task="lemma", pos=tags)
    scores = tagger.Pipeline([model]).evaluate(data)
    assert (scores, scores.tokens, list(scores.labels)) == (model.evaluate(data), 10, ["NOUN"])
    assert tagger.list_errors(tagger.Pipeline([model]), data) == []


@pytest.mark.parametrize("kind", ["flat", "nested", "pipeline"])
def test_each_threshold_of_the_curve_gives_its_scores(kind, weak, held_out):
    model, data = (tagger.train(nested(0, 200)), nested(1, 100)) if kind == "nested" else (weak, held_out)
    model = tagger.Pipeline([model], rules={"DAY": r"\w+day"}) if kind == "pipeline" else model
    points = tagger.report(model, data).curve.points
    assert len(points) > 5
    for point in points[:: len(points) // 20 + 1]:
        scores = model.evaluate(data, threshold=point.threshold)
        assert point[1:] == (scores.precision, scores.recall, scores.predicted)


def test_the_thresholds_on_the_page_give_its_precisions(weak, held_out, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    weak.save("weak.model")
    tagger.write(held_out, "test.conll")
    assert run(["evaluate", "weak.model", "test.conll", "--html", "-"]) == 0
    rows = re.findall(r"<tr><th>(0\.\d+)</th><td>([\d.]+)</td>", capsys.readouterr().out)
    assert rows
    for threshold, precision in rows:
        assert run(["evaluate", "weak.model", "test.conll", "--threshold", threshold, "--json"]) == 0
        assert f"{100 * json.loads(capsys.readouterr().out)['precision']:.2f}" == precision
