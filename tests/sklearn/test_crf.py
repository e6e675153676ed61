import pickle
import random

import numpy as np
import pycrfsuite
import pytest
import sklearn_crfsuite
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn_crfsuite import metrics as peer_metrics

from tagger import TaggerError
from tagger.sklearn import CRF, SequenceTagger, metrics, scorers


def samples(seed, count=60, labels="ABCD", rich=False):
    rng, X, y = random.Random(seed), [], []

    def item(label):
        word = f"{label if rng.random() < 0.7 else 'é'}{rng.randrange(6)}" * rng.choice([1, 1, 7, 20])
        found = {"bias": 1.0, "w": word, "flag": label == "A" and rng.random() < 0.5, "b": word[:1].encode()}
        if rich:
            found |= {"x": rng.random() * 3, "n": {"set": {word, "z"}, "deep": {"k": np.float32(0.5)}}, "l": ["p", "p"]}
        return [word, "a:2"] if rich and rng.random() < 0.1 else found

    for _ in range(count):
        start = rng.randrange(len(labels))
        y.append([labels[(start + t + (rng.random() < 0.2)) % len(labels)] for t in range(rng.randint(1, 7))])
        X.append(list(map(item, y[-1])))
    return X, y


def table(marginals):
    return np.array([list(token.values()) for sequence in marginals for token in sequence])


@pytest.mark.parametrize("rich", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"c1": 0.2, "c2": 0.1, "all_possible_transitions": True},
        {"all_possible_states": True, "num_memories": 3},
        {"min_freq": 3, "all_possible_states": True, "all_possible_transitions": True},
    ],
)
def test_lbfgs_reaches_the_peers_optimum(options, rich):
    (X, y), unseen = samples(0, labels="ABCDEF", rich=rich), samples(1, rich=rich)[0]
    ours, theirs = CRF(**options).fit(X, y), sklearn_crfsuite.CRF(**options).fit(X, y)
    assert ours.classes_ == theirs.classes_
    assert ours.training_log_.featgen_num_features == theirs.training_log_.featgen_num_features
    losses = [crf.training_log_.last_iteration["loss"] for crf in (ours, theirs)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
    assert ours.transition_features_ == pytest.approx(theirs.transition_features_, abs=0.03)
    assert table(ours.predict_marginals(unseen)) == pytest.approx(table(theirs.predict_marginals(unseen)), abs=0.01)


@pytest.mark.parametrize("algorithm", ["l2sgd", "ap", "pa", "arow"])
def test_other_algorithms_learn(algorithm):
    X, y = samples(0, rich=True)
    crf = CRF(algorithm, max_iterations=20).fit(X, y, *samples(1, rich=True))
    assert crf.score(X, y) > 0.8
    assert crf.training_log_.last_iteration["scores"].keys() == set("ABCD")


def test_a_trainer_class_gets_the_data_that_the_peer_would():
    X, y = samples(0, rich=True)
    ours, theirs = CRF(trainer_cls=pycrfsuite.Trainer).fit(X, y), sklearn_crfsuite.CRF().fit(X, y)
    assert ours.state_features_ == pytest.approx(theirs.state_features_, abs=1e-4)


@pytest.mark.parametrize("labels", ["A", "ABCD", [f"L{n}" for n in range(17)], [f"L{n}" for n in range(70)]])
@pytest.mark.parametrize("writer", [CRF, sklearn_crfsuite.CRF])
def test_both_predict_the_same_from_a_file_by_either(writer, labels, tmp_path):
    path = str(tmp_path / "m.crfsuite")
    writer(c1=0.01, max_iterations=8, model_filename=path).fit(*samples(0, labels=labels, rich=True))
    ours, theirs = CRF(model_filename=path), sklearn_crfsuite.CRF(model_filename=path)
    X = [*samples(1, 20, labels, rich=True)[0], *samples(2, 20, labels)[0], [], [{}], [{"new": "x"}] * 3]
    assert ours.predict(X).tolist() == theirs.predict(X).tolist() == list(map(ours.tagger_.tag, X))
    assert table(ours.predict_marginals(X)) == pytest.approx(table(theirs.predict_marginals(X)), abs=1e-9)
    assert ours.predict_single(pycrfsuite.ItemSequence(X[20])) == theirs.predict_single(X[20])
    assert ours.state_features_ == pytest.approx(theirs.state_features_, abs=1e-6)
    assert (ours.attributes_, ours.num_attributes_, ours.size_) == (
        theirs.attributes_,
        theirs.num_attributes_,
        theirs.size_,
    )


def test_a_damaged_file_is_refused_or_still_safe(tmp_path):
    path, rng, refused = tmp_path / "m.crfsuite", random.Random(0), 0
    X, y = samples(0, 8)
    CRF(model_filename=path).fit(X, y)
    whole = path.read_bytes()
    for place in [*range(100), *rng.sample(range(len(whole)), 400)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ rng.choice([1, 64, 255])]) + whole[place + 1 :])
        try:
            crf = CRF(model_filename=path)
            assert list(map(len, crf.predict(X))) == list(map(len, y))
        except TaggerError as error:
            refused += str(path) in str(error)
    assert refused > 60
    for size in (0, 20, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(TaggerError, match="not a sound CRFsuite model"):
            CRF(model_filename=path).predict(X)


@pytest.mark.parametrize("algorithm", ["lbfgs", "ap"])
@pytest.mark.parametrize("form", [np.array, list, tuple])
def test_vectors_are_dense_values_and_may_be_negative(form, algorithm):
    vectors = np.random.default_rng(0).normal(size=(40, 5, 3))
    y = np.where(vectors[..., 0] > 0, "up", "down").tolist()
    crf = CRF(algorithm).fit([[{"e": form(vector)} for vector in sequence] for sequence in vectors], y)
    assert crf.state_features_["e:0", "down"] < 0 < crf.state_features_["e:0", "up"]
    assert crf.score([[{f"e:{k}": x for k, x in enumerate(v)} for v in sequence] for sequence in vectors], y) > 0.93


@pytest.mark.parametrize(
    "item",
    [
        *(
            {"a": value}
            for value in (None, np.nan, np.inf, 10**400, ["x", 1], {1.5}, np.eye(2), np.array([np.nan]), 1j)
        ),
        *({1: "x"}, {"a": {2: 1}}, "word", "", None, 3, [["a"]], np.array([None])),
    ],
)
def test_a_bad_item_is_named_by_its_place(item):
    X = [[{"a": "x"}] * 3000, [], [{"a": 1}, item]]
    with pytest.raises(TaggerError, match=r"^X\[2\]\[1\]: "):
        CRF().fit(X, [["A"] * len(sequence) for sequence in X])


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, [["A"], ["B"]], "X has 1 sequences, but y has 2"),
        ({}, [["A", "B"]], r"X\[0\] has 1 tokens"),
        ({}, ["A"], "a list of strings"),
        ({}, [[1]], "must be strings"),
        ({"c1": -1}, [["A"]], "c1 must be"),
        ({"algorithm": "ap", "c1": 1}, [["A"]], "ap has no parameter c1"),
        ({"algorithm": "adam"}, [["A"]], "unknown algorithm"),
    ],
)
def test_a_failed_fit_says_why_and_keeps_the_old_file(options, y, message, tmp_path):
    (path := tmp_path / "m").write_bytes(b"old")
    with pytest.raises(TaggerError, match=message):
        CRF(**options, model_filename=path).fit([[{"a": 1}]], y)
    assert path.read_bytes() == b"old"


def test_shapes_newlines_and_generators():
    X, y = [[{"w": "a\nb"}, {"w": "c"}], [], [{"w": "c"}, {"w": "a\nb"}]], [["A", "B"], [], ["B", "A"]]
    crf = CRF().fit(map(iter, X), iter(y))
    assert crf.predict(X).tolist() == y
    assert crf.predict(X[::2]).shape == crf.predict_marginals(X[::2]).shape == (2,)
    assert crf.predict([]).shape == (0,)
    assert crf.state_features_["w:a\nb", "A"] > 0
    assert CRF().fit([[{}, {}]], [["A", "B"]]).predict_single([{}, {}]) == ["A", "B"]


def test_stopping_rules_and_held_out_scores():
    (X, y), dev = samples(0), samples(1, labels="ABCDE")
    full = len(CRF().fit(X, y).training_log_.iterations)
    for options in ({"max_iterations": 3}, {"epsilon": 1}, {"period": 1, "delta": 0.05}):
        log = (crf := CRF(**options).fit(X, y, *dev)).training_log_
        assert len(log.iterations) < full / 2
        assert log.last_iteration["item_accuracy_float"] == pytest.approx(crf.score(*dev))


def test_metrics_agree_with_the_peers():
    X, y = samples(0)
    predicted = CRF(max_iterations=2).fit(X, y).predict(X)
    for name in ("flat_accuracy_score", "flat_classification_report", "sequence_accuracy_score"):
        assert getattr(metrics, name)(y, predicted) == getattr(peer_metrics, name)(y, predicted)
    for name in ("flat_precision_score", "flat_recall_score", "flat_f1_score"):
        ours, theirs = (getattr(module, name)(y, predicted, average="macro") for module in (metrics, peer_metrics))
        assert ours == theirs
    assert metrics.sequence_accuracy_score([["A", "B"]], [["A", "A"]]) == 0


SENTENCES = [["Ada", "Lovelace", "left"], ["then", "Alan", "came"]] * 6
BIOES = [["B-PER", "E-PER", "O"], ["O", "S-PER", "O"]] * 6


@pytest.mark.parametrize(
    ("estimator", "X", "grid"),
    [
        (CRF(), [[{"w": word} for word in words] for words in SENTENCES], {"c1": [100, 0.1]}),
        (SequenceTagger(optimizer="lbfgs"), SENTENCES, {"l1": [100, 0.1]}),
    ],
)
@pytest.mark.parametrize("scoring", [None, scorers.flat_accuracy, make_scorer(metrics.flat_f1_score, average="micro")])
def test_estimators_search_clone_and_pickle(estimator, X, grid, scoring):
    search = GridSearchCV(estimator, grid, cv=2, scoring=scoring, error_score="raise").fit(X, BIOES)
    assert list(search.best_params_.values()) == [0.1]
    assert pickle.loads(pickle.dumps(search.best_estimator_)).predict(X).tolist() == BIOES
    fresh = clone(search.best_estimator_)
    assert not hasattr(fresh, "classes_")
    with pytest.raises(NotFittedError):
        fresh.predict(X)


def test_parameters_are_the_peers():
    assert CRF().get_params() == sklearn_crfsuite.CRF().get_params()


def test_an_attribute_is_its_name_however_the_item_spells_it():
    crf = CRF(c2=0.1).fit([[{"a:b": "c"}], [{"a": "b;"}], [{"n": 2}]], [["A"], ["B"], ["C"]])
    spellings = [{"a": "b:c"}, {"a": {"b": b"c"}}, ["a:b:c"], {"a:b:c": True}, {"a:b": np.str_("c"), "a": "new"}]
    expected = crf.predict_marginals_single([{"a:b": "c"}])
    assert expected[0]["A"] > 0.5
    assert [crf.predict_marginals_single([item]) for item in spellings] == [expected] * len(spellings)
    measured = [[{"n": n / 1000}] for n in range(1000)]
    assert (np.diff(table(crf.predict_marginals(measured))[:, 2]) > 0).all()


def test_sequences_may_be_arrays():
    vectors = np.random.default_rng(0).normal(size=(30, 4, 3))
    y = np.where(vectors[..., 0] > 0, "up", "down")
    dicts = np.array([[dict(zip("012", vector, strict=True)) for vector in sequence] for sequence in vectors])
    crf = CRF().fit(vectors, y)
    assert crf.state_features_ == CRF().fit(dicts, y).state_features_
    assert crf.score(dicts, y) > 0.9
