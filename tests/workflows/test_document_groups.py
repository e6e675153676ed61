import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

import tagger
from tagger.cli.app import run

RANDOM = np.random.default_rng(0)
TOPICS = [[f"{topic}{letter}" for letter in "abcdefghijkl"] for topic in ("sport", "money", "film")]
TRUTH = RANDOM.permutation([1] * 30 + [2] * 20 + [3] * 10).tolist()
TEXTS = [" ".join([*RANDOM.choice(TOPICS[group - 1], 12), "the", "of", "the"]) for group in TRUTH]


@pytest.mark.parametrize("sample", [1000, 30])
@pytest.mark.parametrize("linkage", [None, "ward", "complete", "average", "single"])
def test_planted_topics_are_found_and_named(linkage, sample, monkeypatch):
    for name, value in (("LINKED_ROWS", sample), ("FITTED_ROWS", sample), ("_CHUNK_CELLS", 120)):
        monkeypatch.setattr(f"tagger.embedding.document_grouping.{name}", value)
    found = tagger.cluster_documents(["", *TEXTS, "unheard"], 3, linkage=linkage)
    assert found.groups.tolist() == [0, *TRUTH, 0]
    for words, topic in zip(found.words[1:], TOPICS, strict=True):
        assert len(words) == 10 and set(words) <= set(topic)


@pytest.mark.parametrize("linkage", ["ward", "complete", "average", "single"])
def test_linking_agrees_with_scikit_learn(linkage):
    peer = AgglomerativeClustering(9, linkage=linkage, metric="euclidean" if linkage == "ward" else "cosine")
    theirs = peer.fit_predict(TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(TEXTS).toarray())
    assert adjusted_rand_score(theirs, tagger.cluster_documents(TEXTS, 9, linkage=linkage).groups) == 1


def test_k_means_leaves_each_document_nearest_its_own_centre_with_any_threads():
    groups, again = (tagger.cluster_documents(TEXTS, 7, threads=threads).groups for threads in (1, 3))
    rows = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(TEXTS).toarray()
    centres = np.array([rows[groups == group].sum(axis=0) for group in range(1, 8)])
    nearest = (rows @ centres.T / np.linalg.norm(centres, axis=1)).argmax(axis=1) + 1
    assert groups.tolist() == again.tolist() == nearest.tolist()


@pytest.mark.parametrize("linkage", [None, "ward", "single"])
@pytest.mark.parametrize(("texts", "expected"), [(["a"] * 4, [1] * 4), (["a", "b", "c", "a"], [1, 0, 0, 1])])
def test_equal_documents_are_never_parted(texts, expected, linkage):
    found = tagger.cluster_documents(texts, 3, linkage=linkage)
    assert (found.groups.tolist(), found.names) == (expected, ["", "a"])


def grouped(*arguments):
    assert run(["cluster", "--documents", *arguments, "--sizes", "3", "-o", "out.csv"]) == 0
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_lines_paragraphs_and_files_give_the_same_groups(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("lines.txt").write_text("\ufeff" + "\r\n\r\n".join(TEXTS), "utf-8")
    Path("paragraphs.txt").write_text("\n\n".join(text.replace(" ", "\n", 2) for text in TEXTS))
    Path("folder").mkdir()
    for file, text in zip(files := [f"folder/{number:02}.txt" for number in range(len(TEXTS))], TEXTS, strict=True):
        Path(file).write_text(text)
    for arguments, shown in (
        (["lines.txt"], TEXTS),
        (["paragraphs.txt", "--format", "text"], TEXTS),
        (["folder"], files),
    ):
        assert [(int(row["group"]), row["document"]) for row in grouped(*arguments)] == list(
            zip(TRUTH, shown, strict=True)
        )
        assert capfd.readouterr().out.splitlines()[1].split()[:2] == ["1", "30"]


def test_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("\n".join(['=SUM(1, "2")', " @a\tb \x1b[2J", *TEXTS]))
    assert [row["document"] for row in grouped("in.txt")[:2]] == ['\'=SUM(1, "2")', "'@a b \\u001b[2J"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.txt", "too few documents for 10 groups: 2"),
        ("in.txt --sizes 2", "share a word"),
        ("in.txt --sizes 2,3", "one size"),
        ("in.txt --sizes 501", "from 2 to 500"),
        ("in.txt --min-count 0", "--min-count is for words"),
        ("in.txt --linkage near", "unknown linkage"),
        ("in.txt -o in.txt", "also an input"),
        ("", "name the files"),
    ],
)
def test_mistakes_are_named(arguments, message, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("one\ntwo\n")
    assert run(["cluster", "--documents", *arguments.split()]) != 0
    assert message in capfd.readouterr().err
