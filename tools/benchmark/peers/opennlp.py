"""Figures of Apache OpenNLP: its name finder, with its default features, on CoNLL-2003, and its other tools."""

from pathlib import Path

from tagger.corpora import Column, read, write
from tagger.evaluation import score
from tools.benchmark import unlabelled
from tools.benchmark.bench import Bench, Figures, kept_on_disk
from tools.benchmark.datasets import splits
from tools.benchmark.timing import run, typical_run

SETTINGS = {
    "GIS": "Algorithm=MAXENT\nIterations=100\nCutoff=5\n",
    "perceptron": "Algorithm=PERCEPTRON\nIterations=100\nCutoff=0\n",
}
_UTF8 = {"JAVA_TOOL_OPTIONS": "-Dfile.encoding=UTF-8"}  # For the standard streams, whatever the locale.


@kept_on_disk
def trained(bench: Bench, algorithm: str) -> Figures:
    """Seconds and peak megabytes of the whole process, and the percentage F1 on the test split."""
    test = splits(bench, "conll2003")[1]
    text, tagged = bench.scratch / "opennlp.in", bench.scratch / "opennlp.out"
    write(test.with_labels(Column.of(["O"] * len(test.words))), text, "opennlp")
    model = model_file(bench, algorithm)
    usage = run("opennlp", *trainer_arguments(bench, SETTINGS[algorithm], model))
    run("opennlp", "TokenNameFinder", model, stdin=text, stdout=tagged, env=_UTF8)
    predicted = read(_without_reports(tagged), format="opennlp")
    return {"seconds": usage.seconds, "megabytes": usage.megabytes, "score": 100 * score(test, predicted).f1}


@kept_on_disk
def tagging(bench: Bench) -> Figures:
    """Seconds of the whole process on all of the unlabelled text, already tokenised."""
    trained(bench, "GIS")
    model = model_file(bench, "GIS")
    return {"seconds": run("opennlp", "TokenNameFinder", model, stdin=unlabelled.tokens_file(bench), env=_UTF8).seconds}


def tool_seconds(tool: str, model: Path, text: Path, output: Path) -> float:
    return typical_run("opennlp", tool, model, stdin=text, stdout=output, env=_UTF8).seconds


def trainer_arguments(bench: Bench, settings: str, model: Path) -> list[object]:
    data, params = bench.scratch / "opennlp.train", bench.scratch / "opennlp.params"
    write(splits(bench, "conll2003")[0], data, "opennlp")
    params.write_text(settings, encoding="utf-8")
    flags = ["-lang", "eng", "-encoding", "UTF-8", "-params", params, "-data", data, "-model", model]
    return ["TokenNameFinderTrainer", *flags]


def model_file(bench: Bench, algorithm: str) -> Path:
    return bench.peer_file(f"opennlp-{algorithm}.bin")


def _without_reports(path: Path) -> Path:
    """OpenNLP prints its loading and running times among its results."""
    reports = ("Loading Token Name Finder model", "current: ", "Average: ", "Total: ", "Runtime: ", "Execution time: ")
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(line for line in lines if not line.startswith(reports)), encoding="utf-8")
    return path
