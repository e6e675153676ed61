import pytest

import tagger
from tagger.corpora.sample import sample


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """A folder with train.conll, test.conll and ner.model."""
    folder = tmp_path_factory.mktemp("files")
    training, held_out = sample()
    tagger.write(training, folder / "train.conll")
    tagger.write(held_out, folder / "test.conll")
    tagger.train(training).save(folder / "ner.model")
    return folder
