"""Compiles kernels ahead of their first use, on every core."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tagger import api
from tagger.kernels import cache
from tagger.kernels.decode.scoring import score_tokens
from tagger.kernels.jit import explain_the_wait, is_cached
from tagger.support.errors import TaggerError, log
from tagger.tasks.pipeline.model import runner_of
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Trained
from tagger.tasks.warming import TEXT, Call, first_calls

_calls: Sequence[Call] = ()  # Forked workers find them here, so that nothing needs to be pickled.


def compile_kernels(models: Sequence[Trained], processes: int | None = None) -> Path:
    """Compile all that these models need or, without any, all that training and tagging do. Gives the folder."""
    if (folder := cache.writable_folder()) is None:
        raise TaggerError("no folder for the kernels is writable. Name one in NUMBA_CACHE_DIR.")
    if models:
        _side_by_side([*(call for model in models for call in first_calls(model)), *map(_streaming, models)], processes)
    else:
        with _quietly():
            calls = list(_every_use())
        _side_by_side(calls, processes)
    return folder


def compile_if_new(model: Trained, processes: int) -> None:
    """Where nothing has tagged before, compile the two largest groups of kernels at once and not in turn."""
    tagger = next((each for each in getattr(model, "models", [model]) if isinstance(each, Model)), None)
    if tagger and processes > 1 and sys.platform == "linux" and not is_cached(score_tokens) and cache.writable_folder():
        explain_the_wait()
        _side_by_side([*first_calls(tagger)[:2], _write_tokens], processes)


def _side_by_side(calls: Sequence[Call], processes: int | None) -> None:
    """Numba compiles one kernel at a time in a process. Only on Linux is it safe to fork one that has NumPy loaded."""
    global _calls
    _calls, count = calls, min(processes or os.cpu_count() or 1, len(calls))
    if count == 1 or sys.platform != "linux":
        for number in range(len(calls)):
            _call(number)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(count, get_context("fork")) as pool:
        list(pool.map(_call, range(len(calls))))


def _call(number: int) -> None:
    with _quietly():
        _calls[number]()


@contextmanager
def _quietly() -> Iterator[None]:
    """Notices would be about text that the user never gave."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def _write_tokens() -> None:
    _streaming(api.Pipeline(rules={"X": "Ada"}))()


def _streaming(model: Trained) -> Call:
    from tagger.streaming import tag_stream

    def run() -> None:
        if model.task != "parse" and (runner := runner_of(pipeline := api.Pipeline(model))).steps:
            for format in () if runner.inputs else ("text", "tokens")[: 2 - bool(runner.segmenters)]:
                for to in None, "jsonl":
                    list(tag_stream(pipeline, BytesIO(TEXT.encode()), format=format, to=to, threads=1))

    return run


def _every_use() -> Iterator[Call]:
    """The longest come first, and neighbours share few kernels."""
    from tagger.corpora.sample import sample
    from tagger.tasks.segments.reading import read_segments
    from tagger.tasks.trees.reading import read_trees

    corpus = sample()[1]
    documents = [(" ".join(tokens), "ab"[number % 2]) for number, (tokens, _) in enumerate(corpus)]
    partial_pairs = [(["Ada", "left", "Bath"], ["B-PER", "O", None])]
    like_opennlp: dict[str, Any] = {"features": "opennlp", "algorithm": "maxent", "optimizer": "gis", "cutoff": 1}
    yield partial(_train_and_use, corpus, gazetteer={"X": ["Ada"]})
    yield partial(_train_and_use, read_trees(BytesIO(b"(S (NP (N Ada)) (VP (V left) (NP (N Bath))))")))
    yield partial(_train_and_use, corpus, **like_opennlp)
    yield partial(_use_words, corpus)
    for options in {"optimizer": "lbfgs"}, {"algorithm": "perceptron"}, {"algorithm": "maxent"}:
        yield partial(_train_and_use, corpus, **options)
    yield partial(_train_and_use, corpus, **like_opennlp | {"algorithm": "perceptron", "optimizer": None})
    yield partial(_train_and_use, [("It weighs 15kg", [(10, 12, "X")])] * 3)
    for optimizer in "adagrad", "lbfgs":
        yield partial(_train_and_use, partial_pairs, optimizer=optimizer)
    for task in "categorize", "language":
        yield partial(_train_and_use, documents, task=task)
    for task, text in ("sentences", b"Dr. Ada left.\nShe ran.\n"), ("tokenize", b"Ada left<SPLIT>, then ran<SPLIT>.\n"):
        for options in {}, like_opennlp:
            yield partial(_train_and_use, read_segments(BytesIO(text * 3), task), task=task, **options)


def _train_and_use(data: Any, **options: Any) -> None:
    from tagger.opennlp.export import export

    with TemporaryDirectory() as folder:
        models, path = [trained := api.train(data, **options)], Path(folder, "model")
        trained.save(path)
        models.append(api.load(path))
        if options.get("features") == "opennlp":
            export(trained, path)
            models.append(api.load(path))
    for model in models:
        for call in (*first_calls(model), _streaming(model)):
            call()
    if isinstance(trained, Model) and not trained.linear.beam:
        trained.nbest(["Ada", "left"], 2)


def _use_words(corpus: Any) -> None:
    from tagger.workflows.clustering import cluster, learn_vectors

    _train_and_use(corpus, clusters=cluster(learn_vectors(corpus, min_count=1), sizes=[4]))
