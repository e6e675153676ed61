import pickle
import zipfile
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagger
from tagger.cli.app import run
from tagger.embedding.clusters import Clusters
from tagger.embedding.vectors import Vectors
from tagger.embedding.word_lists import spellings
from tagger.features import OutcomePrior
from tagger.kernels.rows import highest
from tagger.support.errors import TaggerError

KINDS = {"per": "B-PER", "loc": "B-LOC", "other": "O"}
WORDS = st.text("abAB01é", min_size=1, max_size=3)


@pytest.fixture(scope="module")
def world():
    """Random words, whose kind shows only in their vectors and clusters. Half of them are held out."""
    random = np.random.default_rng(0)
    words = list(dict.fromkeys("".join(random.choice(list("abcdefgh"), 8)) for _ in range(900)))
    kinds = random.integers(3, size=len(words))
    matrix = (np.eye(3, 12)[kinds] + 0.1 * random.normal(size=(len(words), 12))).astype(np.float32)
    pairs = [([word], [list(KINDS.values())[kind]]) for word, kind in zip(words, kinds, strict=True)]
    resources = {
        "vectors": Vectors(words, np.arange(len(words), dtype=np.int32), matrix),
        "clusters": Clusters.of_columns(words, [list(map(str, kinds))] * 6),
    }
    return pairs[::2], pairs[1::2], resources


def strings_for(tokens, **resources):
    rows = tagger.features_of([(tokens, ["B-X"] * len(tokens))], OutcomePrior(), **resources)
    return [strings[1:] for _, strings in rows]


@pytest.mark.parametrize("option", ["vectors", "clusters"])
def test_a_model_labels_unseen_words_and_outlives_its_resource_file(world, option, tmp_path):
    seen, unseen, resources = world
    resources[option].save(file := tmp_path / "resource.txt")
    tagger.write(tagger.Corpus.of(seen), tmp_path / "train.conll")
    assert run(["train", str(tmp_path / "train.conll"), f"--{option}", str(file), "-o", str(tmp_path / "m")]) == 0
    file.unlink()
    model = tagger.load(tmp_path / "m")
    assert model.evaluate(unseen).f1 > 0.97 > 0.6 > tagger.train(seen).evaluate(unseen).f1
    assert pickle.loads(pickle.dumps(model)).evaluate(unseen).f1 == model.evaluate(unseen).f1
    assert f"{option[:-1]}=" in tagger.explain(model, unseen[0][0]).text(30)


@pytest.mark.parametrize("algorithm", ["maxent", "perceptron", "naive-bayes"])
def test_other_learners_and_folds_take_resources(world, algorithm):
    seen, _, resources = world
    assert tagger.cross_validate(seen, folds=2, algorithm=algorithm, **resources).mean > 0.9


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.dictionaries(WORDS, st.sampled_from("xyz"), min_size=1), st.lists(WORDS, min_size=1, max_size=6))
def test_a_word_gets_the_cluster_of_its_first_listed_spelling(listed, tokens):
    known = {word.lower(): name for word, name in reversed(listed.items())} | listed
    found = strings_for(tokens, clusters=Clusters.of_columns(list(listed), [list(listed.values())]))
    for token, strings in zip(tokens, found, strict=True):
        expected = [f"cluster=1:{known[each]}" for each in spellings(token) if each in known][:1]
        assert [each for each in strings if each.startswith("cluster")] == expected


def test_neighbours_levels_and_several_files_have_features_of_their_own():
    paths, classes = Clusters.of_paths(["a", "b"], ["01101", "1"]), Clusters.of_columns(["e\u0301"], [["7"]])
    assert strings_for(["a", "é"], clusters=[paths, classes]) == [
        ["p1cluster=<s>", "cluster=1:0110", "cluster=2:01101", "p1cluster1=<s>", "n1cluster1=1:7"],
        ["p1cluster=1:0110", "p1cluster=2:01101", "n1cluster=</s>", "cluster1=1:7", "n1cluster1=</s>"],
    ]


def test_labels_do_not_depend_on_what_the_lexicon_has_forgotten(world):
    seen, unseen, resources = world
    model, sentences = tagger.train(seen, **resources), [tokens for tokens, _ in unseen]
    before = model.tag_many(sentences)
    model.tag_many([[f"w{number}"] for number in range(160_000)], threads=1)
    assert model.tag_many(sentences) == before


@pytest.mark.parametrize("count", [1, 3, 20])
def test_highest_agrees_with_sorting(count):
    scores, chosen = np.random.default_rng(count).random((50, 20), np.float32), np.empty((50, count), np.int32)
    highest(scores, chosen)
    assert (chosen == np.argsort(-scores, axis=1)[:, :count]).all()


def test_mistakes_are_named(world):
    seen, _, resources = world
    for options, message in [
        ({"vectors": 3}, "takes a path"),
        ({"caseless": True}, "--gazetteer"),
        ({"start": tagger.train(seen), **resources}, "its own features"),
    ]:
        with pytest.raises(TaggerError, match=message):
            tagger.train(seen, **options)
    with pytest.raises(TaggerError, match="its language"):
        tagger.train([(["北京"], ["B-LOC"])], vectors=resources["vectors"])


@pytest.mark.parametrize("setting", range(3))
@pytest.mark.parametrize("damage", [lambda a: a[:-1], lambda a: a + 200, lambda a: a.astype(float), lambda a: a[None]])
def test_a_damaged_table_is_refused(world, tmp_path, setting, damage):
    tagger.train(world[0][:20], clusters=world[2]["clusters"]).save(tmp_path / "good")
    with zipfile.ZipFile(tmp_path / "good") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        victim = [name for name in good.namelist() if name.startswith("setting")][setting]
        np.save(damaged := BytesIO(), damage(np.load(BytesIO(good.read(victim)))))
        for name in good.namelist():
            bad.writestr(name, damaged.getvalue() if name == victim else good.read(name))
    with pytest.raises(TaggerError, match="damaged"):
        tagger.load(tmp_path / "bad")


def test_only_the_first_vectors_are_kept(world, monkeypatch, caplog):
    monkeypatch.setattr("tagger.embedding.symbols.MOST_VECTORS", 2)
    vectors = Vectors(["a", "A", "b", "c"], np.array([2, 2, 0, 1]), np.eye(3, dtype=np.float32))
    found = strings_for(["a", "b", "c"], vectors=vectors)
    assert [any(each.startswith("dimension=") for each in strings) for strings in found] == [True, True, False]
    assert "keeps the first 3" in caplog.text
