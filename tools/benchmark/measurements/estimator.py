"""`tagger.sklearn.CRF` beside the estimator that it stands in for."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from time import perf_counter
from timeit import repeat
from typing import Any

import sklearn_crfsuite

from tagger.corpora import Column
from tagger.evaluation import score
from tagger.sklearn import CRF
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.peers.recipe import ITERATIONS
from tools.benchmark.peers.recipe_script import features
from tools.benchmark.rows import Row, times, within

PEER = "sklearn-crfsuite"


@measurement
def estimator(bench: Bench) -> Iterator[Row]:
    """`tagger.sklearn.CRF` on the recipe's feature dicts for CoNLL-2003. Making the dicts is not timed."""
    X, y, _ = _dicts(bench)
    warm = CRF(c1=0.1, max_iterations=2).fit(X[:50], y[:50])
    warm.predict(X[:50]), warm.predict_single(X[0]), warm.predict_marginals(X[:50])  # Loads the kernels.
    mine, theirs = _figures(bench, CRF), their_estimator(bench)
    note = f"objective {mine['objective']:,.0f} against {theirs['objective']:,.0f}"
    yield Row("`fit`", mine["fit"], "s", PEER, theirs["fit"], times(4), note)
    yield Row("`predict` on the test split", mine["predict"], "s", PEER, theirs["predict"], times(2), "first call")
    yield Row("`predict`, quickest of five more calls", mine["again"], "s", PEER, theirs["again"], times(2))
    yield Row("`predict_single` on each sentence", mine["single"], "s", PEER, theirs["single"], times(1.2))
    yield Row("`predict_single` on three tokens of each", mine["short"], "s", PEER, theirs["short"], times(1.2))
    yield Row("`predict_marginals`", mine["marginals"], "s", PEER, theirs["marginals"])
    yield Row("Test score", mine["score"], "F1", PEER, theirs["score"], within(0.3))


@kept_on_disk
def their_estimator(bench: Bench) -> Figures:
    return _figures(bench, sklearn_crfsuite.CRF)


def _figures(bench: Bench, kind: Any) -> Figures:
    X, y, X_test = _dicts(bench)
    crf = kind(c1=0.1, c2=0.1, max_iterations=ITERATIONS, all_possible_transitions=True)
    calls: dict[str, Callable[[], object]] = {
        "fit": lambda: crf.fit(X, y),
        "predict": lambda: crf.predict(X_test),
        "single": lambda: list(map(crf.predict_single, X_test)),
        "short": lambda: [crf.predict_single(items[:3]) for items in X_test],
        "marginals": lambda: crf.predict_marginals(X_test),
    }
    figures = {}
    for name, call in calls.items():
        started = perf_counter()
        call()
        figures[name] = perf_counter() - started
    figures["again"] = min(repeat(calls["predict"], "gc.enable()", number=1, repeat=5))
    test = splits(bench, "conll2003")[1]
    predicted = test.with_labels(Column.of(list(chain.from_iterable(crf.predict(X_test)))))
    objective = crf.training_log_.last_iteration["loss"]
    return figures | {"score": 100 * score(test, predicted).headline, "objective": objective}


@cache
def _dicts(bench: Bench) -> tuple[list[Any], list[list[str]], list[Any]]:
    train, test = splits(bench, "conll2003")
    assert train.labels is not None
    X, X_test = (list(map(features, corpus.by_sentence(corpus.words))) for corpus in (train, test))
    return X, train.by_sentence(train.labels), X_test
