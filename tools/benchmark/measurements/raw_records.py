"""Records of raw text whose spans the rules alone cannot reach."""

from collections.abc import Iterator
from statistics import fmean

import tagger
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.generated import KINDS, records
from tools.benchmark.rows import Row, at_least

RECORDS = 300
SEEDS = range(3)


@measurement
def raw_records(bench: Bench) -> Iterator[Row]:
    """Generated records, 300 to train on and 300 others to test, scored by their characters from raw text."""
    for kind in KINDS:
        ours, ruled = (fmean(_f1(kind, seed, choice) for seed in SEEDS) for choice in (None, "rules"))
        yield Row(kind, ours, "F1", "cut by the rules alone", ruled, at_least(97), f"Mean of {len(SEEDS)} seeds")


def _f1(kind: str, seed: int, choice: str | None) -> float:
    drawn = records(kind, 2 * RECORDS, seed)
    return 100 * tagger.train(drawn[:RECORDS], tokenizer=choice, sentences=choice).evaluate(drawn[RECORDS:]).f1
