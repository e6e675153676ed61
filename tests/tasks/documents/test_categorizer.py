import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2
from sklearn.naive_bayes import MultinomialNB

import tagger
from tagger.features import PreviousOutcome, WordNgrams
from tagger.tasks.documents.trainer import stratified_folds
from tagger.tasks.trained import file_content, with_linear

WORDS = WordNgrams(1, 1)


def test_naive_bayes_gives_the_textbook_scores():
    texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"]
    model = tagger.train(zip(texts, "cccj", strict=True), task="categorize", algorithm="naive-bayes", features=WORDS)
    text, c, j = "Chinese Chinese Chinese Tokyo Japan", 3 / 4 * (3 / 7) ** 3 * (1 / 14) ** 2, 1 / 4 * (2 / 9) ** 5
    assert np.exp(model.score_table([text])[0]) == pytest.approx([c, j], rel=1e-5)
    assert with_linear(model, temperature=1).probabilities(text) == pytest.approx(
        {"c": c / (c + j), "j": j / (c + j)}, rel=1e-5
    )


def test_naive_bayes_and_selection_agree_with_scikit_learn(training, held_out):
    vectorizer, labels = CountVectorizer(token_pattern=r"\w+"), training.labels.ids
    counts = vectorizer.fit_transform(training.texts)
    kept = np.argsort(-chi2(counts > 0, labels)[0])[:9]
    theirs = MultinomialNB().fit(counts[:, kept], labels)
    ours = tagger.train(training, algorithm="naive-bayes", features=WORDS, select="chi-square:9")
    expected = theirs.predict_joint_log_proba(vectorizer.transform(held_out.texts)[:, kept])
    assert ours.score_table(held_out) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {},
        *({"weighting": name} for name in ("tf-idf", "counts", "presence")),
        *({"optimizer": name} for name in ("adagrad", "gis")),
        *({"algorithm": name} for name in ("perceptron", "naive-bayes")),
    ],
    ids=str,
)
def test_every_learner_learns_and_is_about_as_sure_as_it_is_right(training, held_out, options):
    model = tagger.train(training, **options)
    accuracy = model.evaluate(held_out).accuracy
    assert accuracy > 0.72  # The commonest label alone gives 0.5.
    assert model.probability_table(held_out).max(axis=1).mean() == pytest.approx(
        accuracy, abs=0.1
    )  # It is fitted on 80.


def test_a_text_with_no_known_word_gets_the_commonest_label():
    pairs = [("win cash", "spam"), *((f"hello {'x' * n}", "ham") for n in range(1, 9))]
    assert tagger.train(pairs, task="categorize").categorize_many(["", "zebra"]) == ["ham", "ham"]


def test_all_calls_and_copies_agree(model, held_out, tmp_path):
    model.save(tmp_path / "m")
    table, texts = model.probability_table(held_out), held_out.texts
    for copy in (tagger.load(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(copy.probability_table(texts * 9, threads=2), np.tile(table, (9, 1)))
    assert model.categorize_many(texts) == list(map(model.categorize, texts))
    assert [model.probabilities(texts[5])[label] for label in model.labels] == table[5].tolist()
    assert model.categorize_many([]) == []


def test_dev_data_chooses_the_iteration(training, held_out):
    model = tagger.train(training, dev=list(held_out), iterations=6)
    assert model.evaluate(held_out).accuracy == max(row["dev"] for row in model.history)


def test_cross_validation_is_training_on_each_fold(training):
    folds = stratified_folds(training.labels, 3, 4)
    assert all(np.ptp(np.bincount(folds[training.labels.ids == label])) <= 1 for label in range(3))
    options = {"algorithm": "naive-bayes", "cutoff": 2, "weighting": "tf-idf"}
    alone = [
        tagger.train(training.select(folds != f), **options).evaluate(training.select(folds == f)) for f in range(3)
    ]
    assert tagger.cross_validate(training, folds=3, seed=4, **options).folds == alone


def test_tuning_returns_the_best_model(training, held_out):
    tuning = tagger.tune(training, dev=held_out, grid={"select": ["count:2", "chi-square:20"]})
    assert tuning.best.options == {"select": "chi-square:20"}
    assert tuning.model.evaluate(held_out).accuracy == tuning.best.score


def test_reasons_sum_to_the_gap(model):
    (decision,) = tagger.explain(model, "the goal of the unheard-of team")
    first, second = list(model.probabilities("the goal of the unheard-of team").values())[:2]
    assert decision.label == "sport" and decision.reasons[0].name in ("w=goal", "w=team")
    assert sum(reason.weight for reason in decision.reasons) == pytest.approx(
        model.temperature * np.log(first / second)
    )


def test_a_pruned_model_fits_and_still_works(model, held_out):
    small = tagger.prune(model, size := len(file_content(model)) // 3)
    assert len(content := file_content(small)) <= size
    assert tagger.load("small", content).evaluate(held_out).accuracy > model.evaluate(held_out).accuracy - 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "crf"}, "no algorithm for documents"),
        ({"beam": 2}, "--beam"),
        ({"weights": [1]}, "--weights"),
        ({"weighting": "bm25"}, "unknown weighting"),
        ({"cutoff": 999}, "Lower --cutoff"),
        ({"features": PreviousOutcome()}, "no labels"),
        ({"features": "ner"}, "categorize"),
        ({"task": "ner"}, "not for ner"),
    ],
)
def test_options_that_do_not_apply_are_refused(training, options, message):
    with pytest.raises(tagger.TaggerError, match=message):
        tagger.train(training, **options)


@pytest.mark.parametrize("pairs", [[], [("a", "x")], [(["a"], ["x"])], [("a", None)], [(float("nan"), "x")], ["ab"]])
def test_what_is_not_two_kinds_of_labelled_text_is_refused(pairs):
    with pytest.raises(tagger.TaggerError, match=r"document|label"):
        tagger.train(pairs, task="categorize")


@pytest.mark.parametrize(
    "call",
    [
        lambda model: tagger.suggest(model, [], 1),
        lambda model: tagger.report(model, None),
    ],
)
def test_calls_for_tokens_refuse_it(model, call):
    with pytest.raises(tagger.TaggerError, match="needs a model that labels tokens"):
        call(model)


@pytest.mark.parametrize("algorithm", ["maxent", "naive-bayes", "perceptron"])
def test_a_model_of_few_documents_is_about_as_sure_as_it_is_right(training, held_out, algorithm):
    model = tagger.train(training.select(np.arange(60)), algorithm=algorithm)
    confidence = model.probability_table(held_out).max(axis=1).mean()
    assert confidence == pytest.approx(model.evaluate(held_out).accuracy, abs=0.06)


@pytest.mark.parametrize("words", ["good bad", "good bad great awful"])
def test_a_handful_of_documents_makes_no_model_certain(words):
    model = tagger.train(zip(words.split(), "ynyn", strict=False), task="categorize")
    assert 0.6 < model.probabilities("good")["y"] < 0.99


def test_a_cutoff_that_the_data_meets_does_not_fail_on_a_part_of_it():
    pairs = [("rare" if number < 10 else "", "xy"[number % 2]) for number in range(120)]
    for seed in range(5):
        assert tagger.train(pairs, task="categorize", cutoff=10, seed=seed).linear.weights.names.tolist() in (
            [],
            ["w=rare"],
        )


def test_mistakes_in_pairs_are_named(training):
    for pairs, task, message in [
        (list(training), None, "say task='categorize'"),
        (list(training), "categorise", "unknown task"),
        ([(label, text) for text, label in training], "categorize", "swapped"),
        ([("", "x"), (" ", "y")], "categorize", "gives no features"),
    ]:
        with pytest.raises(tagger.TaggerError, match=message):
            tagger.train(pairs, task=task)


def _invented(count, words, seed=0):
    """Texts of two labels, which draw on overlapping halves of a vocabulary."""
    random = np.random.default_rng(seed)
    drawn = ((random.integers(0, words, 12) + at % 2 * words // 2, "ab"[at % 2]) for at in range(count))
    return [(" ".join(f"w{word}" for word in text), label) for text, label in drawn]


def test_the_dual_reaches_the_optimum_of_lbfgs():
    data, unseen = _invented(300, 2000), [text for text, _ in _invented(50, 2000, seed=1)]
    quick, slow = tagger.train(data, task="categorize"), tagger.train(data, task="categorize", optimizer="lbfgs")
    assert (quick.record["optimizer"], slow.record["optimizer"]) == ("dual", "lbfgs")
    assert quick.record["objective"] == pytest.approx(slow.record["objective"], rel=0.05)
    leads = [np.diff(model.score_table(unseen)).ravel() for model in (quick, slow)]
    np.testing.assert_allclose(*leads, atol=0.05 * np.abs(leads[1]).max())


def test_like_texts_that_disagree_are_left_to_lbfgs():
    model = tagger.train([("good", "a"), ("good", "a"), ("good", "b"), ("bad", "b")] * 40, task="categorize")
    assert model.record["optimizer"] == "lbfgs"
    assert np.diff(model.score_table(["good"])).item() == pytest.approx(np.log(1 / 2), abs=0.01)


def test_many_texts_at_once_get_the_scores_that_each_gets_alone():
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("abcdefghijklmnop "), 300)) for _ in range(200)]
    model = tagger.train([(text, f"l{at % 40}") for at, text in enumerate(texts)], task="language")
    np.testing.assert_array_equal(model.score_table(texts), np.vstack([model.score_table([text]) for text in texts]))
