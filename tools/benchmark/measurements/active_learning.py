"""Active learning, simulated on CoNLL-2003: the training file is the pool, and its labels stand in for an annotator."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

import tagger
from tagger import Corpus, Model
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits, without_documents
from tools.benchmark.drawing import OTHERS, OURS, chart
from tools.benchmark.rows import Row, ahead, within
from tools.benchmark.timing import run

SEED_SENTENCES, SUGGESTIONS = 200, 1200
BUDGETS = (0.03, 0.06, 0.1, 0.15, 0.2, 0.25, 0.3)  # Shares of the pool's tokens, the seed's included.

Curve = list[tuple[float, float]]  # Per cent of the tokens, and F1.
Chooser = Callable[[Model, Corpus], list[int]]  # Given the model and what is labelled: sentences, best first.


@measurement
def active_learning(bench: Bench) -> Iterator[Row]:
    """Rounds of `suggest`, `in-context` and `train` from 200 random sentences of CoNLL-2003. F1 is on its test set."""
    gold, test = splits(bench, "conll2003")
    pool, full = replace(gold, labels=None), 100 * tagger.train(gold).evaluate(test).f1
    shuffled: list[int] = np.random.default_rng(0).permutation(len(gold)).tolist()
    numbers = {tuple(tokens): number for number, (tokens, _) in reversed(list(enumerate(pool)))}

    def suggested(model: Model, labelled: Corpus) -> list[int]:
        return [numbers[tuple(tokens)] for tokens, _ in tagger.suggest(model, pool, SUGGESTIONS, exclude=labelled)]

    def simulated(choose: Chooser) -> tuple[Curve, Corpus]:
        """The annotator works down the list until the round's budget is spent."""
        chosen, lengths, curve = shuffled[:SEED_SENTENCES], np.diff(gold.sentence_offsets), []
        for budget in (*BUDGETS, None):
            labelled = without_documents(gold[chosen])
            model = tagger.train(tagger.in_context(labelled, pool))
            curve.append((100 * len(labelled.words) / len(gold.words), 100 * model.evaluate(test).f1))
            if budget:
                chosen = chosen + choose(model, labelled)
                chosen = chosen[: np.searchsorted(np.cumsum(lengths[chosen]), budget * len(gold.words), "right")]
        return curve, labelled

    active, labelled = simulated(suggested)
    random, _ = simulated(lambda _, labelled: shuffled[len(labelled) :])
    for (share, f1), (_, by_chance) in list(zip(active, random, strict=True))[3::2]:
        yield Row(f"{share:.0f}% of the tokens", f1, "F1", "random choice", by_chance, ahead())
    share, f1 = active[-1]
    yield Row(f"{share:.0f}% of the tokens", f1, "F1", "all of them", full, within(1), f"{len(labelled):,} sentences")
    alone = 100 * tagger.train(labelled).evaluate(test).f1
    yield Row("The same sentences", f1, "F1", "without `in-context`", alone, ahead())
    draw({"tagger suggest": active, "random choice": random}, full, bench.folder / "active-learning.svg")

    text = unlabelled.raw_file(bench)
    seconds = run(ours.TAGGER, "suggest", ours.default_model(bench), text, "--format", "text", "-n", 200).seconds
    yield Row(
        f"Suggest 200 from {len(text.read_bytes().split()):,} words of raw text", seconds, "s", note="whole process"
    )


def draw(curves: Mapping[str, Curve], full: float, path: Path) -> None:
    with chart(path) as axes:
        for (name, curve), style in zip(curves.items(), (("o-", OURS), ("s-", OTHERS)), strict=True):
            axes.plot(*zip(*curve, strict=True), style[0], color=style[1], label=name)
        axes.axhline(full, color=OTHERS, linestyle="--", label="all the training data")
        axes.set(xlabel="Tokens labelled, in per cent of the training file", ylabel="Test F1", title="CoNLL-2003")
        axes.legend(loc="lower right", frameon=False)
