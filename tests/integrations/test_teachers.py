"""Distilling, with each kind of teacher."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.integrations.teachers import as_teacher
from tagger.workflows.labelling.teacher import on_tokens

NAMES = ["Ada", "Bo", "Cyril", "Dora", "Emil", "Fay", "Gus", "Hana", "Ivo", "Jun"]
CITIES = ["London", "Paris", "Oslo", "Lima", "Cairo", "Quito", "Rome", "Bern"]
TEXTS = [f"Then {name} went to {city}." for name in NAMES for city in CITIES]  # Six tokens each.


class Rules:
    def __init__(self, calls=1000):
        self.seen, self.calls = [], calls

    def __call__(self, texts):
        if (calls := self.calls - 1) < 0:
            raise ConnectionError("out of credit")
        self.seen, self.calls = self.seen + texts, calls
        kinds = {"PERSON": "|".join(NAMES), "GPE": "|".join(CITIES)}
        return [[(*m.span(), kind) for kind in kinds for m in re.finditer(kinds[kind], text)] for text in texts]


@pytest.fixture(autouse=True)
def news(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Path("news.txt").write_text("\n\n".join(TEXTS))


def entities(model, text="Then Ada went to Oslo."):
    return [(each.text, each.label) for each in model.annotate(text).entities]


def test_a_student_learns_renamed_types_without_gold():
    dev = [(["Then", "Bo", "went", "to", "Kyiv"], ["O", "B-PER", "O", "O", "B-LOC"])]
    model = tagger.distill(Rules(), "news.txt", rename={"PERSON": "PER", "GPE": "LOC"}, dev=dev)
    facts = model.record["distillation"]
    assert entities(model) == [("Ada", "PER"), ("Oslo", "LOC")]
    assert (facts["tokens"], facts["held_out_tokens"], model.record["tokens"]) == (480, 48, 432)
    assert (facts["agreement"], facts["teacher_dev"]) == (1, pytest.approx(2 / 3))
    assert [path.name for path in Path().iterdir()] == ["news.txt"]


@pytest.mark.parametrize("budget", [None, 300])
def test_a_failed_run_goes_on_and_no_text_is_paid_for_twice(budget):
    first, second, third = Rules(calls=2), Rules(), Rules()
    with pytest.raises(tagger.TaggerError, match="out of credit"):
        tagger.distill(first, "news.txt", labels="s.jsonl", budget=budget)
    with Path("s.jsonl").open("a") as stream:
        stream.write('{"teacher":"Rules","te')  # As a kill would leave it.
    tagger.distill(second, "news.txt", labels="s.jsonl", budget=budget)
    asked = first.seen + second.seen
    assert first.seen and len(set(asked)) == len(asked) == (budget or 480) // 6
    assert len(tagger.read("s.jsonl").spans()) == 2 * len(asked)
    model = tagger.distill(third, "news.txt", labels="s.jsonl", budget=budget, rename={"GPE": "O"})
    assert (third.seen, entities(model)) == ([], [("Ada", "PERSON")])


def test_without_a_file_a_failed_run_says_where_its_labels_are(caplog):
    with pytest.raises(tagger.TaggerError):
        tagger.distill(Rules(calls=1), "news.txt")
    assert len(tagger.read(re.search("labels='(.+)'", caplog.text)[1])) == 8


def test_the_budget_goes_to_what_the_student_is_unsure_of():
    odd = "Quito welcomed Hana, Ivo, Jun."
    Path("news.txt").write_text("\n\n".join([*TEXTS, odd]))
    teacher = Rules()
    tagger.distill(teacher, "news.txt", data=[*zip(TEXTS, Rules()(TEXTS), strict=True)], budget=20, rounds=1)
    assert odd in teacher.seen and len(teacher.seen) <= 3


def test_types_that_match_no_gold_are_renamed_at_no_further_cost():
    options = {"data": [("Then Bo left.", [(5, 7, "PER")])], "labels": "s.jsonl", "budget": 240}
    with pytest.raises(tagger.TaggerError, match=r"GPE, PERSON cannot be learned.*--rename"):
        tagger.distill(Rules(), "news.txt", **options)
    Path("s.jsonl").write_text(Path("s.jsonl").read_text(), "utf-8-sig", newline="\r\n")  # As an editor may save it.
    model = tagger.distill(teacher := Rules(), "news.txt", rename={"PERSON": "PER"}, **options)
    assert (teacher.seen, model.record["distillation"]["agreement"]) == ([], 1)


def test_a_long_document_is_given_in_whole_sentences():
    Path("news.txt").write_text(" ".join(TEXTS))
    tagger.distill(teacher := Rules(), "news.txt")
    assert teacher.seen == [" ".join(TEXTS[:50]), " ".join(TEXTS[50:])]


def test_spans_grow_to_tokens_and_do_not_overlap():
    spans = [(5, 6, "B"), (1, 5, "A"), (7, 8, "space"), (9, 10, "C")]
    assert on_tokens(spans, np.array([0, 4, 8]), np.array([3, 7, 11])) == [(0, 2, "A"), (2, 3, "C")]


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        (lambda texts: [], "0 results for"),
        (lambda texts: [[(0, 999, "X")] for _ in texts], "count characters"),
        (lambda texts: [None for _ in texts], "must be a list"),
        (lambda texts: [[] for _ in texts], "found no span"),
        ("absent.model", "no such teacher"),
    ],
)
def test_a_bad_teacher_is_refused(teacher, message):
    with pytest.raises(tagger.TaggerError, match=message):
        tagger.distill(teacher, "news.txt")


@pytest.mark.parametrize(
    "content",
    ['{"text": "Mine."}', '{"teacher":"x","text":"a","spans":[],"token_count":1,"seconds":1,"held_out":false}\n'],
)
def test_a_file_of_other_labels_is_refused_and_spared(content):
    Path("s.jsonl").write_text(content)
    with pytest.raises(tagger.TaggerError, match="another file"):
        tagger.distill(Rules(), "news.txt", labels="s.jsonl")
    assert Path("s.jsonl").read_text() == content


def test_the_command_with_our_model_and_with_a_function(capsys):
    gold, dev = sample()
    tagger.write(gold, "train.conll")
    tagger.write(dev, "dev.conll")
    (teacher := tagger.train(gold)).save("ner.model")
    assert run("distill ner.model train.conll --unlabelled news.txt --dev dev.conll -o a.model --json".split()) == 0  # noqa: SIM905
    facts = json.loads(capsys.readouterr().out)["distillation"]
    assert facts["student_dev"] == tagger.load("a.model").evaluate(dev).f1
    assert facts["teacher_dev"] == pytest.approx(teacher.evaluate(dev).f1, abs=0.05)
    Path("ask.py").write_text("def first(texts):\n    return [[(5, 6, 'X')] for _ in texts]\n")
    command = "distill ask.py:first --unlabelled news.txt --rename X=PER --tokenizer whitespace --dev dev.conll -o"
    assert [run([*command.split(), name]) for name in ("b.model", "a.model", "ask.py")] == [0, 1, 1]
    assert "Agreement with the teacher: F1 100.00" in capsys.readouterr().out


def test_a_spacy_pipeline_teaches():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": city} for city in CITIES])
    nlp.to_disk("pipeline")
    student = tagger.distill(Path("pipeline").resolve(), "news.txt")
    assert entities(student) == [("Oslo", "LOC")]
    assert student.record["distillation"]["teacher"] == "pipeline"  # Not where it was.


@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
def test_labels_with_other_line_ends_are_kept(ending):
    tagger.distill(Rules(), "news.txt", labels="s.jsonl")
    content = Path("s.jsonl").read_bytes().replace(b"\n", ending).rstrip()
    Path("s.jsonl").write_bytes(content)
    tagger.distill(Rules(calls=0), "news.txt", labels="s.jsonl")
    assert Path("s.jsonl").read_bytes().rstrip() == content


def test_a_saved_label_without_a_text_is_refused():
    Path("s.jsonl").write_text(
        '{"teacher":"Rules","text":null,"spans":[],"token_count":1,"seconds":1,"held_out":false}'
    )
    with pytest.raises(tagger.TaggerError, match="no line that distill saved"):
        tagger.distill(Rules(), "news.txt", labels="s.jsonl")


def test_renaming_a_type_that_never_came_is_pointed_out(caplog):
    tagger.distill(Rules(), "news.txt", rename={"PERSONS": "O", "GPE": "LOC"})
    assert "--rename names PERSONS, but the teacher gave only GPE, PERSON." in caplog.text


def test_a_script_imports_its_neighbours_and_its_failure_names_the_line(monkeypatch):
    monkeypatch.setattr("sys.path", sys.path.copy())
    Path("own").mkdir()
    with pytest.raises(tagger.TaggerError, match="no such file"):
        as_teacher("own/ask.py:ask")
    Path("own/teacher_prompts.py").write_text("def ask(texts):\n    return [[] for _ in texts]\n")
    Path("own/ask.py").write_text("from teacher_prompts import ask\n")
    assert as_teacher("own/ask.py:ask").find_spans(["a"]) == [[]]
    Path("own/ask.py").write_text("\nKEY = {}['KEY']\n")
    with pytest.raises(tagger.TaggerError, match=r"ask\.py:2: the teacher failed: KeyError"):
        as_teacher("own/ask.py:ask")


def test_pieces_join_in_any_scheme():
    pytest.importorskip("transformers")
    from tagger.integrations.transformers import spans_of_pieces

    pieces = [(0, 2, "S-A"), (2, 4, "B-B"), (4, 7, "B-A"), (7, 10, "E-A"), (10, 11, "O"), (12, 14, "U-C")]
    assert spans_of_pieces("abcd ef gh. 北京", pieces) == [(0, 4, "A"), (5, 10, "A"), (12, 14, "C")]


def test_bert_teaches_and_reads_past_its_window():
    pytest.importorskip("transformers")
    bert = as_teacher("dslim/bert-base-NER").find_spans
    texts = [f"Angela Merkel flew to {city} on Monday." for city in CITIES]
    Path("news.txt").write_text("\n\n".join(texts))
    assert entities(tagger.distill(bert, "news.txt"), texts[0]) == [("Angela Merkel", "PER"), ("London", "LOC")]
    bert.window, text = 32, " ".join(texts)
    assert [text[a:b] for a, b, _ in bert([text])[0]] == [name for city in CITIES for name in ("Angela Merkel", city)]


def test_a_folder_without_a_trained_classifier_is_refused(capsys):
    transformers = pytest.importorskip("transformers")
    config = transformers.BertConfig(
        hidden_size=12, num_hidden_layers=1, intermediate_size=4, id2label={0: "O", 1: "X"}
    )
    transformers.BertModel(config).save_pretrained("encoder")
    transformers.AutoTokenizer.from_pretrained("dslim/bert-base-NER").save_pretrained("encoder")
    capsys.readouterr()
    with pytest.raises(tagger.TaggerError, match="not trained to label tokens"):
        tagger.distill("encoder", "news.txt")
    assert "Loading weights" not in capsys.readouterr().err
