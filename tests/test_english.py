"""The bundled English pipeline, through the calls and commands that take a model."""

import json
import pickle
from pathlib import Path

import pytest

import tagger
from tagger import english
from tagger.cli.app import run
from tagger.tasks.pipeline import findings
from tools.english.chunks import chunked

TEXT = "Ada Lovelace lived in London."
NAMES = [("Ada Lovelace", "PER"), ("London", "LOC")]


@pytest.fixture(scope="module")
def en():
    return tagger.load("en")


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT)

    def call(line):
        assert run(line.split()) == 0
        return capfd.readouterr().out

    return call


def names(annotation):
    return [(entity.text, entity.label) for entity in annotation.entities]


def test_it_gives_every_layer(en):
    doc = en.annotate(TEXT)
    assert names(doc) == NAMES and [chunk.label for chunk in doc.chunks] == ["NP", "VP", "PP", "NP"]
    assert (doc.tokens[2].pos, doc.tokens[2].lemma) == ("VERB", "live") and "Tense=Past" in doc.tokens[2].feats
    assert names(en.annotate(TEXT.lower())) == [(text.lower(), label) for text, label in NAMES]
    assert pickle.loads(pickle.dumps(en.annotate(TEXT))) == doc


def test_it_is_small_and_credits_its_sources(en):
    assert english.FILE.stat().st_size < 15e6
    assert english.FILE.with_name("NOTICE").read_text("utf-8").strip() in repr(tagger.inspect(en, top=0))


def test_a_layer_runs_only_when_it_is_read(en, monkeypatch):
    ran, real = [], findings.label_and_find
    monkeypatch.setattr(
        findings, "label_and_find", lambda model, *a, **k: ran.append(model.task) or real(model, *a, **k)
    )
    docs = en.annotate_many([TEXT, TEXT])
    assert docs.table()["label"] == ["PER", "LOC"] * 2 and names(docs[1]) == NAMES and ran == ["ner"]
    assert docs[0].chunks == docs[1].chunks and ran == ["ner", "pos", "chunk"]


@pytest.mark.parametrize(("task", "opened"), [("ner", ["ner"]), ("lemma", ["pos", "lemma"])])
def test_one_task_opens_only_what_it_needs(en, task, opened):
    part, text = tagger.load("en", task=task), "The well-known Mr. Lee didn't leave Oslo."
    assert [model.task for model in part.models] == opened
    assert part.annotate(text)[-1] == next(each for each in en.annotate(text) if each.layers[0].task == task)
    with pytest.raises(tagger.TaggerError, match="no model for the task parse"):
        tagger.load("en", task="parse")


def test_a_part_of_a_pipeline_cuts_text_as_the_whole_does(tmp_path):
    tags = tagger.train([(["a", "b"], ["X", "Y"])] * 5, tokenizer="whitespace")
    tagger.Pipeline([tags, tagger.train([(["a", "b"], ["B-A", "O"])] * 5)]).save(tmp_path / "both")
    assert [token.text for token in tagger.load(tmp_path / "both", task="ner").annotate("a, b").tokens] == ["a,", "b"]


def test_the_command_shows_entities_unless_asked_for_more(command):
    assert command("tag en -i a.txt") == "<START:PER> Ada Lovelace <END> lived in <START:LOC> London <END> .\n"
    assert "3\tlived\tlive\tVERB" in command("tag en -i a.txt --to conllu")
    assert json.loads(command("tag en -i a.txt --to jsonl"))["lemma"][2] == "live"
    assert "lived_VERB" in command("tag en -i a.txt --only pos")
    assert command("explain en London").startswith("London  B-LOC") and "London\tB-LOC" in command("suggest en a.txt")


@pytest.mark.parametrize(("labels", "option"), [("B-NP B-VP", ""), ("B-LOC O", ""), ("PROPN VERB", "--only pos")])
def test_each_layer_can_be_scored(command, labels, option):
    Path("gold.conll").write_text("London {}\nslept {}\n".format(*labels.split()))
    assert json.loads(command(f"evaluate en gold.conll --json {option}"))["accuracy"] == 1


def test_a_file_of_its_name_wins_but_not_a_folder(command):
    Path("en").mkdir()
    assert tagger.load("en", task="ner").task == "pipeline"
    Path("en").rmdir()
    tagger.train([(["a"], ["X"]), (["b"], ["Y"])]).save("en")
    assert tagger.load("en").task == "pos" and command("tag en -i a.txt").startswith("Ada_")


def test_training_from_it_keeps_what_it_knew(en):
    drugs = ["aspirin", "ibuprofen", "insulin", "morphine", "codeine"]
    data = [
        (f"{who} took {drug} today .".split(), ["O", "O", "B-DRUG", "O", "O"]) for drug in drugs for who in ["I", "We"]
    ]
    assert names(tagger.train(data, start=en).annotate(f"{TEXT} She took aspirin.")) == [*NAMES, ("aspirin", "DRUG")]


def test_training_goes_on_from_the_layer_of_its_task(en):
    data = [(["Dogs", "bark"], ["NOUN", "VERB"])]
    assert tagger.train(data, task="pos", start=en, iterations=1).tag(["in", "London"]) == ["ADP", "PROPN"]


def test_tags_cannot_go_on_from_spans_nor_spans_from_tags():
    data = {"pos": [(["a", "b"], ["NOUN", "VERB"])], "ner": [(["a", "b"], ["B-A", "O"])]}
    for first, then in [("pos", "ner"), ("ner", "pos")]:
        with pytest.raises(tagger.TaggerError, match=f"for the task {first}, not {then}"):
            tagger.train(data[then], task=then, start=tagger.train(data[first]))


@pytest.mark.parametrize("line", ["compare en en gold.conllu", "evaluate en gold.conllu --errors"])
def test_a_treebank_is_examined_one_layer_at_a_time(command, capfd, line):
    Path("gold.conllu").write_text("1\tLondon\tLondon\tPROPN\t_\t_\t_\t_\t_\t_\n\n")
    assert run(line.split()) == 1 and "Add --only pos" in capfd.readouterr().err
    assert "PROPN" in command(f"{line} --only pos")


def test_confidences_of_chunks_are_rounded_in_records(command):
    Path("a.jsonl").write_text(json.dumps({"text": TEXT}))
    found = [chunk["confidence"] for chunk in json.loads(command("tag en -i a.jsonl --to jsonl"))["chunks"]]
    assert len(found) == 4 and found == [round(each, 4) for each in found]


def test_it_runs_in_spacy():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("seqtagger", config={"model": "en"})
    doc = nlp(TEXT)
    assert [(entity.text, entity.label_) for entity in doc.ents] == NAMES and doc[2].lemma_ == "live"


def test_trees_flatten_to_chunks(tmp_path):
    (tmp_path / "tree").write_text(
        "(S (NP (NP (NNP Ada) (POS 's)) (ADJP (RB very) (JJ old)) (NN cat))\n"
        "\xa0 \xa0(VP (MD will) (ADVP (RB soon)) (VP (VB sit) (PP (IN on) (NP (PRP it))))) (. .))",
        "utf-8",
    )
    labels = chunked(tagger.read_trees(tmp_path / "tree")[0])[1]
    assert " ".join(labels) == "B-NP B-NP I-NP I-NP I-NP B-VP I-VP I-VP B-PP B-NP O"
