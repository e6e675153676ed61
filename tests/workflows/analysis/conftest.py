import pytest

import tagger
from tagger.corpora.sample import sample


@pytest.fixture(scope="session")
def training():
    return sample()[0]


@pytest.fixture(scope="session")
def ner(training):
    return tagger.train(training)


@pytest.fixture(scope="session")
def ner_file(ner, tmp_path_factory):
    path = tmp_path_factory.mktemp("insight") / "ner.model"
    ner.save(path)
    return str(path)


@pytest.fixture(scope="session")
def pos():
    return tagger.train([(["the", "dog", "runs"], ["DT", "NN", "VB"]), (["a", "cat", "sits"], ["DT", "NN", "VB"])] * 5)
