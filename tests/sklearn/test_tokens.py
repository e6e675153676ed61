import pickle
from collections import Counter
from itertools import chain, product

import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import tagger
from tagger.corpora.sample import sample
from tagger.corpora.schemes import labels_of, spans_of
from tagger.features import At, InputColumn, PreviousOutcome, Token, Window
from tagger.sklearn import TokenClassifier, TokenVectorizer

(X, y), (X_test, y_test) = (map(list, zip(*part[:100], strict=True)) for part in sample())


def strings_of(sentences):
    pairs = [(tokens, ["A"] * len(tokens)) for tokens in sentences if tokens]
    return [features for _, features in tagger.features_of(pairs, "ner")]


def rows_of(matrix, names):
    return [dict(zip(names[row.indices], row.data, strict=True)) for row in matrix]


@pytest.mark.parametrize("cutoff", [1, 3])
def test_rows_count_the_printed_features_that_fit_kept(cutoff, monkeypatch):
    monkeypatch.setattr("tagger.sklearn.token_vectorizer.PART_TOKENS", 40)
    vectorizer = TokenVectorizer(cutoff=cutoff)
    fitted, names = vectorizer.fit_transform(X[:20]), vectorizer.get_feature_names_out()
    kept = {name for name, count in Counter(chain(*strings_of(X[:20]))).items() if count >= cutoff}
    assert sorted(names) == sorted(kept)
    new = [*X_test[:8], [], ["Zoe\u0308", "ananananas", "a\0b"], []]
    for matrix, sentences in ((fitted, X[:20]), (pickle.loads(pickle.dumps(vectorizer)).transform(new), new)):
        assert rows_of(matrix, names) == [Counter(filter(kept.__contains__, row)) for row in strings_of(sentences)]
    assert vectorizer.transform([[]]).shape == vectorizer.transform([]).shape == (0, len(kept))


def test_select_keeps_what_chi2_ranks_highest():
    full, flat = TokenVectorizer(Token()), list(chain(*y))
    scores = dict(zip(full.fit(X).get_feature_names_out(), chi2(full.transform(X), flat)[0], strict=True))
    for labels in (y, flat):
        names = TokenVectorizer(Token(), select="chi-square:20").fit(X, labels).get_feature_names_out()
        assert sorted(map(scores.get, names)) == pytest.approx(sorted(scores.values())[-20:], rel=1e-4)


@pytest.mark.parametrize(
    "classifier",
    [
        KNeighborsClassifier(1),
        DecisionTreeClassifier(random_state=0),
        make_pipeline(TfidfTransformer(), LinearSVC()),
        OutputCodeClassifier(LinearSVC(), random_state=0),
    ],
)
def test_each_kind_of_score_learns_and_stays_legal(classifier):
    model = pickle.loads(pickle.dumps(clone(TokenClassifier(classifier)).fit(X, y)))
    assert model.score(X, y) > 0.95
    predicted = model.predict([[], *(tokens[::-1] for tokens in X_test)])
    assert all(labels == labels_of(spans_of(labels), len(labels)) for labels in predicted)
    assert list(map(len, predicted)) == [0, *map(len, X_test)]


class Random(BaseEstimator):
    def fit(self, rows, classes):
        self.count_ = max(classes) + 1

    predict = None

    def decision_function(self, rows):
        return np.random.default_rng(rows.shape[0]).normal(size=(rows.shape[0], self.count_))


@pytest.mark.parametrize("length", range(1, 6))
def test_the_sequence_is_the_best_legal_one(length):
    model = TokenClassifier(Random(), inner_scheme="iob2").fit([list("abcde")], [["B-X", "I-X", "O", "B-Y", "I-Y"]])
    scores = model.classifier_.decision_function(np.empty(length))
    paths = map(list, product(model.outcomes_, repeat=length))
    legal = [path for path in paths if path == labels_of(spans_of(path), length)]
    best = max(legal, key=lambda path: scores[range(length), list(map(model.outcomes_.index, path))].sum())
    assert model.predict([["w"] * length])[0] == best


@pytest.mark.parametrize("classifier", [LinearSVC(), LogisticRegression(), DecisionTreeClassifier()])
@pytest.mark.parametrize("labels", [["N", "V"], ["N", "N"], ["O", "O"], ["U-X", "O"], ["B-X", "E-X"]])
def test_one_or_two_classes_in_the_scheme_given(classifier, labels):
    model = TokenClassifier(classifier).fit([["a", "b"]], [labels])
    assert model.predict([["a", "b"]])[0] == labels
    assert model.classes_ == sorted(set(labels))


def test_an_unseen_outcome_is_used_only_where_no_other_is_legal():
    model = TokenClassifier(DecisionTreeClassifier()).fit([["a", "b"]], [["B-X", "E-X"]])
    assert model.predict([["a"], ["b", "a"]]).tolist() == [["S-X"], ["B-X", "E-X"]]


def test_pipeline_and_grid_search():
    flat = list(chain(*y))
    assert make_pipeline(TokenVectorizer(), LinearSVC()).fit(X, flat).score(X, flat) > 0.99
    model = TokenClassifier(LinearSVC(), TokenVectorizer())
    search = GridSearchCV(model, {"vectorizer__select": ["count:2", "count:5000"]}, cv=2, error_score="raise")
    assert search.fit(X, y).best_params_ == {"vectorizer__select": "count:5000"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TokenVectorizer([Window(Token()), At(PreviousOutcome(), -1)]).fit(X), "out PreviousOutcome, or"),
        (lambda: TokenVectorizer("opennlp").fit(X), "out TagHistory, or"),
        (lambda: TokenVectorizer(InputColumn("pos")).fit(X), "column 'pos'"),
        (lambda: TokenVectorizer(select="count:5").fit(X), "Give y"),
        (lambda: TokenVectorizer(select="count:5").fit(X, y[1:]), "but y has"),
        (lambda: TokenVectorizer().fit(["raw text"]), "list of strings"),
        (lambda: TokenClassifier(SVC(decision_function_shape="ovo")).fit(X, y), "ovr"),
        (lambda: TokenClassifier(SVC).fit(X, y), "such as LinearSVC"),
        (lambda: TokenClassifier(SVC(), inner_scheme="io").fit(X, y), "inner_scheme"),
        (lambda: TokenClassifier(SVC()).fit([["a", "b"]], [["N", None]]), "every token's label"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(tagger.TaggerError, match=message):
        call()


def test_use_before_fit():
    for method in (TokenVectorizer().transform, TokenClassifier(SVC()).predict):
        with pytest.raises(NotFittedError):
            method(X)
