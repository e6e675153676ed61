"""The container, the classifier, properties, and what a manifest asks for."""

import struct
from dataclasses import replace
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import TaggerError
from tagger.engine.weights import Weights
from tagger.kernels.simd import padded, zeros
from tagger.opennlp.classifier import KINDS, Classifier
from tagger.opennlp.container import Container
from tagger.opennlp.loading import model_of
from tagger.opennlp.properties import read_properties, write_properties
from tagger.support.archive import read_entries
from tagger.text.strings import Strings

ENTRIES = {"NameFinderME": "nameFinder.model", "ChunkerME": "chunker.model", "POSTaggerME": "pos.model"}


def classifier(outcomes, rows, kind="GIS"):
    dense = zeros(len(rows), padded(len(outcomes)), float)
    dense[:, : len(outcomes)] = [[row.get(outcome, 0) for outcome in outcomes] for row in rows.values()]
    return Classifier(kind, tuple(outcomes), Weights.from_dense(dense, Strings.of(list(rows)).take))


def container(component, outcomes, rows, settings=(), entries=()):
    files = {ENTRIES[component]: classifier(outcomes, rows).to_bytes(), **dict(entries)}
    return Container.new(component, "en", files, dict(settings))


def rows_of(read):
    stored = read.stored
    return {
        name: {read.outcomes[k]: value for k, value in zip(stored.outcomes[a:b], stored.values[a:b], strict=True)}
        for name, a, b in zip(stored.names.tolist(), stored.offsets, stored.offsets[1:], strict=False)
    }


def java_string(content):
    return struct.pack(">H", len(content)) + content


def by_hand(predicate):
    lists = [[java_string(b"a"), java_string(b"b")], [java_string(b"1 1")], [predicate]]
    body = b"".join(struct.pack(">i", len(strings)) + b"".join(strings) for strings in lists)
    return java_string(b"GIS") + struct.pack(">id", 1, 0) + body + struct.pack(">d", 0.5)


def test_strings_are_in_javas_modified_utf8():
    file = by_hand(java_string(b"\xc0\x80\xc3\xa9\xed\xa0\xbd\xed\xb8\x80\xed\xa0\xbd"))
    assert rows_of(read := Classifier.from_bytes(file)) == {"\0é😀\ud83d": {"b": 0.5}}
    assert read.to_bytes() == file


def test_a_string_in_pieces_is_joined():
    file = by_hand(b"".join(map(java_string, [b"CHUNKED-MODEL-PARAMS:2", b"w=", b"x"])))
    assert rows_of(Classifier.from_bytes(file)) == {"w=x": {"b": 0.5}}


@given(
    st.sampled_from(KINDS),
    st.dictionaries(st.text(), st.dictionaries(st.sampled_from("abc"), st.floats(1, 9), min_size=1), min_size=1),
)
def test_a_classifier_survives_its_file(kind, rows):
    read = Classifier.from_bytes(classifier("abc", rows, kind).to_bytes())
    assert (read.kind, rows_of(read)) == (kind, rows)


def test_a_classifier_cut_anywhere_is_refused():
    file = by_hand(java_string("w=é".encode()))
    for size in range(len(file)):
        with pytest.raises(TaggerError, match="damaged"):
            Classifier.from_bytes(file[:size])


def test_properties_as_java_reads_them():
    file = b"# note\r\n! note\n a = b\\\n   c\nkey\\:1:\\u00e9\xe9\\t\nbare\nspaced value\n"
    assert read_properties(file) == {"a": "bc", "key:1": "éé\t", "bare": "", "spaced": "value"}


@given(st.dictionaries(st.text(min_size=1), st.text()))
def test_a_container_survives_its_file(settings):
    assert read_properties(write_properties(settings)) == settings
    read = Container.of(read_entries(BytesIO(Container.new("X", "en", {"a.txt": b"\0"}, settings).to_bytes())))
    assert (read.component, read.version, read.entry("a.txt")) == ("X", (1, 9, 4), b"\0")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"Component-Name": "SentimentME"}, "SentimentME is not supported"),
        ({"Component-Name": "ChunkerME"}, "lacks its entry 'chunker.model'"),
        ({"factory": "org.example.Mine"}, "Java class org.example.Mine"),
        ({"sequenceCodecImplName": "org.example.Codec"}, "Java class org.example.Codec"),
        ({"OpenNLP-Version": "new"}, "not an OpenNLP version"),
        *(({"BeamSize": size}, "[Bb]eam") for size in ("0", "-1", "wide", "100000")),
    ],
)
def test_what_cannot_run_is_refused_by_name(tmp_path, settings, cause):
    model = container("NameFinderME", ["other", "a-start"], {"def": {"other": 1}}, settings)
    (path := tmp_path / "x.bin").write_bytes(model.to_bytes())
    with pytest.raises(TaggerError, match=f"x.bin: .*{cause}"):
        tagger.load(path)


@pytest.mark.parametrize("spellings", [["p_2"], ["p_2="], ["p_2", "p_2="]])
def test_a_chunkers_spelling_of_p_2_is_told_from_its_predicates(spellings):
    rows = {"p_2=bos": {"O": 9}} | {f"{p_2}O": {"B-NP": 9} for p_2 in spellings}
    model = model_of(container("ChunkerME", ["O", "B-NP"], rows))
    assert model.tag(list("abc"), pos=list("xyz")) == ["O", "O", "B-NP"]


@pytest.mark.parametrize(("version", "labels"), [("2.3.3", ["B-a", "O"]), ("2.4.0", ["B-a", "B-a"])])
def test_umlauts_are_initials_in_models_since_2_4(version, labels):
    rows = {"def": {"other": 1}, "wc=cp": {"a-start": 9}}
    model = model_of(container("NameFinderME", ["other", "a-start"], rows, {"OpenNLP-Version": version}))
    assert model.tag(["A.", "Ä."]) == labels
    assert (model.record["language"], model.record["version"]) == ("en", version)


def test_outcomes_without_a_type_give_spans_without_one():
    rows = {"w=a": {"start": 9}, "w=b": {"cont": 9}, "w=c": {"other": 9}}
    assert model_of(container("NameFinderME", ["other", "start", "cont"], rows)).tag(list("abc")) == ["B", "I", "O"]


def test_a_bilou_name_left_open_is_lost_as_in_opennlp(oracle):
    outcomes = ["other", "x-start", "x-cont", "x-last", "x-unit"]
    rows = {f"w={outcome[2]}": {outcome: 20} for outcome in outcomes}
    bilou = container("NameFinderME", outcomes, rows, {"sequenceCodecImplName": "opennlp.tools.namefind.BilouCodec"})
    sentences = [list(words) for words in ("uscc", "s", "sclh", "sls")]
    labels = model_of(bilou).tag_document(sentences)
    assert labels[0] == ["B-x", "O", "O", "O"]
    assert labels == oracle.tag(oracle.file(bilou.to_bytes()), tagger.Corpus.of(zip(sentences, labels, strict=True)))


def test_a_tag_dictionary_may_ignore_case():
    listed = b'<dictionary case_sensitive="false"><entry tags="B"><token>Run</token></entry></dictionary>'
    plain = container("POSTaggerME", "AB", {"def": {"A": 9}})
    assert model_of(plain).tag(["RUN"]) == ["A"]
    assert model_of(replace(plain, entries=plain.entries | {"tags.tagdict": listed})).tag(["RUN", "x"]) == ["B", "A"]


def test_tied_hypotheses_are_ordered_as_in_opennlp(oracle):
    """Unknown words leave all labels tied. The last word then shows which hypotheses were kept."""
    kinds = "ABCDEF"
    rows = {f"w0={kind}": {f"I-{kind}": 9} for kind in kinds}
    tied = container("ChunkerME", [f"{role}-{kind}" for role in "BI" for kind in kinds], rows, {"BeamSize": "4"})
    sentences = [["x"] * length + [kind] for length in range(1, 6) for kind in kinds]
    labels = model_of(tied).tag_many(sentences, pos=sentences)
    corpus = tagger.Corpus.of(zip(sentences, labels, strict=True), task="chunk", pos=sentences)
    assert labels == oracle.tag(oracle.file(tied.to_bytes()), corpus)


def test_outcomes_that_lead_nowhere_are_refused():
    codec = {"sequenceCodecImplName": "opennlp.tools.namefind.BilouCodec"}
    with pytest.raises(TaggerError, match="cannot label every sentence"):
        model_of(container("NameFinderME", ["other", "x-start"], {"def": {"other": 1}}, codec))
