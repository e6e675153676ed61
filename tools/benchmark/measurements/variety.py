"""Models and inputs other than the default ones."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import tagger
from tagger.features import generator
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.peers import recipe
from tools.benchmark.rows import Row
from tools.benchmark.timing import timed

MILLION = 1_000_000


@generator("benchmark-vowels")
def vowels(word: str) -> int:
    return sum(map(word.count, "aeiou"))


@generator("benchmark-position")
def position(tokens: list[str], index: int) -> int:
    return min(index, 5)


@measurement
def variety(bench: Bench) -> Iterator[Row]:
    """A million tokens with other models and other input. The recipe's figure is for plain sentences."""
    sentences, theirs = unlabelled.sentences(bench, MILLION), recipe.tagging(bench, MILLION)["speed"]
    train = partial(tagger.train, splits(bench, "conll2003")[0], iterations=3)

    def row(work: str, model: tagger.Model, text: Sequence[Sequence[str]] = sentences, call: str = "tag_many") -> Row:
        getattr(model, call)([["Kernels", "load"], ["Kernels"]])
        seconds, _ = timed(partial(getattr(model, call), text))
        return Row(work, sum(map(len, text)) / seconds / MILLION, "M tokens/s", "recipe", theirs)

    default = partial(tagger.load, ours.default_model(bench))
    words = list(chain.from_iterable(sentences))
    yield row("With document context", default(), call="tag_document")
    yield row("Sentences of 10,000 tokens", default(), [words[i : i + 10_000] for i in range(0, len(words), 10_000)])
    han = [[chr(0x4E00 + ord(word[0]) * len(word) % 5000) for word in sentence] for sentence in sentences]
    yield row("One caseless character a token", default(), han)
    yield row("Three labels", tagger.train(splits(bench, "ncbi")[0], iterations=3))
    yield row("Maxent", train(algorithm="maxent"))
    yield row("Perceptron", train(algorithm="perceptron"))
    yield row("A user's function of the word", train(features=["ner", vowels]))
    yield row("A user's function of the sentence", train(features=["ner", position]))
