"""What a short run costs: starting, compiling and loading."""

import sys
from collections.abc import Iterator
from pathlib import Path

import tagger
from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.rows import Row, times, under
from tools.benchmark.timing import NOWHERE, run, timed


@measurement
def start_up(bench: Bench) -> Iterator[Row]:
    """Whole processes that do next to nothing, kernels cached; the best of five."""

    def best(*command: object, stdin: Path = NOWHERE) -> float:
        return min(run(*command, stdin=stdin).seconds for _ in range(5))

    peer, theirs = "`import sklearn_crfsuite`", best(sys.executable, "-c", "import sklearn_crfsuite")
    tagging = best(ours.TAGGER, "tag", ours.default_model(bench), stdin=ours.one_sentence(bench))
    yield Row("`tagger tag` on one sentence", tagging, "s", peer, theirs, times(1))
    numba = best(sys.executable, "-c", "import numba")
    yield Row("The same, over `import numba`", tagging / numba, "times", target=under(1.5), note=f"{numba:.2f} s")
    yield Row("`tagger --help`", best(ours.TAGGER, "--help"), "s", peer, theirs, times(3))


@measurement
def first_run(bench: Bench) -> Iterator[Row]:
    """Whole processes with an empty kernel cache, and tagging a sentence after `tagger compile`."""
    model, sentence = ours.default_model(bench), ours.one_sentence(bench)
    tagging, training, built = ({"NUMBA_CACHE_DIR": str(bench.scratch / f"cache-{n}")} for n in range(3))
    yield Row("`tagger tag`", run(ours.TAGGER, "tag", model, stdin=sentence, env=tagging).seconds, "s", target=under(6))
    first = run(ours.TAGGER, "train", ours.conll2003(bench), "-o", bench.scratch / "first.model", env=training)
    yield Row("`tagger train` on CoNLL-2003", first.seconds, "s")
    yield Row("`tagger compile MODEL`", run(ours.TAGGER, "compile", model, env=built).seconds, "s")
    yield Row("`tagger tag` after that", run(ours.TAGGER, "tag", model, stdin=sentence, env=built).seconds, "s")


@measurement
def model_file(bench: Bench) -> Iterator[Row]:
    """The default CoNLL-2003 model: its size, and the best of three loads in a running process."""
    path = ours.default_model(bench)
    yield Row("Model size", path.stat().st_size / 1e6, "MB", target=under(10))
    yield Row("`tagger.load`", min(timed(lambda: tagger.load(path))[0] for _ in range(3)), "s", target=under(0.15))
