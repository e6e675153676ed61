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
    yield Row("`tagger --help`", best(ours.TAGGER, "--help"), "s", peer, theirs, times(3))


@measurement
def first_run(bench: Bench) -> Iterator[Row]:
    """Training on CoNLL-2003 and tagging a sentence with an empty kernel cache, against doing so again."""
    env, model = {"NUMBA_CACHE_DIR": str(bench.scratch / "empty-cache")}, bench.scratch / "first.model"

    def train_and_tag() -> tuple[float, str]:
        training = run(ours.TAGGER, "train", ours.conll2003(bench), "-o", model, env=env)
        tagging = run(ours.TAGGER, "tag", model, stdin=ours.one_sentence(bench), env=env)
        return training.seconds + tagging.seconds, training.messages

    (cold, messages), (warm, _) = train_and_tag(), train_and_tag()
    note = "says why it waits" if "compiling" in messages.lower() else "**does not say why it waits**"
    yield Row("Extra time of the first run ever", cold - warm, "s", target=under(25), note=note)


@measurement
def model_file(bench: Bench) -> Iterator[Row]:
    """The default CoNLL-2003 model: its size, and the best of three loads in a running process."""
    path = ours.default_model(bench)
    yield Row("Model size", path.stat().st_size / 1e6, "MB", target=under(10))
    yield Row("`tagger.load`", min(timed(lambda: tagger.load(path))[0] for _ in range(3)), "s", target=under(0.15))
