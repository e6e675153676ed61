"""With default settings, each task keeps its accuracy on a real corpus. No test split is read.

A floor lies a little below the worst of seeds 0 to 2. Raise it when a task gets better.
"""

import pytest

import tagger


def ner(data):
    return tagger.read(data / "conll2003/eng.train")[:5000], tagger.read(data / "conll2003/eng.testa")


def chunk(data):
    corpus = tagger.read(data / "conll2000/train.txt")
    return corpus[:2000], corpus[-1000:]


def pos(data):
    return [tagger.read(data / f"ud-fr-sequoia/fr_sequoia-ud-{split}.conllu") for split in ("train", "dev")]


def segments(data, task):
    return [tagger.read_segments(data / f"ud-en-ewt/en_ewt-ud-{split}.conllu", task) for split in ("train", "dev")]


def sentences(data):
    return segments(data, "sentences")


def tokenize(data):
    return segments(data, "tokenize")


def categorize(data):
    messages = list(tagger.read_documents(data / "sms-spam/sms.tsv"))
    return messages[:3000], messages[3000:4000]


def language(data):
    """The texts are translations of one another, so a gap keeps the two parts apart."""
    files = [list(tagger.read_documents(file, task="language")) for file in sorted((data / "udhr2").glob("[d-k]*.txt"))]
    later = [pair for file in files for pair in file[len(file) * 2 // 3 : len(file) * 4 // 5]]
    snippets = [(text[:30], label) for text, label in later if len(text) >= 50]
    return [pair for file in files for pair in file[: len(file) // 2]], snippets


def parse(data):
    files = sorted((data / "ptb-sample/combined").glob("*.mrg"))
    return tagger.read_trees(files[:45]), tagger.read_trees(files[45:60])


@pytest.mark.parametrize(
    ("parts", "score", "floor"),
    [
        (ner, "f1", 0.89),
        (chunk, "f1", 0.923),
        (pos, "accuracy", 0.976),
        (sentences, "f1", 0.89),
        (tokenize, "f1", 0.991),
        (categorize, "accuracy", 0.985),
        (language, "accuracy", 0.96),
        (parse, "f1", 0.795),
    ],
)
def test_accuracy_stays_above_its_floor(data, parts, score, floor):
    training, held_out = parts(data)
    model = tagger.train(training, task=parts.__name__, threads=1)
    assert getattr(model.evaluate(held_out), score) >= floor
