"""The files and variables that the manual's examples take for granted, all made from the bundled sample."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.tasks.trees.trees import escape

PARAGRAPH = "Ada Lovelace lived in London. She wrote to Charles Babbage."
COPIES = {
    "train.conll": "more.conll new.conll",
    "test.conll": "dev.conll gold.conll predicted.conll eng.testb",
    "train.conllu": "a.conllu b.conllu en_ewt-ud-train.conllu en_ewt-ud-test.conllu",
    "ner.model": "old.model",
    "names.bin": "person.bin location.bin",
    "news.txt": "news/monday.txt news/tuesday.txt",
}
PREPARATION = """
train train.conll -o ner.model
train train.conll --task pos -o pos.model
train train.conll --task chunk -o chunk.model
convert train.conll --columns word,_,_,label --to opennlp -o names.train
convert train.conll --columns word,_,_,label --to doccano -o export.json
convert test.conll --columns word,_,_,label --to doccano -o held-out.json
opennlp TokenNameFinderTrainer -lang en -params gis.params -data names.train -model names.bin
convert train.conll --task pos --to word_tag -o pos.train
opennlp POSTaggerTrainer -lang en -params gis.params -data pos.train -model en-pos-perceptron.bin
opennlp ChunkerTrainerME -lang en -params gis.params -data chunks.train -model en-chunker.bin
opennlp SentenceDetectorTrainer -lang en -params gis.params -data sentences.train -model en-sent.bin
opennlp TokenizerTrainer -lang en -params gis.params -data tokens.train -model en-token.bin
"""


def rough_tags(word):
    """Penn tag, chunk label and universal tag. They need only look like the real ones."""
    if not word[0].isalnum():
        return ".", "O", "PUNCT"
    if word.endswith("ed"):
        return "VBD", "B-VP", "VERB"
    return ("NNP", "B-NP", "PROPN") if word[0].isupper() else ("NN", "B-NP", "NOUN")


def conll(corpus):
    for first, end in pairwise(corpus.document_offsets.tolist()):
        yield "-DOCSTART- -X- -X- O\n"
        for tokens, labels in corpus[first:end]:
            yield "".join(
                f"{word} {' '.join(rough_tags(word)[:2])} {label}\n" for word, label in zip(tokens, labels, strict=True)
            )


def conllu(tokens):
    rows = (f"{at}\t{w}\t_\t{rough_tags(w)[2]}\t{rough_tags(w)[0]}\t_\t_\t_\t_\t_\n" for at, w in enumerate(tokens, 1))
    return f"# text = {written(tokens)}\n{''.join(rows)}"


def bracketed(tokens):
    first, *rest = (f"({rough_tags(word)[0]} {escape(word)})" for word in tokens)
    return f"(S (NP {first}) (VP {' '.join(rest)}))"


def written(tokens, joint=""):
    return " ".join(tokens).replace(" .", f"{joint}.").replace(" ,", f"{joint},")


def lines_by_file():
    training, held_out = sample()
    sentences = [tokens for tokens, _ in training]
    return {
        "train.conll": conll(training),
        "test.conll": conll(held_out),
        "esp.train": ["Ana NP B-PER", "vive VM O", ""],
        "train.conllu": map(conllu, sentences),
        "train.jsonl": [json.dumps({"tokens": ["Ada", "Lovelace", "left"], "ner_tags": [1, 2, 0]})] * 9,
        "chunks.train": ("".join(f"{w} {' '.join(rough_tags(w)[:2])}\n" for w in tokens) for tokens in sentences),
        "sentences.train": [*map(written, sentences), "Mr. Lee met Dr. Ito of the U.S. on Jan. 5."],
        "tokens.train": (written(tokens, "<SPLIT>") for tokens in sentences),
        **{name: map(bracketed, sentences[:20]) for name in ("train.mrg", "test.mrg")},
        "tokens.txt": map(" ".join, sentences[:9]),
        "tickets.csv": ["id,body", f'1,"{PARAGRAPH}"'],
        "news.txt": [PARAGRAPH],
        "messages.tsv": ["spam\tWin a free prize now", "ham\tSee you at lunch", "ham\tI am on the train"] * 5,
        "languages/eng.txt": [PARAGRAPH],
        "languages/deu.txt": ["Das Haus ist alt.", "Wo ist der Hund?"],
        "cities.txt": ["London", "St. Louis"],
        "first-names.txt": ["Ada", "Charles"],
        "gis.params": ["Algorithm=MAXENT", "Iterations=10", "Cutoff=1"],
        **{f"{folder}/a.txt": [PARAGRAPH] for folder in ("annotations", "brat-folder")},
        **{f"{folder}/a.ann": ["T1\tPER 0 12\tAda Lovelace"] for folder in ("annotations", "brat-folder")},
    }


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("examples"))
        Path("news").mkdir()
        for name, lines in lines_by_file().items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        for command in PREPARATION.strip().splitlines():
            assert run(command.split()) == 0, command
        for original, names in COPIES.items():
            for name in names.split():
                shutil.copy(original, name)
        return Path.cwd()


@pytest.fixture
def variables(prepared, tmp_path, monkeypatch):
    """What a page's Python starts with, in a working folder of the page's own."""
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "page"))
    corpus, test, model = tagger.read("train.conll"), tagger.read("test.conll"), tagger.load("ner.model")
    sentences = [tokens for tokens, _ in corpus]
    return {
        "__name__": "example",
        "tagger": tagger,
        "model": model,
        "corpus": corpus,
        "dev": test,
        "test": test,
        "gold": test,
        "predicted": model.predict(test),
        "pairs": list(corpus),
        "sentences": sentences,
        "labels": [labels for _, labels in corpus],
        "tag_lists": [[rough_tags(word)[0] for word in tokens] for tokens in sentences],
        "tokens": ["Ada", "Lovelace", "lived", "in", "London", "."],
        "text": PARAGRAPH,
        "texts": [PARAGRAPH] * 2,
        "paragraphs": [PARAGRAPH] * 2,
    }
