"""Training on millions of tokens: real text, so that the vocabulary grows, with a model's labels."""

import gzip
from collections import Counter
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
COPIES = 10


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


@measurement
def huge_corpus(bench: Bench) -> Iterator[Row]:
    """`tagger train` on two million machine-labelled tokens, and on ten copies, each with rare words of its own."""
    source, copies = bench.data / "silver/wikipedia.conll.gz", bench.scratch / "copies.conll"
    with gzip.open(source, "rt", encoding="utf-8") as file:
        rows = [line.partition(" ") for line in file]
    counts = Counter(word for word, _, _ in rows)
    with copies.open("w", encoding="utf-8") as file:
        for ending in ["", *"bcdefghijklmnopqrstuvwxyz"][:COPIES]:
            file.writelines(word + ending * (counts[word] <= 2) + space + label for word, space, label in rows)
    model = bench.scratch / "huge.model"
    large, huge = ours.train_command(source, model), run(ours.TAGGER, "train", copies, "-o", model)
    yield Row("Train on 2 M tokens of Wikipedia, peak memory", large.megabytes, "MB", target=under(550))
    yield Row("Train on 20 M tokens, peak memory", huge.megabytes, "MB", target=under(3000))
    growth, note = huge.seconds / large.seconds, f"{huge.seconds:.0f} s against {large.seconds:.0f} s"
    yield Row("Training time, 20 M tokens over 2 M", growth, "times", target=under(1.2 * COPIES), note=note)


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
