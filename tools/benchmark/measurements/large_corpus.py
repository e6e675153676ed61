"""Training on two million tokens: real text, so that the vocabulary grows, with the recipe's labels."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tagger.corpora import read
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.peers import recipe
from tools.benchmark.rows import Row, times, under
from tools.benchmark.timing import run

SMALL, LARGE = 200_000, 2_000_000


@measurement
def large_corpus(bench: Bench) -> Iterator[Row]:
    """`tagger train` on two million tokens, whole process: its peak memory, and whether its time is linear."""
    theirs = scaled_recipe(bench)["megabytes"]
    model = bench.scratch / "large.model"
    small = ours.train_command(_labelled_file(bench, SMALL), model)
    large = run(ours.TAGGER, "train", _labelled_file(bench, LARGE), "-o", model)
    note = "the recipe's is extrapolated from 0.2 M and 0.4 M tokens"
    yield Row("Train on 2 M tokens, peak memory", large.megabytes, "MB", "recipe", theirs, times(3), note)
    growth, note = large.seconds / small.seconds, f"{large.seconds:.1f} s against {small.seconds:.1f} s"
    yield Row("Training time, 2 M tokens over 0.2 M", growth, "times", target=under(1.2 * LARGE / SMALL), note=note)


@kept_on_disk
def scaled_recipe(bench: Bench) -> Figures:
    """Also leaves the labelled files. L-BFGS holds all its memory once its six-step history is full."""
    sentences = unlabelled.sentences(bench, LARGE)
    blocks = [
        "".join(chain(map("{}\t{}\n".format, words, labels), "\n"))
        for words, labels in zip(sentences, recipe.tag(bench, sentences), strict=True)
    ]
    for tokens in (SMALL, 2 * SMALL, LARGE):
        count = len(unlabelled.sentences(bench, tokens))
        _labelled_file(bench, tokens).write_text("".join(blocks[:count]), encoding="utf-8")
    once, twice = (
        recipe.train(bench, read(_labelled_file(bench, tokens)), iterations=8)["megabytes"]
        for tokens in (SMALL, 2 * SMALL)
    )
    return {"megabytes": once + (twice - once) * (LARGE - SMALL) / SMALL}


def _labelled_file(bench: Bench, tokens: int) -> Path:
    return bench.peer_file(f"labelled-by-recipe-{tokens}.tsv")
