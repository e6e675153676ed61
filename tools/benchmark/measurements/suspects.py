"""How many planted label errors `check` lists."""

from collections.abc import Iterator

import numpy as np

import tagger
from tagger.corpora import Column, Corpus
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row, at_least

SHARE = 0.03


@measurement
def suspects(bench: Bench) -> Iterator[Row]:
    """Errors planted in 3% of the spans or tags of a training split, and the share found in twice as many suspects."""
    news, tags = (
        splits(bench, "conll2003")[0],
        tagger.read(bench.data / "conll2000" / "train.txt", columns="word,label,_"),
    )
    yield Row("Changed types, CoNLL-2003", found(news), "% correct", target=at_least(80))
    yield Row("Missed spans, CoNLL-2003", found(news, erase=True), "% correct")
    yield Row("Wrong POS tags, CoNLL-2000", found(tags), "% correct")


def found(corpus: Corpus, erase: bool = False, seed: int = 0) -> float:
    """The percentage of planted errors that a suspect overlaps."""
    assert corpus.labels is not None
    rng, labels = np.random.default_rng(seed), corpus.labels.tolist()
    is_tagged = corpus.task == "pos"
    units = [tagger.Span(at, at + 1, tag) for at, tag in enumerate(labels)] if is_tagged else list(corpus.spans())
    planted = [units[at] for at in rng.choice(len(units), round(SHARE * len(units)), replace=False)]
    for span in planted:
        while (other := units[rng.integers(len(units))].label) == span.label:  # Common labels are the likelier slips.
            pass
        for at in range(span.start, span.end):
            labels[at] = "O" if erase else other if is_tagged else labels[at][:2] + other
    is_listed = np.zeros(len(labels), bool)
    for each in tagger.check(corpus.with_labels(Column.of(labels)), suspects=2 * len(planted)).suspects or ():
        is_listed[corpus.sentence_offsets[each.sentence] :][each.start : each.end] = True
    return 100 * float(np.mean([is_listed[span.start : span.end].any() for span in planted]))
