"""Damaged models and data either work or raise TaggerError. TAGGER_FUZZ=20 runs twenty times as many."""

import copy
import io
import os
import random
import zipfile
from contextlib import suppress

import pytest

import tagger
from tagger import TaggerError
from tagger.corpora.registry import formats
from tagger.corpora.sample import sample
from tagger.opennlp.export import container_of
from tagger.support.archive import archive_of, read_archive, read_entries
from tagger.tasks.segments.reading import read_segments

SEEDS = range(100 * int(os.environ.get("TAGGER_FUZZ", "1")))
TEXT = "Dr. Ada didn't stay. She left Oslo."
VALUES = [None, True, -1, 0, 1, 2**70, 0.5, float("nan"), "", "I-X", "(", [], [[]], [1], ["a"], {}, {"a": 1}]
PIECES = [b"", b"\n", b"\n\n", b"\t", b" ", b'"', b",", b"-", b"9" * 20, b"\xff", b"\0", b"[", b"{}", b"null", b"<"]


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        start, other = (rng.randint(0, min(len(content), rng.choice([300, len(content)]))) for _ in range(2))
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(1), content[other : other + rng.randint(1, 20)]])
        content = content[:start] + piece + content[start + rng.choice([0, 1, len(piece), len(piece), 40]) :]
    return content


def with_one_value_changed(manifest, rng):
    node = manifest = copy.deepcopy(manifest)
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85):
            node[key] = rng.choice(VALUES)
            return manifest
        node = node[key]


def is_refused(path):
    """A model that loads must also work."""
    try:
        model = tagger.load(path)
    except TaggerError:
        return True
    with suppress(TaggerError):
        (annotation,) = tagger.Pipeline(model).annotate(TEXT)
        assert annotation.token_ends[-1] == len(TEXT)
    return False


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    corpus, quick = sample()[1], {"iterations": 1, "cutoff": 3}
    like_opennlp = {"algorithm": "maxent", "features": "opennlp", **quick}
    (path := tmp_path_factory.mktemp("fuzzing") / "text").write_text("She left<SPLIT>, then ran<SPLIT>.\n" * 5)
    tokens = read_segments(path, task="tokenize")
    return {
        "chain": tagger.train(corpus, **quick),
        "beam": tagger.train(corpus, **like_opennlp),
        "tokenizer": tagger.train(tokens, task="tokenize", **quick),
        "opennlp-tokenizer": tagger.train(tokens, task="tokenize", **like_opennlp),
    }


@pytest.mark.parametrize("kind", ["chain", "beam", "tokenizer", "opennlp-tokenizer"])
def test_our_models(models, tmp_path, kind):
    models[kind].save(path := tmp_path / "model")
    manifest, arrays = read_archive(entries := read_entries(path))
    refused = 0
    for rng in map(random.Random, SEEDS):
        if rng.random() < 0.7:
            path.write_bytes(archive_of(with_one_value_changed(manifest, rng), arrays))
        else:
            name = rng.choice(list(entries))
            write_zip(path, entries | {name: damaged(entries[name], rng)})
        refused += is_refused(path)
    assert 0 < refused < len(SEEDS)


@pytest.mark.parametrize("kind", ["beam", "opennlp-tokenizer"])
def test_opennlps_models(models, tmp_path, kind):
    whole = container_of(models[kind]).to_bytes()
    entries, path, refused = read_entries(io.BytesIO(whole)), tmp_path / "model.bin", 0
    for rng in map(random.Random, SEEDS):
        if name := rng.choice([*entries, None]):
            write_zip(path, entries | {name: damaged(entries[name], rng)})
        else:
            path.write_bytes(damaged(whole, rng))
        refused += is_refused(path)
    assert 0 < refused < len(SEEDS)


def write_zip(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("format", [name for name, format in formats().items() if format.writer])
def test_readers(tmp_path, format):
    tokens = ["Zoë", "Ray", "left", "Oslo", "."]
    path = tmp_path / "data"
    try:
        tagger.write(tagger.Corpus.of([(tokens, ["B-PER", "I-PER", "O", "B-LOC", "O"])] * 3), path, format)
    except TaggerError:  # The format holds no spans.
        tagger.write(tagger.Corpus.of([(tokens, ["NNP", "NNP", "VBD", "NNP", "PUNCT"])] * 3), path, format)
    originals = {file: file.read_bytes() for file in sorted(tmp_path.rglob("*")) if file.is_file()}
    read, path = 0, path if path.exists() else max(originals)  # A format may write a pair of files.
    for rng in map(random.Random, SEEDS):
        file = rng.choice(list(originals))
        file.write_bytes(damaged(originals[file], rng))
        with suppress(TaggerError):
            corpus = tagger.read(path, format=rng.choice([format, None]))
            assert corpus.sentence_offsets[-1] == len(corpus.words)
            assert corpus.labels is None or len(corpus.labels) == len(corpus.words)
            read += 1
        file.write_bytes(originals[file])
    assert read
