"""The measures against scikit-learn and their definitions, and `select` as an option of training."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.feature_selection import chi2, mutual_info_classif

import tagger
from tagger.corpora.sample import sample
from tagger.tasks.training import selection
from tagger.tasks.training.selection import MEASURES, Selection, count_table
from tagger.workflows.tuning.validation import document_folds

TRAIN, TEST = sample()
WORDS = [tagger.features.Token()]


def table_of(has, labels, weights=None):
    rows, weights = csr_array(has), np.ones(len(labels)) if weights is None else weights
    return count_table(rows.indptr, rows.indices, labels, weights, has.shape[1])


def items(seed):
    rng = np.random.default_rng(seed)
    has = rng.random((80, 30)) < rng.random(30) ** 2
    has[0], has[:, 0] = True, True
    return has.astype(int), rng.choice([0, 1, 2, 4], 80, p=[0.6, 0.2, 0.1, 0.1])


def words_kept(pairs, select, **options):
    model = tagger.train(pairs, features=WORDS, select=select, optimizer="lbfgs", l1=0, **options)
    return {name.partition("=")[2] for name in model.linear.weights.names.tolist()}


@pytest.mark.parametrize("seed", range(3))
def test_measures_agree_with_scikit_learn_and_their_definitions(seed):
    has, labels = items(seed)
    table = table_of(has, labels)
    lifts = [has[labels == label].mean(axis=0) / has.mean(axis=0) for label in set(labels)]
    assert selection.count(*table) == pytest.approx(has.sum(axis=0))
    assert selection.chi_square(*table) == pytest.approx(chi2(has, labels)[0])
    assert selection.information_gain(*table) == pytest.approx(mutual_info_classif(has, labels, discrete_features=True))
    joint = [has[labels == label].sum(axis=0) / len(labels) for label in set(labels)]
    assert selection.mutual_information(*table) == pytest.approx(xlogy(joint, lifts).max(axis=0))


@pytest.mark.parametrize("measure", MEASURES.values())
def test_a_weight_is_a_repeat_and_an_unseen_feature_scores_nothing(measure):
    has, labels = items(0)
    has[:, [5, -1]], weights = 0, np.arange(80) % 3
    scores = measure(*table_of(has, labels, weights))
    assert scores == pytest.approx(measure(*table_of(has.repeat(weights, axis=0), labels.repeat(weights))))
    assert scores[[5, -1]] == pytest.approx([0, 0])


def test_an_item_that_repeats_a_feature_counts_once():
    table, totals = count_table(np.array([0, 3, 4]), np.array([1, 0, 1, 1]), np.array([0, 1]), np.ones(2), 2)
    assert (table.toarray().tolist(), totals.tolist()) == ([[1, 0], [1, 1]], [1, 1])


def test_a_million_features_and_a_thousand_labels_stay_sparse():
    features, labels = np.arange(10**6), np.arange(10**5) % 1000
    features[::10][labels == 7] = 5
    table = count_table(np.arange(0, 10**6 + 1, 10), features, labels, np.ones(10**5), 10**6)
    for method in MEASURES:
        assert Selection(method, 1).best(np.arange(10**6), *table).tolist() == [5]


@pytest.mark.parametrize(
    ("method", "word"),
    [("count", "the"), ("information-gain", "dog"), ("mutual-information", "dog"), ("chi-square", "dog")],
)
def test_each_method_keeps_its_own_best(method, word):
    pairs = [(["the", "dog", "the"], ["A", "N", "V"])] * 5 + [(["the", "x", "y"], ["A", "A", "V"])] * 5
    pairs += [(["up"], ["P"])] + [([f"p{n}"], ["P"]) for n in range(2)]
    assert words_kept(pairs, f"{method}:1", task="pos") == {word}


def test_selection_heeds_weights_and_leaves_out_unknown_tokens():
    pairs = [(["a", "a", "b"], ["X", "X", "Y"]), (["c"], ["Y"])]
    assert words_kept(pairs, "count:1", task="pos") == {"a"}
    assert words_kept(pairs, "count:1", task="pos", weights=[1, 3]) == {"c"}
    assert words_kept([*pairs, (["d", "d", "d", "b"], [None, None, None, "Y"])], "count:2", task="pos") == {"a", "b"}


def test_a_start_model_keeps_all_its_features():
    start = tagger.train(TRAIN[:40])
    old, new = (
        set(model.linear.weights.names.tolist())
        for model in (start, tagger.train(TRAIN[40:], start=start, select="count:900"))
    )
    assert old <= new
    assert 0 < len(new - old) <= 900


def test_folds_select_from_their_training_part_alone():
    folds, options = document_folds(TRAIN, 2), {"select": "chi-square:40", "iterations": 3}
    models = [tagger.train(TRAIN.select_documents(folds != fold), **options) for fold in range(2)]
    alone = [model.evaluate(TRAIN.select_documents(folds == fold)).f1 for fold, model in enumerate(models)]
    assert [each.f1 for each in tagger.cross_validate(TRAIN, folds=2, **options).folds] == alone


def test_it_can_be_tuned():
    tuning = tagger.tune(TRAIN, dev=TEST, grid={"select": ["count:2", "count:2000"]}, iterations=3)
    assert tuning.best.options == {"select": "count:2000"}


@pytest.mark.parametrize("option", ["chi-square:50000", " Chi_Square : 50,000", "chi-square:50_000"])
def test_the_option_as_people_type_it(option):
    assert Selection.of(option) == ("chi-square", 50000)


@pytest.mark.parametrize("option", ["", "count", "count:0", "count:-1", "count:1.5", "count:1,5", "gini:9", 9])
def test_a_faulty_option_lists_the_methods(option):
    with pytest.raises(tagger.TaggerError, match="methods are count, information-gain"):
        tagger.train(TRAIN, select=option)
