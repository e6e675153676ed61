"""Input columns, numeric or not, and the Regex generator."""

import random

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.features import NumericColumn, Regex, Token
from tagger.support import patterns


def pages(seed, count):
    """Only a token's size shows whether it is a title, and no size occurs twice."""
    rng, pairs, sizes = random.Random(seed), [], []
    for _ in range(count):
        large = [rng.random() < 0.2 for _ in range(6)]
        pairs.append((rng.choices("abc", k=6), ["B-TITLE" if each else "O" for each in large]))
        sizes.append([rng.uniform(16, 30) if each else rng.uniform(6, 13) for each in large])
    return pairs, sizes


@pytest.fixture(scope="module")
def sized(tmp_path_factory):
    pairs, sizes = pages(0, 150)
    sizes[0][pairs[0][1].index("O")] = float("nan")
    tagger.train(pairs, size=sizes, threads=1).save(path := tmp_path_factory.mktemp("sized") / "model")
    return tagger.load(path)


def test_unseen_numbers_are_told_apart_in_every_call(sized):
    pairs, sizes = pages(1, 40)
    sentences, labels = map(list, zip(*pairs, strict=True))
    assert sized.evaluate(pairs, size=sizes).f1 > 0.97
    tagged = sized.tag_many(sentences, size=np.array(sizes))
    assert np.mean(np.array(tagged) == labels) > 0.98
    assert tagged == sized.tag_document(sentences, size=[list(map(str, row)) for row in sizes])
    tokens, odd = list("abcab"), [np.int64(500), None, -3, float("nan"), np.float32(22.5)]
    assert sized.tag(tokens, size=odd) == ["B-TITLE", "O", "O", "O", "B-TITLE"]
    assert [span.start for span in sized.spans(tokens, size=odd)] == [0, 4]
    assert tagger.Pipeline([sized]).tag(tokens, size=odd) == [sized.nbest(tokens, 1, size=odd)[0][0]]
    with pytest.raises(TaggerError, match="numbers in the column 'size', not '12pt'"):
        sized.tag(["a"], size=["12pt"])


def test_a_file_gives_numbers_and_other_columns(tmp_path):
    pairs, sizes = pages(0, 100)
    rows = (zip(words, row, labels, strict=True) for (words, labels), row in zip(pairs, sizes, strict=True))
    text = "\n".join("".join(f"{word} {size} serif {label}\n" for word, size, label in each) for each in rows)
    (path := tmp_path / "pages.conll").write_text(text)
    model = tagger.train(tagger.read(path, columns="word,size,font,label"), threads=1)
    assert model.inputs == ("size", "font")
    assert model.tag(["a", "a"], size=[9, 25], font=["serif"] * 2) == ["O", "B-TITLE"]


def test_tags_are_used_if_given_and_not_if_a_file_merely_has_them(tmp_path):
    (path := tmp_path / "tags.conll").write_text("Ann NNP B-PER\nleft VBD O\n")
    assert tagger.train(tagger.read(path)).inputs == ()
    assert tagger.train([(["Ann", "left"], ["B-PER", "O"])], pos=[["NNP", "VBD"]]).inputs == ("pos",)


def test_a_column_that_nothing_reads_is_an_error(sized):
    pairs, sizes = pages(0, 5)
    for options in {"features": [Token()]}, {"features": "opennlp"}, {"start": sized, "size": sizes}:
        with pytest.raises(TaggerError, match="no feature reads the input column 'font'"):
            tagger.train(pairs, font=sizes, **options)
    with pytest.raises(TaggerError, match="rising order"):
        tagger.train(pairs, size=sizes, features=[NumericColumn("size", (2, 1))])


def test_regex_marks_whole_tokens_and_is_saved(tmp_path):
    features = [Regex("id", r"[A-Z]{2}\d+")]
    pairs = [(["x", "AB12", "AB12c"], ["O", "B-ID", "O"])] * 5
    assert [found for _, found in tagger.features_of(pairs[:1], features)] == [["n1re=id"], ["re=id"], ["p1re=id"]]
    tagger.train(pairs, features=features).save(tmp_path / "model")
    assert tagger.load(tmp_path / "model").tag(["Q7", "ZZ9", "z"]) == ["O", "B-ID", "O"]


def test_a_regex_in_a_model_cannot_hang_it(monkeypatch):
    model = tagger.train([(["ab", "c"], ["B-X", "O"])], features=[Token(), Regex("slow", "(a|a)*b")])
    monkeypatch.setattr(patterns, "SECONDS", 0.05)
    with pytest.raises(TaggerError, match="took over"):
        model.tag(["a" * 60 + "cb"])
    with pytest.raises(TaggerError, match="took over"):  # Each of these alone is within the limit.
        model.tag([f"{'a' * 14}cb{number}" for number in range(3000)])
