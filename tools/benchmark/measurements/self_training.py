"""What unlabelled text adds to a few labelled sentences."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import tagger
from tagger.workflows.labelling.pool import Unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row, ahead

SIZES, DEV_SENTENCES, OTHER_CHARACTERS = (200, 500, 2000), 500, 1_000_000


@measurement
def self_training(bench: Bench) -> Iterator[Row]:
    """From random documents of CoNLL-2003, with the others as unlabelled text. F1 is on its test split."""
    corpus, test = splits(bench, "conll2003")
    random, dev = np.random.default_rng(0), tagger.read(bench.data / "conll2003" / "eng.testa")
    corpus, dev = (each.select_documents(random.permutation(each.document_count)) for each in (corpus, dev))
    dev = dev[:DEV_SENTENCES]
    other = bench.scratch / "other-news.txt"
    other.write_text((bench.data / "unlabelled" / "reuters.raw.txt").read_text("utf-8")[:OTHER_CHARACTERS], "utf-8")
    trials: list[tuple[int, Unlabelled, str]] = [(size, replace(corpus[size:], labels=None), "") for size in SIZES]
    for size, text, kind in [*trials, (SIZES[1], other, ", on financial news instead")]:
        model = tagger.self_train(corpus[:size], text, dev=dev)
        after, before = (100 * each.evaluate(test).f1 for each in (model, tagger.train(corpus[:size], dev=dev)))
        note = f"round {model.record['self_training']['kept_round']}; both have the same {DEV_SENTENCES} dev sentences"
        yield Row(
            f"Self-train from {size:,} sentences{kind}", after, "F1", "`train`", before, None if kind else ahead(), note
        )
