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
_OFFSETS = "parsing and checking a JSON pair of offsets per token, which the file has here to keep CoNLL's tokens"
LIMITED_BY = {
    "jsonl": "parsing a JSON string per token and label",
    "doccano": _OFFSETS,
    "brat": f"three files a document, and {_OFFSETS}",
    "label_studio": f"nested objects per span, and {_OFFSETS}",
    "prodigy": "parsing and checking a JSON object per token",
}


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
        speed = len(found.words) / min(seconds) / 1e6
        yield Row(f"Read `{name}`", speed, "M tokens/s", target=at_least(1), note=LIMITED_BY.get(name, ""))
