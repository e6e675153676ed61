"""How fast each data format is read."""

from collections.abc import Iterator
from functools import partial

from tagger.corpora import read, write
from tagger.corpora.registry import formats
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits, without_documents
from tools.benchmark.rows import Row, at_least
from tools.benchmark.timing import timed

ENOUGH_SECONDS = 0.25


@measurement
def readers(bench: Bench) -> Iterator[Row]:
    """Every format's reader, on CoNLL-2003's training split as its own writer wrote it. A fast one is run again."""
    corpus = splits(bench, "conll2003")[0]
    for name, format in formats().items():
        folder = bench.scratch / f"format-{name}"
        folder.mkdir(exist_ok=True)
        write(corpus if format.bundle else without_documents(corpus), folder / "train", name)
        seconds: list[float] = []
        while sum(seconds) < ENOUGH_SECONDS:
            taken, found = timed(partial(read, folder, format=name))
            seconds.append(taken)
        if len(found.spans()) != len(corpus.spans()):
            raise RuntimeError(f"the {name} reader did not give back the spans that were written")
        yield Row(f"Read `{name}`", len(found.words) / min(seconds) / 1e6, "M tokens/s", target=at_least(1))
