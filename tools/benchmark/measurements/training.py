"""Training speed on CoNLL-2003."""

from collections.abc import Iterator

from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.peers import crfsuite, opennlp, recipe
from tools.benchmark.rows import Row, times


@measurement
def train(bench: Bench) -> Iterator[Row]:
    """`tagger train` on CoNLL-2003 with the defaults, whole process."""
    model = bench.scratch / "train.model"
    seconds = ours.train_command(ours.conll2003(bench), model).seconds
    f1 = ours.f1_on_conll2003(bench, model)
    peers = [("recipe", recipe.trained(bench, "conll2003"), 5)]
    peers += [(f"OpenNLP {algorithm}", opennlp.trained(bench, algorithm), 10) for algorithm in opennlp.SETTINGS]
    for peer, theirs, ratio in peers:
        note = f"F1 {f1:.2f} against {theirs['score']:.2f}"
        yield Row("Train on CoNLL-2003", seconds, "s", peer, theirs["seconds"], times(ratio), note)


@measurement
def train_lbfgs(bench: Bench) -> Iterator[Row]:
    """A CRF by L-BFGS, with the same features, penalty and iterations on both sides, on one thread."""
    options = {"algorithm": "crf", "optimizer": "lbfgs", **crfsuite.SAME_OBJECTIVE}
    ours.warm_up(splits(bench, "conll2003")[0], **options)
    mine, theirs = crfsuite.per_iteration(bench, **options), crfsuite.few_iterations(bench)
    note = f"objective {mine['objective']:,.0f} against {theirs['objective']:,.0f}"
    yield Row("One L-BFGS iteration", mine["seconds"], "s", "CRFsuite", theirs["seconds"], times(5), note)


@measurement
def train_gis(bench: Bench) -> Iterator[Row]:
    """Maximum entropy by GIS with OpenNLP's features, 100 iterations and a cutoff of 5, whole process."""
    model = bench.scratch / "gis.model"
    options = ["--algorithm", "maxent", "--optimizer", "gis", "--features", "opennlp", "--cutoff", 5]
    seconds = ours.train_command(ours.conll2003(bench), model, *options, "--iterations", 100).seconds
    theirs = opennlp.trained(bench, "GIS")
    note = f"F1 {ours.f1_on_conll2003(bench, model):.2f} against {theirs['score']:.2f}"
    yield Row("Train by GIS on CoNLL-2003", seconds, "s", "OpenNLP GIS", theirs["seconds"], times(10), note)
