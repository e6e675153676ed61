"""Rules, and pipelines in files."""

import io
import json
import pickle
import random
import re
import zipfile

import pytest

import tagger
from tagger import Pipeline, TaggerError
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.streaming import tag_stream

RULES = {"EMAIL": r"[\w.]+@[\w.]+\w", "ID": r"(?<=#)\d+", "CITY": ["New York", "St. Louis", "Malmö", "北京"]}
TEXT = "Ada Lovelace wrote to a@b.org on case#42x from New York."


@pytest.fixture(scope="module")
def ner():
    return tagger.train(sample()[0], threads=1)


@pytest.fixture(scope="module")
def whole(ner):
    intents = tagger.train(tagger.Documents.of([("wrote to us", "mail"), ("lived in a town", "life")] * 5))
    return Pipeline([intents, Pipeline([ner], threshold=0.3, bias=0.5)], rules=RULES)


def found(pipeline, text):
    return [(entity.text, entity.label) for entity in pipeline.annotate(text).entities]


def tagged(pipeline, text, **options):
    return b"".join(tag_stream(pipeline, io.BytesIO(text.encode()), **options)).decode()


def test_rules_alone_give_exact_characters():
    pipeline = Pipeline(rules=RULES)
    assert pipeline.annotate(TEXT).redact() == "Ada Lovelace wrote to [EMAIL] on case#[ID]x from [CITY]."
    text = "New\n  York-based, not New Yorker or new york; Malmo\u0308's, St. Louis, 在北京市 _Malmö_"
    assert [text for text, _ in found(pipeline, text)] == ["New\n  York", "Malmo\u0308", "St. Louis", "北京", "Malmö"]
    assert pipeline.annotate_many(["in New", "York", "#", "1"]).table()["row"] == []
    assert pipeline.tag(["New", "York", "no#4x", "."]) == [["B-CITY", "I-CITY", "B-ID", "O"]]
    assert found(Pipeline(rules={"A": re.compile("ab", re.I), "B": []}), "xABx") == [("AB", "A")]
    assert Pipeline(rules={"KEY": "(?s)<.*>"}).annotate("a <b.\n\nC > d").redact() == "a [KEY] d"


def test_rules_win_and_nothing_that_was_found_leaks(ner):
    patterns, rng = [r"[aeiou]\w", r"\w\. \w", r"n [A-Z]\w+", r"\s\w", r"\w{7}", "[A-Z]"], random.Random(0)
    sentences = [" ".join(words).replace(" .", ".") for words, _ in sample()[1]]
    for _ in range(60):
        text, rules = " ".join(rng.sample(sentences, 2)), dict(zip("XY", rng.sample(patterns, 2), strict=True))
        doc = Pipeline([ner], rules=rules).annotate(text)
        ruled = {at for rule in rules.values() for match in re.finditer(rule, text) for at in range(*match.span())}
        named = {at: each.label for each in ner.annotate(text).entities for at in range(each.start, each.end)}
        covered = [(at, each.label) for each in doc.entities for at in range(each.start, each.end)]
        assert len(covered) == len(dict(covered))
        assert {at for at, label in covered if label in rules} == ruled
        kept = {at: label for at, label in named.items() if at not in ruled and text[at] != " "}
        assert {at: label for at, label in covered if label not in rules and text[at] != " "} == kept
        assert re.sub(r"\[\w+\]", "", doc.redact()) == "".join(
            c for at, c in enumerate(text) if at not in dict(covered)
        )
        assert all(token.label[2:] == dict(covered).get(token.start, "") for token in doc.tokens)


@pytest.mark.parametrize("rules", [{"A B": "a"}, {"A": 3}, {"A": [1]}, {"A": ""}, {"A": "("}, {"A": b"a"}, ["a"], {}])
def test_wrong_rules_are_refused(rules):
    with pytest.raises(TaggerError, match=r"rule|pattern"):
        Pipeline(rules=rules)


@pytest.mark.parametrize("to", [None, "conll", "conllu", "jsonl", "opennlp", "word_tag", "csv", "doccano", "prodigy"])
@pytest.mark.parametrize("format", ["text", "lines", "tokens", "conll"])
def test_rules_show_in_every_output(ner, format, to):
    text = "\n".join(TEXT.split()) if format == "conll" else TEXT
    for models in [ner], []:
        output = tagged(Pipeline(models, rules=RULES), f"{text}\n\n{text}\n", format=format, to=to)
        assert all(output.count(label) >= 2 for label in RULES)


def test_a_stream_has_the_offsets_of_annotate(whole):
    lines = [TEXT, "", f"See #7. {TEXT}"]
    records = map(json.loads, tagged(whole, "\n".join(lines), format="lines").splitlines())
    for record, doc in zip(records, whole.annotate_many(lines), strict=True):
        assert [(span["start"], span["end"]) for span in record["spans"]] == [(e.start, e.end) for e in doc.entities]
        assert record["category"] == doc.category.label


@pytest.mark.parametrize("to", [None, "conll", "spans", "redacted", "csv", "prodigy"])
def test_rules_show_in_records(whole, to):
    records = "".join(json.dumps({"id": at, "text": text}) + "\n" for at, text in enumerate([None, TEXT, "", TEXT]))
    for pipeline in whole, Pipeline(rules=RULES):
        assert all(tagged(pipeline, records, format="jsonl", to=to).count(label) >= 2 for label in RULES)


def test_a_saved_pickled_or_nested_pipeline_gives_the_same(whole, ner, tmp_path):
    texts = [TEXT, *(" ".join(words) for words, _ in sample()[1])]
    whole.save(path := tmp_path / "all.model")
    expected = whole.annotate_many(texts)
    assert expected[0].category.label == "mail" and 0.5 < expected.categories[0].probability <= 1
    for same in tagger.load(path, kind=Pipeline), pickle.loads(pickle.dumps(whole)), Pipeline([path]):
        assert same.annotate_many(texts) == expected
        assert same.annotate_many(texts).categories == expected.categories
    strict = Pipeline([path], threshold=0.999).annotate_many(texts).table()
    assert strict == Pipeline([ner], rules=RULES, bias=0.5).annotate_many(texts, threshold=0.999).table()
    assert strict != expected.table()


@pytest.mark.parametrize(
    "change",
    [
        {"rules": [["A", "((a{999}){999}){999}"]]},
        {"rules": [["A\x1b", "a"]]},
        {"rules": 3},
        {"models": [{}] * 3},
        {"models": [{}, {"threshold": 7}]},
        {"models": [{}, {"rules": {"A": "a"}}]},
        {"bias": "much"},
    ],
    ids=str,
)
def test_a_damaged_pipeline_is_refused(whole, tmp_path, change):
    whole.save(tmp_path / "good")
    with zipfile.ZipFile(tmp_path / "good") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            entry = good.read(name)
            bad.writestr(name, json.dumps(json.loads(entry) | change) if name == "manifest.json" else entry)
    with pytest.raises(TaggerError, match="bad: "):
        tagger.load(tmp_path / "bad")


def test_evaluate_scores_models_and_rules_together(ner):
    held_out = sample()[1]
    assert Pipeline([ner], bias=2).evaluate(held_out).as_dict() == ner.evaluate(held_out, bias=2).as_dict()
    gold = [("Ada Lovelace saw case#42x.", [(0, 12, "PER"), (22, 24, "ID")]), ("To St. Louis", [(3, 12, "CITY")])]
    assert Pipeline([ner], rules=RULES).evaluate(gold).f1 == 1
    assert Pipeline(rules=RULES).evaluate(gold).recall == pytest.approx(2 / 3)


def test_commands_take_a_pipeline_or_say_why_not(whole, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    whole.save("all.model")
    tagger.write(sample()[1], "test.conll")
    (tmp_path / "in.txt").write_text(TEXT)
    (tmp_path / "verbs.txt").write_text("\ufeffwrote to\r\n\r\nsaw\r\n", "utf-8")

    def said(command, status=0):
        assert run(command.split()) == status
        return capfd.readouterr()[status]

    output = said("tag all.model -i in.txt --to opennlp --rule V=@verbs.txt --rule V=from --rule P=(?<=\\s)on")
    assert all(f"<START:{mark} <END>" in output for mark in ("V> wrote to", "V> from", "P> on", "ID> 42"))
    assert "<START:N> 42 <END> x" in said("tag -i in.txt --rule N=\\d+")
    (tmp_path / "none.txt").write_text("\n")
    assert "no phrases" in said("tag -i in.txt --rule N=@none.txt", 1)
    assert "[@]" in said("tag -i in.txt --rule N=@\\w+", 1)
    assert "LABEL=PATTERN" in said("tag -i in.txt --rule N", 1)
    assert json.loads(said("evaluate all.model test.conll --json"))["f1"] == whole.evaluate(sample()[1]).f1
    assert all(part in said("inspect all.model") for part in ("EMAIL", "categorize", "Strongest"))
    assert len(json.loads(said("inspect all.model --json"))["models"]) == 2
    for command in (
        "prune all.model -o small.model --size 1MB",
        "export all.model -o out.bin",
        "explain all.model Ada",
        "suggest all.model in.txt",
        "train test.conll --start all.model -o new.model",
        "train test.conll --task pipeline -o new.model",
    ):
        assert "pipeline" in said(command, 1)
