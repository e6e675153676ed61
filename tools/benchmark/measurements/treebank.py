"""Whole pipelines from treebanks of Universal Dependencies, beside UDPipe 1."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tagger
from tagger.corpora.corpus import batch_of
from tagger.evaluation.universal import score_analysis
from tagger.tasks.pipeline.model import runner_of
from tagger.tasks.treebank.reading import Treebank
from tagger.tasks.treebank.scoring import text_of
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.peers import udpipe
from tools.benchmark.rows import Row, ahead, times, under
from tools.benchmark.timing import timed


class Case(NamedTuple):
    """A treebank, with the figures that UDPipe 1 publishes for its release 2.5."""

    stem: str
    on_gold_words: tuple[float, float, float]  # Tags, features and lemmas.
    on_raw_text: tuple[float, ...] = ()  # Words and sentences, and then the same three.


CASES = {
    "English EWT": Case("ud-en-ewt/en_ewt", (94.4, 95.4, 96.4), (98.9, 77.4, 93.3, 94.2, 95.5)),
    "French Sequoia": Case("ud-fr-sequoia/fr_sequoia", (97.1, 95.9, 97.8), (99.1, 87.5, 96.1, 95.0, 96.9)),
    "Turkish IMST": Case("ud-tr-imst/tr_imst", (93.0, 89.9, 91.4)),
}
FIGURES = "words", "sentences", "upos", "feats", "lemma"
PUBLISHED = "UDPipe 1, published"
_RELEASE = "Its figure is for UD 2.5"


@measurement
def treebank(bench: Bench) -> Iterator[Row]:
    """`--task all` on three treebanks. UDPipe's accuracy is as published, and its speed a one-iteration model's."""
    for name, case in CASES.items():
        train, test = _files(bench, name)
        tagger.train(test, task="all", iterations=1)  # Loads the kernels.
        seconds, model = timed(lambda: tagger.train(train, task="all"))  # noqa: B023
        model.annotate("The first call builds the tables.").as_dict()
        theirs = peer(bench, name)
        yield Row(
            f"{name}, training", seconds, "s", "UDPipe 1, one iteration of its tagger", theirs["seconds"], under(20)
        )
        text, gold = text_of(Treebank.of(test, "test"))
        seconds, _ = timed(lambda: [len(each.labels) for each in model.annotate(text, threads=1)])  # noqa: B023
        work = f"{name}, from raw text to lemmas, new text, one thread"
        yield Row(work, len(gold.words) / seconds, "tokens/s", "UDPipe 1, its tagger alone", theirs["speed"], times(50))
        for figure, ours, other in zip(FIGURES[2:], on_gold_words(model, test), case.on_gold_words, strict=True):
            yield Row(f"{name}, gold words: {figure}", ours, "% correct", PUBLISHED, other, ahead(), _RELEASE)
        scores = model.evaluate(test).as_dict()
        for figure, other in zip(FIGURES, case.on_raw_text, strict=False):
            yield Row(f"{name}, raw text: {figure}", 100 * scores[figure], "F1", PUBLISHED, other, ahead(), _RELEASE)


def on_gold_words(model: tagger.Pipeline, test: Path) -> list[float]:
    """Tags, features and lemmas by UD's rules, with the model's own tags as input to the other two."""
    gold = text_of(Treebank.of(test, "test"))[1]
    layers = (labels.tolist() for labels in runner_of(model).label(batch_of(tagger.read(test), ())))
    words = [
        word._replace(upos=pos, feats=feats, lemma=lemma)
        for word, pos, feats, lemma in zip(gold.words, *layers, strict=True)
    ]
    counts = score_analysis(gold, gold._replace(words=words)).counts
    return [100 * counts[figure].f1 for figure in FIGURES[2:]]


@kept_on_disk
def peer(bench: Bench, name: str) -> Figures:
    (train, test), model = _files(bench, name), bench.scratch / "udpipe.model"
    return {"seconds": udpipe.train_one_iteration(train, model), "speed": udpipe.words_per_second(model, test)}


def _files(bench: Bench, name: str) -> list[Path]:
    return [bench.data / f"{CASES[name].stem}-ud-{split}.conllu" for split in ("train", "test")]
