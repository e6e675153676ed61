"""What machine-labelled data adds to the gold."""

from collections.abc import Iterator
from statistics import mean
from typing import Any

import tagger
from tagger.tasks.tokens.resources import with_resources
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.measurements.resources import own_clusters, pretrained_vectors
from tools.benchmark.rows import Row, at_least

SEEDS = range(3)


@measurement
def silver(bench: Bench) -> Iterator[Row]:
    """CoNLL-2003, with news and Wikipedia that dslim/bert-base-NER labelled. F1 on its test split, over three seeds."""
    gold, test = splits(bench, "conll2003")
    labelled = tagger.read(sorted((bench.data / "silver").glob("*.conll.gz")))
    resources = with_resources({"clusters": own_clusters(bench), "vectors": pretrained_vectors()}, gold)

    def f1(**options: Any) -> float:
        return mean(100 * tagger.train(gold, seed=seed, **options).evaluate(test).f1 for seed in SEEDS)

    for kind, options, target in (("", {}, 90.7), (", clusters and vectors", resources, 91.5)):
        title = f"{len(labelled.words):,} silver tokens{kind}"
        yield Row(title, f1(silver=labelled, **options), "F1", "ours, no silver", f1(**options), at_least(target))
