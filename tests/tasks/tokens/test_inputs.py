import pytest

import tagger
from tagger import TaggerError
from tagger.features import InputColumn, Prefix

PAIRS = [(["a"], ["X"]), (["a"], ["Y"])] * 9
SPANS = [(["a", "b"], ["B-X", "O"])]


def test_long_words_that_a_polynomial_hash_confuses_stay_apart():
    a, b = ("".join(letters[i.bit_count() % 2] for i in range(1024)) for letters in ("ab", "ba"))
    assert [row for _, row in tagger.features_of([([a, b], ["X", "Y"])], Prefix(1))] == [["pre=a"], ["pre=b"]]


def test_accents_are_composed_in_input_columns_too():
    model = tagger.train(PAIRS, features=InputColumn("lemma"), lemma=[["e"], ["\u00e9"]] * 9)
    assert model.tag(["a"], lemma=["e\u0301"]) == model.tag(["a"], lemma=["\u00e9"]) == ["Y"]


@pytest.mark.parametrize("name", ["ner", "opennlp"])
def test_a_named_set_means_the_same_in_a_list(name):
    alone, listed = (tagger.train(SPANS, features=spec, algorithm="maxent") for spec in (name, [name]))
    assert sorted(alone.linear.weights.names.tolist()) == sorted(listed.linear.weights.names.tolist())


def test_a_seed_of_none_is_refused():
    with pytest.raises(TaggerError, match="seed"):
        tagger.train(SPANS, seed=None)
