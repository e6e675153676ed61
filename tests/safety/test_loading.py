"""Model files that are old or odd, and input at the limits."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.corpora.sample import sample
from tagger.opennlp.descriptors import read_descriptor
from tagger.support.archive import archive_of, read_archive, read_entries
from tagger.tasks.segments.opennlp_tokens import compiled_pattern

FORMAT_1 = Path(__file__).with_name("format-1.model")  # Never train it again: it stands for users' old files.


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


def test_a_model_of_format_1_gives_the_labels_that_it_gave():
    for document in json.loads(FORMAT_1.with_suffix(".json").read_text()):
        labels = tagger.load(FORMAT_1).tag_document([tokens.split() for tokens, _ in document])
        assert labels == [expected.split() for _, expected in document]


@pytest.mark.parametrize(("content", "kind"), [(b"", "empty"), (b"Ann B-PER\n", "text"), (b"\x80\4\0", "binary")])
def test_another_file_is_named_for_what_it_is(path, content, kind):
    path.write_bytes(content)
    with pytest.raises(TaggerError, match=f"it is {kind}.* Expected a model"):
        tagger.load(path)


def test_a_model_is_not_data():
    with pytest.raises(TaggerError, match="a model"):
        tagger.read(FORMAT_1)


@pytest.mark.parametrize(
    ("size", "method", "cause"), [(40 << 20, zipfile.ZIP_DEFLATED, "times its size"), (9, zipfile.ZIP_BZIP2, "neither")]
)
def test_a_zip_that_could_fill_memory(path, size, method, cause):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("manifest.json", bytes(size))
    with pytest.raises(TaggerError, match=cause):
        tagger.load(path)


def test_an_array_that_claims_a_huge_shape():
    entries = read_entries(FORMAT_1)
    entries["values.npy"] = entries["values.npy"].replace(b"'shape': (", b"'shape': (999999999")
    with pytest.raises(TaggerError, match="damaged"):
        read_archive(entries)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"outcomes": [f"S-{n}" for n in range(20_000)]}, "4,096 distinct"),
        ({"outcomes": ["O", "O"]}, "distinct"),
        ({"outcomes": ["O", "B-X", "I-X"]}, "cannot label every sentence"),
        ({"quirks": {"word_tags": {"a": ["I-PER"]}}}, "quirks"),
        ({"quirks": {"flatten": "no"}}, "flatten"),
        ({"conventions": {"abbreviations": [1]}}, "abbreviations"),
        ({"probe": {"columns": {"word": ["a", "b"], "pos": []}, "digests": []}}, "probe"),
        ({"features": {"generator": "word-cluster", "clusters": 3}}, "clusters"),
        ({"features": {"generator": "embedded-tagger", "encoded": ""}}, "empty"),
        ({"features": {"generator": "window", "of": {"generator": "token"}, "before": 65}}, "0 to 64"),
    ],
)
def test_a_field_that_does_not_fit(path, change, cause):
    manifest, arrays = read_archive(read_entries(FORMAT_1))
    path.write_bytes(archive_of(manifest | change, arrays))
    with pytest.raises(TaggerError, match=cause):
        tagger.load(path)


@pytest.mark.parametrize(("name", "cause"), [("outcomes", "repeated"), ("names", "twice")])
def test_repeated_rows(path, name, cause):
    manifest, arrays = read_archive(read_entries(FORMAT_1))
    path.write_bytes(archive_of(manifest, arrays | {name: np.ones_like(arrays[name])}))
    with pytest.raises(TaggerError, match=cause):
        tagger.load(path)


@pytest.mark.parametrize("pattern", ["(a+)+b", "[a]*[a]*[a]*b", "a{99999999999}", "[]a]+[a]+"])
def test_a_pattern_that_could_backtrack(pattern):
    with pytest.raises(TaggerError, match="pattern"):
        compiled_pattern(pattern)


def test_a_descriptor_that_doubles_at_each_level():
    group = '<generator class="opennlp.tools.util.featuregen.AggregatedFeatureGeneratorFactory">'
    xml = f"{group}</generator>" * 500
    for _ in range(12):
        xml = f"{group}{group}</generator>{xml}</generator>"
    with pytest.raises(TaggerError, match="20,000 generators"):
        read_descriptor(f"<featureGenerators>{xml}</featureGenerators>".encode(), None)


def test_swapped_columns_are_refused():
    with pytest.raises(TaggerError, match="20,000 distinct labels"):
        tagger.train([(["NN"], [f"word{n}"]) for n in range(20_000)], task="pos")


def test_a_file_without_sentence_breaks_trains_about_as_well():
    training, held_out = sample()
    words, labels = training.words.tolist() * 5, training.labels.tolist() * 5
    unbroken = tagger.train([(words, labels)], iterations=3)
    assert unbroken.evaluate(held_out).headline > 0.75


def test_a_token_past_the_limit_is_not_trained_on():
    with pytest.raises(TaggerError, match="100,000 characters"):
        tagger.train([(["Ann", "x" * 100_001], ["B-PER", "O"])])


def test_a_token_of_a_million_combining_marks_is_tagged():
    token, model = "a" + "\u0301\u0323" * 500_000, tagger.load(FORMAT_1)
    assert len(model.tag(["See", token])) == 2
    assert model.annotate(f"See {token}").token_ends[-1] == len(token) + 4
