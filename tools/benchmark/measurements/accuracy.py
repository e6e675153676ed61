"""Test scores with default settings. Ours are the mean of three seeds; the peers use no random numbers."""

from collections.abc import Iterator

from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import DATASETS
from tools.benchmark.peers import crfsuite, opennlp, recipe
from tools.benchmark.rows import Row, ahead, at_least, within

TARGETS = {
    "conll2003": 88.3,
    "conll2000": 94.5,
    "spanish": 81.0,
    "dutch": 83.0,
    "ncbi": 82.0,
    "bc5cdr": 83.5,
    "wnut17": 20.0,
    "ewt": 95.6,
}


@measurement
def accuracy(bench: Bench) -> Iterator[Row]:
    """The defaults on each corpus, learning from its training split alone."""
    for name, target in TARGETS.items():
        dataset, mine, theirs = DATASETS[name], ours.trained(bench, name), recipe.trained(bench, name)
        unit = "% correct" if dataset.task == "pos" else "F1"
        note = f"{mine.spread}; trained in {mine.seconds:.1f} s against {theirs['seconds']:.0f} s"
        yield Row(dataset.title, mine.score, unit, "recipe", theirs["score"], at_least(target), note)


@measurement
def documents(bench: Bench) -> Iterator[Row]:
    """What document context gains, and whether a model trained with it stays good on lone sentences."""
    for name in ("conll2003", "dutch"):
        title, peer = DATASETS[name].title, "trained and tested without documents"
        default, lone = ours.trained(bench, name), ours.trained(bench, name, documents=False).score_on_lone_sentences
        yield Row(f"{title}, in documents", default.score, "F1", peer, lone)
        yield Row(f"{title}, on lone sentences", default.score_on_lone_sentences, "F1", peer, lone, within(0.5))


@measurement
def small_data(bench: Bench) -> Iterator[Row]:
    """The defaults on the first sentences of a training split."""
    others = [(name, 200) for name in ("conll2000", "spanish", "dutch", "ncbi", "bc5cdr")]
    for name, size in [("conll2003", 200), ("conll2003", 1000), ("conll2003", 5000), *others]:
        mine, theirs = ours.trained(bench, name, sentences=size), recipe.trained(bench, name, size)
        work = f"{DATASETS[name].title}, {size:,} sentences"
        yield Row(work, mine.score, "F1", "recipe", theirs["score"], ahead(), mine.spread)


@measurement
def learners(bench: Bench) -> Iterator[Row]:
    """Each learner on CoNLL-2003 with our default features, beside its nearest peer."""
    for title, mine, peer, theirs in [
        ("CRF", ours.trained(bench, "conll2003"), "CRFsuite on our features", crfsuite.trained(bench)),
        ("Maxent", ours.trained(bench, "conll2003", algorithm="maxent"), "OpenNLP GIS", opennlp.trained(bench, "GIS")),
        (
            "Perceptron",
            ours.trained(bench, "conll2003", algorithm="perceptron"),
            "OpenNLP perceptron",
            opennlp.trained(bench, "perceptron"),
        ),
    ]:
        note = f"{mine.spread}; trained in {mine.seconds:.1f} s against {theirs['seconds']:.0f} s"
        yield Row(title, mine.score, "F1", peer, theirs["score"], note=note)
    features, usual = crfsuite.trained(bench)["score"], recipe.trained(bench, "conll2003")["score"]
    yield Row("CRFsuite on our features", features, "F1", "recipe", usual)
