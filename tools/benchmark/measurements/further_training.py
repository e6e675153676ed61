"""Continuing, partial labels and cross-validation, scored on CoNLL-2003's development split."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import tagger
from tagger.corpora import Column, Corpus
from tagger.corpora.tasks import UNKNOWN
from tagger.workflows.tuning.validation import document_folds
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row, ahead, within
from tools.benchmark.timing import timed

OLD_SENTENCES, NEW_SENTENCES, FOLDS = 5000, (20, 2000), 4


@measurement
def further_training(bench: Bench) -> Iterator[Row]:
    """Training in other ways, on 5,000 sentences of CoNLL-2003. F1 is on its development split."""
    corpus, dev = splits(bench, "conll2003")[0], tagger.read(bench.data / "conll2003" / "eng.testa")
    old = corpus[:OLD_SENTENCES]

    def f1(model: tagger.Model) -> float:
        return 100 * model.evaluate(dev).f1

    before = f1(start := tagger.train(old))
    for count in NEW_SENTENCES:
        after = f1(tagger.train(corpus[OLD_SENTENCES : OLD_SENTENCES + count], start=start))
        yield Row(f"Continue on {count:,} more sentences", after, "F1", "the start model", before, within(0.5))

    summed_out, as_outside = (f1(tagger.train(_half_hidden(old, label))) for label in (UNKNOWN, "O"))
    note = f"{before:.2f} with all labels"
    yield Row("Half the labels unknown", summed_out, "F1", "the same taken for O", as_outside, ahead(), note)

    seconds, result = timed(partial(tagger.cross_validate, old, folds=FOLDS))
    one_by_one, _ = timed(partial(_fold_by_fold, old))
    note = f"F1 {100 * result.mean:.2f} ± {100 * result.spread:.2f} over the folds"
    yield Row(f"Cross-validate, {FOLDS} folds", seconds, "s", "a loop over `train`", one_by_one, ahead(), note)


def _half_hidden(corpus: Corpus, label: str) -> Corpus:
    assert corpus.labels is not None
    is_hidden = np.random.default_rng(0).random(len(corpus.words)) < 0.5
    hidden = corpus.with_labels(Column.of(np.where(is_hidden, label, corpus.labels.tolist()).tolist()))
    return hidden.normalize_labels("ner", scheme="IOB2")


def _fold_by_fold(corpus: Corpus) -> None:
    folds = document_folds(corpus, FOLDS)
    for fold in range(FOLDS):
        tagger.train(corpus.select_documents(folds != fold)).evaluate(corpus.select_documents(folds == fold))
