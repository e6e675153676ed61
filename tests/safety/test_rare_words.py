"""A word that occurs once in the training data is nowhere in a model's file, and the model still knows it."""

import logging
import pickle
import zipfile
from io import BytesIO

import pytest

import tagger
from tagger.engine.options import Options
from tagger.tasks.segments.reading import read_segments
from tagger.tasks.tokens.examples import _common_values
from tagger.tasks.tokens.trainer import TokenData
from tagger.tasks.trained import file_content
from tagger.tasks.trees.reading import read_trees

NAME, ADDRESS = "Zbyszkowa", "qwyx.vrolt@hjuk.example"
SECRET = ["Ask", NAME, "or", "Ada", "at", ADDRESS, "in", "London", "."]
LABELS = ["O", "B-PER", "O", "B-PER", "O", "O", "O", "B-LOC", "O"]
USUAL = (["Ask", "Ada", "in", "London", "."], ["O", "B-PER", "O", "B-LOC", "O"])
SENTENCES = [USUAL] * 20 + [(SECRET, LABELS)] + [USUAL] * 20
TEXT = " ".join(SECRET)


def unzipped(content):
    start = content.find(b"PK\x03\x04", 0, 200)  # A nested file follows its array's header.
    if start < 0:
        return content
    with zipfile.ZipFile(BytesIO(content[start:])) as archive:
        return b"".join(unzipped(archive.read(name)) for name in archive.namelist())


def leaks(model):
    held = (unzipped(file_content(model)) + pickle.dumps(model)).replace(b"\0", b"").lower()
    return [part for part in (b"zbysz", b"zkowa", b"qwyx", b"vrolt", b"hjuk") if part in held]


def reloaded(model, folder):
    model.save(folder / "m")
    return tagger.load(folder / "m")


@pytest.mark.parametrize("options", [{}, {"algorithm": "maxent"}, {"algorithm": "perceptron"}, {"task": "pos"}])
def test_a_tagger(tmp_path, options):
    model = tagger.train(SENTENCES, **options)
    loaded = reloaded(model, tmp_path)
    assert not leaks(model) and not leaks(tagger.prune(loaded, "1MB")) and not leaks(tagger.Pipeline([model]))
    assert b"london" in unzipped(file_content(model)).lower()
    assert loaded.tag(SECRET) == model.tag(SECRET) == pickle.loads(pickle.dumps(model)).tag(SECRET)
    assert file_content(loaded) == file_content(model)
    assert tagger.explain(loaded, SECRET) == tagger.explain(model, SECRET)
    assert tagger.inspect(loaded).features == tagger.inspect(model).features


def test_explain_spells_a_rare_feature_from_the_text(tmp_path):
    loaded = reloaded(tagger.train(SENTENCES, features=tagger.features.Token()), tmp_path)
    assert any(NAME.lower() in reason.name.lower() for reason in tagger.explain(loaded, SECRET)[1].reasons)


def test_training_goes_on_from_hashes_as_from_strings(tmp_path):
    model = tagger.train(SENTENCES)
    first, second = (tagger.train(SENTENCES[18:23], start=each) for each in (model, reloaded(model, tmp_path)))
    assert not leaks(first) and not leaks(second)
    assert sorted(first.linear.weights.keys()) == sorted(second.linear.weights.keys())
    assert first.tag(SECRET) == second.tag(SECRET)


@pytest.mark.parametrize("task", ["categorize", "language"])
def test_a_categorizer(tmp_path, task):
    model = tagger.train([("win a prize", "a"), ("see you at lunch", "b")] * 9 + [(TEXT, "a")], task=task)
    loaded = reloaded(model, tmp_path)
    assert not leaks(model)
    assert loaded.probabilities(TEXT) == model.probabilities(TEXT)
    assert tagger.explain(loaded, TEXT) == tagger.explain(model, TEXT)


@pytest.mark.parametrize(
    ("task", "line"), [("tokenize", "Ask {}<SPLIT>, it's <SPLIT>late<SPLIT>.\n"), ("sentences", "Ask Dr. {}.\nGo.\n")]
)
def test_a_segmenter(tmp_path, task, line):
    (tmp_path / "d.txt").write_text("".join(map(line.replace(" <SPLIT>", " ").format, ["Ada"] * 30 + [NAME, ADDRESS])))
    model = tagger.train(read_segments(tmp_path / "d.txt", task), task=task)
    assert not leaks(model)
    assert reloaded(model, tmp_path).split(f"Ask {NAME}, go. Go.") == model.split(f"Ask {NAME}, go. Go.")


def test_a_parser(tmp_path):
    tree = "(TOP (S (NP (NNP {})) (VP (VBD saw) (NP (DT the) (NN dog)) (PP (IN in) (NP (NNP Rome)))) (. .)))\n"
    (tmp_path / "d.mrg").write_text("".join(map(tree.format, ["Ada"] * 30 + [NAME])))
    model = tagger.train(read_trees(tmp_path / "d.mrg"))
    assert not leaks(model)
    words = [NAME, "saw", "the", "dog", "."]
    assert str(reloaded(model, tmp_path).parse(words)) == str(model.parse(words))


def test_a_model_for_opennlp_keeps_its_strings_and_says_so(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "tagger"):
        model = tagger.train(SENTENCES, algorithm="maxent", features="opennlp")
    assert "keeps its training words" in caplog.text and leaks(model)
    tagger.export(reloaded(model, tmp_path), tmp_path / "m.bin")


@pytest.mark.parametrize("scoring", [{"folds": 2}, {"dev": SENTENCES[:3]}])
def test_a_tuned_model_for_opennlp_can_be_exported(tmp_path, scoring):
    tuning = tagger.tune(SENTENCES, grid={"iterations": [2, 3]}, algorithm="maxent", features="opennlp", **scoring)
    tagger.export(tuning.model, tmp_path / "m.bin")
    assert tagger.load(tmp_path / "m.bin").tag(SECRET) == tuning.model.tag(SECRET)


def test_the_probe_of_a_users_generator_holds_no_rare_word():
    examples = TokenData(SENTENCES, None).examples(Options())
    assert not {NAME, ADDRESS} & set(_common_values(examples.corpus.words))
