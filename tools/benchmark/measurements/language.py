"""Language identification on the Universal Declaration of Human Rights in 387 languages and spellings."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

import tagger
from tagger.corpora.documents import Documents
from tagger.tasks.documents.model import Categorizer
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.ours import TAGGER
from tools.benchmark.peers.opennlp import tool_seconds
from tools.benchmark.rows import Row, ahead, at_least, times
from tools.benchmark.timing import run, typical_run

SNIPPET = 50  # Characters. Shorter paragraphs, such as "Article 7", are not tested.
TRAIN, TEST = (0, 0.6), (0.8, 1)  # Shares of each text. What lies between was used to choose the defaults.
_LABEL = re.compile(r"^(\w+)\t", re.MULTILINE)


@measurement
def language(bench: Bench) -> Iterator[Row]:
    """Trained on the first 60% of each udhr2 text and tested on its last 20%. Times are of the whole process."""
    theirs, their_file = peer(bench), bench.peer_file("opennlp-language.bin")
    data, file, output = _training_file(bench), bench.scratch / "language.model", bench.scratch / "language.out"
    training = [TAGGER, "train", data, "--task", "language", "-o", file]
    run(*training)  # Fills the kernel cache.
    yield Row("Training", typical_run(*training).seconds, "s", "OpenNLP", theirs["training"], times(10))

    ours, loaded, test = tagger.load(file), tagger.load(their_file), _part(bench, TEST)
    assert isinstance(ours, Categorizer)
    for work, length in (("Paragraphs", None), (f"Snippets of {SNIPPET} characters", SNIPPET)):
        gold = Documents.of((text[:length], label) for text, label in test if len(text) >= SNIPPET)
        mine, other = (100 * model.evaluate(gold).accuracy for model in (ours, loaded))
        note = f"{len(gold):,} texts; mean probability {ours.probability_table(gold).max(axis=1).mean():.3f}"
        yield Row(work, mine, "% correct", "OpenNLP", other, ahead(), note)

    text, note = _every_paragraph(bench), f"{len(_all(bench)):,} paragraphs"
    for work, command in (
        ("Detecting", ["tag", file, "--format", "text"]),
        ("Detecting with OpenNLP's model", ["opennlp", "LanguageDetector", their_file]),
    ):
        seconds = typical_run(TAGGER, *command, stdin=text, stdout=output).seconds
        yield Row(work, seconds, "s", "OpenNLP", theirs["detecting"], times(5), note)
    found = (_LABEL.findall(path.read_text("utf-8")) for path in (output, bench.peer_file("opennlp-language.out")))
    agreement = 100 * np.mean([mine == other for mine, other in zip(*found, strict=True)])
    yield Row("Same language as OpenNLP gives with its model", float(agreement), "%", target=at_least(100))


@kept_on_disk
def peer(bench: Bench) -> Figures:
    model, output = bench.peer_file("opennlp-language.bin"), bench.peer_file("opennlp-language.out")
    flags = ["-encoding", "UTF-8", "-data", _training_file(bench), "-model", model]
    return {
        "training": run("opennlp", "LanguageDetectorTrainer", *flags).seconds,
        "detecting": tool_seconds("LanguageDetector", model, _every_paragraph(bench), output),
    }


@cache
def _all(bench: Bench) -> Documents:
    return tagger.read_documents(bench.data / "udhr2", task="language")


def _part(bench: Bench, shares: tuple[float, float]) -> Documents:
    """By where a paragraph starts in its text, so that an article's translations stay on the same side."""
    documents = _all(bench)
    lengths, places = np.array(list(map(len, documents.texts))), np.empty(len(documents))
    for label in range(len(documents.labels.vocabulary)):
        own = lengths[is_own := documents.labels.ids == label]
        places[is_own] = (np.cumsum(own) - own) / own.sum()
    return documents.select((shares[0] <= places) & (places < shares[1]))


def _training_file(bench: Bench) -> Path:
    return _written(bench.scratch / "language.tsv", (f"{label}\t{text}\n" for text, label in _part(bench, TRAIN)))


def _every_paragraph(bench: Bench) -> Path:
    return _written(bench.scratch / "language.txt", (f"{text}\n\n" for text in _all(bench).texts))


def _written(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(lines), "utf-8")
    return path
