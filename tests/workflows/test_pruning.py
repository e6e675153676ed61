import numpy as np
import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.engine.weights import Weights
from tagger.support.archive import archive_of, read_archive, read_entries
from tagger.tasks.trained import with_linear
from tagger.text.strings import Strings
from tagger.workflows.pruning import bytes_in

TRAIN, TEST = sample()


@pytest.fixture(scope="module")
def model():
    return tagger.train(TRAIN)


def saved(model, path):
    model.save(path)
    return path.stat().st_size


@pytest.mark.parametrize("algorithm", ["crf", "maxent", "perceptron", "naive-bayes"])
def test_the_file_fits_and_tags_as_the_model_does(algorithm, tmp_path):
    model, path = tagger.train(TRAIN, algorithm=algorithm), tmp_path / "small"
    small = tagger.prune(model, "12kB")
    assert 11_000 < saved(small, path) <= 12_000
    assert len(small.linear.weights) < len(model.linear.weights)
    assert small.evaluate(TEST).f1 > 0.8 * model.evaluate(TEST).f1
    loaded = tagger.load(path)
    assert np.array_equal(loaded.marginal_table(TEST), small.marginal_table(TEST))
    assert saved(loaded, tmp_path / "again") == path.stat().st_size


def test_nothing_is_lost_where_compression_is_enough(model, tmp_path):
    less = saved(model, tmp_path / "large") * 49 // 50
    small = tagger.prune(model, less)
    assert saved(small, tmp_path / "small") <= less
    assert np.array_equal(small.marginal_table(TEST), model.marginal_table(TEST))


def test_a_weight_that_all_labels_share_is_the_first_to_go(model):
    labels, rng = len(model.linear.label_set), np.random.default_rng(0)
    names = Strings.of([rng.bytes(200).hex() for _ in range(40)])
    values = np.where(np.arange(40)[:, None] % 2, rng.normal(size=(40, labels)), 50).astype(np.float32)
    outcomes = np.tile(np.arange(labels, dtype=np.uint16), 40)
    weights = Weights(names, np.arange(41) * labels, outcomes, values.ravel(), model.linear.weights.transitions)
    kept = set(tagger.prune(with_linear(model, weights=weights), 6000).linear.weights.names.tolist())
    assert kept
    assert kept <= set(names.tolist()[1::2])


def test_training_continues_from_a_pruned_model(model):
    small = tagger.prune(model, "5kB")
    assert tagger.train(TRAIN, start=small).evaluate(TEST).f1 >= small.evaluate(TEST).f1 > 0


def test_a_size_that_no_features_would_fit_is_refused(model):
    with pytest.raises(tagger.TaggerError, match="cannot fit in 900 bytes: with one feature left it takes"):
        tagger.prune(model, 900)


@pytest.mark.parametrize("name", ["es-ner-person.bin", "en-sent.bin"])
def test_opennlp_models_become_small_models_of_ours(name, data, tmp_path):
    model, text = tagger.load(data / "opennlp-models" / name), "El Sr. Juan Carlos García vive en Madrid. Es alto."
    assert saved(tagger.prune(model, "20kB"), tmp_path / "small") <= 20_000
    small = tagger.load(tmp_path / "small")
    if model.task == "ner":
        assert small.tag(text.split()) == model.tag(text.split()) != ["O"] * 10
    else:
        assert small.split(text) == model.split(text) != [text]


def test_a_file_is_never_packed_tighter_than_the_reader_takes(tmp_path):
    (tmp_path / "file").write_bytes(archive_of({}, {"zeros": np.zeros(33 << 20, np.uint8)}, ["zeros"]))
    assert len(read_archive(read_entries(tmp_path / "file"))[1]["zeros"]) == 33 << 20


@pytest.mark.parametrize("size", ["1.5MB", " 1.5 mb", "1500k", "1500000", "1500000B", ".0015GB", 1_500_000, 1.5e6])
def test_sizes_as_people_type_them(size):
    assert bytes_in(size) == 1_500_000


@pytest.mark.parametrize("size", ["", "MB", "1,5MB", "-1MB", "1TB", float("nan"), None, True])
def test_an_unclear_size_is_refused(size):
    with pytest.raises(tagger.TaggerError, match="a size is a number of bytes"):
        bytes_in(size)


def test_the_command_reports_size_and_scores_and_keeps_its_input(model, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    size = saved(model, tmp_path / "large")
    tagger.write(TEST, "dev.conll")
    assert run(["prune", "large", "--size", "4KiB", "-o", "small", "--dev", "dev.conll"]) == 0
    out, err = capfd.readouterr()
    assert f"{(tmp_path / 'small').stat().st_size:,} bytes" in err
    before, after = (100 * each.evaluate(TEST).f1 for each in (model, tagger.load("small")))
    assert f"{before:.2f} before, {after:.2f} after" in out
    assert run(["prune", "large", "--size", "4KiB", "-o", "large"]) == 1
    assert (tmp_path / "large").stat().st_size == size


def test_a_pruned_chain_stays_about_as_sure_as_it_is_right(model):
    small = tagger.prune(model, "8kB")
    precision, unadjusted = small.evaluate(TRAIN).precision, with_linear(small, temperature=model.temperature)
    new, old = (abs(each.find(TRAIN).confidences.mean() - precision) for each in (small, unadjusted))
    assert new < old - 0.02
    assert tagger.prune(model, "1GB").temperature == model.temperature
