"""Against OpenNLP itself: its output, and the hash of its training events."""

import os
import subprocess
from dataclasses import replace

import pytest

import tagger
from tagger.opennlp import segmenting, sentences, tokens
from tagger.opennlp.container import Container
from tagger.opennlp.events import hash_of_events
from tagger.opennlp.params import Params
from tagger.support.archive import read_entries
from tagger.tasks.segments.java import as_characters, as_units
from tagger.tasks.segments.model import CUTS
from tagger.text.strings import Strings

TOOLS = {"sentences": ("SentenceDetector", "SentenceDetectorTrainer"), "tokenize": ("TokenizerME", "TokenizerTrainer")}
MODULES = {"sentences": sentences, "tokenize": tokens}
DICTIONARY = (
    '<dictionary case_sensitive="%s"><entry><token>Dr.</token></entry><entry><token>now.</token></entry></dictionary>'
)


def run(*command, text=""):
    env = os.environ | {"JAVA_TOOL_OPTIONS": "-Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1 -Xshare:auto"}
    return subprocess.run(command, input=text.encode(), capture_output=True, env=env, check=True).stdout.decode()


def printed(split, texts, separator):
    """As Java prints it, with half a character as a question mark."""
    lines = (separator.join(parts) for parts in split(as_units(Strings.of(texts))).tolist())
    return [as_characters(line).encode(errors="replace").decode() for line in lines]


def assert_same_output(opennlp, path, texts):
    model = tagger.load(path)
    if model.task == "sentences":
        theirs = run(opennlp, "SentenceDetector", path, text="\n\n".join(texts)).split("\n\n")
        assert printed(model.split_many, [f"{text}\n" for text in texts], "\n") == theirs[: len(texts)]
    else:
        theirs = run(opennlp, "TokenizerME", path, text="\n".join(texts)).split("\n")
        assert printed(model.split_many, texts, " ") == theirs[: len(texts)]


def written(container, folder):
    (path := folder / "written.bin").write_bytes(container.to_bytes())
    return path


@pytest.mark.parametrize(
    "name",
    ["en-sent", "en-token", "opennlp-en-ud-ewt-sentence-1.0-1.9.3", "opennlp-en-ud-ewt-tokens-1.0-1.9.3"],
)
def test_published_models(opennlp, data, awkward_texts, name):
    texts = tagger.read_segments(data.glob("ud-*/*-test.conllu"), "sentences", sentences_per_text=9).texts.tolist()
    assert_same_output(opennlp, data / "opennlp-models" / f"{name}.bin", texts + awkward_texts)


@pytest.mark.parametrize(
    ("task", "algorithm", "case_sensitive", "flags"),
    [
        ("sentences", "MAXENT_QN", "false", ["-lang", "en", "-eosChars", ".!;。"]),
        ("sentences", "NAIVEBAYES", "true", ["-lang", "por"]),
        ("sentences", "PERCEPTRON", None, ["-lang", "tha"]),
        ("tokenize", "PERCEPTRON", "false", ["-lang", "por", "-alphaNumOpt", "true"]),
        ("tokenize", "NAIVEBAYES", None, ["-lang", "en"]),
    ],
)
def test_models_that_opennlp_trains(opennlp, files, awkward_texts, tmp_path, task, algorithm, case_sensitive, flags):
    params, dictionary, path = tmp_path / "params", tmp_path / "abbreviations.xml", tmp_path / "model.bin"
    params.write_text(f"Algorithm={algorithm}\nCutoff=1\nIterations=15\n")
    dictionary.write_text(DICTIONARY % case_sensitive)
    flags = [*flags, *["-abbDict", dictionary] * bool(case_sensitive), "-params", params, "-encoding", "UTF-8"]
    run(opennlp, TOOLS[task][1], *flags, "-data", files[task], "-model", path)
    assert_same_output(opennlp, path, awkward_texts)

    index = segmenting.events_of(task, tagger.load(path).linear.features, tagger.read_segments(files[task], task))
    names = Strings.of([as_characters(name) for name in index.names(list(range(len(index)))).tolist()])
    expected = Container.of(read_entries(path)).setting("Training-Eventhash")
    assert hash_of_events(index.events, names, CUTS[task]) == expected


def test_our_training_and_cuts_straight_after_a_mark(opennlp, files, awkward_texts, tmp_path):
    samples = tagger.read_segments(files["sentences"], "sentences")
    container = sentences.train(samples, Params(iterations=10), "en", abbreviations=(DICTIONARY % "true").encode())
    container = replace(container, manifest=container.manifest | {"useTokenEnd": "false"})
    assert_same_output(opennlp, written(container, tmp_path), awkward_texts)


@pytest.mark.parametrize("task", TOOLS)
def test_export(opennlp, files, native, awkward_texts, tmp_path, task):
    tagger.train(tagger.read_segments(files[task], task), task=task, features="opennlp").save(tmp_path / "model")
    model = tagger.load(tmp_path / "model")
    path = written(MODULES[task].container_of(model), tmp_path)
    assert_same_output(opennlp, path, awkward_texts)
    assert tagger.load(path).split_many(awkward_texts).tolist() == model.split_many(awkward_texts).tolist()
    with pytest.raises(tagger.TaggerError, match="--features opennlp"):
        MODULES[task].container_of(native[task])


def test_simple_tokenizer(opennlp, awkward_texts):
    theirs = run(opennlp, "SimpleTokenizer", text="\n".join(awkward_texts)).split("\n")
    assert printed(tokens.simple_tokens, awkward_texts, " ") == theirs[: len(awkward_texts)]
    assert tokens.simple_tokens(["a😀😀1", "", "b"]).tolist() == [["a", "😀", "😀", "1"], [], ["b"]]


@pytest.mark.parametrize(
    ("task", "version", "text", "before", "after"),
    [
        ("sentences", "2.3.1", "We go now. We stay!", ["We go now.", "We stay!"], ["We go now. We stay!"]),
        ("tokenize", "2.3.2", "now.", ["now", "."], ["now."]),
        ("tokenize", "3.0.0", "a \x85 b", ["a", "\x85", "b"], ["a", "b"]),
    ],
)
def test_later_releases(files, task, version, text, before, after):
    samples, dictionary = tagger.read_segments(files[task], task), (DICTIONARY % "true").encode()
    old = MODULES[task].train(samples, Params(), "en", abbreviations=dictionary)
    new = replace(old, manifest=old.manifest | {"OpenNLP-Version": version})
    assert [MODULES[task].from_container(each).split(text) for each in (old, new)] == [before, after]
