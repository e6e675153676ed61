"""What pruning and feature selection cost in F1, and save on disk."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tagger
from tagger.tasks.trained import file_content
from tagger.tasks.training.selection import MEASURES
from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row, under, within
from tools.benchmark.timing import run, timed

SIZES = {"1.5MB": within(0.5), "500kB": None, "150kB": None}
FEATURE_COUNTS = (50_000, 10_000)


@measurement
def smaller_models(bench: Bench) -> Iterator[Row]:
    """CoNLL-2003 models, of one seed, with the size of each file."""
    train, test = splits(bench, "conll2003")
    default = tagger.load(ours.default_model(bench))
    peer = f"the default, {len(file_content(default)) / 1e6:.1f} MB", 100 * default.evaluate(test).f1

    def note(model: tagger.Model, seconds: float) -> str:
        return f"{len(file_content(model)):,} bytes, {len(model.linear.weights):,} features, {seconds:.1f} s"

    for size, target in SIZES.items():
        seconds, model = timed(partial(tagger.prune, default, size))
        yield Row(f"`prune --size {size}`", 100 * model.evaluate(test).f1, "F1", *peer, target, note(model, seconds))
    for select in (f"{method}:{count}" for count in FEATURE_COUNTS for method in MEASURES):
        seconds, model = timed(partial(tagger.train, train, select=select))
        yield Row(f"`--select {select}`", 100 * model.evaluate(test).f1, "F1", *peer, note=note(model, seconds))


@measurement
def model_sizes(bench: Bench) -> Iterator[Row]:
    """Default models on disk, and the memory that many labels add to `tagger tag`."""
    default, data, model = ours.default_model(bench), bench.scratch / "crossner.conll", bench.scratch / "crossner.model"
    yield Row("The default model for CoNLL-2003", default.stat().st_size / 1e6, "MB", target=under(5))
    files = sorted(path for split in ("train", "dev") for path in (bench.data / "crossner").glob(f"*.{split}.conll"))
    data.write_bytes(b"\n".join(map(Path.read_bytes, files)))
    run(ours.TAGGER, "train", data, "-o", model)
    work = "The default model for CrossNER's 39 span types"
    yield Row(work, model.stat().st_size / 1e6, "MB", target=under(6))
    small = bench.scratch / "small.model"
    tagger.prune(tagger.load(default), "20kB").save(small)
    _, least, most = (run(ours.TAGGER, "tag", each, stdin=ours.one_sentence(bench)) for each in (model, small, model))
    note = "beyond that of a 20 kB model"
    yield Row(f"{work}, memory to tag", most.megabytes - least.megabytes, "MB", target=under(60), note=note)
