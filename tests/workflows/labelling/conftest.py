import pytest

import tagger
from tagger.corpora.sample import sample


@pytest.fixture(scope="session")
def gold():
    return sample()[0]


@pytest.fixture(scope="session")
def dev():
    return sample()[1]


@pytest.fixture(scope="session")
def model(gold):
    return tagger.train(gold[:40])


@pytest.fixture
def folder(tmp_path, monkeypatch, model):
    """The working folder, with ner.model."""
    monkeypatch.chdir(tmp_path)
    model.save("ner.model")
    return tmp_path
