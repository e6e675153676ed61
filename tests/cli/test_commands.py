import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import tagger
from tagger.cli.app import run


@pytest.fixture
def cli(files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))

    def call(line, status=0):
        found, captured = run(shlex.split(line)), capsys.readouterr()
        assert found == status, captured.err
        return captured

    return call


def test_version_and_demo(cli):
    assert cli("--version").out == f"tagger {tagger.__version__}\n"
    assert "<START:PER>" in cli("demo").out


def test_train_gives_the_librarys_model_and_a_line_per_epoch(cli):
    out, err = cli("train train.conll --dev test.conll --iterations 3 --inner-scheme iob2 --seed 4 -o new.model")
    assert (out, err.count("Epoch "), "Wrote new.model" in err) == ("", 3, True)
    options = {"dev": tagger.read("test.conll"), "iterations": 3, "inner_scheme": "iob2", "seed": 4}
    tagger.train(tagger.read("train.conll"), **options).save("library.model")
    assert Path("new.model").read_bytes() == Path("library.model").read_bytes()
    assert "Wrote" not in cli("train train.conll -o new.model --quiet").err


def test_evaluate_equals_tag_and_score(cli):
    cli("tag ner.model -i test.conll -o tagged.conll")
    scores = json.loads(cli("evaluate ner.model test.conll --json").out)
    assert scores == json.loads(cli("score test.conll tagged.conll --json").out)
    assert 0.5 < scores["f1"] < 1


@pytest.mark.parametrize("label", ["upos", "xpos"])
def test_evaluate_finds_the_conllu_field_of_the_model(cli, label):
    rows = "1\tDogs\t_\tNOUN\tNNS\t_\t_\t_\t_\t_\n2\tbark\t_\tVERB\tVBP\t_\t_\t_\t_\t_\n\n"
    Path("a.conllu").write_text(rows * 9)
    cli(f"train a.conllu --label {label} -o pos.model")
    assert json.loads(cli("evaluate pos.model a.conllu --json").out)["accuracy"] == 1
    assert cli("tag pos.model -i a.conllu").out == rows * 9


def test_features_are_opennlps(cli):
    Path("a.txt").write_text("<START:person> Pierre Vinken <END> , 61 years old .\n")
    assert cli("features a.txt --features opennlp").out.splitlines()[0] == (
        "person-start [w=pierre n1w=vinken n2w=, wc=ic w&c=pierre,ic n1wc=ic n1w&c=vinken,ic n2wc=other n2w&c=,,other "
        "def pd=null w,nw=Pierre,Vinken wc,nc=ic,ic S=begin po=other pow=other,Pierre powf=other,ic ppo=other]"
    )


def test_convert_there_and_back(cli):
    cli("convert test.conll --to opennlp -o test.txt")
    assert cli("convert test.txt").out == Path("test.conll").read_text("utf-8")


TREE = "(S (NP (PRP It)) (VP (VBZ works)))"


@pytest.mark.parametrize(
    "text", [f"{TREE}\n", f"\ufeff\r\n( {TREE} )\r\n", f"({TREE})", f"*x* Copyright *x*\n\n( (S\n  {TREE}))\n"]
)
def test_penn_trees_need_no_task(cli, text):
    Path("trees").mkdir()
    Path("trees/a.txt").write_text(text, "utf-8")
    assert json.loads(cli("score trees trees/a.txt --json").out)["labels"]["VP"]["correct"] == 1
    assert "the task parse" in cli("check trees/a.txt", status=1).err


@pytest.mark.parametrize("text", ["( ( O\n( ( O\nAda NNP B-PER\n) ) O\n", "(\tO\n(a)\tO\nAda\tB-PER\n"])
def test_columns_that_open_with_brackets_are_no_trees(cli, text):
    Path("a.txt").write_text(text)
    assert json.loads(cli("score a.txt a.txt --json").out)["labels"]["PER"]["correct"] == 1


def test_json_of_the_commands_that_write_a_model(cli):
    trained = json.loads(cli("train train.conll --dev test.conll --iterations 2 -o new.model --json").out)
    pruned = json.loads(cli("prune new.model --size 20kB --dev test.conll -o small.model --json").out)
    before, after = (tagger.load(name).evaluate(tagger.read("test.conll")).f1 for name in ("new.model", "small.model"))
    assert (trained["task"], trained["iterations"], trained["dev"]) == ("ner", 2, pytest.approx(before, abs=1e-4))
    assert (pruned["dev_before"], pruned["dev"], pruned["bytes"]) == (before, after, Path("small.model").stat().st_size)


def test_corpora_lists_by_default(cli):
    assert cli("corpora").out == cli("corpora list").out
    assert json.loads(cli("corpora --json").out)["wnut17"]["splits"] == ["train", "dev", "test"]


@pytest.fixture
def plugin(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("own").mkdir()
    Path("own/letters_of_a_plugin.py").write_text("VOWELS = 'aeiou'\n")
    Path("own/mine.py").write_text(
        "from letters_of_a_plugin import VOWELS\nfrom tagger.features import generator\n\n"
        "@generator('opens')\ndef opens(word):\n    return word[0] in VOWELS\n"
    )
    return "--plugin own/mine.py"


def test_a_plugins_generator_is_added_by_its_name(cli, plugin):
    Path("a.txt").write_text("an\tO\nAda\tB-PER\n")
    usual = cli("features a.txt").out.splitlines()
    added = cli(f"features a.txt {plugin} --features ner --features opens").out.splitlines()
    assert added == [usual[0].replace("]", " opens=True]"), usual[1]]


def test_training_says_when_it_uses_nothing_of_a_plugin(cli, plugin):
    line = f"train train.conll --iterations 1 -o new.model -q {plugin}"
    assert "--features ner --features NAME" in cli(line).err
    assert "--features" not in cli(f"{line} --features ner --features opens").err


def test_a_plugin_that_exits_is_a_message(cli):
    Path("script.py").write_text("import sys\nsys.exit('usage: script.py FILE')\n")
    assert "script.py:2: the plugin failed" in cli("inspect ner.model --plugin script.py", status=1).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train missing.conll -o no/such/folder", "no/such/folder: cannot write"),
        ("train missing.conll -o .", "cannot write"),
        ("train train.conll -o ./train.conll", "also an input"),
        ("train ner.model -o new.model", "or another zip file"),
        ("train train.conll -o ner.model --plugin test.conll", "test.conll"),
        ("tag ner.model -i test.conll -o test.conll", "also an input"),
        ("tag ner.model -i test.conll -o ner.model", "also an input"),
        ("tag ner.model -i missing.txt -o test.conll", "missing.txt: cannot read"),
        ("tag test.conll -i test.conll", "not a model file"),
        ("tag ner.model test.conll", "test.conll: not a model file. To tag it, write -i"),
        ("tag ner.model --nbest 2 -i test.conll", "--nbest is for a parser"),
        ("train train.conll -o new.model --features ner --features nre", "'nre'"),
        ("train train.conll -o test.conll --features ner --features test.conll", "also an input"),
        ("score test.conll test.conll --task parse --strict", "no use for --strict"),
        ("convert test.conll --to xml -o train.conll", "cannot write the format"),
        ("score test.conll train.conll", "same tokens"),
    ],
)
def test_a_mistake_is_one_message_and_changes_no_file(cli, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    out, err = cli(f"{line} --quiet", status=1)
    assert (out, err.count("\n"), message in err) == ("", 1, True), err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


TEXTS = "see you at the old station\tham\nwin a free prize now\tspam\nI am late again\tham\n"


@pytest.mark.parametrize(
    ("rows", "options", "status"),
    [
        (TEXTS * 20, "", 1),
        (f"{TEXTS * 10}\n" * 2, "", 1),
        (TEXTS.replace("\n", "\n\n") * 20, "", 1),
        (f"{TEXTS * 60}\n" * 10, "", 1),
        (TEXTS * 20, "--columns word,label", 0),
        (f"{TEXTS}\n" * 20, "", 0),
        ("Hund\tN Masc Nom Sg\nbellt\tV 3 Sg Pres\n\n" * 20, "", 0),
        ("Smith and Jones 2001\tB-REF\nin the big journal\tO\n", "", 0),
    ],
    ids=["table", "stray blank", "double spaced", "long parts", "named", "sequences", "spaced tags", "spans"],
)
def test_only_a_table_of_documents_is_refused_for_its_long_cells(cli, rows, options, status):
    Path("rows.tsv").write_text(rows)
    checked = cli(f"check rows.tsv {options}", status).out
    trained = cli(f"train rows.tsv {options} --iterations 1 -o new.model", status).err
    assert ("--task categorize" in checked) == ("--task categorize" in trained) == bool(status)
