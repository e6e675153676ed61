"""What probabilities cost, and how far they can be trusted, with the default CoNLL-2003 model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

import tagger
from tagger.tasks.tokens.calibration import fitted_temperature, judge
from tagger.workflows.analysis.statistics import Calibration
from tools.benchmark import ours
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row, under
from tools.benchmark.timing import timed

MANY_TYPES = 1000


def best_time(work: Callable[[], object]) -> float:
    return min(timed(work)[0] for _ in range(5))


@measurement
def confidence(bench: Bench) -> Iterator[Row]:
    """Calibration on the CoNLL-2003 test split, and the time that probabilities take on one thread."""
    model, (_, test) = tagger.load(ours.default_model(bench)), splits(bench, "conll2003")
    dev = replace(tagger.read(bench.data / "conll2003/eng.testa"), columns={})
    judged = judge(model, test)
    for name, temperature, target in (
        ("default temperature", model.temperature, under(0.03)),
        ("temperature fitted on the development split", fitted_temperature(model, dev, model.temperature), under(0.03)),
        ("no temperature", 1.0, None),
    ):
        error = Calibration.of(*judged(temperature)).error
        yield Row(f"Expected calibration error, {name}", error, "", target=target, note=f"at {temperature:g}")

    plain = best_time(lambda: model.predict(test, threads=1))
    spans = best_time(lambda: model.find(test, threads=1))
    marginals = best_time(lambda: model.marginal_table(test, threads=1))
    yield Row("Spans with confidence, over plain tagging", spans / plain, "times", target=under(3))
    yield Row("Token marginals, over plain tagging", marginals / plain, "times", target=under(3))

    sentences = [tokens for tokens, _ in test[:300]]
    seconds = best_time(lambda: [model.nbest(tokens, 10) for tokens in sentences])
    yield Row("The 10 best labellings", len(sentences) / seconds, "sentences/s")
    seconds = best_time(lambda: [model.tag(tokens, pin={0: "O"}) for tokens in sentences])
    yield Row("`tag` with a pinned label", len(sentences) / seconds, "sentences/s")


@measurement
def many_types(bench: Bench) -> Iterator[Row]:
    """Confidences from a model of 1,000 span types, trained for two iterations on made-up sentences. One thread."""
    random = Random(0)

    def sentence(kinds: list[int]) -> tuple[list[str], list[str]]:
        words, labels = [], []
        for kind in kinds:
            between = random.choices(["the", "a", "of", "in", "to", "and", "saw", "near"], k=random.randint(0, 4))
            words += [*between, f"name{kind}", *"xy"[: kind % 3]]
            labels += ["O"] * len(between) + [f"B-T{kind}"] + [f"I-T{kind}"] * (kind % 3)
        return words, labels

    kinds = random.sample(range(MANY_TYPES), 2 * MANY_TYPES, counts=[2] * MANY_TYPES)
    model = tagger.train([sentence(kinds[at : at + 4]) for at in range(0, len(kinds), 4)], iterations=2)
    assert isinstance(model, tagger.Model)
    test = tagger.Corpus.of([sentence(random.sample(range(MANY_TYPES), 4)) for _ in range(100)])
    plain = best_time(lambda: model.predict(test, threads=1))
    spans = best_time(lambda: model.find(test, threads=1))
    yield Row("Spans with confidence, over plain tagging", spans / plain, "times", target=under(3))
