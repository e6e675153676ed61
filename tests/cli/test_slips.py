"""Ordinary command lines that could end in a wrong result with no error."""

import json

import pytest

import tagger
from tagger.cli.app import run


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("xpos", "misc"), [("NN", "NER=B-PER"), ("NNP", "NER=O")])
def test_score_takes_the_layer_of_conllu_that_was_predicted(tmp_path, capsys, xpos, misc):
    rows = "1\tAnn\t_\tPROPN\t{}\t_\t_\t_\t_\t{}\n2\tleft\t_\tVERB\tVBD\t_\t_\t_\t_\tNER=O\n"
    (tmp_path / "gold.conllu").write_text(rows.format("NNP", "NER=B-PER"))
    (tmp_path / "found.conllu").write_text(rows.format(xpos, misc))
    assert run(["score", "gold.conllu", "found.conllu", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 0.5


@pytest.mark.parametrize("row", ["Ann left,B-PER O", """"['Ann', 'left']","['B-PER', 'O']\""""])
def test_a_sentence_in_each_row_is_not_read_as_a_token(tmp_path, capsys, row):
    (tmp_path / "a.csv").write_text("tokens,labels\n" + f"{row}\n" * 3)
    assert run(["train", "a.csv", "-o", "a.model"]) == 1
    assert "the labels of a whole sentence" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "start"), [("a.tsv", "Ann\tB-PER\n"), ("a.iob", "Ann\tB-PER\n"), ("a.json", "{")])
def test_the_name_of_the_output_chooses_its_format(tmp_path, name, start):
    tagger.train([(["Ann", "left"], ["B-PER", "O"])]).save("a.model")
    (tmp_path / "a.txt").write_text("Ann left")
    assert run(["tag", "a.model", "-i", "a.txt", "-o", name]) == 0
    assert (tmp_path / name).read_text().startswith(start)
