import json
from collections import Counter

import numpy as np
import pytest

from tagger.text import Conventions, segment


def conventions_of(tokens):
    counts = Counter(tokens)
    return Conventions.of(list(counts), np.array(list(counts.values()), np.int64))


def test_no_evidence_gives_the_defaults():
    assert conventions_of([]) == conventions_of(["", "plain", "words"]) == Conventions()


@pytest.mark.parametrize("name", [name for name in vars(Conventions()) if name.startswith("split")])
@pytest.mark.parametrize("value", [False, True])
def test_a_corpus_shows_how_it_was_cut(name, value):
    text = "Mr. Lee's well-known anti-war talk isn't 0.5 and/or l'eau, @ana. " * 100
    used = Conventions(**{"split_hyphens": name == "split_prefixes", name: value})
    assert conventions_of(segment(text, used).words.tolist()) == used


def test_abbreviations_are_words_that_usually_have_a_dot():
    assert conventions_of(["Bhd.", "Bhd.", "end.", "end.", "end", "end", "once."]).abbreviations == ("Bhd",)


def test_ordinals_are_days_that_often_have_a_dot():
    assert conventions_of(["12.", "19.", "30.", "12", "25"]).ordinals
    assert not conventions_of(["1.", "2.", "3."] * 9).ordinals
    assert not conventions_of(["10.", "11.", "12.", *["20"] * 40]).ordinals


def test_files_without_ordinals_do_not_name_them():
    assert "ordinals" not in Conventions().to_json()
    assert Conventions.from_json(Conventions().to_json()) == Conventions()


def test_json_round_trip():
    conventions = Conventions(split_hyphens=True, abbreviations=("Bhd",), ordinals=True)
    assert Conventions.from_json(json.loads(json.dumps(conventions.to_json()))) == conventions


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("conll2003/eng.train", "well-known do n't 0.5"),
        ("conll2002/esp.train", "well-known do n't 0.5"),
        ("bc5cdr/train.tsv", "well - known do n't 0 . 5"),
        ("wnut17/wnut17train.conll", "well-known don't 0.5"),
    ],
)
def test_real_corpora(data, corpus, expected):
    rows = map(str.split, (data / corpus).read_text("latin-1").split("\n"))
    conventions = conventions_of(row[0] for row in rows if row)
    assert segment("well-known don't 0.5", conventions).words.tolist() == expected.split()
