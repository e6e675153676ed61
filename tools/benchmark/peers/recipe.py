"""Figures of the recipe: sklearn-crfsuite with the features and settings that most users start from."""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from sklearn_crfsuite import CRF

from tagger.corpora import Column, Corpus, write
from tagger.evaluation import score
from tools.benchmark import unlabelled
from tools.benchmark.bench import Bench, Figures, kept_on_disk
from tools.benchmark.datasets import splits, without_documents
from tools.benchmark.peers import recipe_script
from tools.benchmark.peers.recipe_script import features
from tools.benchmark.timing import run, timed

ITERATIONS = 100


def train(bench: Bench, corpus: Corpus, iterations: int, model: Path | None = None) -> Figures:
    """Seconds and peak megabytes of the whole process, and seconds of its quickest iteration."""
    data, output = bench.scratch / "recipe.tsv", bench.scratch / "recipe.out"
    write(without_documents(corpus), data, "conll")
    model = model or bench.scratch / "recipe.crfsuite"
    usage = run(sys.executable, "-P", recipe_script.__file__, data, model, iterations, stdout=output)
    return {"seconds": usage.seconds, "megabytes": usage.megabytes, "iteration": float(output.read_text())}


def trained(bench: Bench, name: str, sentences: int | None = None) -> Figures:
    """The figures of `train` for a dataset, and the percentage score on its test split."""
    return _trained(bench, name, sentences or "all")


@kept_on_disk
def _trained(bench: Bench, name: str, sentences: int | str) -> Figures:
    corpus, test = splits(bench, name)
    model = _model_file(bench, name, sentences)
    figures = train(bench, corpus[:sentences] if isinstance(sentences, int) else corpus, ITERATIONS, model)
    inputs = [test.by_sentence(column) for column in (test.words, *test.columns.values())]
    predicted = CRF(model_filename=str(model)).predict([features(*columns) for columns in zip(*inputs, strict=True)])
    labels = Column.of(list(chain.from_iterable(predicted)))
    return figures | {"score": 100 * score(test, test.with_labels(labels)).headline}


@kept_on_disk
def tagging(bench: Bench, tokens: int) -> Figures:
    """Millions of tokens a second, at best of three. CRFsuite tags a sentence at a time, and is quickest so."""
    sentences = unlabelled.sentences(bench, tokens)
    _conll2003_model(bench)
    seconds = min(timed(lambda: tag(bench, sentences))[0] for _ in range(3))
    return {"speed": sum(map(len, sentences)) / seconds / 1e6}


def tag(bench: Bench, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    model = _conll2003_model(bench)
    return [model.predict_single(features(words)) for words in sentences]


@cache
def _conll2003_model(bench: Bench) -> CRF:
    trained(bench, "conll2003")
    return CRF(model_filename=str(_model_file(bench, "conll2003", "all")))


def _model_file(bench: Bench, name: str, sentences: int | str) -> Path:
    return bench.peer_file(f"recipe-{name}-{sentences}.crfsuite")
