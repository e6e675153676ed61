"""Trainers, evaluators and cross-validators against OpenNLP's own, and what they refuse."""

import re

import numpy as np
import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.opennlp.container import Container
from tagger.opennlp.tools.reports import java_double
from tagger.support.archive import read_entries
from tagger.support.errors import TaggerError

ASIDES = re.compile(rb"(Average|Runtime): .*|(Error during parsing|current: ).*\n")
NAMES = "Mr <START:person> Lee <END> met\xa0<START> Kim <END>\n<START> Oslo <END> and Lee\n \nLee left\n"


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name, path in {
        "chunks": "conll2000/train.txt",
        "eng": "conll2003/eng.train",
        "esp": "conll2002/esp.train",
        "ned": "conll2002/ned.train",
        "ewt": "ud-en-ewt/en_ewt-ud-dev.conllu",
    }.items():
        sentences = (data / path).read_bytes().split(b"\n\n", 90)[:90]
        sentences = [each for each in sentences if not re.search(rb'[("]I', each)]  # OpenNLP finds the I of <SPLIT>.
        (folder / name).write_bytes(b"\n\n".join(sentences) + b"\n\n")
    tagger.write(sample()[0][:60], folder / "names", "opennlp")
    (folder / "names").write_text((folder / "names").read_text() + NAMES)
    (folder / "tags").write_text("The_DT dog_NN\u2003barks_VBZ\nskip_VB this\n\nA_DT b_c_NN ._.\n" * 3)
    (folder / "params").write_text("Algorithm=MAXENT\nIterations=5\nCutoff=1\n")
    return folder


@pytest.mark.parametrize(
    ("trainer", "evaluator", "form", "file", "data_flags", "training_flags", "evaluation_flags"),
    [
        (
            "SentenceDetectorTrainer",
            "SentenceDetectorEvaluator",
            ".conllu",
            "ewt",
            "-sentencesPerSample 4",
            "-lang en",
            "",
        ),
        ("TokenizerTrainer", "TokenizerMEEvaluator", ".conllu", "ewt", "", "-lang en -alphaNumOpt true", ""),
        ("POSTaggerTrainer", "POSTaggerEvaluator", ".conllu", "ewt", "-tagset x", "-lang en -tagDictCutoff 2", ""),
        ("POSTaggerTrainer", "POSTaggerEvaluator", "", "tags", "", "-lang en", ""),
        ("ChunkerTrainerME", "ChunkerEvaluator", "", "chunks", "", "-lang en", ""),
        ("TokenNameFinderTrainer", "TokenNameFinderEvaluator", "", "names", "", "-lang en -sequenceCodec BILOU", ""),
        (
            "TokenNameFinderTrainer",
            "TokenNameFinderEvaluator",
            ".conll02",
            "esp",
            "-lang spa -types per,org",
            "-type x",
            "",
        ),
        ("TokenNameFinderTrainer", "TokenNameFinderEvaluator", ".conll02", "ned", "-lang nld -types loc,misc", "", ""),
        (
            "TokenNameFinderTrainer",
            "TokenNameFinderEvaluator",
            ".conll03",
            "eng",
            "-lang eng -types per,loc,org,misc",
            "-nameTypes location,misc",
            "-nameTypes location -detailedF false",
        ),
    ],
)
def test_same_events_and_same_report(
    ours, theirs, folder, trainer, evaluator, form, file, data_flags, training_flags, evaluation_flags
):
    data = ["-data", folder / file, "-encoding", "UTF-8", *data_flags.split()]
    training = [trainer + form, *data, *training_flags.split(), "-params", folder / "params", "-model"]
    models = folder / "ours.bin", folder / "theirs.bin"
    ours(*training, models[0]), theirs(*training, models[1])
    if trainer.startswith(("Sentence", "Tokenizer")):
        mine, expected = (np.sort(tagger.load(model).linear.weights.values) for model in models)
        np.testing.assert_allclose(mine, expected, atol=1e-6)
    else:
        mine, expected = (Container.of(read_entries(model)).manifest["Training-Eventhash"] for model in models)
        assert mine == expected

    evaluation = [evaluator + form, *data, *evaluation_flags.split(), "-model"]
    assert ASIDES.sub(b"", ours(*evaluation, models[0])) == ASIDES.sub(b"", theirs(*evaluation, models[1]))


@pytest.mark.parametrize(
    ("tool", "file", "flags"),
    [
        ("TokenizerCrossValidator.conllu", "ewt", "-lang en"),
        ("POSTaggerCrossValidator.conllu", "ewt", "-lang en"),
        ("TokenNameFinderCrossValidator.conll03", "eng", "-lang eng -types per,loc"),
    ],
)
def test_cross_validation_ends_in_the_same_report(ours, theirs, folder, tool, file, flags):
    arguments = [tool, *flags.split(), "-data", folder / file, "-params", folder / "params", "-folds", 3]
    report = ours(*arguments)
    assert len(report.splitlines()) >= 3
    assert theirs(*arguments)[-len(report) :] == report


@pytest.mark.parametrize(
    ("value", "text"), [(1, "1.0"), (-1, "-1.0"), (0.001, "0.001"), (1e-4, "1.0E-4"), (0.00025, "2.5E-4")]
)
def test_doubles_are_spelled_as_in_java(value, text):
    assert java_double(value) == text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("EntityLinker model", "the tool EntityLinker is not supported"),
        ("POSTaggerTrainer.ad", r"\.ad is not supported. Choose from POSTaggerTrainer, POSTaggerTrainer.conllu"),
        ("POSTaggerEvaluator -reportOutputFile x", "-reportOutputFile is not supported"),
        ("POSTaggerEvaluator -model m -data d -misclassified true", "-misclassified true is not supported"),
        ("ChunkerTrainerME -lang en -model m -data d -factory my.Own", "-factory my.Own is not supported"),
        ("ChunkerTrainerME -lang en -model -data d", "-model needs a value"),
        ("ChunkerTrainerME -lang en -data d", "-model is missing"),
        ("ChunkerTrainerME -lang en -data d -model d", "the output is also an input"),
        ("ChunkerTrainerME -lang en -data d -model m", "d:2: .* has 2 columns"),
        ("POSTagger", "wrong number of models"),
        ("POSTagger m m", "wrong number of models"),
        ("POSTagger m", "^m: "),
    ],
)
def test_refusals_name_the_cause_and_change_no_file(ours, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    files = {"d": "a DT B-NP\nb NN\nc NN I-NP\n", "m": "an older model"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(TaggerError, match=message):
        ours(*arguments.split())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_model_of_another_component_is_refused(ours, data):
    with pytest.raises(TaggerError, match="this is a sentence detector, but the tool needs a chunker"):
        ours("ChunkerME", data / "opennlp-models/en-sent.bin")


def test_the_command_hands_its_flags_to_the_tool(capsys):
    assert run(["opennlp", "ChunkerEvaluator", "-model", "m", "-h", "x"]) == 1
    assert "-h is not supported" in capsys.readouterr().err
