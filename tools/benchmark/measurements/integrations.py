"""What it costs to tag inside spaCy, and on a Dask cluster."""

from collections.abc import Iterator
from functools import partial

import tagger
from tagger.streaming import tag_stream
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.measurements.tagging import SPEED
from tools.benchmark.rows import Row
from tools.benchmark.timing import timed

SPACY_TOKENS, SENTENCES_PER_DOC = 200_000, 10
FILES, FILE_TOKENS, WORKERS = 16, 200_000, 2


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
    tokens = sum(map(len, docs))
    note = f"Docs of {SENTENCES_PER_DOC} sentences, no boundaries set"
    yield Row("spaCy component", tokens / tagging, SPEED, "spaCy's tokenizer alone", tokens / cutting, note=note)


def on_dask(bench: Bench) -> Iterator[Row]:
    from distributed import LocalCluster

    from tagger.integrations.dask import tag_files

    folder, model = bench.scratch / "many-files", ours.default_model(bench)
    folder.mkdir()
    text = unlabelled.tokens_file(bench, FILE_TOKENS).read_bytes()
    for number in range(FILES):
        (folder / f"{number}.txt").write_bytes(text)
    tokens = FILES * len(text.split())

    def locally() -> None:
        with (bench.scratch / "local.tagged").open("wb") as output:
            output.writelines(tag_stream(tagger.Pipeline([model]), folder, format="tokens", threads=WORKERS))

    with LocalCluster(
        host="127.0.0.1",
        n_workers=WORKERS,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        into = partial(tag_files, model, folder, scheduler=cluster.scheduler_address, format="tokens")
        into(bench.scratch / "warm-up")
        first, again = (timed(partial(into, bench.scratch / "tagged"))[0] for _ in range(2))
    locally()
    yield Row(f"{FILES} files on Dask", tokens / first, SPEED, "two threads, no cluster", tokens / timed(locally)[0])
    yield Row("The same again, all skipped", again, "s", "the first run", first)
