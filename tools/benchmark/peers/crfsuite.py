"""Figures of CRFsuite on our own features, which tell the engine's share from the features'.

They are kept on disk like any peer's, so pass --fresh after a change to the default features.
"""

from collections.abc import Mapping
from typing import Any

import tagger
from tagger.corpora import schemes
from tools.benchmark.bench import Bench, Figures, kept_on_disk
from tools.benchmark.datasets import splits
from tools.benchmark.timing import timed

SAME_OBJECTIVE: dict[str, Any] = {"iterations": 40, "l1": 0.0, "l2": 1.0, "threads": 1}


@kept_on_disk
def trained(bench: Bench) -> Figures:
    """Seconds of training on CoNLL-2003 with the backend's defaults, and the percentage F1 on the test split."""
    train, test = splits(bench, "conll2003")
    seconds, model = timed(lambda: tagger.train(train, algorithm="crfsuite"))
    return {"seconds": seconds, "score": 100 * model.evaluate(test).f1}


@kept_on_disk
def few_iterations(bench: Bench) -> Figures:
    return per_iteration(bench, algorithm="crfsuite", **SAME_OBJECTIVE)


def per_iteration(bench: Bench, **options: Any) -> Figures:
    """Seconds per iteration on CoNLL-2003, and the objective reached, for their learner or ours.

    A one-iteration run is subtracted, so that setting up and handing over the data count on neither side. Each
    run is the quicker of two.
    """
    corpus, iterations = splits(bench, "conll2003")[0], options.pop("iterations")
    if options.get("algorithm") != "maxent":  # As plain tags, since our objective for spans omits illegal sequences.
        corpus = corpus.with_labels(schemes.encode(corpus.spans(), corpus.sentence_offsets, "BIOES"), "pos")
        options["features"] = "ner"
    short, long = (
        min((tagger.train(corpus, iterations=count, **options).record for _ in range(2)), key=_learning_seconds)
        for count in (1, iterations)
    )
    seconds = (_learning_seconds(long) - _learning_seconds(short)) / (iterations - 1)
    return {"seconds": seconds, "objective": long["objective"]}


def _learning_seconds(record: Mapping[str, Any]) -> float:
    return float(record["seconds"]["learning"])
