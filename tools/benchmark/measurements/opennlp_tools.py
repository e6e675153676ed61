"""`tagger opennlp TOOL` against `opennlp TOOL`, and raw text to entities with our own model."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import tagger
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.datasets import DATASETS
from tools.benchmark.peers import opennlp
from tools.benchmark.rows import Row, Target, at_least, times
from tools.benchmark.timing import run, typical_run

TOKENS = 1_000_000
RATIOS = {
    "SentenceDetector": 1,
    "TokenizerME": 1,
    "POSTagger": 5,
    "ChunkerME": 5,
    "LemmatizerME": 5,
    "TokenNameFinder": 5,
}
_TRAINING_DATA = {
    "POSTaggerTrainer.conllu": DATASETS["ewt"].train,
    "ChunkerTrainerME": DATASETS["conll2000"].train,
    "LemmatizerTrainerME.conllu": DATASETS["ewt"].train,
}
_PUBLISHED = {
    "SentenceDetector": "en-sent.bin",
    "TokenizerME": "en-token.bin",
    "POSTagger": "en-pos-perceptron.bin",
    "ChunkerME": "en-chunker.bin",
    "LemmatizerME": "current/opennlp-en-ud-ewt-lemmas-1.2-2.5.0.bin",
}


@measurement
def opennlp_taggers(bench: Bench) -> Iterator[Row]:
    """`tagger opennlp` and `opennlp` with the same `.bin` file and input, whole process. Outputs must be identical."""
    for tool, ratio in RATIOS.items():
        theirs, text, output = peer(bench, tool)["seconds"], _input(bench, tool), bench.scratch / "ours.out"
        command = [ours.TAGGER, "opennlp", tool, _model(bench, tool)]
        (opening := bench.scratch / "opening.txt").write_bytes(b"\n".join(text.read_bytes().split(b"\n", 9)[:9]))
        run(*command, stdin=opening)  # Fills the kernel cache.
        seconds = typical_run(*command, stdin=text, stdout=output).seconds
        lines = (path.read_bytes().split(b"\n") for path in (output, _their_output(bench, tool)))
        differing = sum(mine != other for mine, other in zip_longest(*lines))
        verdict = f"{differing:,} lines differ" if differing else "identical output"
        note = f"{len(output.read_bytes().split()) / 1e6:.1f} M words out; {verdict}"
        yield Row(tool, seconds, "s", "OpenNLP", theirs, _if_identical(times(ratio), differing), note)


@measurement
def opennlp_trainer(bench: Bench) -> Iterator[Row]:
    """TokenNameFinderTrainer on CoNLL-2003 with the same flags and parameters, whole process."""
    model = bench.scratch / "ours.bin"
    for algorithm, settings in opennlp.SETTINGS.items():
        theirs = opennlp.trained(bench, algorithm)
        run(ours.TAGGER, "opennlp", *opennlp.trainer_arguments(bench, f"{settings}Iterations=1\n", model))
        seconds = typical_run(ours.TAGGER, "opennlp", *opennlp.trainer_arguments(bench, settings, model)).seconds
        note = f"F1 {ours.f1_on_conll2003(bench, model):.2f} against {theirs['score']:.2f}"
        yield Row(f"TokenNameFinderTrainer, {algorithm}", seconds, "s", "OpenNLP", theirs["seconds"], times(10), note)


@measurement
def opennlp_other_trainers(bench: Bench) -> Iterator[Row]:
    """The POS tagger and lemmatizer on UD English EWT, and the chunker on CoNLL-2000: defaults, whole process."""
    (params := bench.scratch / "one.params").write_text("Iterations=1\n")
    for tool in _TRAINING_DATA:
        theirs, command = peer_trainer(bench, tool)["seconds"], [ours.TAGGER, "opennlp", *_trainer(bench, tool)]
        run(*command, "-params", params)  # Fills the kernel cache.
        target = times(5 if tool.startswith("Lemmatizer") else 10)
        yield Row(tool, typical_run(*command).seconds, "s", "OpenNLP", theirs, target)


@measurement
def raw_text(bench: Bench) -> Iterator[Row]:
    """`tagger tag` from raw text to entities, with the default CoNLL-2003 model, whole process."""
    text = _paragraphs(bench)
    tokens = len(tagger.load(ours.default_model(bench)).annotate(text.read_text(encoding="utf-8")).labels)
    speed = tokens / ours.tag_command(bench, text).seconds / 1e6
    yield Row("Raw text to entities", speed, "M tokens/s", target=at_least(1), note=f"{tokens / 1e6:.1f} M tokens")


@kept_on_disk
def peer(bench: Bench, tool: str) -> Figures:
    return {"seconds": opennlp.tool_seconds(tool, _model(bench, tool), _input(bench, tool), _their_output(bench, tool))}


@kept_on_disk
def peer_trainer(bench: Bench, tool: str) -> Figures:
    return {"seconds": run("opennlp", *_trainer(bench, tool)).seconds}


def _trainer(bench: Bench, tool: str) -> list[object]:
    return [tool, "-lang", "eng", "-data", bench.data / _TRAINING_DATA[tool], "-model", bench.scratch / "other.bin"]


def _if_identical(target: Target, differing: int) -> Target:
    return Target(target.text, lambda row: not differing and target.is_met(row))


def _model(bench: Bench, tool: str) -> Path:
    if tool in _PUBLISHED:
        return bench.data / "opennlp-models" / _PUBLISHED[tool]
    opennlp.trained(bench, "GIS")
    return opennlp.model_file(bench, "GIS")


def _input(bench: Bench, tool: str) -> Path:
    if tool == "LemmatizerME":  # The published model needs UD's tags.
        treebank = tagger.read(bench.data / DATASETS["ewt"].train, label="upos")
        tagger.write(treebank, path := bench.scratch / "tagged.txt", "word_tag")
        return path
    if tool == "ChunkerME":
        peer(bench, "POSTagger")
        return _their_output(bench, "POSTagger")
    return _paragraphs(bench) if tool in ("SentenceDetector", "TokenizerME") else unlabelled.tokens_file(bench, TOKENS)


def _paragraphs(bench: Bench) -> Path:
    """All of the unlabelled text, with each line as a paragraph."""
    path = bench.scratch / "paragraphs.txt"
    path.write_bytes(unlabelled.raw_file(bench).read_bytes().replace(b"\n", b"\n\n"))
    return path


def _their_output(bench: Bench, tool: str) -> Path:
    return bench.peer_file(f"opennlp-{tool}.out")
