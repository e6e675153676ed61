import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger.cli.app import run
from tagger.corpora import Column
from tagger.corpora.tasks import UNKNOWN
from tagger.workflows.labelling import self_training
from tagger.workflows.labelling.self_training import confident_labels, kind_counts


def test_a_threshold_takes_whole_spans_and_leaves_the_rest_unknown(model, gold):
    labels, spans = np.array(confident_labels(model, gold, 0.5, Counter(), 0.7).tolist()), model.find(gold)
    predicted = np.array(model.predict(gold).labels.tolist())
    is_sure = model.marginal_table(gold)[:, model.labels.index("O")] >= 0.7
    for start, end, confidence in zip(spans.starts, spans.ends, spans.confidences, strict=True):
        is_sure[start:end] = confidence >= 0.7
    assert 0 < np.mean(spans.confidences >= 0.7) < 1
    assert labels.tolist() == np.where(is_sure, predicted, UNKNOWN).tolist()


def test_a_share_takes_the_surest_of_each_type_in_the_usual_proportions(model, gold):
    spans, usual = model.find(gold), Counter(PER=3, LOC=1)
    is_taken = confident_labels(model, gold, 0.25, usual, None).where(UNKNOWN.__ne__)[spans.starts]
    for kind, name in enumerate(spans.types):
        confidences = spans.confidences[spans.type_ids == kind]
        best = sorted(confidences, reverse=True)[: math.ceil(len(spans) * usual[name] / 16)]
        assert is_taken[spans.type_ids == kind].tolist() == np.isin(confidences, best).tolist()
    assert 0 < is_taken.mean() < 0.5


def test_kinds_are_counted_by_span():
    corpus = Corpus.of([("a b c d e".split(), ["B-X", "I-X", "B-Y", None, "B-X"])])  # noqa: SIM905
    assert +kind_counts(corpus) == {"X": 2, "Y": 1}


def test_a_name_is_learned_from_unlabelled_text():
    def sentence(pattern, name, kind):
        words = pattern.format(name).split()
        return words, [f"B-{kind}" if word == name else "O" for word in words]

    people, places = "ann bob cyd dov eli fay".split(), "gao hue ica jos kos lae".split()  # noqa: SIM905
    data = [sentence(p, name, "PER") for name in people for p in ("mister {} said", "we like {}")]
    data += [sentence(p, name, "LOC") for name in places for p in ("flying to {} today", "we like {}")]
    new = {"zuzu": "PER", "wyx": "PER", "qirq": "LOC", "vtv": "LOC"}
    text = [sentence("mister {} said" if k == "PER" else "flying to {} today", name, k) for name, k in new.items()]
    dev = [sentence("we like {}", name, kind) for name, kind in new.items()]
    model = tagger.self_train(data, replace(Corpus.of(text * 30), labels=None), dev=dev, rounds=1, threshold=0.5)
    assert model.evaluate(dev).f1 == 1 > tagger.train(data, dev=dev).evaluate(dev).f1


def test_rounds_that_do_harm_are_not_kept(gold, dev, monkeypatch):
    monkeypatch.setattr(self_training, "confident_labels", lambda _, text, *__: Column.of(["O"] * len(text.words)))
    model = tagger.self_train(gold[:20], gold + gold + gold, dev=dev, rounds=1)
    assert model.record["self_training"]["kept_round"] == 0
    assert list(model.predict(dev)) == list(tagger.train(gold[:20], dev=dev).predict(dev))


def test_tags_and_weights(gold):
    data = Corpus.of((tokens, ["NNP" if word.istitle() else "NN" for word in tokens]) for tokens, _ in gold)
    model = tagger.self_train(data[:3], data[20:], dev=data[3:20], rounds=2, weights=iter([1, 2, 0]))
    assert model.evaluate(data[3:20]).accuracy == max(model.record["self_training"]["dev"])


def test_the_command(gold, dev, folder):
    tagger.write(gold[:20], "train.conll")
    tagger.write(dev, "dev.conll")
    (folder / "text.txt").write_text("\n\n".join(" ".join(tokens) for tokens, _ in gold[20:]), "utf-8")
    command = "self-train train.conll --unlabelled text.txt --dev dev.conll --rounds 2 -o"
    assert run([*command.split(), "new.model"]) == 0
    model = tagger.load("new.model")
    assert len(scores := model.record["self_training"]["dev"]) == 3
    assert model.evaluate(dev).f1 == max(scores)
    assert run([*command.split(), "text.txt"]) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 0}, "rounds"),
        ({"threshold": 90}, "probability"),
        ({"dev": None}, "needs dev"),
        ({"task": "sentences"}, "cuts text"),
        ({"algorithm": "maxent", "iterations": 1}, "crf"),
    ],
)
def test_mistakes(gold, dev, options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.self_train(gold[:5], gold, **{"dev": dev} | options)


def test_a_wrong_algorithm_is_refused_before_the_data_is_read(dev):
    with pytest.raises(TaggerError, match="--algorithm crf"):
        tagger.self_train([], "missing.txt", dev=dev, algorithm="maxent")


def test_only_the_start_of_a_long_text_is_used(gold, monkeypatch, caplog):
    monkeypatch.setattr("tagger.workflows.labelling.self_training.MOST_TOKENS", 100)
    with caplog.at_level("INFO", "tagger"):
        tagger.self_train(gold[:10], gold, dev=gold[10:20], rounds=1, iterations=2)
    fitting = gold.sentence_offsets[gold.sentence_offsets <= 100][-1]
    assert "takes the first 100 tokens" in caplog.text and f" of {fitting} tokens labelled" in caplog.text
