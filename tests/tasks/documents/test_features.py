import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagger
from tagger.features import Suffix, TextNgrams, WordNgrams, generator
from tagger.features.bags import Bag
from tagger.tasks.documents import extraction
from tagger.tasks.documents.extraction import Extractor
from tagger.tasks.documents.vocabulary import Vocabulary

TEXTS = st.lists(st.text("abAÉ17 \n.!語", max_size=12), min_size=1, max_size=6)


def counted(generators, texts):
    extractor = Extractor(Bag(tuple(generators)))
    vocabulary, rows = Vocabulary.learn(extractor, texts)
    assert all(map(np.array_equal, rows, vocabulary.counts(extractor, texts)))  # So names and keys agree.
    names = vocabulary.names.tolist()
    assert len(set(names)) == len(names)
    return [
        Counter({names[f]: n for f, n in zip(rows.features[a:b], rows.values[a:b], strict=True)})
        for a, b in zip(rows.offsets, rows.offsets[1:], strict=False)
    ]


def runs(prefix, units, joint, sizes):
    return Counter(prefix + joint.join(units[i : i + n]) for n in sizes for i in range(len(units) - n + 1))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS)
def test_ngrams_are_those_of_plain_python(texts):
    def expected(text):
        plain = re.sub(r"\d", "0", text.lower())
        padded = f" {' '.join(plain.split())} " if plain.split() else ""
        words = re.findall(r"語|[abé0]+|\S", plain)
        suffixes = Counter(f"suf={word[-2:]}" for word in re.findall(r"[abAÉ17]{2,}", text))
        return runs("w=", words, " ", (1, 2, 3)) + runs("c=", padded, "", (2, 3)) + suffixes

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extraction, "_PART", 16)
        assert counted([WordNgrams(1, 3), TextNgrams(2, 3), Suffix(2, 2)], texts) == list(map(expected, texts))


def test_settings_keep_case_and_digits_or_drop_signs():
    assert counted([WordNgrams(2, 2, lowercase=False, signs=False)], ["B-52, Go!"]) == [{"w=B 52": 1, "w=52 Go": 1}]
    assert counted([WordNgrams(1, 1, digits=True)], ["B52 b52"]) == [{"w=b52": 2}]


def test_a_text_counts_the_same_however_it_was_typed():
    first, second = counted([WordNgrams()], ["café isn't open", "\ufeffCafe\u0301\u00a0isn’t\r\nopen "])
    assert first == second


def test_a_users_word_function_trains_and_is_saved(tmp_path):
    @generator("test-is-long")
    def is_long(word):
        return len(word) > 5

    tagger.train([("a be", "short"), ("elephant giraffe", "long")] * 2, task="categorize", features=is_long).save(
        tmp_path / "m"
    )
    assert tagger.load(tmp_path / "m").categorize_many(["crocodile", "ox", ""])[:2] == ["long", "short"]


def test_a_file_may_list_generators_and_named_sets(tmp_path, training):
    (tmp_path / "f.toml").write_text('features = ["categorize", { generator = "text-ngrams", shortest = 4 }]')
    assert tagger.train(training, features=tmp_path / "f.toml").linear.features.of == (WordNgrams(), TextNgrams(4, 4))


def test_generators_for_documents_are_refused_for_tokens():
    with pytest.raises(tagger.TaggerError, match="whole document"):
        tagger.train([(["a"], ["X"])], features=WordNgrams())
