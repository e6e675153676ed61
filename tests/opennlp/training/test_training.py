"""Our trainers against OpenNLP's, weight for weight."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import tagger
from tagger.kernels.learn.events import Events
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container
from tagger.opennlp.fitting import fit
from tagger.opennlp.params import NAME_FINDER_PARAMS, Params
from tagger.opennlp.resources import read_tag_dictionary
from tagger.opennlp.tagger_training import train_chunker, train_name_finder, train_pos_tagger
from tagger.support.archive import read_entries
from tagger.text.strings import Strings

TOOLS = {"ner": "TokenNameFinderTrainer", "pos": "POSTaggerTrainer", "chunk": "ChunkerTrainerME"}


@pytest.fixture
def trained_there(java, corpora, tmp_path):
    def train(task, settings, *flags):
        corpus, data, params, model = corpora[task][0], tmp_path / "data", tmp_path / "params", tmp_path / "model.bin"
        tagger.write(corpus, data, {"ner": "opennlp", "pos": "word_tag", "chunk": "conll"}[task])
        data.write_text(data.read_text("utf-8").replace("\t", " "), "utf-8")
        params.write_text(settings.replace(" ", "\n"))
        java(
            TOOLS[task], "-lang", "en", "-encoding", "UTF-8", "-data", data, "-params", params, "-model", model, *flags
        )
        return Container.of(read_entries(model)), Params.read(params, NAME_FINDER_PARAMS if task == "ner" else None)

    return train


def classifier_in(container):
    return Classifier.from_bytes(next(file for name, file in container.entries.items() if name.endswith(".model")))


def weights_of(classifier):
    stored = classifier.stored
    names = np.repeat(stored.names.tolist(), np.diff(stored.offsets)).tolist()
    return dict(zip(zip(names, stored.outcomes.tolist(), strict=True), stored.values.tolist(), strict=True))


def assert_alike(ours, theirs, tolerance, keep=lambda name: True):
    assert ours.manifest["Training-Eventhash"] == theirs.manifest["Training-Eventhash"]
    ours, theirs = classifier_in(ours), classifier_in(theirs)
    assert (ours.kind, ours.outcomes) == (theirs.kind, theirs.outcomes)
    found, wanted = {cell: value for cell, value in weights_of(ours).items() if keep(cell[0])}, weights_of(theirs)
    assert max(abs(found.get(cell, 0) - wanted.get(cell, 0)) for cell in found | wanted) <= tolerance


@pytest.mark.parametrize(
    ("settings", "codec", "tolerance"),
    [
        ("Cutoff=0", "BILOU", 0),
        ("StepSizeDecrease=0.5 UseAverage=false Iterations=8", "BIO", 0),
        ("Algorithm=NAIVEBAYES Cutoff=2", "BIO", 0),
        ("Algorithm=MAXENT Cutoff=3 LLThreshold=5", "BIO", 1e-10),
        ("Algorithm=MAXENT Cutoff=3 Iterations=20 Smoothing=true", "BIO", 1e-10),
        ("Algorithm=MAXENT Cutoff=3 Iterations=20 GaussianSmoothing=true", "BIO", 1e-10),
    ],
)
def test_name_finder(trained_there, corpora, settings, codec, tolerance):
    theirs, params = trained_there("ner", settings, "-sequenceCodec", codec)
    assert_alike(train_name_finder(corpora["ner"][0], params, codec=codec), theirs, tolerance)


def test_pos_tagger_and_its_dictionary(trained_there, corpora):
    theirs, params = trained_there("pos", "Algorithm=MAXENT Iterations=20 Cutoff=5", "-tagDictCutoff", "2")
    ours = train_pos_tagger(corpora["pos"][0], params, tag_dict_cutoff=2)
    assert_alike(ours, theirs, 1e-10)
    found, wanted = (read_tag_dictionary(each.entry("tags.tagdict")).tags for each in (ours, theirs))
    assert {word: set(tags) for word, tags in found.items()} == {word: set(tags) for word, tags in wanted.items()}


def test_chunker_has_both_spellings(trained_there, corpora):
    theirs, params = trained_there("chunk", "Algorithm=MAXENT Iterations=20 Cutoff=5")
    ours = train_chunker(corpora["chunk"][0], params)
    assert_alike(ours, theirs, 1e-10, lambda name: not name.startswith("p_2=") or name.startswith("p_2=bos"))
    weights = weights_of(classifier_in(ours))
    assert weights["p_2=Op_1=O", 0] == weights["p_2Op_1=O", 0] != 0


def fitted(rows, labels, params):
    offsets, features = np.cumsum([0, *map(len, rows)]), np.concatenate(rows).astype(np.uint32)
    events = Events(offsets, features, np.empty(0, np.float32), np.array(labels, np.int32), offsets[:0])
    return fit(events, lambda ids: Strings.of(list(map(str, ids))), "abc", params)


def test_quasi_newton_nears_the_minimum_of_its_objective():
    random = np.random.default_rng(0)
    labels = np.arange(300) % 3
    rows = labels[:, None] + random.integers(6, size=(300, 4))

    def objective(flat):
        scores = flat.reshape(8, 3)[rows].sum(1)
        return (logsumexp(scores, 1) - scores[np.arange(300), labels]).sum() + 2 * flat @ flat

    weights = weights_of(fitted(rows, labels, Params("MAXENT_QN", l1_cost=0, l2_cost=2)))
    point = np.array([weights[str(feature), label] for feature in range(8) for label in range(3)])
    assert objective(point) == pytest.approx(minimize(objective, np.zeros(24)).fun, rel=1e-3)


def test_an_event_without_features_is_dropped_but_its_outcome_is_not():
    classifier = fitted([[5], [0], [0, 1], [1], [1]], [2, 0, 0, 1, 1], Params("PERCEPTRON", cutoff=2))
    assert classifier.outcomes == ("c", "a", "b")
    assert set(classifier.stored.names.tolist()) == {"0", "1"}


@pytest.mark.parametrize(("labels", "message"), [([1, 1], "only the outcome 'b'"), ([0, 1], "lower Cutoff")])
def test_too_little_data(labels, message):
    with pytest.raises(tagger.TaggerError, match=message):
        fitted([[0], [1]], labels, Params())
