"""Continuing from a model on data that labels only some of the types."""

import numpy as np
import pytest

import tagger
from tagger.corpora.sample import sample

TRAIN, TEST = sample()
DRUGS = ("zorbanol", "mexitrol", "quaniline")
NEW = [(tokens, ["O"] * len(tokens)) for tokens, _ in TRAIN] + [
    (["She", verb, drug, "daily", "."], ["O", "O", "B-DRUG", "O", "O"]) for drug in DRUGS for verb in ("took", "needs")
]
NEW = NEW[-6:] + NEW
LOWER = [([token.lower() for token in tokens], labels) for tokens, labels in TEST]


@pytest.fixture(scope="module")
def start():
    return tagger.train(TRAIN)


@pytest.mark.parametrize("options", [{}, {"optimizer": "lbfgs"}, {"select": "count:2000"}])
def test_types_that_the_data_does_not_label_stay_in_either_case(start, options):
    model = tagger.train(NEW, start=start, **options)
    for data in (TEST, LOWER):
        assert model.evaluate(data).f1 >= start.evaluate(data).f1 - 0.01 > 0.3
    for first in ("She", "she"):
        assert model.tag([first, "took", "zorbanol", "daily", "."])[2] == "B-DRUG"


def test_a_beam_model_keeps_them_too():
    start = tagger.train(TRAIN, algorithm="maxent")
    assert tagger.train(NEW, start=start).evaluate(TEST).f1 >= start.evaluate(TEST).f1 - 0.01


def test_a_type_that_the_data_labels_is_still_corrected(start):
    tokens, labels = next(pair for pair in TRAIN if "B-PER" in pair[1])
    assert "B-PER" in start.tag(tokens)
    lesson = [(tokens, ["O"] * len(labels)), (["Zed", "left", "."], ["B-PER", "O", "O"])] * 5
    assert "B-PER" not in tagger.train(lesson, start=start, optimizer="lbfgs").tag(tokens)


def test_open_types_are_no_errors_on_dev_data_or_folds(start):
    model = tagger.train(NEW, start=start, dev=NEW)
    assert model.record["dev"] > 0.95
    assert np.median(model.find(TRAIN).confidences) > 0.8
    assert tagger.cross_validate(NEW, start=start, folds=2).mean > 0.95


def test_folds_refuse_the_data_that_the_start_model_learned(start, tmp_path):
    start.save(tmp_path / "start")
    with pytest.raises(tagger.TaggerError, match="seen every fold"):
        tagger.cross_validate(TRAIN, start=tmp_path / "start")
