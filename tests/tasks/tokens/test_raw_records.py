"""Raw records keep their texts, fields and cuts from end to end."""

import json
import random

import pytest
import regex

import tagger
from tagger import Corpus, Pipeline
from tagger.streaming import tag_stream
from tagger.support import patterns

WEIGHTS = [(f"It weighs {n}kg now", [(10, 12, "N"), (12, 14, "UNIT")]) for n in range(10, 40)]
TOKENS = [(["It", "weighs", "15", "now"], ["O", "O", "B-N", "O"])] * 5


def test_raw_texts_beside_tokens_are_cut_and_scored_as_served():
    mixed = Corpus.of(TOKENS) + Corpus.of(WEIGHTS)
    assert [each.text for each in tagger.train(mixed).annotate("It weighs 15kg now").entities] == ["15", "kg"]
    assert tagger.train(mixed, tokenizer="whitespace").evaluate(mixed).f1 < 0.2


def test_further_training_keeps_chosen_cutting(tmp_path):
    tagger.train(TOKENS, tokenizer="rules").save(tmp_path / "a.model")
    assert not tagger.train(WEIGHTS, start=tagger.load(tmp_path / "a.model")).cutter.cuts
    assert tagger.train(WEIGHTS, start=tagger.train(TOKENS)).cutter.cuts


@pytest.mark.parametrize("rule", [r"\S+@\S+", r"(?i)([a-z0-9.]+)@\w+"])
def test_a_rule_survives_a_long_word(rule):
    found = Pipeline(rules={"MAIL": rule}).annotate("aB3" * 70_000 + " a@b")
    assert [each.text for each in found.entities] == ["a@b"]


def test_long_texts_get_the_same_matches(monkeypatch):
    monkeypatch.setattr(patterns, "_LONG_TEXT", 0)
    rng = random.Random(0)
    texts = ["".join(rng.choices("aab@ 1A", k=12)) for _ in range(100)]
    for head in r"\S+", r"\w*", "[ab]+?", "(?i)[a]+", r"(\w+)", r"(\w+)?", r"(\w+@)*", r"(?:\w+@|b)", ".+", r"\w++":
        for tail in "", "@", "@a", "@|b", r"\b", "(?<=a)1", r"(a)?\1":
            found = [(row, *m.span()) for row, text in enumerate(texts) for m in regex.finditer(head + tail, text)]
            ours = zip(*patterns.Pattern(head + tail).find(texts), strict=True)
            assert list(ours) == [each for each in found if each[1] < each[2]], head + tail


@pytest.mark.parametrize("data", [WEIGHTS, TOKENS])
def test_a_pipeline_has_a_report(data):
    for models in [tagger.train(WEIGHTS)], []:
        found = tagger.report(Pipeline(models, rules={"N": r"\d+", "X": "now"}), Corpus.of(data))
        assert sum(map(len, found.errors.values())) >= len(data)
        assert "now" in found.html()


@pytest.mark.parametrize("to", ["doccano", "prodigy", "label_studio"])
def test_annotation_tools_get_whole_records(tmp_path, to):
    (tmp_path / "a.csv").write_text('id,label,text\n7,ham," One 1.\n\nTwo 22 "\n8,spam,\n9,ham,x 3\n')
    output = b"".join(tag_stream(Pipeline(rules={"N": r"\d+"}), tmp_path / "a.csv", to=to))
    rows = (
        [task["data"] for task in json.loads(output)] if to == "label_studio" else map(json.loads, output.splitlines())
    )
    expected = [("7", "ham", " One 1.\n\nTwo 22 "), ("8", "spam", ""), ("9", "ham", "x 3")]
    assert [(row["id"], row["original_label"], row["text"]) for row in rows] == expected
    (tmp_path / "out.json").write_bytes(output)
    corpus = tagger.read(tmp_path / "out.json", label="predictions" if to == "label_studio" else None)
    assert [corpus.words[span.start] for span in corpus.spans()] == ["1", "22", "3"]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_earlier_spans_do_not_leak_through_redaction(tmp_path, format):
    pipeline, tagged = Pipeline(rules={"N": r"\d+"}), tmp_path / f"tagged.{format}"
    (tmp_path / "a.csv").write_text("id,text\na,My number is 4711\n")
    tagged.write_bytes(b"".join(tag_stream(pipeline, tmp_path / "a.csv", to=format)))
    with pytest.raises(tagger.TaggerError, match="the field spans repeats words"):
        list(tag_stream(pipeline, tagged, to="redacted"))
