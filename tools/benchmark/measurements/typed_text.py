"""Text as people type it, tagged by default models that were trained on clean text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from string import punctuation

import tagger
from tagger.corpora import Corpus
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import DATASETS, splits
from tools.benchmark.rows import Row, at_least, within

Pairs = list[tuple[list[str], list[str]]]

CASES = {"conll2003": {"lower": 83.0, "upper": 83.0}, "spanish": {"lower": 75.0}}


@measurement
def typed_text(bench: Bench) -> Iterator[Row]:
    """Test splits in one case, and with marks added for a model whose training data had none."""
    for name, targets in CASES.items():
        train, test = splits(bench, name)
        model = tagger.train(train)
        for case, target in targets.items():
            score = model.evaluate(replace(test, words=test.words.map(getattr(str, case)))).headline
            yield Row(f"{DATASETS[name].title}, in {case} case", 100 * score, "F1", target=at_least(target))
    plain_train, plain = map(_without_punctuation, splits(bench, "conll2003"))
    model = tagger.train(plain_train)
    marked = {f"with {mark} added": [([*words, mark], [*labels, "O"]) for words, labels in plain] for mark in "?."}
    marked["in quotes"] = [(['"', *words, '"'], ["O", *labels, "O"]) for words, labels in plain]
    marked["with ! on the last word"] = [([*words[:-1], words[-1] + "!"], labels) for words, labels in plain]
    unmarked = 100 * model.evaluate(plain).headline
    for change, pairs in marked.items():
        score = 100 * model.evaluate(pairs).headline
        yield Row(f"CoNLL-2003 without punctuation, {change}", score, "F1", "as it is", unmarked, within(1))


def _without_punctuation(corpus: Corpus) -> Pairs:
    assert corpus.labels is not None
    tokens = list(zip((word.strip(punctuation) for word in corpus.words.tolist()), corpus.labels.tolist(), strict=True))
    pairs: Pairs = []
    for start, end in pairwise(corpus.sentence_offsets.tolist()):
        words: list[str] = []
        labels: list[str] = []
        for word, label in tokens[start:end]:
            if word:
                lost_its_start = label[0] == "I" and (not labels or labels[-1][2:] != label[2:])
                words.append(word)
                labels.append("B" + label[1:] if lost_its_start else label)
        pairs += [(words, labels)] * bool(words)
    return pairs
