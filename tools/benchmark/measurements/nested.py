"""Nested entities, scored over the spans of every layer. Each figure is the mean of three seeds."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import tagger
from tagger.corpora import Corpus, Spans
from tagger.evaluation.labels import are_among
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.ours import SEEDS
from tools.benchmark.rows import Row, ahead


@measurement
def nested(bench: Bench) -> Iterator[Row]:
    """One model of nested spans against flat models, on development splits."""
    for title, files, layers in (
        ("GermEval 2014", ("germeval2014/germ.train.iob2.gz", "germeval2014/germ.dev.iob2.gz"), 2),
        ("LitBank", ("litbank/train.tsv.gz", "litbank/dev.tsv.gz"), 5),
    ):
        columns = ["word", *["label"] * layers]
        train, dev = (tagger.read(bench.data / file, columns=columns, overlaps="nested") for file in files)
        models = [tagger.train(train, seed=seed) for seed in SEEDS]
        ours = mean(_f1(model.find(dev), dev) for model in models)
        outermost = [replace(model, inner=None).find(dev) for model in models]
        yield Row(title, ours, "F1", "a flat model", mean(_f1(spans, dev) for spans in outermost), ahead())
        second = [tagger.train(train.with_labels(train.inner[0]), seed=seed).find(dev) for seed in SEEDS]
        theirs = mean(_f1(Spans.merged(pair), dev) for pair in zip(outermost, second, strict=True))
        yield Row(
            title, ours, "F1", "two independent models", theirs, ahead(), "a span counts whichever model finds it"
        )


def _f1(found: Spans, gold: Corpus) -> float:
    wanted = gold.spans()
    return 200 * int(are_among(found, wanted).sum()) / (len(found) + len(wanted))
