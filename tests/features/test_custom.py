"""A user's own generators."""

import json
import pickle
from collections import Counter

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.features import Cached, Conjunction, InputColumn, PreviousOutcome, Window, generator, registry

WORDS, LABELS = ["we", "saw", "Ann", "in", "Oslo"], ["O", "O", "B-PER", "O", "B-LOC"]
DATA = [(WORDS, LABELS)] * 5


@generator("length")
def length(word):
    return len(word)


@generator("before")
def before(tokens, index):
    return tokens[index - 1] if index else None


@generator("listed")
class Listed:
    kinds: dict
    skipped: frozenset = frozenset()

    def features(self, word):
        return None if word in self.skipped else self.kinds.get(word, "none")


def printed(features, words=WORDS, **columns):
    return [strings for _, strings in tagger.features_of([(words, ["X"] * len(words))], features, **columns)]


@pytest.mark.parametrize("algorithm", ["crf", "maxent"])
@pytest.mark.parametrize("own", [length, before, Listed({"Ann": "name", "Oslo": ["city", "name"]}, {"we"})])
def test_trains_saves_loads_and_pickles(own, algorithm, tmp_path):
    model = tagger.train(DATA, algorithm=algorithm, features=Window(own, 1, 1))
    model.save(tmp_path / "model")
    for copy in (model, tagger.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.tag(WORDS) == LABELS


@pytest.mark.parametrize(
    ("result", "values"),
    [
        *((nothing, []) for nothing in (None, False, np.False_, [])),
        ("", [""]),
        (0, ["0"]),
        (True, ["True"]),
        ({"b", "a"}, ["a", "b"]),
        (["a", "", 1], ["a", "", "1"]),
        (["a", None, False], ["a"]),
        (["a\0b", "\0", "\x010", "\x01"], ["a\0b", "\0", "\x010", "\x01"]),
    ],
)
def test_what_a_function_may_return(result, values):
    for function in (lambda word: result, lambda tokens, index: result):
        assert printed(generator("own")(function), ["a"]) == [[f"own={value}" for value in values]]


def test_further_parameters_name_input_columns():
    tag = generator("tag")(lambda tokens, index, pos: pos[index])
    assert printed(tag, ["a", "b"], pos=[["DT", "NN"]]) == [["tag=DT"], ["tag=NN"]]


def test_runs_once_per_position_or_word_however_many_ask():
    calls = Counter()
    by_position = generator("by-position")(lambda tokens, index: calls.update([index]) or tokens[index])
    by_word = generator("by-word")(lambda word: calls.update([word]) or word)
    both = Cached(by_position, by_word)
    features = [Window(both), Conjunction(PreviousOutcome(), both), by_position, by_word]
    model = tagger.train(DATA, algorithm="maxent", features=features, beam=5)
    calls.clear()
    model.tag(["a", "b", "a"])
    assert calls == {0: 1, 1: 1, 2: 1, "a": 1, "b": 1}


def test_an_edited_or_missing_generator_is_an_error_on_loading(tmp_path):
    tagger.train(DATA, features=Window(generator("edited")(lambda word: word[:2]))).save(tmp_path / "model")
    generator("edited")(lambda token: token[0:2])
    assert tagger.load(tmp_path / "model").tag(WORDS) == LABELS
    generator("edited")(lambda word: word[:3])
    with pytest.raises(TaggerError, match="'edited' gives other features"):
        tagger.load(tmp_path / "model")
    del registry._classes["edited"]
    with pytest.raises(TaggerError, match=r"unknown feature generator 'edited'.*--plugin"):
        tagger.load(tmp_path / "model")


@pytest.mark.parametrize(
    "function", [lambda word: word[99], lambda tokens, index: tokens[99], lambda word: json.loads(word)]
)
def test_a_failure_points_at_the_users_line(function):
    with pytest.raises(TaggerError, match=rf"test_custom.py:{function.__code__.co_firstlineno}: .*Error"):
        printed(generator("failing")(function))


def test_a_model_works_on_after_its_generator_fails():
    model = tagger.train(DATA, features=generator("second")(lambda word: word[1] + word))
    with pytest.raises(TaggerError):
        model.tag([*WORDS, "x"])
    assert model.tag(WORDS) == LABELS


def test_a_later_generator_of_the_same_name_does_not_stand_in():
    short, long = (generator("ending")(lambda word, size=size: word[-size:]) for size in (1, 2))
    assert printed(long, ["abc"]) == [["ending=bc"]]
    with pytest.raises(TaggerError, match="'ending' has since been given to another"):
        printed([Window(short), long])


def test_mistakes_in_declaring():
    with pytest.raises(TaggerError, match="needs a name"):
        generator(len)
    with pytest.raises(TaggerError, match="built in"):
        generator("token")(lambda word: word)
    with pytest.raises(TaggerError, match="cannot hold"):
        tagger.train(DATA, features=Listed({"a": object()}))


def test_a_name_that_was_built_in_later_stays_the_users(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_classes", dict(registry._classes))
    assert registry.build({"generator": "word-ngrams"}, {}).generator_name == "tagger.word-ngrams"
    own = registry.generator("gazetteer")(lambda word: word == "Oslo")
    corpus = tagger.Corpus.of([(["in", "Oslo", "Bern"], ["O", "B-LOC", "B-LOC"])], gazetteer=[["a", "b", "c"]])
    tagger.train(corpus, features=[own, InputColumn("gazetteer")], gazetteer={"town": ["Bern"]}).save(tmp_path / "m")
    names = {each.generator_name for each in registry.generators_in(tagger.load(tmp_path / "m").linear.features)}
    assert {"gazetteer", "tagger.gazetteer"} <= names
