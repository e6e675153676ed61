import io
import math
import unicodedata
from collections import Counter

import pytest

import tagger
from tagger.cli.app import run
from tagger.support.errors import TaggerError

TEXTS = {
    "eng": ["the cat sat on the mat", "where is the house of the old man"],
    "fra": ["le chat était à côté", "où est la maison du vieil homme"],
    "ell": ["ο γάτος κοιμάται", "το σπίτι είναι μεγάλο"],
}
PAIRS = [(text, label) for label, texts in TEXTS.items() for text in texts]


@pytest.fixture(scope="module")
def model():
    return tagger.train(PAIRS, task="language")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for label, texts in TEXTS.items():
        (folder / f"{label}.txt").write_text("\r\n\r\n    ".join(texts), "utf-8-sig")
    (folder / "README").write_text("One file for each language.")
    (folder / "nku.txt").touch()
    return folder


def ngrams(text):
    text = f" {text} ".replace("ς", "σ")
    return {text[at : at + size] for size in range(1, 5) for at in range(len(text) - size + 1)}


def test_scores_follow_the_formula(model):
    counts = {label: Counter(gram for text in texts for gram in ngrams(text)) for label, texts in TEXTS.items()}
    size, grams = len(set().union(*counts.values())), ngrams("the old chat")
    sums = [sum(math.log(1 + size * own[gram] / own.total()) for gram in grams) for own in counts.values()]
    expected = [total / math.sqrt(len(grams)) for total in sums]
    assert model.score_table(["the old chat"])[0][:3] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        "LE CHAT ÉTAIT ΓΆΤΟΣ",
        unicodedata.normalize("NFD", "le chat était γάτος"),
        " le\tchat 2024 était ❤️ 😀\nγάτος",
        "le chat https://example.com/the/house était the.man@example.com @the_cat WWW.the.org γάτος",
        "\ufeffｌｅ chat é\xadtait γάτος",
    ],
)
def test_what_says_nothing_of_the_language_changes_nothing(model, text):
    assert model.probabilities(text) == model.probabilities("le chat était γάτος")


@pytest.mark.parametrize("text", ["", " \n", "12:30, 4.5%!", "😀", "https://example.com/the"])
def test_text_without_letters_is_undetermined(model, text):
    assert model.categorize(text) == "und"


def test_files_are_labelled_by_their_names(folder):
    for source in (folder, sorted(folder.glob("*.txt"))):
        assert sorted(tagger.read_documents(source, task="language")) == sorted(PAIRS)


def test_a_stream_needs_labels_on_its_lines():
    assert list(tagger.read_documents(io.BytesIO(b"eng\tthe cat\n"), task="language")) == [("the cat", "eng")]
    with pytest.raises(TaggerError, match="a stream has no name"):
        tagger.read_documents(io.BytesIO(b"the cat\n"), task="language")


def test_from_a_folder_to_labels(folder, tmp_path):
    model, text, output = (str(tmp_path / name) for name in ("language.model", "in.txt", "out.tsv"))
    (tmp_path / "in.txt").write_text("the old cat\n42\nla maison\n")
    assert run(["train", str(folder), "--task", "language", "-o", model]) == 0
    assert run(["tag", model, "-i", text, "-o", output]) == 0
    assert (tmp_path / "out.tsv").read_text().split()[::2] == ["eng", "und", "fra"]


def test_probabilities_match_accuracy_on_real_snippets(data):
    files = [tagger.read_documents(file, task="language") for file in sorted((data / "udhr2").glob("[d-g]*.txt"))]
    model = tagger.train([pair for file in files for pair in list(file)[: len(file) // 2]], task="language")
    later = [pair for file in files for pair in list(file)[len(file) * 2 // 3 : len(file) * 4 // 5]]
    snippets = [(text[:20], label) for text, label in later if len(text) >= 50]
    accuracy = model.evaluate(snippets).accuracy
    assert accuracy > 0.9
    assert model.probability_table([text for text, _ in snippets]).max(axis=1).mean() == pytest.approx(
        accuracy, abs=0.03
    )


def test_the_default_learner_can_be_tuned():
    pairs = [("the house is there", "eng"), ("wo ist das Haus", "deu")] * 10
    assert tagger.tune(pairs, task="language", folds=2).model.categorize("das Haus") == "deu"


def test_documents_remember_the_task_that_they_were_read_for(folder):
    assert tagger.train(tagger.read_documents(folder, task="language")).task == "language"
