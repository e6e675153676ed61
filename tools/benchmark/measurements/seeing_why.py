"""How long it takes to see why."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import tagger
from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row
from tools.benchmark.timing import timed

SENTENCES = 30


@measurement
def seeing_why(bench: Bench) -> Iterator[Row]:
    """Explaining, inspecting and the HTML report, with the default CoNLL-2003 model, in a warm process."""
    model, (train, test) = tagger.load(ours.default_model(bench)), splits(bench, "conll2003")
    sentences = [tokens for tokens, _ in test[:: len(test) // SENTENCES]]
    seconds = median(timed(partial(tagger.explain, model, tokens))[0] for tokens in sentences)
    yield Row("Explain a sentence", 1000 * seconds, "ms", note=f"the median of {len(sentences)} test sentences")
    yield Row("Inspect the model", timed(partial(tagger.inspect, model))[0], "s")

    page = bench.scratch / "report.html"
    tagger.report(model, test[:10]).save(page)
    seconds, _ = timed(lambda: tagger.report(model, test, train=train).save(page))
    yield Row("Write the HTML report on the test split", seconds, "s", note=f"{page.stat().st_size / 1000:,.0f} kB")
