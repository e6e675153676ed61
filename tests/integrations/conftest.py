from itertools import pairwise

import pytest

import tagger
from tagger.corpora.sample import sample


@pytest.fixture(scope="session")
def ner_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "ner.model"
    tagger.train(sample()[0]).save(path)
    return path


@pytest.fixture(scope="session")
def documents():
    """The held-out sample: documents of sentences of tokens."""
    corpus = sample()[1]
    bounds = corpus.document_offsets.tolist()
    return [[tokens for tokens, _ in corpus[start:end]] for start, end in pairwise(bounds)]
