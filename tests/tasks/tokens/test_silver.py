from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.engine.learners.adagrad import _orders

GOLD, DEV = sample()[:2]


def relabelled(corpus, **types):
    """A type that is renamed to None becomes O."""

    def label_for(label):
        kind = types.get(label[2:], label[2:])
        return label[:2] + kind if kind else "O"

    return corpus.with_labels(corpus.labels.map(label_for))


@pytest.mark.parametrize("optimizer", ["adagrad", "lbfgs"])
def test_good_silver_data_helps(optimizer):
    model = tagger.train(GOLD[:15], silver=GOLD[15:], dev=DEV, optimizer=optimizer)
    facts = model.record["silver"]
    assert facts["kept"]
    assert model.evaluate(DEV).f1 == facts["dev"] > facts["dev_without"] + 0.05


def test_a_poor_teacher_is_left_out():
    model = tagger.train(GOLD[:60], silver=relabelled(GOLD + DEV + DEV + DEV, PER="LOC", LOC="PER"), dev=DEV)
    assert not model.record["silver"]["kept"]
    assert list(model.predict(DEV)) == list(tagger.train(GOLD[:60], dev=DEV).predict(DEV))


@pytest.mark.parametrize("large", [10**6, 0])
def test_a_type_that_only_the_gold_has_stays_open(large, monkeypatch):
    monkeypatch.setattr("tagger.tasks.tokens.trainer.LARGE", large)
    gold = [(["Ada", "took", "aspirin"], ["B-PER", "O", "B-DRUG"]), (["Ada", "took", "it"], ["B-PER", "O", "O"])] * 3
    silver = [(["Bo", "took", "aspirin"], ["B-PER", "O", "O"])] * 500
    assert tagger.train(gold, silver=silver).tag(["Bo", "took", "aspirin"]) == ["B-PER", "O", "B-DRUG"]


def test_labels_that_only_the_silver_has_are_not_learned():
    gold = relabelled(GOLD[:30], LOC=None)
    assert not any("LOC" in label for label in tagger.train(gold, silver=GOLD[30:]).labels)
    tags = tagger.train([(["a", "dog"], ["DT", "NN"])] * 5, silver=[(["a", "cat", "ran"], ["DT", "NN", "VB"])] * 5)
    assert set(tags.labels) == {"DT", "NN"}


def test_nested_gold_keeps_its_inner_spans_beside_flat_silver():
    text, spans = "She joined Bank of Peru today.", [(11, 23, "ORG"), (19, 23, "LOC")]
    model = tagger.train([(text, spans)] * 10, silver=[(text, spans[:1])] * 300)
    assert len(model.predict(Corpus.of([(text, spans)])).spans()) == 2


def test_a_start_model_keeps_its_types():
    start = tagger.train(GOLD)
    model = tagger.train(relabelled(GOLD[:20], LOC=None), silver=GOLD[20:], start=start)
    assert model.evaluate(DEV).labels["LOC"].f1 > start.evaluate(DEV).labels["LOC"].f1 - 0.1


def test_epochs_share_out_the_silver_and_end_on_gold():
    problem = SimpleNamespace(events=SimpleNamespace(sequences=np.arange(0, 211, 2)), silver_tokens=200)
    orders = [order.tolist() for order in _orders(problem, 12, np.random.default_rng(0))]
    assert Counter(np.concatenate(orders).tolist()) == {each: 12 if each < 5 else 4 for each in range(105)}
    assert sorted(orders[-1]) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"silver": replace(DEV, labels=None, task=None)}, "has no"),
        ({"silver": [(["Ada"], ["B-PERSON"])]}, "Rename the labels"),
        ({"silver": DEV, "algorithm": "perceptron"}, "cannot take --silver"),
        ({"silver": []}, "no sentence|empty"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.train(GOLD, **options)


def test_the_command(tmp_path):
    gold, silver, output = (str(tmp_path / name) for name in ("gold.conll", "silver.conll", "out.model"))
    tagger.write(GOLD[:15], gold)
    tagger.write(GOLD[15:], silver)
    assert not run(["train", gold, "--silver", silver, "-o", output])
    assert tagger.load(output).record["silver"]["sentences"] == len(GOLD) - 15
