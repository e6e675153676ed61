import io
import math
import random
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

import tagger
from tagger import Corpus, TaggerError
from tagger.corpora.corpus import batch_of
from tagger.embedding import ppmi, tally
from tagger.embedding.tally import EDGE, RARE, Numbered, Tally
from tagger.embedding.vectors import Vectors


def tallied(parts, min_count=1, max_words=100):
    corpora = (Corpus.of((tokens, ["O"] * len(tokens)) for tokens in part) for part in parts)
    return Tally((Numbered.of(batch_of(corpus)) for corpus in corpora), io.BytesIO(), min_count, max_words)


def groups(words, labels):
    return {frozenset(word for word, other in zip(words, labels, strict=True) if other == label) for label in labels}


@pytest.mark.parametrize("stretch", [10, 10**6])
def test_cooccurrences_equal_a_plain_count(monkeypatch, stretch):
    monkeypatch.setattr(tally, "STRETCH_TOKENS", stretch)
    draw = random.Random(0)
    sentences = [draw.choices("aAbcdefg", range(8, 0, -1), k=draw.randint(1, 6)) for _ in range(60)]
    counted = tallied([sentences[:20], sentences[20:21], sentences[21:]], max_words=6)
    frequencies = Counter(word for tokens in sentences for word in tokens)
    assert counted.counts == [frequencies[word] for word in counted.words] == sorted(frequencies.values())[:1:-1]

    contexts, number = ppmi.contexts_of(counted), {word: n for n, word in enumerate(counted.words)}
    assert contexts[number["a"]] == contexts[number["A"]]
    expected = np.zeros((6, 4, 7))
    for tokens in sentences:
        numbers = [number.get(word, RARE) for word in tokens]
        for at, word in enumerate(numbers):
            for block, other in enumerate([at - 2, at - 1, at + 1, at + 2] if word != RARE else []):
                expected[word, block, contexts[numbers[other] if 0 <= other < len(tokens) else EDGE]] += 1
    assert np.array_equal(ppmi.cooccurrences(counted, contexts).toarray(), expected.reshape(6, -1))


def test_ppmi_follows_its_formula():
    counts = np.random.default_rng(0).integers(0, 5, (6, 9))
    smoothed = counts.sum(axis=0) ** 0.75
    expected = [
        [max(0, math.log(n / sum(row) / (smoothed[c] / smoothed.sum()))) if n else 0 for c, n in enumerate(row)]
        for row in counts
    ]
    assert np.allclose(ppmi.ppmi(csr_array(counts.astype(np.float32))).toarray(), expected, atol=1e-6)


def test_spellings_are_merged_and_what_no_file_could_hold_is_left_out():
    odd = ["a\tb", "a\nb", " a", "x" * 101]
    counted = tallied([[["é", unicodedata.normalize("NFD", "é"), "1984", "2001", "3000", "New York", *odd]]])
    assert (counted.words, counted.counts) == (["0000", "é", "New York"], [3, 2, 1])


def test_words_of_scripts_that_need_joiners_are_kept():
    assert tallied([[["می\u200cروم", "1\xa0b"]]]).words == ["0\xa0b", "می\u200cروم"]


def test_full_tables_forget_the_rarest(monkeypatch):
    parts = [[["the", "cat", "the", first + second] for second in "abcdef"] for first in "uvwxyz"]
    monkeypatch.setattr(ppmi, "MOST_CELLS", 30)
    counted = tallied(parts)
    counts = ppmi.cooccurrences(counted, ppmi.contexts_of(counted))
    assert counts.nnz <= 30 and counts.max() == 36
    monkeypatch.setattr(tally, "MOST_COUNTED", 10)
    counted = tallied(parts)
    assert len(counted.words) <= 10 and counted.counts[:2] == [72, 36]


@pytest.mark.parametrize("method", ["ppmi", "skip-gram", "cbow"])
def test_words_used_alike_are_neighbours_on_every_run(text, kinds, method):
    if method != "ppmi":
        pytest.importorskip("gensim")
    vectors, again = (tagger.learn_vectors(text, method=method, dimensions=10, threads=n) for n in (1, 3))
    assert np.array_equal(vectors.matrix, again.matrix)
    for word, *others in kinds:
        assert {found for found, _ in vectors.neighbours(word, 3)} == set(others)


def test_a_missing_gensim_is_named_before_the_text_is_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(TaggerError, match=r"seqtagger\[gensim\]"):
        tagger.learn_vectors("absent.txt", method="cbow")


def random_vectors(count):
    matrix = np.random.default_rng(0).normal(size=(count, 8)).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return Vectors([f"w{n}" for n in range(count)], np.arange(count, dtype=np.int32), matrix)


def test_k_means_depends_on_the_seed_alone():
    vectors = random_vectors(3000)
    one, many, other = (tagger.cluster(vectors, sizes=[5, 40], seed=s, threads=n) for s, n in [(0, 1), (0, 4), (1, 1)])
    assert list(map(len, one.names)) == [5, 40]
    assert np.array_equal(one.levels, many.levels) and not np.array_equal(one.levels, other.levels)


def test_words_are_grouped_by_direction_even_those_that_place_no_centre(monkeypatch):
    monkeypatch.setattr("tagger.embedding.word_grouping.FITTED_ROWS", 2)
    matrix = np.array([[90, 10], [0, 1], [0.1, 0.2], [1, 0]], np.float32)
    clusters = tagger.cluster(Vectors(list("abcde"), np.array([3, 1, 0, 2, 3], np.int32), matrix), sizes=2)
    assert groups(clusters.words, clusters.levels[:, 0]) == {frozenset("ace"), frozenset("bd")}


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_bit_paths_spell_scipys_tree(method):
    vectors = random_vectors(20)
    paths = tagger.cluster(vectors, linkage=method).paths
    tree = linkage(vectors.matrix, method)
    expected = set().union(*(groups(vectors.words, fcluster(tree, n, "maxclust")) for n in range(1, 21)))
    found = set().union(*(groups(vectors.words, [path[:bits] for path in paths]) for bits in range(21)))
    assert found == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": []}, "number of sizes"),
        ({"sizes": [50, 10**6]}, "a size must"),
        ({"sizes": [5, 9], "linkage": "ward"}, "one size"),
        ({"linkage": "brown"}, "unknown linkage"),
        ({"seed": -1}, "seed must"),
    ],
)
def test_a_bad_option_is_refused_before_the_text_is_read(options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.cluster("absent.txt", **options)


def test_further_levels_take_spellings_as_one_word():
    matrix = np.array([[1, 0], [0, 1], [0, 50]], np.float32)
    clusters = tagger.cluster(Vectors(["Lima", "went", "LIMA"], np.arange(3, dtype=np.int32), matrix), sizes=2)
    assert clusters.levels.T.tolist() == [[0, 1, 1], [0, 1, 0]]
