"""Doccat and LanguageDetector beside the real ones."""

import random
import re

import numpy as np
import pytest

import tagger
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container
from tagger.support.archive import read_entries
from tagger.support.errors import TaggerError

BOTH = "opennlp.tools.doccat.BagOfWordsFeatureGenerator,opennlp.tools.doccat.NGramFeatureGenerator"
FLAGS = {"Doccat": ("-lang", "en", "-featureGenerators", BOTH), "LanguageDetector": ()}
SAMPLES = """\
eng\tThe cat sat on the mat and the dog slept
deu\tDie Katze saß auf der Matte und der Hund schlief
fra\tLe chat était sur le tapis et le chien dormait
eng\tWhere is the house of the old man
deu\tWo ist das Haus des alten Mannes
fra\tOù est la maison du vieil homme
eng\tThe old dog is in the house
deu\tDer alte Hund ist in dem Haus
fra\tLe vieux chien est dans la maison
"""
TEXT = "the old Hund the old chat"
# What OpenNLP 2.1.0's library gives for TEXT, in the order eng, deu, fra. Its commands print no probabilities.
PROBABILITIES = {
    ("Doccat", "MAXENT"): (0.621991, 0.192481, 0.185528),
    ("Doccat", "MAXENT_QN"): (0.908418, 0.0603563, 0.0312255),
    ("Doccat", "PERCEPTRON"): (0.100368, 0.449816, 0.449816),
    ("Doccat", "NAIVEBAYES"): (1, 7.07198e-09, 3.62223e-09),
    ("LanguageDetector", "MAXENT"): (0.544618, 0.252943, 0.202439),
    ("LanguageDetector", "MAXENT_QN"): (0.906604, 0.0546789, 0.0387175),
    ("LanguageDetector", "PERCEPTRON"): (0.583393, 0.320173, 0.0964342),
    ("LanguageDetector", "NAIVEBAYES"): (1, 6.81197e-17, 5.09233e-23),
}
PIECES = [
    *"hjaeiouHAxXdDpo:;()@#._+-/ 1٣\u0301éİΣ\xa0\x85\u2028\x01\x0b😀！",
    *["rt ", "RT:", "ha", "jeJE", "http://", "https://a", "a@b.c", "  ", "aAa", "ééÉ"],
]
STREAM = "the  old\n dog \n\n\nder Hund\x85ist\n \nalt\n\n \n\nle chien 😀\r\n\r\nla maison".encode()


def train(run, tool, folder, algorithm, samples=SAMPLES):
    folder.mkdir(exist_ok=True)
    (data := folder / "data.txt").write_text(samples, "utf-8")
    (params := folder / "params").write_text(f"Algorithm={algorithm}\nCutoff=1\nIterations=20\n")
    run(f"{tool}Trainer", *FLAGS[tool], "-params", params, "-data", data, "-model", folder / "model.bin")
    return folder / "model.bin"


def weights_in(path):
    entries = Container.of(read_entries(path)).entries
    classifier = Classifier.from_bytes(next(entries[name] for name in entries if name.endswith(".model")))
    stored = classifier.stored
    names = np.repeat(np.array(stored.names.tolist(), object), np.diff(stored.offsets))
    cells = zip(names, stored.outcomes, stored.values, strict=True)
    return {(name, classifier.outcomes[outcome]): value for name, outcome, value in cells if value}


@pytest.mark.parametrize(("tool", "algorithm"), PROBABILITIES)
def test_probabilities_are_opennlps(ours, theirs, tmp_path, tool, algorithm):
    run = theirs if algorithm == "MAXENT_QN" else ours  # Our other trainers reach OpenNLP's weights.
    model = tagger.load(train(run, tool, tmp_path, algorithm))
    model.save(tmp_path / "saved.model")
    for each in (model, tagger.load(tmp_path / "saved.model")):
        assert each.probability_table([TEXT])[0] == pytest.approx(PROBABILITIES[tool, algorithm], rel=1e-4)


@pytest.mark.parametrize("tool", FLAGS)
def test_features_of_odd_text_are_opennlps(ours, theirs, tmp_path, tool):
    draw = random.Random(0)
    samples = "".join(f"l{n % 20}\t{''.join(draw.choices(PIECES, k=25))} z\n" for n in range(600))
    mine, other = (train(run, tool, tmp_path / n, "NAIVEBAYES", samples) for run, n in ((ours, "a"), (theirs, "b")))
    assert weights_in(mine) == weights_in(other)


@pytest.mark.parametrize("tool", FLAGS)
def test_our_model_runs_in_opennlp_with_the_same_output(ours, theirs, tmp_path, tool):
    model = train(ours, tool, tmp_path, "MAXENT")
    assert ours(tool, model, text=STREAM, at_a_time=3) == theirs(tool, model, text=STREAM)
    (data := tmp_path / "test.txt").write_text("eng\tthe dog\ndeu\tle chien\nita\til cane\n")
    reports = (run(f"{tool}Evaluator", "-model", model, "-data", data) for run in (ours, theirs))
    mine, other = (re.sub(rb"(Average|Runtime): [\d.]+", b"", report) for report in reports)
    assert mine == other


@pytest.mark.parametrize("tool", FLAGS)
def test_cross_validation(ours, theirs, tmp_path, tool):
    train(ours, tool, tmp_path, "PERCEPTRON")
    flags = (*FLAGS[tool], "-folds", 4, "-params", tmp_path / "params", "-data", tmp_path / "data.txt")
    mine, other = (run(f"{tool}CrossValidator", *flags).splitlines() for run in (ours, theirs))
    assert mine == other[-4:]


def test_mistakes_are_named(ours, tmp_path):
    with pytest.raises(TaggerError, match=r"data\.txt:2: expected a category, a space and a text"):
        train(ours, "Doccat", tmp_path, "MAXENT", "a b\nc\nd e\n")
    with pytest.raises(TaggerError, match="no samples"):
        train(ours, "LanguageDetector", tmp_path, "MAXENT", "a b\nc d\n")
    model = train(ours, "LanguageDetector", tmp_path, "MAXENT")
    with pytest.raises(TaggerError, match="is a language detector, but the tool needs a document categorizer"):
        ours("Doccat", model)
    with pytest.raises(TaggerError, match=r"my\.Generator cannot run here"):
        flags = ("-lang", "en", "-data", tmp_path / "data.txt", "-model", model)
        ours("DoccatTrainer", *flags, "-featureGenerators", "my.Generator")
