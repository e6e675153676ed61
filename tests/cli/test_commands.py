import json
import pkgutil
import shlex
import shutil
from pathlib import Path

import pytest

import tagger
from tagger.cli import commands
from tagger.cli.app import run


@pytest.fixture
def cli(files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))

    def call(line, status=0):
        found, captured = run(shlex.split(line)), capsys.readouterr()
        assert found == status, captured.err
        return captured

    return call


@pytest.mark.parametrize("name", ["", *(module.name for module in pkgutil.iter_modules(commands.__path__))])
def test_every_help_has_an_example(cli, name):
    name = name.replace("_", "-")
    assert f"tagger {name}" in cli(f"{name} --help").out.partition("Example:")[2]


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
    assert cli("convert test.txt --to conll").out == Path("test.conll").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train missing.conll -o no/such/folder", "no/such/folder: cannot write"),
        ("train missing.conll -o .", "cannot write"),
        ("train train.conll -o ./train.conll", "also an input"),
        ("train ner.model -o new.model", "a model or another zip file"),
        ("train train.conll -o ner.model --plugin test.conll", "test.conll"),
        ("tag ner.model -i test.conll -o test.conll", "also an input"),
        ("tag ner.model -i test.conll -o ner.model", "also an input"),
        ("tag ner.model -i missing.txt -o test.conll", "missing.txt: cannot read"),
        ("tag test.conll -i test.conll", "not a model file"),
        ("convert test.conll --to xml -o train.conll", "unknown format"),
        ("score test.conll train.conll", "same tokens"),
    ],
)
def test_a_mistake_is_one_message_and_changes_no_file(cli, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    out, err = cli(f"{line} --quiet", status=1)
    assert (out, err.count("\n"), message in err) == ("", 1, True), err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
