import csv
import json
import shlex

import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora import source


@pytest.fixture
def command(model, training, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    model.save("m")
    (tmp_path / "train.tsv").write_text("".join(f"{label}\t{text}\n" for text, label in training))
    (tmp_path / "new").mkdir()
    (tmp_path / "new/a.txt").write_text("goal team\ncoach\n \n\n\nsoup oven")

    def output(line, status=0):
        assert run(shlex.split(line)) == status
        return capfd.readouterr()[status != 0]

    return output


def test_train_and_evaluate(command, model, training):
    command("train train.tsv --task categorize -o again")
    scores = json.loads(command("evaluate again train.tsv --json"))
    assert (scores["documents"], scores["accuracy"]) == (400, model.evaluate(training).accuracy)
    assert "Mean accuracy" in command("cross-validate train.tsv --task categorize --folds 2")


@pytest.mark.parametrize("chunk", [1, 3, 1 << 20])
def test_a_document_is_a_line_a_paragraph_or_a_file(command, model, monkeypatch, chunk):
    monkeypatch.setattr(source, "CHUNK_BYTES", chunk)

    def lines(*texts, end=""):
        best = (next(iter(model.probabilities(text).items())) for text in texts)
        return "".join(f"{label}\t{chance:.4f}{end}\n" for label, chance in best)

    assert command("tag m -i new/a.txt") == lines("goal team", "coach", "", "", "", "soup oven")
    assert command("tag m -i new/a.txt --format text") == lines("goal team coach", "soup oven")
    assert command("tag m -i new") == lines("goal team coach soup oven", end="\tnew/a.txt")


def test_texts_are_not_taken_for_tokens_when_the_task_is_left_out(command, tmp_path):
    (tmp_path / "a.tsv").write_text("".join(f"{('ham', 'spam')[n % 2]}\tok{' see you' * n}\n" for n in range(30)))
    assert "--task categorize" in command("train a.tsv -o again", 1)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "text\nsoup\ntext\n", ["soup", "text"]),
        ("a.tsv", 'text\n"one\ntwo"\nsoup\n', ["one\ntwo", "soup"]),
        ("a.csv", ",description\n" + "".join(f"{n},hot pea soup\n" for n in range(5)), ["hot pea soup"] * 5),
    ],
)
def test_each_row_gives_one_result(command, tmp_path, name, content, texts):
    (tmp_path / name).write_text(content)
    records = map(json.loads, command(f"tag m -i {name} --to jsonl").splitlines())
    assert [record.get("description") or record["text"] for record in records] == texts


def test_half_of_a_line_is_not_taken_for_its_text(command, tmp_path):
    (tmp_path / "a.csv").write_text("Win a prize, now\nsee you, or not today\n")
    assert "could each hold the texts" in command("tag m -i a.csv", 1)


def test_a_first_text_of_one_word_is_not_dropped_as_a_header(command, tmp_path):
    (tmp_path / "a.tsv").write_text("Thanks\n" + "hot soup\n" * 5)
    assert "could be a header or a text" in command("tag m -i a.tsv", 1)


def test_a_table_in_python_is_not_taken_for_its_column_names(model):
    with pytest.raises(tagger.TaggerError, match="not a table"):
        model.categorize_many({"text": ["soup", "goal"]})


def test_a_document_past_the_limit_is_refused(model):
    with pytest.raises(tagger.TaggerError, match="the limit is 10,000,000"):
        model.categorize("a" * 10_000_001)


def test_scripts_without_spaces_share_features():
    thai = tagger.train([("หนังดีมาก", "good"), ("หนังแย่มาก", "bad")] * 3, task="categorize")
    assert thai.categorize_many(["ขนมดี", "ขนมแย่"]) == ["good", "bad"]


def test_a_language_is_told_from_the_start_of_a_long_text():
    detector = tagger.train([("the cat sat", "eng"), ("die Katze sitzt", "deu")], task="language")
    start = "the cat " * 12_500
    assert detector.probabilities(start + "die Katze " * 1_000_000) == detector.probabilities(start)


def test_a_table_of_results_reads_back_and_holds_no_formula(command, model, tmp_path):
    texts = ['=goal, "team"', "soup; oven"]
    (tmp_path / "a.txt").write_text("\n".join(texts))
    command("tag m -i a.txt -o found.csv")
    header, *rows = csv.reader((tmp_path / "found.csv").read_text().splitlines())
    assert header == ["label", "probability", "document"]
    assert [row[2] for row in rows] == [f"'{texts[0]}", texts[1]]
    assert [float(row[1]) for row in rows] == pytest.approx(model.probability_table(texts).max(axis=1), abs=1e-4)
    assert tagger.read_documents(tmp_path / "found.csv").labels.tolist() == model.categorize_many(texts)


def test_jsonl_has_every_probability(command, model):
    first = json.loads(command("tag m -i new/a.txt --to jsonl").splitlines()[0])
    chances = pytest.approx(model.probabilities("goal team"), abs=1e-6)
    assert first == {"text": "goal team", "label": "sport", "probabilities": chances}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"goal, team"\n2,\n3,soup\n'),
        ("a.csv", 'text\n"goal, team"\n""\nsoup\n'),
        ("a.csv", 'text,x\n"goal, team",1\n,\nsoup,2\n\n'),
        ("a.json", '[{"text": "goal, team"}, {"text": null}, {"text": "soup"}]'),
        ("a.tsv", "x\tgoal, team\ny\t\nx\tsoup\n"),
        ("a.jsonl", '{"text": "goal, team"}\n{"text": ""}\n{"text": "soup", "label": null}\n'),
    ],
)
def test_a_table_to_tag_needs_no_labels(command, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    lines = command(f"tag m -i {name} --to jsonl").splitlines()
    assert [json.loads(line)["text"] or "" for line in lines] == ["goal, team", "", "soup"]


@pytest.mark.parametrize(
    "line",
    [
        "evaluate m train.tsv --html a.html",
        "suggest m new -o picked.conll",
        "self-train train.tsv --task categorize --dev train.tsv --unlabelled new -o n",
        "train train.tsv --task ner --start m -o n",
    ],
)
def test_commands_for_tokens_refuse_it(command, line):
    assert "needs a model that labels tokens" in command(line, 1)
