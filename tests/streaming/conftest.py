import io

import pytest

import tagger
from tagger.corpora.sample import sample
from tagger.streaming import tag_stream

CHUNKED = [
    (["The", "dog", "barks", "."], ["DET", "NOUN", "VERB", "PUNCT"], ["B-NP", "I-NP", "B-VP", "O"]),
    (["Cats", "chase", "the", "dog"], ["NOUN", "VERB", "DET", "NOUN"], ["B-NP", "B-VP", "B-NP", "I-NP"]),
] * 10


@pytest.fixture(scope="session")
def ner():
    return tagger.train(sample()[0])


@pytest.fixture(scope="session")
def pos():
    return tagger.train([(words, tags) for words, tags, _ in CHUNKED])


@pytest.fixture(scope="session")
def chunker():
    return tagger.train([(words, chunks) for words, _, chunks in CHUNKED], pos=[tags for _, tags, _ in CHUNKED])


@pytest.fixture(scope="session")
def tagged():
    def tag(models, text, **options):
        source = io.BytesIO(text.encode()) if isinstance(text, str) else text
        return b"".join(tag_stream(tagger.Pipeline(models), source, **options)).decode()

    return tag
