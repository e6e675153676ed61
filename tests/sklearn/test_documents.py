import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tagger import TaggerError
from tagger.features import WordNgrams
from tagger.sklearn import DocumentVectorizer

RANDOM = np.random.default_rng(0)
y = np.arange(40) % 2
X = [" ".join([*RANDOM.choice(["the", "a", "cat", "dog", "sat", "ran"], 6), ("good", "bad")[label]]) for label in y]
NEW = ["the the zebra sat", "", "zebra", X[0]]


@pytest.mark.parametrize(
    ("weighting", "peer"),
    [
        ("tf-idf", TfidfVectorizer(sublinear_tf=True)),
        ("counts", CountVectorizer()),
        ("presence", CountVectorizer(binary=True)),
    ],
)
def test_rows_are_those_of_scikit_learn(weighting, peer):
    peer.set_params(ngram_range=(1, 2), min_df=4, token_pattern=r"\w+")
    ours = clone(DocumentVectorizer(WordNgrams(1, 2), weighting, cutoff=4))
    matrices = ours.fit_transform(X), pickle.loads(pickle.dumps(ours)).transform(NEW)
    order = np.argsort(names := ours.get_feature_names_out())
    for mine, theirs in zip(matrices, (peer.fit_transform(X), peer.transform(NEW)), strict=True):
        assert mine.toarray()[:, order] == pytest.approx(theirs.toarray(), abs=1e-6)
    assert names[order].tolist() == [f"w={name}" for name in peer.get_feature_names_out()]
    assert ours.transform([]).shape == (0, len(names))


def test_select_and_grid_search():
    chosen = DocumentVectorizer(select="information-gain:2", weighting="contrast").fit(X, y)
    assert set(chosen.get_feature_names_out()) == {"w=good", "w=bad"}
    grid = {"documentvectorizer__select": ["count:3", "chi-square:3"]}
    search = GridSearchCV(make_pipeline(DocumentVectorizer(), LinearSVC()), grid, cv=2, error_score="raise").fit(X, y)
    assert (search.best_index_, search.best_score_) == (1, 1)


def test_mistakes_are_named():
    with pytest.raises(NotFittedError):
        DocumentVectorizer().transform(X)
    for options, texts, message in (
        ({"weighting": "contrast"}, X, "Give y"),
        ({"weighting": "idf"}, X, "unknown weighting"),
        ({}, "one text", "list of texts"),
        ({}, ["a", None], "document 2"),
        ({}, [], "no documents"),
    ):
        with pytest.raises(TaggerError, match=message):
            DocumentVectorizer(**options).fit(texts)
