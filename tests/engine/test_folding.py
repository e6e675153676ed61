"""Folded rows, which a large corpus gets, against the plain ones."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest

import tagger
from tagger.engine import folding
from tagger.engine.options import Options
from tagger.tasks.tokens import trainer

NAMES = ["Ada", "Bo", "Zoe\u0308", "Cy😀", "Dee", "Łukasz"]


def corpus(seed=0):
    random, sentences = Random(seed), []
    for _ in range(120):
        words = [f"w{int(random.paretovariate(0.5))}" for _ in range(random.randint(1, 8))]
        place = random.randrange(len(words))
        labelled = [(word, "O") for word in words]
        labelled.insert(place, (random.choice(NAMES), "B-PER"))
        sentences.append(labelled)
    return sentences


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(folding, "PIECE", 100)
    texts = ["".join(f"{word} {label}\n" for word, label in sentence) + "\n" for sentence in corpus()]
    path = tmp_path / "train.conll"
    path.write_text("".join("-DOCSTART- O\n\n" * (i % 4 == 0) + text for i, text in enumerate(texts)), "utf-8")
    return tagger.corpora.read(path)


@pytest.mark.parametrize("cutoff", [None, 3])
def test_folded_rows_hold_the_features_of_plain_rows(data, cutoff):
    examples = trainer.TokenData(data, None).examples(Options())
    plain = examples.problem(index := examples.full_index(), cutoff)
    folded_index, folded = examples.folded(cutoff, threads=2)
    names, folded_names = (np.array(each.names(np.arange(len(each))).tolist()) for each in (index, folded_index))
    assert dict(zip(names, plain.counts, strict=True)) == dict(zip(folded_names, folded.counts, strict=True))
    assert set(names[-plain.context_features :]) == set(folded_names[-folded.context_features :])
    assert folded_index.names(np.array([7, 2, 7])).tolist() == folded_names[[7, 2, 7]].tolist()
    assert len(folded.events.features) < 0.7 * len(plain.events.features)
    rare, folded_rare = (trainer._rare_features(each, examples.corpus) for each in (plain, folded))
    assert set(names[rare]) == set(folded_names[folded_rare]) != set()
    folds, runs = folded.runs
    for (start, end), (first, last) in zip(
        pairwise(plain.events.offsets), pairwise(folded.events.offsets), strict=True
    ):
        row = folded.events.features[first:last]
        ids = np.concatenate([*(runs[at + 1 : at + 1 + runs[at]] for at in row[:folds]), row[folds:]])
        assert sorted(folded_names[ids]) == sorted(names[plain.events.features[start:end]])


@pytest.mark.parametrize("stop", [2, 3])
def test_uncased_weights_are_the_same_learned_afterwards_as_alongside(data, monkeypatch, stop):
    monkeypatch.setattr(trainer, "LARGE", 0)
    monkeypatch.setattr("tagger.tasks.training.iterating._merit", lambda progress: progress.iteration)
    options = {"iterations": 3, "callback": lambda progress: progress.iteration == stop}
    model = tagger.train(data, **options)
    afterwards, alongside = model.linear.weights, tagger.train(data, dev=data, **options).linear.weights
    np.testing.assert_array_equal(afterwards.values, alongside.values)
    np.testing.assert_array_equal(afterwards.outcomes, alongside.outcomes)
    assert afterwards.names.tolist() == alongside.names.tolist()
    assert model.tag(["w1", "ada", "w2"]) == model.tag(["w1", "Ada", "w2"]) == ["O", "B-PER", "O"]
