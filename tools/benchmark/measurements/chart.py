"""The chart of F1 against training time."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from tools.benchmark import drawing, ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.peers import crfsuite, opennlp, recipe
from tools.benchmark.rows import Row
from tools.benchmark.timing import typical_run

Points = Mapping[str, tuple[float, float]]  # Name: (seconds, F1).


@measurement
def chart(bench: Bench) -> Iterator[Row]:
    """F1 against training time on CoNLL-2003, one run each, drawn to f1-against-time.svg in the results folder."""
    ours.default_model(bench)  # Fills the kernel cache.
    model, mine = bench.scratch / "chart.model", {}
    for name, options in {"1 epoch": ["--iterations", 1], "default": []}.items():
        seconds = typical_run(ours.TAGGER, "train", ours.conll2003(bench), "-o", model, *options).seconds
        mine[name] = seconds, ours.f1_on_conll2003(bench, model)
        yield Row(f"`tagger train`, {name}", mine[name][1], "F1", note=f"{seconds:.2f} s, whole process")
    peers = {f"OpenNLP {algorithm}": opennlp.trained(bench, algorithm) for algorithm in opennlp.SETTINGS}
    peers["sklearn-crfsuite, usual recipe"] = recipe.trained(bench, "conll2003")
    peers["CRFsuite on our features"] = crfsuite.trained(bench)
    theirs = {name: (figures["seconds"], figures["score"]) for name, figures in peers.items()}
    draw(mine, theirs, bench.folder / "f1-against-time.svg")


def draw(mine: Points, theirs: Points, path: Path) -> None:
    with drawing.chart(path) as axes:
        axes.plot(*zip(*mine.values(), strict=True), "o", color=drawing.OURS)
        axes.plot(*zip(*theirs.values(), strict=True), "s", color=drawing.OTHERS)
        for name, point in {**mine, **theirs}.items():
            axes.annotate(
                f"tagger, {name}" if name in mine else name,
                point,
                xytext=(7, -3),
                textcoords="offset points",
                fontsize=9,
            )
        axes.set(xscale="log", xlabel="Training time in seconds (log scale)", ylabel="Test F1", title="CoNLL-2003")
        axes.set_xlim(right=5 * max(seconds for seconds, _ in theirs.values()))  # Room for the last name.
        axes.xaxis.set_major_formatter("{x:g}")
