import pytest


@pytest.fixture
def file(tmp_path):
    def make(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


@pytest.fixture(params=[1 << 20, 61], ids=["one chunk", "many chunks"])
def any_chunk_size(request, monkeypatch):
    monkeypatch.setattr("tagger.corpora.source.CHUNK_BYTES", request.param)
