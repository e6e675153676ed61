"""Jars, flags and rules that came after OpenNLP 2.1.0."""

import zipfile

import pytest

import tagger
from tagger import features as f
from tagger.opennlp import feature_sets
from tagger.opennlp.container import Container
from tagger.support.errors import TaggerError


@pytest.fixture(scope="module")
def french(data, tmp_path_factory):
    sentences = (data / "ud-fr-sequoia/fr_sequoia-ud-dev.conllu").read_bytes().split(b"\n\n", 40)[:40]
    (path := tmp_path_factory.mktemp("french") / "french.conllu").write_bytes(b"\n\n".join(sentences) + b"\n\n")
    return path


@pytest.fixture
def trained(ours, french, tmp_path):
    def train(tool, *flags, run=ours):
        run(f"{tool}.conllu", "-data", french, "-model", tmp_path / "model.bin", *flags)
        return Container.from_bytes((tmp_path / "model.bin").read_bytes())

    return train


def test_a_jar_goes_where_its_bin_file_does(ours, data, tmp_path):
    jar = data / "opennlp-models/current/opennlp-models-pos-en-1.3.0.jar"
    with zipfile.ZipFile(jar) as archive:
        inner = archive.extract(next(name for name in archive.namelist() if name.endswith(".bin")), tmp_path)
    assert ours("POSTagger", jar, text=b"Dogs bark .\n") == ours("POSTagger", inner, text=b"Dogs bark .\n")
    assert tagger.load(jar).tag(["The", "dog", "left"]) == ["DET", "NOUN", "VERB"]


@pytest.mark.parametrize(
    ("entry", "message"), [("other.bin", r"lacks its entry 'pos\.bin'"), ("pos.bin", "twice over")]
)
def test_a_jar_without_a_sound_model_is_refused(tmp_path, entry, message):
    with zipfile.ZipFile(tmp_path / "empty.jar", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(entry, bytes(1 << 20))
        archive.writestr("model.properties", "model.name=pos.bin\n")
    with pytest.raises(TaggerError, match=message):
        tagger.load(tmp_path / "empty.jar")


def test_multiword_tokens_need_no_xpos(trained, theirs):
    mine, other = (trained("POSTaggerTrainer", "-lang", "fr", **run) for run in ({}, {"run": theirs}))
    assert b"ADP+DET" in mine.entry("pos.model")
    assert mine.setting("Training-Eventhash") == other.setting("Training-Eventhash")


def test_cutoff_and_iterations_count_only_without_a_file_of_parameters(trained, tmp_path):
    def weights(*flags):
        return trained("TokenizerTrainer", "-lang", "fr", *flags).entry("token.model")

    (params := tmp_path / "params").write_text("Cutoff=2\nIterations=3\n")
    assert weights("-cutoff", 2, "-iterations", 3) == weights("-params", params, "-cutoff", 9) != weights()


def test_use_token_end_is_recorded_and_changes_no_weight(trained):
    flags = ("SentenceDetectorTrainer", "-lang", "fr", "-sentencesPerSample", 5)
    usual, changed = trained(*flags), trained(*flags, "-useTokenEnd", "false")
    assert (usual.setting("useTokenEnd"), changed.setting("useTokenEnd")) == ("true", "false")
    assert usual.entry("sent.model") == changed.entry("sent.model")


def test_the_language_picks_the_alphanumeric_pattern_and_opennlp_reads_it(trained, ours, theirs, tmp_path):
    assert "œ" in trained("TokenizerTrainer", "-lang", "fra", "-alphaNumOpt", "true").setting("alphaNumericPattern")
    text = "L'œuvre a été créée à 14h30, dès l'été.\n".encode()
    assert ours("TokenizerME", tmp_path / "model.bin", text=text) == theirs(
        "TokenizerME", tmp_path / "model.bin", text=text
    )


@pytest.mark.parametrize(
    ("version", "word", "first"),
    [((2, 3, 3), "किताब", "stn=5"), ((2, 4, 0), "किताब", "st=किताब"), ((2, 4, 0), "क्या", "stn=3")],
)
def test_vowel_signs_are_letters_from_2_4_but_the_virama_is_not(version, word, first):
    features = feature_sets.as_of(version, f.TokenPattern())
    assert next(tagger.features_of([([word], ["NOUN"])], features))[1][0] == first
