"""What a second thread gains, and what a processor without AVX-512 loses."""

import platform
from collections.abc import Iterator
from typing import Any

from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.measurements.tagging import SPEED, bulk_speed
from tools.benchmark.peers.crfsuite import per_iteration
from tools.benchmark.rows import Row, times, within

LEARNERS: dict[str, dict[str, Any]] = {
    "L-BFGS": {"algorithm": "crf", "optimizer": "lbfgs", "iterations": 40},
    "GIS": {"algorithm": "maxent", "optimizer": "gis", "features": "opennlp", "cutoff": 5, "iterations": 100},
}
AVX2_FEATURES = "+avx,+avx2,+fma,+bmi,+bmi2,+f16c,+lzcnt,+popcnt,+sse4.2"


@measurement
def threads(bench: Bench) -> Iterator[Row]:
    """Two threads against one."""
    two, one = (bulk_speed(bench, threads=count) for count in (2, 1))
    yield Row("`tag_many`, two threads", two, SPEED, "one thread", one, times(1.6))
    for name, options in LEARNERS.items():
        ours.warm_up(splits(bench, "conll2003")[0], **options)
        two, one = (per_iteration(bench, threads=count, **options)["seconds"] for count in (2, 1))
        yield Row(f"One {name} iteration, two threads", two, "s", "one thread", one, times(1.6))


@measurement
def without_avx512(bench: Bench) -> Iterator[Row]:
    """Kernels compiled for AVX2 against kernels compiled for this processor, whole process. On x86-64 only."""
    if platform.machine() != "x86_64":
        return
    avx2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": AVX2_FEATURES}
    avx2["NUMBA_CACHE_DIR"] = str(bench.folder / "avx2-kernels")
    model, text = bench.scratch / "processor.model", unlabelled.tokens_file(bench)
    training, f1, tagging = [], [], []
    for env in (avx2, {}):
        training.append(ours.train_command(ours.conll2003(bench), model, env=env).seconds)
        f1.append(ours.f1_on_conll2003(bench, model))
        tagging.append(ours.tag_command(bench, text, "--format", "tokens", "--to", "opennlp", env=env).seconds)
    yield Row("Train on CoNLL-2003, AVX2", training[0], "s", "this processor", training[1])
    yield Row("CoNLL-2003, trained with AVX2", f1[0], "F1", "this processor", f1[1], within(0.3))
    yield Row("Tag tokenised text, AVX2", tagging[0], "s", "this processor", tagging[1])
