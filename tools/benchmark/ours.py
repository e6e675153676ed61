"""Our side of the measurements that several groups share."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import mean
from typing import Any

import tagger
from tagger.corpora import Corpus
from tools.benchmark.bench import Bench
from tools.benchmark.datasets import DATASETS, splits, without_documents
from tools.benchmark.timing import Usage, run, timed, typical_run

TAGGER = Path(sys.executable).with_name("tagger")
SEEDS = (0, 1, 2)


@dataclass(frozen=True)
class Outcome:
    """Means over the seeds. Scores are percentages."""

    seconds: float
    score: float
    score_on_lone_sentences: float
    spread: str


@cache
def trained(
    bench: Bench, name: str, *, sentences: int | None = None, documents: bool = True, **options: Any
) -> Outcome:
    """Train on a dataset with each seed, and score on its test split."""
    train, test = splits(bench, name)
    train = (train if documents else without_documents(train))[:sentences]
    warm_up(train, **options)
    seconds, scores, lone_scores = [], [], []
    for seed in SEEDS:
        elapsed, model = timed(partial(tagger.train, train, seed=seed, **options))
        seconds.append(elapsed)
        scores.append(100 * model.evaluate(test).headline)
        lone_scores.append(100 * model.evaluate(without_documents(test)).headline)
    return Outcome(mean(seconds), mean(scores), mean(lone_scores), f"seeds: {min(scores):.2f} to {max(scores):.2f}")


def warm_up(corpus: Corpus, **options: Any) -> None:
    """Load or compile the kernels that training with these options needs."""
    options["iterations"] = 1
    tagger.train(corpus, **options)


def train_command(data: Path, model: Path, *options: object, env: Mapping[str, str] | None = None) -> Usage:
    """`tagger train` as a whole process, after a one-iteration run that fills the kernel cache."""
    run(TAGGER, "train", data, "-o", model, *options, "--iterations", 1, env=env)
    return typical_run(TAGGER, "train", data, "-o", model, *options, env=env)


def tag_command(bench: Bench, text: Path, *options: object, env: Mapping[str, str] | None = None) -> Usage:
    """`tagger tag` with the default model as a whole process, after a one-sentence run that fills the kernel cache."""
    command = [TAGGER, "tag", default_model(bench), *options]
    run(*command, stdin=one_sentence(bench), env=env)
    return typical_run(*command, stdin=text, env=env)


def conll2003(bench: Bench) -> Path:
    return bench.data / DATASETS["conll2003"].train


@cache
def default_model(bench: Bench) -> Path:
    """What `tagger train` makes of CoNLL-2003 with no options."""
    path = bench.scratch / "default.model"
    run(TAGGER, "train", conll2003(bench), "-o", path)
    return path


def f1_on_conll2003(bench: Bench, model: Path) -> float:
    return 100 * tagger.load(model).evaluate(splits(bench, "conll2003")[1]).f1


@cache
def one_sentence(bench: Bench) -> Path:
    path = bench.scratch / "sentence.txt"
    path.write_text("Marie Curie moved from Warsaw to Paris in 1891 .\n", encoding="utf-8")
    return path
