"""Continuing, partial labels, weights, generators, history, folds and tuning."""

import io
import json
import threading

import numpy as np
import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.corpora.tasks import UNKNOWN
from tagger.engine.tolerance import Uncased
from tagger.features import Features, InputColumn, PreviousMap, Token, generator
from tagger.tasks.tokens.examples import Examples
from tagger.workflows.tuning.validation import document_folds

TRAIN, TEST = sample()
PAIRS = list(TRAIN)
NEW = [(["She", "took", "zorbanol", "daily", "."], ["O", "O", "B-DRUG", "O", "O"])] * 3


@pytest.fixture(scope="module")
def model():
    return tagger.train(TRAIN)


def table(model):
    weights = model.linear.weights
    names = np.repeat(weights.keys(), np.diff(weights.offsets)).tolist()
    outcomes = np.array(model.linear.label_set.outcomes, object)[weights.outcomes]
    return dict(zip(zip(names, outcomes, strict=True), weights.values.tolist(), strict=True))


def read(labels, **options):
    rows = "".join("\n" if label == "/" else f"word{n} {label}\n" for n, label in enumerate(labels.split()))
    corpus = tagger.read(io.BytesIO(rows.encode()), format="conll", **{"partial": True, **options})
    return " / ".join(" ".join(labels) for _, labels in corpus).replace(UNKNOWN, "_")


@pytest.mark.parametrize("optimizer", ["adagrad", "lbfgs"])
def test_continuing_learns_a_new_label_and_keeps_the_rest(model, optimizer, tmp_path):
    model.save(tmp_path / "old")
    tagger.train(NEW, start=tmp_path / "old", optimizer=optimizer).save(tmp_path / "new")
    continued = tagger.load(tmp_path / "new")
    assert continued.tag(NEW[0][0]) == NEW[0][1]
    assert continued.labels[: len(model.labels)] == model.labels
    assert continued.evaluate(TEST).f1 > model.evaluate(TEST).f1 - 0.03
    seen = {name for _, names in tagger.features_of(NEW, model.linear.features) for name in names}
    lowered = Examples.of(tagger.Corpus.of(NEW), model.linear.features, None).uncased().full_index()
    seen |= set(lowered.names(np.arange(len(lowered))).tolist())
    assert {key: value for key, value in table(model).items() if key[0] not in seen}.items() <= table(continued).items()


def test_a_model_with_history_continues_as_one():
    continued = tagger.train(NEW, start=tagger.train(TRAIN, algorithm="maxent", beam=2))
    assert (continued.linear.beam, continued.tag(NEW[0][0])) == (2, NEW[0][1])


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("? I-PER O B-LOC ? / ? ? ? ?", "_ I-PER O B-LOC _ / _ _ _ _"),
        ("B-PER O ? / I-PER O B-LOC", "B-PER O _ / B-PER O B-LOC"),
        ("? E-PER O S-LOC B-LOC ?", "_ I-PER O B-LOC B-LOC _"),
        ("I-LOC O I-LOC O ? I-PER I-PER", "B-LOC O B-LOC O _ _ I-PER"),
        ("NN ? VB", "NN ? VB"),
    ],
)
def test_unknown_labels_in_files(given, expected):
    assert read(given) == expected


def test_an_unknown_tag_is_named_and_never_scored(model):
    assert read("NN ? VB", unknown_label="?") == "NN _ VB"
    with pytest.raises(tagger.TaggerError, match="not a span label"):
        read("B-PER ? ? ?", partial=False)
    with pytest.raises(tagger.TaggerError, match="cannot be scored"):
        model.evaluate([(["a", "b"], ["B-PER", None])])


def test_a_span_may_go_on_into_unknown_tokens_but_not_into_the_next_sentence():
    pairs = [(list("abcde"), ["B-X", None, "I-X", None, "B-X"]), (list("fg"), [None, "O"])]
    examples = Examples.of(tagger.Corpus.of(pairs), None, None)
    problem = examples.problem(examples.full_index(), None)
    roles = np.array([role for role, _ in examples.labels.parts])
    allowed = ["".join(roles[row]) for row in problem.allowed[problem.events.labels]]
    assert allowed == ["BS", "BIESO", "IE", "BIESO", "S", "BIESO", "O"]


@pytest.mark.parametrize("options", [{}, {"select": "chi-square:300"}, {"cutoff": 2}])
def test_a_sentence_with_no_known_label_adds_no_feature_and_no_loss(options):
    labelled = [*PAIRS[:20], (["Ada", "left"], [None, "O"])]
    more = [*labelled[:10], *[(["Unheard", "of"], [None, None])] * 3, *labelled[10:]]
    weights = np.arange(1, len(more) + 1)
    alone = tagger.train(labelled, optimizer="lbfgs", weights=np.delete(weights, [10, 11, 12]), **options)
    beside = tagger.train(more, optimizer="lbfgs", weights=weights, **options)
    assert beside.record["features"] == alone.record["features"]
    assert beside.record["objective"] == pytest.approx(alone.record["objective"], rel=1e-4)


@pytest.mark.parametrize("options", [{}, {"optimizer": "lbfgs"}, {"inner_scheme": "iob2"}])
def test_summing_out_beats_guessing(options):
    random = np.random.default_rng(0)
    hidden = [(tokens, [y if random.random() < 0.5 else None for y in labels]) for tokens, labels in PAIRS]
    guessed = [(tokens, [y or "O" for y in labels]) for tokens, labels in hidden]
    partial, wrong = (tagger.train(data, **options).evaluate(TEST).f1 for data in (hidden, guessed))
    assert partial > wrong + 0.15


def test_no_feature_reads_an_uncertain_label():
    document = [(["Ada", "Bo", "ran"], [None, "B-X", "O"]), (["Ada", "Bo"], ["B-X", "O"])]
    index = Examples.of(tagger.Corpus.from_documents([document]), PreviousMap(), None).full_index()
    assert index.names(index.events.features).tolist() == ["pd=null"] * 3 + ["pd=S-X"]


@pytest.mark.parametrize("algorithm", ["crf", "maxent"])
def test_weight_two_is_a_repeated_sentence(algorithm):
    options = {"algorithm": algorithm, "optimizer": "lbfgs", "l1": 0, "l2": 1}
    weighted = tagger.train(PAIRS[:30] + NEW, weights=[2] * 10 + [1] * 20 + [0] * 3, **options)
    repeated = tagger.train(PAIRS[:30] + PAIRS[:10], **options)
    assert weighted.record["objective"] == pytest.approx(repeated.record["objective"], rel=1e-4)
    assert table(weighted) == pytest.approx(table(repeated), abs=0.01)


def test_the_heavier_sentence_wins_under_adagrad():
    pairs = [(["x"], ["A"]), (["x"], ["B"])] * 5
    assert [tagger.train(pairs, weights=pair * 5).tag(["x"]) for pair in ([5, 1], [1, 5])] == [["A"], ["B"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1]}, "1 weights for 3"),
        ({"weights": [1, -1, 1]}, "sentence 2"),
        ({"weights": [1, 1, float("nan")]}, "sentence 3"),
        ({"weights": [0, 0, 0]}, "every weight"),
        ({"weights": [1, 2, 1], "algorithm": "perceptron"}, "cannot take --weights"),
        ({"start": True, "optimizer": "gis"}, "cannot take --start"),
        ({"start": True, "algorithm": "maxent"}, "another kind"),
        ({"start": True, "features": "pos"}, "its own features"),
        ({"start": True, "data": [(["a"], ["NN"])]}, "not a span label"),
        ({"data": [(["a", "b"], ["A", None])], "algorithm": "maxent"}, "cannot sum out"),
        ({"data": [(["a", "b"], ["B-X", None])]}, "no token is labelled O"),
        ({"features": InputColumn("pos"), "pos": [NEW[0][0]] * 3, "dev": NEW}, "dev_columns"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(tagger.TaggerError, match=message):
        tagger.train(**{"data": NEW, **options, "start": options.get("start") and model})


def test_generators_history_and_stopping(tmp_path):
    tags, seen = [labels for _, labels in PAIRS], []
    trained = tagger.train(
        iter(PAIRS),
        pos=iter(tags),
        weights=(1 + n % 2 for n in range(len(PAIRS))),
        dev=iter(PAIRS),
        dev_columns={"pos": iter(tags)},
        features=Features(InputColumn("pos"), Token()),
        callback=lambda step: seen.append(step) or step.iteration == 3,
    )
    trained.save(tmp_path / "model")
    expected = [{"iteration": step.iteration, "loss": step.loss, "dev": step.dev.f1} for step in seen]
    assert len(seen) == 3
    assert tagger.load(tmp_path / "model").history == expected


@pytest.mark.parametrize("options", [{}, {"cutoff": 3}, {"algorithm": "maxent"}, {"optimizer": "lbfgs"}])
def test_each_fold_scores_as_if_trained_alone(options):
    corpus = tagger.Corpus.from_documents([NEW, *(PAIRS[at : at + 7] for at in range(0, len(PAIRS), 7))])
    folds, options = document_folds(corpus, 3), {"iterations": 6, **options}
    expected = [
        tagger.train(corpus.select_documents(folds != n), **options).evaluate(corpus.select_documents(folds == n))
        for n in range(3)
    ]
    result = tagger.cross_validate(corpus, folds=3, threads=2, **options)
    assert result.folds == expected
    scores = [fold.f1 for fold in expected]
    assert (result.mean, result.spread) == pytest.approx((np.mean(scores), np.std(scores, ddof=1)))


def test_tuning_indexes_once_and_returns_the_best_model(monkeypatch):
    calls, full_index = [], Examples.full_index
    monkeypatch.setattr(Examples, "full_index", lambda self: calls.append(self) or full_index(self))
    tunings = [tagger.tune(TRAIN, grid={"cutoff": [99, 1]}, **way) for way in ({"dev": TEST}, {"folds": 2})]
    assert [tuning.best.options for tuning in tunings] == [{"cutoff": 1}] * 2
    tables = [table(tuning.model) for tuning in tunings]
    assert sum(not isinstance(each.features, Uncased) for each in calls) == 2
    assert tables == [table(tagger.train(TRAIN, dev=dev)) for dev in (TEST, None)]


def test_commands(model, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    model.save("old")
    tagger.write(TRAIN, "train.conll")
    (tmp_path / "new.conll").write_text("She ?\ntook O\nzorbanol B-DRUG\n. O\n\n" * 3)
    (tmp_path / "weights").write_bytes(b"\xef\xbb\xbf2\r\n 1.5\r\n1\r\n\r\n")
    assert run(["train", "new.conll", "--start", "old", "--weights", "weights", "-o", "new"]) == 0
    assert tagger.load("new").tag(["She", "took", "zorbanol", "."])[2] == "B-DRUG"
    assert run(["cross-validate", "train.conll", "--folds", "2", "--json"]) == 0
    assert len(json.loads(capfd.readouterr().out)["folds"]) == 2
    assert run(["tune", "train.conll", "--folds", "2", "--grid", "cutoff=99,1", "-o", "best"]) == 0
    assert capfd.readouterr().out.endswith("Best: --cutoff 1\n")
    assert table(tagger.load("best")) == table(tagger.train(tagger.read("train.conll")))
    for arguments, message in [
        ("train new.conll --weights train.conll -o x", "train.conll:1"),
        ("train new.conll --start old -o old", "also an input"),
        ("cross-validate new.conll", "5 folds need"),
        ("tune train.conll --grid speed=1", "cannot be tuned"),
        ("tune train.conll --grid l2=much", "l2 must be"),
    ]:
        assert run(arguments.split()) == 1
        assert message in capfd.readouterr().err


@pytest.mark.parametrize("options", [{}, {"algorithm": "perceptron"}, {"optimizer": "lbfgs"}])
def test_scoring_beside_the_next_iteration_changes_nothing(options):
    """A stop comes after the learner has gone on by one iteration."""
    options = options | {"dev": TEST, "iterations": 8, "callback": lambda step: step.iteration == 5}
    alone, beside = (tagger.train(TRAIN, threads=threads, **options) for threads in (1, 2))
    assert len(alone.history) == 5 and alone.history == beside.history and table(alone) == table(beside)


def test_a_users_generator_is_scored_in_the_callers_thread():
    seen = set()

    @generator("test-thread")
    def noting_the_thread(word):
        seen.add(threading.get_ident())
        return word[:1]

    tagger.train(TRAIN[:30], dev=TEST[:10], features=noting_the_thread, iterations=2, threads=2)
    assert seen == {threading.get_ident()}
