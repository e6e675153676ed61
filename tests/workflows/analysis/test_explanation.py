import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import tagger
from tagger.cli.app import run
from tagger.tasks.trained import with_linear
from tagger.text.batch import Batch


def batch_of(tokens, **columns):
    lists = {name: [column] for name, column in columns.items()}
    return Batch.of_lists([tokens], np.array([0, len(tokens)]), np.array([0, 1]), lists)


def scores_of_all_sequences(model, tokens):
    """From the decoder's own token scores, which involve no feature string."""
    scores, legal = model.linear.decoder.borrow(len(tokens)).score(batch_of(tokens)), model.linear.label_set.legal
    paths = np.array(list(product(range(len(model.linear.label_set)), repeat=len(tokens))))
    paths = paths[legal[-2, paths[:, 0]] & legal[-1, paths[:, -1]] & legal[paths[:, :-1], paths[:, 1:]].all(axis=1)]
    steps = model.linear.weights.transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    return paths, scores[np.arange(len(tokens)), paths].sum(axis=1) + steps


@pytest.mark.parametrize("seed", range(12))
def test_reasons_sum_to_the_gap_that_enumeration_finds(ner, training, seed):
    random = np.random.default_rng(seed)
    transitions = random.normal(0, seed / 2, ner.linear.weights.transitions.shape).astype(np.float32)
    model = with_linear(ner, weights=replace(ner.linear.weights, transitions=transitions))
    tokens = random.choice(training.words.vocabulary, 1 + seed % 4).tolist()
    paths, totals = scores_of_all_sequences(model, tokens)
    explanation = tagger.explain(model, tokens)
    assert [decision.label for decision in explanation] == model.tag(tokens)
    for token, decision in enumerate(explanation):
        labels = model.linear.label_set.public[paths[:, token]]
        second = np.where(labels != decision.label, totals, -np.inf).argmax()
        assert sum(reason.weight for reason in decision.reasons) == pytest.approx(decision.gap)
        assert decision.gap == pytest.approx(totals.max() - totals[second], abs=1e-3)
        assert decision.runner_up == labels[second]
        differing = np.flatnonzero(paths[second] != paths[totals.argmax()])
        assert decision.changes == {at: model.linear.label_set.outcomes[paths[second, at]] for at in differing}


@pytest.mark.parametrize("algorithm", ["maxent", "naive-bayes"])
def test_a_beams_gap_is_the_log_odds_of_its_two_labels(algorithm):
    pairs = [("a b c a", "X Y Y X"), ("b a c", "X Y X"), ("c c b", "Y X X")]
    model = tagger.train([(words.split(), tags.split()) for words, tags in pairs] * 3, algorithm=algorithm, cutoff=1)
    tokens = ["c", "a", "b", "new", "a"]
    _, probabilities = model.linear.label_with_probabilities(batch_of(tokens))
    gaps = np.array([sum(reason.weight for reason in each.reasons) for each in tagger.explain(model, tokens)])
    assert 1 / (1 + np.exp(-gaps)) == pytest.approx(probabilities, abs=1e-4)


def test_opennlp_models(data, capsys):
    folder, tokens, tags = data / "opennlp-models", ["The", "price", "rose", "."], ["DT", "NN", "VBD", "."]
    chunker = tagger.load(folder / "en-chunker.bin")
    explanation = tagger.explain(chunker, tokens, pos=tags)
    assert (
        [decision.label for decision in explanation] == chunker.tag(tokens, pos=tags) == ["B-NP", "I-NP", "B-VP", "O"]
    )
    _, probabilities = chunker.linear.label_with_probabilities(batch_of(tokens, pos=tags))
    for decision, probability in zip(explanation, probabilities, strict=True):
        assert 0 < probability * np.exp(-decision.gap) <= 1 - probability + 1e-6  # The runner-up's probability.

    assert run(["inspect", str(folder / "en-sent.bin"), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["task"], len(found["features"]["s"])) == ("sentences", 10)
    assert run(["explain", str(folder / "en-sent.bin"), "Hello."]) == 1
    assert "cuts text" in capsys.readouterr().err


def test_raw_text_is_labelled_as_annotate_does(ner):
    text = "Ada Lovelace left London. Lovelace came back.\n\nSo did Paris."
    expected = [(token.text, token.label) for token in ner.annotate(text).tokens]
    assert [(decision.token, decision.label) for decision in tagger.explain(ner, text)] == expected


def test_edges(ner):
    assert list(tagger.explain(ner, [])) == []
    assert tagger.explain(tagger.train([(["a"], ["X"])]), ["a"])[0].runner_up is None
    with pytest.raises(tagger.TaggerError, match="limit of 1,000"):
        tagger.explain(ner, ["a"] * 1001)
    with pytest.raises(tagger.TaggerError, match="one value for each token"):
        tagger.explain(ner, ["a"], pos=[])


def test_inspect_lists_the_highest_weights(ner):
    weights, found = ner.linear.weights, tagger.inspect(ner, top=3)
    names = np.repeat(weights.names.tolist(), np.diff(weights.offsets))
    for number, outcome in enumerate(ner.linear.label_set.outcomes):
        held = dict(zip(names[weights.outcomes == number], weights.values[weights.outcomes == number], strict=True))
        assert [weight for _, weight in found.features[outcome]] == sorted(held.values(), reverse=True)[:3]
        assert all(held[name] == weight for name, weight in found.features[outcome])
    legal = np.sort(weights.transitions[ner.linear.label_set.legal[:-2]])[::-1]
    assert [weight for *_, weight in found.transitions] == [*legal[:3], *legal[-3:]]
    assert (found.task, found.labels, found.record["algorithm"]) == ("ner", ner.labels, "crf")


def test_commands_print_what_the_library_gives(ner_file, capsys):
    model = tagger.load(ner_file)
    for arguments, result in [
        (["explain", ner_file, "Ada left."], tagger.explain(model, ["Ada", "left", "."])),
        (["explain", ner_file, "Ada left.", "--tokens"], tagger.explain(model, ["Ada", "left."])),
        (["inspect", ner_file], tagger.inspect(model)),
    ]:
        assert (run(arguments), capsys.readouterr().out) == (0, f"{result}\n")
        assert (run([*arguments, "--json"]), capsys.readouterr().out) == (0, f"{json.dumps(result.as_dict())}\n")
