"""How the models in this folder were trained, and their outputs recorded, with commit 4954b8b on PYTHONPATH.

They stand for users' old files, so never make them again with later code.
"""

import codecs
import json
import re
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import tagger

FOLDER = Path(__file__).parent
TAGGERS = ["crf", "maxent-opennlp", "gazetteer"]
KINDS = [*TAGGERS, "sentences", "tokenize", "categorize", "language", "parse"]


def output(kind, model, texts):
    """What the model says of each text, and the figures that it gives with that."""
    if kind in TAGGERS:
        entities = [entity for text in texts for entity in model.annotate(text).entities]
        labels = [" ".join(model.tag(text.split())) for text in texts]
        return [labels, [[each.text, each.label] for each in entities]], [each.confidence for each in entities]
    if kind in ("sentences", "tokenize"):
        return [model.split(text) for text in [*texts, " ".join(texts)]], []
    if kind == "parse":
        best = [pair for text in texts for pair in model.nbest(text.split(), 2)]
        return [str(tree) for tree, _ in best], [score for _, score in best]
    return list(model.categorize_many(texts)), model.probability_table(texts).ravel().tolist()


def _written(tokens, joint=" "):
    """The tokens as running text, with `joint` where punctuation touches a word."""
    return re.sub(r" (?=[.,?!:;]|'s|n't)", joint, " ".join(tokens))


def _tree(tokens, labels):
    """Each name is a noun phrase, and the rest hangs from a verb phrase. Tags follow the spelling."""
    phrases = []
    for is_name, run in groupby(zip(tokens, labels, strict=True), lambda pair: pair[1] != "O"):
        leaves = " ".join(f"({'NNP' if is_name else 'NN' if word.isalnum() else 'SYM'} {word})" for word, _ in run)
        phrases.append(f"({'NP' if is_name else 'VP'} {leaves})")
    return f"(TOP (S {' '.join(phrases)}))"


def _models(sample, folder):
    def file(name, lines):
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return folder / name

    pairs = list(tagger.read(sample))[:60]
    texts = [_written(tokens, "") for tokens, _ in pairs]
    cities = {"city": ["Lyon", "Vienna", "Venice", "Berlin", "Nairobi", "Lisbon", "New York", "Oslo", "Paris"]}
    yield "crf", tagger.train(pairs, cutoff=2)
    yield "maxent-opennlp", tagger.train(pairs, features="opennlp", algorithm="maxent", cutoff=2)
    yield "gazetteer", tagger.train(pairs, gazetteer=cities, caseless=True, cutoff=2)
    for task, lines in ("sentences", texts), ("tokenize", [_written(tokens, "<SPLIT>") for tokens, _ in pairs]):
        yield task, tagger.train(tagger.read_segments(file(f"{task}.txt", lines), task), task=task)
    about = ["people" if "B-PER" in labels else "places" if "B-LOC" in labels else "other" for _, labels in pairs]
    yield "categorize", tagger.train(list(zip(texts, about, strict=True)), task="categorize")
    languages = [pair for text in texts[:15] for pair in [(text, "eng"), (codecs.encode(text, "rot13"), "rot")]]
    yield "language", tagger.train(languages, task="language")
    trees = [_tree(tokens, labels) for tokens, labels in pairs[:30] if not {"(", ")"} & set(tokens)]
    yield "parse", tagger.train(tagger.read_trees(file("trees.mrg", trees)))


if __name__ == "__main__":
    samples = Path(tagger.__file__).parents[1] / "corpora"
    held_out = [_written(tokens, "") for tokens, _ in tagger.read(samples / "sample-held-out.txt")][:12]
    held_out += ["Mr. Zoë Brandt flew from new york to Lisbon, didn't she?", "Gur genva yrsg ng qnja."]
    with TemporaryDirectory() as scratch:
        for kind, trained in _models(samples / "sample-train.txt", Path(scratch)):
            trained.save(FOLDER / f"{kind}.model")
            answers, figures = output(kind, tagger.load(FOLDER / f"{kind}.model"), held_out)
            record = {"texts": held_out, "answers": answers, "figures": [round(float(each), 6) for each in figures]}
            (FOLDER / f"{kind}.json").write_text(json.dumps(record) + "\n", encoding="utf-8")
