"""What it costs to tag inside spaCy, and on a Dask cluster."""

import logging
from collections.abc import Iterator
from functools import partial

import tagger
from tagger.streaming import tag_stream
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.measurements.tagging import SPEED
from tools.benchmark.rows import Row
from tools.benchmark.timing import timed

SPACY_TOKENS, SENTENCES_PER_DOC = 100_000, 10
FILES, FILE_TOKENS, WORKERS = 12, 200_000, 2


@measurement
def integrations(bench: Bench) -> Iterator[Row]:
    """The spaCy component, and a Dask cluster of two one-thread workers on this machine. Kernels are loaded first."""
    yield from in_spacy(bench)
    yield from on_dask(bench)


def in_spacy(bench: Bench) -> Iterator[Row]:
    import spacy
    from spacy.util import minibatch

    sentences = map(" ".join, unlabelled.sentences(bench, SPACY_TOKENS))
    texts = [" ".join(group) for group in minibatch(sentences, SENTENCES_PER_DOC)]
    nlp = spacy.blank("en")
    nlp.add_pipe("seqtagger", config={"model": str(ours.default_model(bench))})
    nlp("Marie Curie moved to Paris.")
    cutting, docs = timed(lambda: list(map(nlp.make_doc, texts)))
    tagging, _ = timed(lambda: list(nlp.pipe(docs)))
    millions = sum(map(len, docs)) / 1e6
    note = f"Docs of {SENTENCES_PER_DOC} sentences, no boundaries set"
    yield Row("spaCy component", millions / tagging, SPEED, "spaCy's tokenizer alone", millions / cutting, note=note)


def on_dask(bench: Bench) -> Iterator[Row]:
    from distributed import LocalCluster

    from tagger.integrations.dask import tag_files

    folder, model = bench.scratch / "many-files", ours.default_model(bench)
    folder.mkdir()
    text = unlabelled.tokens_file(bench, FILE_TOKENS).read_bytes()
    for number in range(FILES):
        (folder / f"{number}.txt").write_bytes(text)
    millions = FILES * len(text.split()) / 1e6

    def locally() -> None:
        with (bench.scratch / "local.tagged").open("wb") as output:
            output.writelines(tag_stream(tagger.Pipeline([model]), folder, format="tokens", threads=WORKERS))

    with LocalCluster(
        host="127.0.0.1",
        n_workers=WORKERS,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,  # A heartbeat that meets the shutdown is logged as an error.
    ) as cluster:
        into = partial(tag_files, model, folder, scheduler=cluster.scheduler_address, format="tokens")
        into(bench.scratch / "warm-up")
        first, again = (timed(partial(into, bench.scratch / "tagged"))[0] for _ in range(2))
    local = min(timed(locally)[0] for _ in range(2))
    yield Row(f"{FILES} files on Dask", millions / first, SPEED, "two threads, no cluster", millions / local)
    yield Row("The same again, all skipped", again, "s", "the first run", first)
