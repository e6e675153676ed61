"""Text without case, and punctuation that the training data lacked."""

import json
import pickle
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger.engine.tolerance import UNCASED, Tolerance
from tagger.tasks.trained import file_content, with_linear
from tagger.text.batch import Batch
from tagger.workflows.analysis.explanation import _Evidence

CITIES = [["Paris"], ["New", "York"], ["Évora"], ["Москва"], ["San", "Luis", "Obispo"]]
NAMES = [["Ada"], ["Bob", "Dylan"], ["Grace"]]
FRAMES = ["Please fly PER to LOC", "Is PER in LOC today", "Then PER left LOC for LOC", "Ask PER about the weather"]


def queries(count, seed=0, case=str, end=()):
    chance, pairs = random.Random(seed), []
    for _ in range(count):
        words, labels = [], []
        for part in chance.choice(FRAMES).split():
            filler = chance.choice({"LOC": CITIES, "PER": NAMES}.get(part, [[part]]))
            words += filler
            labels += [f"B-{part}", *[f"I-{part}"] * (len(filler) - 1)] if part in ("LOC", "PER") else ["O"]
        pairs.append(([*map(case, words), *end], labels + ["O"] * len(end)))
    return pairs


@pytest.fixture(scope="module")
def model():
    return tagger.train(queries(200))


def as_it_comes(model):
    return with_linear(model, tolerance=Tolerance())


def phone(words):
    return [words[0], *map(str.lower, words[1:])]


def changes(words, labels):
    """The sentence as it might be typed, with its labels."""
    for cased in (words, [*map(str.lower, words)], [*map(str.upper, words)], phone(words)):
        yield cased, labels
        yield [*cased, "?"], [*labels, "O"]
        yield ['"', *cased, "...", '"'], ["O", *labels, "O", "O"]
        yield [*cased[:-1], cased[-1] + "!"], labels
        for at in range(1, len(words)):
            comma = labels[at] if labels[at][0] == "I" else "O"
            yield [*cased[:at], ",", *cased[at:]], [*labels[:at], comma, *labels[at:]]


TYPED = [change for pair in queries(8, seed=1) for change in changes(*pair)]


def test_every_call_gives_typed_text_the_labels_of_clean_text(model):
    sentences, labels = map(list, zip(*TYPED, strict=True))
    assert as_it_comes(model).tag_many(sentences) != labels
    assert model.tag_many([[], *sentences, ["?"]]) == [[], *labels, ["O"]]
    assert [model.tag(words) for words in sentences] == labels
    assert [model.nbest(words, 2)[0][0] for words in sentences] == labels
    assert [[max(row, key=row.get) for row in model.marginals(words)] for words in sentences] == labels
    assert model.tag_many([["12"], ["ask", "ada"]]) == [model.tag(["12"]), ["O", "B-PER"]]
    assert model.tag(["?"]) == ["O"]
    assert model.tag([]) == []


def test_raw_text(model):
    found = model.annotate('Is Ada in Paris today? please fly grace to "new york"!').entities
    assert [entity.text for entity in found] == ["Ada", "Paris", "grace", "new york"]


def test_a_pin_can_put_a_hidden_mark_in_a_span(model):
    assert model.tag(["Ask", "Ada", "!"], pin={2: "I-PER"}) == ["O", "B-PER", "I-PER"]


def test_explanations_add_up_to_the_odds_of_the_runner_up(model):
    for words, _ in TYPED[::7]:
        (_, best), (_, second) = model.nbest(words, 2)
        gap = min(decision.gap for decision in tagger.explain(model, words))
        assert gap == pytest.approx(np.log(best / second) * model.temperature, abs=0.01)


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (["ada left", "Ada left Bath", "ADA LEFT", "12 ."], [1, 0, 0, 0]),
        (["ADA LEFT", "ÉVORA", "Ada left for bath ?"], [1, 1, 1]),
        (["Ada left for bath ."], [0]),
        (["Ada left ! ! !"], [0]),
        (["iPHONE"], [0]),
        (["東京 へ"], [0]),
    ],
)
def test_which_sentences_are_uncased(document, expected):
    sentences = [sentence.split() for sentence in document]
    batch = Batch.of_lists(sentences, np.cumsum([0, *map(len, sentences)]), np.array([0, len(sentences)]), {})
    assert (Tolerance(True).cases(batch)[1] > 0).tolist() == list(map(bool, expected))


def test_data_without_case_pays_nothing():
    for case in (str.lower, lambda word: "".join(chr(0x4E00 + ord(each)) for each in word)):
        plain = tagger.train(queries(30, case=case))
        assert not plain.linear.tolerance.uncased
        assert not len(plain.linear.weights.names.starting_with(UNCASED))


def test_marks_that_the_data_uses_are_read():
    assert not tagger.train(queries(30, end=["."])).linear.tolerance.hidden
    odd = [(["Ask", "Yahoo", "!", "about", "St.", "Ives"], ["O", "B-PER", "I-PER", "O", "B-LOC", "I-LOC"])]
    tolerance = tagger.train(queries(30) + odd).linear.tolerance
    assert "!" not in tolerance.hidden
    assert set(".?") & set(tolerance.trimmed) == {"?"}


def test_plain_tags_are_not_moved_by_a_new_mark():
    tags = tagger.train([(words, [label[-3:] for label in labels]) for words, labels in queries(60)], task="pos")
    for words, _ in queries(5, seed=2, case=str.lower):
        assert tags.tag([*words, "?"])[:-1] == tags.tag(words) == tags.tag([*map(str.upper, words)])


def test_threads_change_no_weight():
    one, two = (tagger.train(queries(40), threads=threads) for threads in (1, 2))
    assert file_content(one) == file_content(two)


def test_other_learners_and_feature_sets_are_left_alone():
    for options in ({"features": "opennlp"}, {"algorithm": "maxent"}, {"features": tagger.features.Token()}):
        assert tagger.train(queries(20), **options).linear.tolerance == Tolerance()


def test_it_lasts_through_saving_pruning_and_further_training(model, tmp_path):
    model.save(path := tmp_path / "model")
    assert json.loads(zipfile.ZipFile(path).read("manifest.json"))["format"] == 2
    more = [(["Please", "fly", "Ada", "on", "Monday"], ["O", "O", "B-PER", "O", "B-DAY"])] * 20
    further = tagger.train(more + queries(20), start=model)
    pruned = tagger.prune(model, path.stat().st_size * 3 // 4)
    for each in (tagger.load(path), pickle.loads(pickle.dumps(model)), pruned, further):
        assert each.tag(["is", "grace", "in", "new", "york", "today", "?"]) == [
            "O",
            "B-PER",
            "O",
            "B-LOC",
            "I-LOC",
            "O",
            "O",
        ]
    assert further.tag(["please", "fly", "ada", "on", "monday"])[-1] == "B-DAY"


def test_explanations_follow_the_decoder_in_a_document():
    """Features that read earlier labels see the text as it is, and the others as it is scored."""
    corpus = tagger.Corpus.of(queries(120))
    model = tagger.train(replace(corpus, document_offsets=np.arange(0, 121, 6)))
    for case in (str, str.lower, str.upper):
        sentences = [words for words, _ in queries(5, seed=3, case=case, end=["?"])] + [["ask", "ada"]]
        batch = Batch.of_lists(sentences, np.cumsum([0, *map(len, sentences)]), np.array([0, len(sentences)]), {})
        width = len(model.linear.label_set)
        summed, explained = model.linear.posterior_decoder.scored(batch)[1][:, :width], _Evidence(model, batch).scores
        np.testing.assert_allclose(summed - summed[:, -1:], explained - explained[:, -1:], atol=1e-3)
