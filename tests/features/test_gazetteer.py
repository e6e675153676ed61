import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tagger
from tagger.cli.app import run
from tagger.corpora import Corpus
from tagger.features import Dictionary, Gazetteer, OutcomePrior
from tagger.support.errors import TaggerError


def features(generator, sentences):
    corpus = Corpus.of([(tokens, ["O"] * len(tokens)) for tokens in sentences])
    return [strings for _, strings in tagger.features_of(corpus, generator)]


def marks(gazetteer, *sentences):
    return [[each[2:] for each in strings if each.startswith("g=")] for strings in features(gazetteer, sentences)]


def places(tokens, is_listed):
    """Leftmost, longest matches by trying every span."""
    found = []
    while (start := len(found)) < len(tokens):
        size = max((n for n in range(1, len(tokens) - start + 1) if is_listed(tokens[start : start + n])), default=0)
        found += [None] if size == 0 else ["S"] if size == 1 else ["B", *"I" * (size - 2), "E"]
    return found


def spelled(text, caseless):
    text = " ".join(text.split())
    return re.sub("(?<![aAé1]) | (?![aAé1])", "", text).translate({ord("A"): "a"} if caseless else {})


WORDS = st.sampled_from(["a", "A", "aa", "é", "1", ".", "a.", "-a", "京", "京京", "a a"])
SENTENCES = st.lists(st.lists(WORDS, min_size=1, max_size=9), min_size=1, max_size=3)
ENTRIES = st.lists(st.lists(WORDS, min_size=1, max_size=3).map(tuple), max_size=25)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(ENTRIES, min_size=1, max_size=3), SENTENCES, st.booleans())
def test_matches_are_those_found_by_trying_every_span(entries, sentences, caseless):
    lists = {f"t{number}": list(map(" ".join, each)) for number, each in enumerate(entries)}
    expected = [[] for tokens in sentences for _ in tokens]
    for name, phrases in lists.items():
        known = {spelled(phrase, caseless) for phrase in phrases}
        found = [places(s, lambda span, known=known: spelled(" ".join(span), caseless) in known) for s in sentences]
        for token, place in zip(expected, (place for each in found for place in each), strict=True):
            token += [f"{place}-{name}"] if place else []
    assert marks(Gazetteer.of(lists, caseless), *sentences) == expected


@settings(derandomize=True, max_examples=40, deadline=None)
@given(ENTRIES, SENTENCES, st.booleans())
@example([("a", "."), ("a a",), ("b\0",)], [["a.", "a", "a", "a a", "a", ".", "b\0"]], True)
def test_a_dictionary_matches_token_for_token(entries, sentences, case_sensitive):
    fold = str if case_sensitive else str.lower
    known = {tuple(map(fold, entry)) for entry in entries}
    expected = [place for s in sentences for place in places(s, lambda span: tuple(map(fold, span)) in known)]
    found = features(Dictionary(frozenset(entries), "", case_sensitive), sentences)
    assert list(map(bool, found)) == list(map(bool, expected))


@pytest.mark.parametrize(
    ("phrase", "text", "matches"),
    [
        ("St. Louis", "St . Louis", True),
        ("Coca-Cola", "Coca - Cola", True),
        ("Coca - Cola", "Coca-Cola", True),
        ("Wendy’s", "Wendy 's", True),
        ("Don't Stop", "Do n't Stop", True),
        ("Don't Stop", "Don ' t Stop", True),
        ("New\u00a0 York", "NEW york", True),
        ("Cafe\u0301", "CAFÉ", True),
        ("Βόλος", "ΒΌΛΟΣ", True),
        ("北京市", "北 京市", True),
        ("Togo", "to go", False),
        ("York", "Yorkshire", False),
    ],
)
def test_a_phrase_matches_however_it_is_cut(phrase, text, matches):
    assert set(map(bool, marks(Gazetteer.of({"x": [phrase]}, caseless=True), text.split()))) == {matches}


def test_features_tell_type_place_neighbours_and_shape():
    assert features(Gazetteer.of({"city": ["New York"]}), [["in", "New", "York"]]) == [
        ["n1g=B-city", "n1g,sh=B-city,x", "n2g=E-city"],
        ["g=B-city", "g,sh=B-city,Xx", "n1g=E-city", "n1g,sh=E-city,Xx"],
        ["g=E-city", "g,sh=E-city,Xx", "p1g=B-city", "p1g,sh=B-city,Xx"],
    ]


def test_long_lists_and_the_last_type_are_found():
    lists = {f"t{kind}": [f"Name {kind} é{number}" for number in range(100)] for kind in range(255)}
    sentences = [["Name", str(kind), f"é{number}"] for kind in range(255) for number in (0, 99, 100)]
    expected = [found for kind in range(255) for found in ([f"E-t{kind}"], [f"E-t{kind}"], [])]
    assert marks(Gazetteer.of(lists), *sentences)[2::3] == expected


@pytest.mark.parametrize(
    "damage",
    [
        {"sizes": (1, 0)},
        {"sizes": (3, -1)},
        {"sizes": (2,)},
        {"phrases": np.frombuffer(b"a\0b\0c", np.uint8)},
        {"phrases": np.frombuffer(b"a\0\xff\0", np.uint8)},
        {"phrases": np.zeros(2)},
    ],
)
def test_damaged_settings_are_refused(damage):
    with pytest.raises(TaggerError):
        list(replace(Gazetteer.of({"x": ["a"], "y": ["b"]}), **damage).templates())


@pytest.mark.parametrize(
    "lists", [{}, {"x": "Paris"}, {"x": [1]}, {"x": None}, dict.fromkeys(map(str, range(256)), ())]
)
def test_what_is_no_set_of_lists_is_refused(lists):
    with pytest.raises(TaggerError, match="gazetteer"):
        Gazetteer.of(lists)


def test_a_model_finds_a_name_that_only_its_list_knows(tmp_path, capsys):
    gazetteer = Gazetteer.of({"city": ["aa bb", "cc dd"]})
    pairs = [(["aa", "bb", "xx"], ["B-LOC", "I-LOC", "O"]), (["yy", "xx", "aa"], ["O", "O", "O"])] * 10
    model = tagger.train(pairs, features=[OutcomePrior()], gazetteer=gazetteer)
    model.save(path := tmp_path / "a.model")
    for each in (model, tagger.load(path), pickle.loads(pickle.dumps(model))):
        assert each.tag_many([["zz", "cc", "dd"], ["", "cc"], ["dd"]]) == [["O", "B-LOC", "I-LOC"], ["O", "O"], ["O"]]
    assert run(["explain", str(path), "zz cc dd"]) == 0
    assert "g=B-city" in capsys.readouterr().out


def test_export_refuses_a_gazetteer(tmp_path, capsys):
    model = tagger.train([(["Oslo", "is"], ["B-LOC", "O"])] * 9, features="opennlp", gazetteer={"city": ["Oslo"]})
    model.save(tmp_path / "a.model")
    assert run(["export", str(tmp_path / "a.model"), "-o", str(tmp_path / "a.bin")]) != 0
    assert "cannot represent a gazetteer" in capsys.readouterr().err
