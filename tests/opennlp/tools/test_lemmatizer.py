"""The lemmatizer's tools against OpenNLP's own."""

import pickle

import numpy as np
import pytest

import tagger
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container
from tagger.opennlp.edit_scripts import lemma_of, script_of
from tagger.support.errors import TaggerError

AWKWARD = (
    "Dogs_NOUN were_AUX a_b_X null_NOUN _X x_ İSTANBUL_PROPN ΟΔΟΣ_NOUN 😀s_NOUN s😀_VERB 𐐀𐐀ing_VERB s_NOUN\n\n"
    "untagged word_NOUN\n  \nis_AUX\nInternationalizations_NOUN 3-d_ADJ\n"
)
PAIRS = [
    ("Dogs", "dog"),
    ("was", "be"),
    ("a😀", "a😁"),
    ("😀s", "s"),
    ("İs", "ΟΔΟΣ"),
    ("unconventionally", "conventional"),
]


@pytest.fixture(scope="module")
def published(data):
    return data / "opennlp-models/current/opennlp-en-ud-ewt-lemmas-1.2-2.5.0.bin"


def first_sentences(path, count):
    return path.read_text().split("\n\n", count)[:count]


def cells(path):
    classifier = Classifier.from_bytes(Container.from_bytes(path.read_bytes()).entry("lemmatizer.model"))
    stored = classifier.stored
    names = np.repeat(stored.names.tolist(), np.diff(stored.offsets)).tolist()
    return dict(zip(zip(names, np.take(classifier.outcomes, stored.outcomes), strict=True), stored.values, strict=True))


def test_the_published_model_gives_opennlps_lemmas(ours, theirs, published, data):
    sentences = first_sentences(data / "ud-en-ewt/en_ewt-ud-dev.conllu", 150)
    rows = [[line.split("\t") for line in each.split("\n") if line[0] != "#"] for each in sentences]
    text = (AWKWARD + "".join(" ".join(f"{row[1]}_{row[3]}" for row in each) + "\n" for each in rows)).encode()
    assert ours("LemmatizerME", published, text=text) == theirs("LemmatizerME", published, text=text)


@pytest.mark.parametrize(
    ("form", "flags", "sentences"),
    [("", [], 0), (".conllu", [], 200), (".conllu", ["-tagset", "x"], 20)],  # 200 give enough scripts for sparse sums.
)
def test_training_and_scoring_are_opennlps(ours, theirs, data, tmp_path, form, flags, sentences):
    if form:
        text = "\n\n".join(first_sentences(data / "ud-fr-sequoia/fr_sequoia-ud-dev.conllu", sentences)) + "\n\n"
    else:
        text = "".join(f"{word}\tX\t{lemma}\nbad line\nThe\tDET\tthe\t\n\n" for word, lemma in PAIRS) * 3
    (file := tmp_path / "data").write_text(text)
    (params := tmp_path / "params").write_text("Algorithm=MAXENT\nIterations=10\nCutoff=2\n")
    mine, other = tmp_path / "mine.bin", tmp_path / "other.bin"
    for run, model in ((ours, mine), (theirs, other)):
        run(f"LemmatizerTrainerME{form}", *flags, "-lang", "fr", "-params", params, "-data", file, "-model", model)
    assert len({Container.from_bytes(path.read_bytes()).setting("Training-Eventhash") for path in (mine, other)}) == 1
    assert cells(mine) == pytest.approx(cells(other), abs=1e-6)
    scoring = (f"LemmatizerEvaluator{form}", *flags, "-model", mine, "-data", file)
    assert ours(*scoring).partition(b"done")[2] == theirs(*scoring).partition(b"done")[2] != b""


def test_a_loaded_lemmatizer_survives_saving_pickling_and_exporting(published, tmp_path):
    model, words, tags = tagger.load(published), ["Dogs", "were", "running"], ["NOUN", "AUX", "VERB"]
    model.save(tmp_path / "own.model")
    tagger.export(model, tmp_path / "again.bin")
    copies = [
        tagger.load(tmp_path / "own.model"),
        tagger.load(tmp_path / "again.bin"),
        pickle.loads(pickle.dumps(model)),
    ]
    for each in (model, *copies):
        assert (each.task, each.inputs) == ("lemma", ("pos",))
        assert [each.tag(words, pos=tags)] == each.tag_many([words], pos=[tags]) == [["dog", "be", "run"]]
    assert model.tag([], pos=[]) == []


def test_our_own_lemmatizer_is_not_exported(tmp_path):
    model = tagger.train([(["Dogs", "ran"], ["dog", "run"])] * 5, task="lemma", pos=[["NOUN", "VERB"]] * 5)
    with pytest.raises(TaggerError, match="LemmatizerTrainerME"):
        tagger.export(model, tmp_path / "model.bin")


def test_a_script_leads_to_its_lemma_unless_a_position_has_two_digits():
    random = np.random.default_rng(0)
    for _ in range(500):
        word, lemma = ("".join(random.choice(list("ab1é"), random.integers(1, 9))) for _ in range(2))
        assert lemma_of(word.upper(), script_of(word, lemma)) == lemma
    assert script_of("was", "be") == "R2wbR1aeD0s"
    assert lemma_of("abcdefghijklmn", "D13a") == "abcdefghijkln"


@pytest.mark.parametrize(
    ("form", "text", "message"),
    [
        ("", "word tag lemma\n", "no samples"),
        (".conllu", "1\tword\n", "data:1: a CoNLL-U row"),
        ("", f"{'a' * 2000}\tX\t{'b' * 2000}\n", "too long"),
    ],
    ids=["spaces", "short row", "long word"],
)
def test_bad_data_is_refused(ours, tmp_path, form, text, message):
    (file := tmp_path / "data").write_text(text)
    with pytest.raises(TaggerError, match=message):
        ours(f"LemmatizerTrainerME{form}", "-lang", "en", "-data", file, "-model", tmp_path / "model.bin")
