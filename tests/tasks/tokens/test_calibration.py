"""The temperature: how it is chosen, kept and checked."""

import json
import zipfile

import numpy as np
import pytest

import tagger
from tagger.corpora.sample import sample
from tagger.tasks.tokens.calibration import fitted_temperature, judge
from tagger.tasks.trained import with_linear
from tests.engine.test_confidence import SPANS, TAGS, Case


@pytest.fixture(scope="module")
def model():
    return tagger.train(sample()[0], dev=sample()[1], iterations=3)


@pytest.mark.parametrize("labels", [SPANS["bioes"], SPANS["iob2"], TAGS], ids=["bioes", "iob2", "tags"])
def test_it_recovers_the_temperature_that_the_labels_were_drawn_at(labels):
    case, random, pairs = Case(labels, 0), np.random.default_rng(0), []
    for words in case.words:
        labellings, chances = zip(*case.alone(words), strict=True)
        pairs += [(words, labellings[drawn]) for drawn in random.choice(len(chances), 800, p=chances)]
    dev = tagger.Corpus.of(pairs, task="pos" if labels is TAGS else "ner")
    assert fitted_temperature(case.model, dev, 4.0) == pytest.approx(case.model.temperature, rel=0.1)


def test_it_judges_spans_as_evaluation_does(model):
    dev = sample()[1]
    confidences, is_right = judge(model, dev)(model.temperature)
    assert confidences == pytest.approx(model.find(dev).confidences)
    assert is_right.mean() == pytest.approx(model.evaluate(dev).precision)


def test_training_fits_it_on_dev_and_it_changes_no_label(model):
    training, dev = sample()
    default = tagger.train(training, iterations=1).temperature
    assert 1 != default != model.temperature == fitted_temperature(model, dev, default)
    hot = with_linear(model, temperature=50.0)
    assert list(hot.predict(dev)) == list(model.predict(dev))
    assert hot.find(dev).confidences.mean() < model.find(dev).confidences.mean()


@pytest.mark.parametrize("odd", [0, -1, "2", None, True, 1e300, float("nan")])
def test_the_file_keeps_it_and_a_bad_one_is_refused(model, tmp_path, odd):
    model.save(good := tmp_path / "good.model")
    assert tagger.load(good).temperature == model.temperature
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad := tmp_path / "bad.model", "w") as target:
        entries = {name: source.read(name) for name in source.namelist()}
        entries["manifest.json"] = json.dumps(json.loads(entries["manifest.json"]) | {"temperature": odd})
        for name, content in entries.items():
            target.writestr(name, content)
    with pytest.raises(tagger.TaggerError, match=r"bad\.model: .*temperature"):
        tagger.load(bad)
