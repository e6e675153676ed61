"""What knowledge from outside the training data buys."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from statistics import mean
from typing import Any

import numpy as np

import tagger
from tagger import Corpus, Model
from tagger.embedding.clusters import Clusters
from tagger.embedding.vectors import Vectors
from tagger.tasks.tokens.resources import with_resources
from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import DATASETS, splits, without_documents
from tools.benchmark.measurements.gazetteers import real_lists
from tools.benchmark.measurements.tagging import SPEED, bulk_speed
from tools.benchmark.rows import Row, at_least, times, under
from tools.benchmark.timing import timed

TARGETS = {("conll2003", "clusters"): 89.3, ("conll2003", "both"): 90.5, ("wnut17", "both"): 38.0}
FEW, DEV = 200, 100


@cache
def own_clusters(bench: Bench) -> Clusters:
    return tagger.cluster(bench.data / "unlabelled")


@cache
def pretrained_vectors() -> Vectors:
    return tagger.read_vectors(os.environ.get("TAGGER_VECTORS", "en_core_web_lg"))


@measurement
def resources(bench: Bench) -> Iterator[Row]:
    """Clusters that `tagger cluster` learns from the unlabelled text, and the vectors of spaCy's en_core_web_lg."""
    for name in ("wnut17", "conll2003"):
        corpus, given = splits(bench, name)[0], {"clusters": own_clusters(bench), "vectors": pretrained_vectors()}
        seconds, built = timed(partial(with_resources, given, corpus))
        clusters, vectors = {"clusters": built["clusters"][0]}, {"vectors": built["vectors"]}
        for kind, options in (("clusters", clusters), ("vectors", vectors), ("both", clusters | vectors)):
            outcome, without = ours.trained(bench, name, **options), ours.trained(bench, name).score
            target = at_least(TARGETS[name, kind]) if (name, kind) in TARGETS else None
            note = f"{outcome.spread}; trained in {outcome.seconds:.1f} s"
            yield Row(f"{DATASETS[name].title}, {kind}", outcome.score, "F1", "ours, without", without, target, note)
    yield Row("Turning both into features, before training", seconds, "s")
    tagger.train(corpus, **built).save(path := bench.scratch / "resources.model")
    yield Row("The CoNLL-2003 model with both", path.stat().st_size / 1e6, "MB", target=under(60))
    yield Row("Its `tag_many`", bulk_speed(bench, path), SPEED, "ours, without", bulk_speed(bench), times(0.5))


@measurement
def few_labels(bench: Bench) -> Iterator[Row]:
    """From 200 sentences of random CoNLL-2003 documents, each step on top of those before. The mean of three draws."""
    draws = [dict(_steps(bench, seed)) for seed in ours.SEEDS]
    before = None
    for step in draws[0]:
        scores = [draw[step] for draw in draws]
        note = f"draws: {min(scores):.2f} to {max(scores):.2f}"
        yield Row(step, mean(scores), "F1", "the step before" if before else "", before, note=note)
        before = mean(scores)


def _steps(bench: Bench, seed: int) -> Iterator[tuple[str, float]]:
    corpus, test = splits(bench, "conll2003")
    corpus = corpus.select_documents(np.random.default_rng(seed).permutation(corpus.document_count))
    few, dev, rest = corpus[:FEW], corpus[FEW : FEW + DEV], corpus[FEW + DEV :]
    pool = replace(rest, labels=None)

    def f1(model: Model) -> float:
        return 100 * model.evaluate(test).f1

    options: dict[str, Any] = {}
    yield "`train`", f1(tagger.train(few))
    for step, further in (
        ("`--clusters`", {"clusters": own_clusters(bench)}),
        ("`--vectors`", {"vectors": pretrained_vectors()}),
        ("`--gazetteer`, caseless", {"gazetteer": real_lists(bench), "caseless": True}),
    ):
        options = with_resources(options | further, few)
        yield step, f1(model := tagger.train(few, **options))

    numbers = {tuple(tokens): number for number, (tokens, _) in enumerate(pool)}
    chosen = [numbers[tuple(tokens)] for tokens, _ in tagger.suggest(model, pool, FEW)]
    more = Corpus.concatenate([few, tagger.in_context(without_documents(rest[chosen]), pool)])
    yield f"Label {FEW} more, from `suggest`", f1(tagger.train(more, **options))
    taught = tagger.self_train(more, pool[:5000], dev=dev, **options)
    yield f"`self-train` on 5,000 sentences, with {DEV} more labelled as `--dev`", f1(taught)
