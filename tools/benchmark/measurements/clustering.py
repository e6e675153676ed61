"""How long it takes to learn word clusters."""

from collections.abc import Iterator

from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.rows import Row, under
from tools.benchmark.timing import run, typical_run


@measurement
def clustering(bench: Bench) -> Iterator[Row]:
    """`tagger cluster` with its defaults as a whole process, on the 5.4 million unlabelled tokens."""
    command = [ours.TAGGER, "cluster", "-o", bench.scratch / "timed-clusters.tsv"]
    run(*command, ours.one_sentence(bench), "--min-count", 1)  # Fills the kernel cache.
    usage = typical_run(*command, bench.data / "unlabelled")
    yield Row("Learning clusters", usage.seconds, "s", target=under(15))
    yield Row("Learning clusters, peak memory", usage.megabytes, "MB")
